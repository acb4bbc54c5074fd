package injected

// Exception accepts what a rule, or with "" any, finds within some elements.
type Exception struct {
	Rule   string   `json:"rule"`
	Within []NodeID `json:"within"`
}

// AuditScope is the part of a document to audit.
type AuditScope struct {
	Root       NodeID      `json:"root"` // 0 for all
	Exceptions []Exception `json:"exceptions"`
}

// Finding is an element that breaks a rule.
type Finding struct {
	Rule   string `json:"rule"`
	ID     NodeID `json:"id"`
	Detail string `json:"detail"`
}

// Audited is what an audit found, and the frames that it has to go on in.
type Audited struct {
	Findings []Finding `json:"findings"`
	Frames   []NodeID  `json:"frames"`
}

// Audit applies the rules that need no input.
func (c *Client) Audit(scope AuditScope) Call[Audited] { return call[Audited](c, "audit", scope) }

// BeginTabWalk notes the focus and the scroll positions.
func (c *Client) BeginTabWalk(scope AuditScope) Action {
	return call[struct{}](c, "beginTabWalk", scope)
}

// TabStop notes where a press of Tab has led, and reports whether the walk is over.
func (c *Client) TabStop() Call[bool] { return call[bool](c, "tabStop") }

// EndTabWalk restores what BeginTabWalk noted.
func (c *Client) EndTabWalk() Call[[]Finding] { return call[[]Finding](c, "endTabWalk") }
