package injected

import _ "embed"

// Components is a function that asks an element's framework about it.
//
//go:embed components.js
var Components string

// Layout is where an element is in its document, and what stands in its way.
type Layout struct {
	// Lineage is the element and then its ancestors.
	Lineage    []NodeID `json:"lineage"`
	Hindrances []struct {
		Effect string `json:"effect"`
		By     NodeID `json:"by"`
		// Property is the style of By that does it, if one does.
		Property string `json:"property"`
	} `json:"hindrances"`
}

// Layout neither scrolls nor waits.
func (c *Client) Layout(id NodeID) Call[Layout] { return call[Layout](c, "layout", id) }

// Computed returns the values of CSS properties: "" for a name that is none.
func (c *Client) Computed(id NodeID, names []string) Call[[]string] {
	return call[[]string](c, "computed", id, names)
}

// Jank is a long task or, if it has a score, a layout shift. Times are in milliseconds.
type Jank struct {
	At         float64  `json:"at"`
	Duration   float64  `json:"duration"`
	Score      float64  `json:"score"`
	AfterInput bool     `json:"afterInput"`
	Moved      []NodeID `json:"moved"`
}

// BeginJank starts to note long tasks and layout shifts.
func (c *Client) BeginJank() Action { return call[struct{}](c, "beginJank") }

// EndJank returns those since BeginJank or, in a newer document, since that began.
func (c *Client) EndJank() Call[[]Jank] { return call[[]Jank](c, "endJank") }
