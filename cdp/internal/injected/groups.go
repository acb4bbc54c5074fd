package injected

import "github.com/axwright/axwright/cdp/selector"

// GroupName is how a group can be told from its like.
type GroupName struct {
	CSS  string `json:"css"`
	Text string `json:"text"`
	// Exact says that others have the text as a part of theirs.
	Exact bool `json:"exact"`
	// Within finds the target in the group, without its role.
	Within []selector.Step `json:"within"`
}

// NameGroup names the group around a target by the first of the texts that only it has.
func (c *Client) NameGroup(target, group NodeID, texts []string) Call[GroupName] {
	return call[GroupName](c, "nameGroup", target, group, texts)
}
