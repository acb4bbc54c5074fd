package injected

import "github.com/axwright/axwright/cdp/selector"

// Reading says how far the snapshot has a part in what a selector finds.
type Reading string

// The readings. All but the first use the Nodes of role steps.
const (
	AsWritten Reading = ""
	// WithNames adds them to what ARIA's rules find.
	WithNames Reading = "names"
	// Forgiving does too, and also matches text as the snapshot shows it.
	Forgiving Reading = "forgiving"
	// SnapshotRoles takes them alone.
	SnapshotRoles Reading = "snapshot"
)

// Query runs steps that stay in the document; nil scopes are the document.
func (c *Client) Query(steps []selector.Step, scopes *[]NodeID, reading Reading) Call[[]NodeID] {
	return call[[]NodeID](c, "query", steps, scopes, reading)
}

// Union puts elements in document order, once each.
func (c *Client) Union(ids []NodeID) Call[[]NodeID] { return call[[]NodeID](c, "union", ids) }

// Row is a row or list item of the snapshot, with its first words.
type Row struct {
	Role string `json:"role"`
	Lead string `json:"lead"`
}

// Locator is steps that match one element alone.
type Locator struct {
	Steps []selector.Step `json:"steps"`
	// Path says that they count positions, and so break with the next change of layout.
	Path bool `json:"path"`
}

// Locate finds the best locator for an element, which may be in a row.
func (c *Client) Locate(id NodeID, row *Row) Call[Locator] {
	return call[Locator](c, "locate", id, row)
}

// LocateInGroup finds an element within a group around it, and that by one of its texts.
func (c *Client) LocateInGroup(id, group NodeID, texts []string) Call[[]selector.Step] {
	return call[[]selector.Step](c, "locateInGroup", id, group, texts)
}
