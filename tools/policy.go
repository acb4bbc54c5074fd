package tools

// Policy says which tools may be called.
type Policy struct{}

// permit says why a call is refused, or returns nil.
func (p Policy) permit(*tool, object) error { return nil }

// lists reports whether the tool is advertised.
func (p Policy) lists(*tool) bool { return true }
