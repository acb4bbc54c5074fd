package injected

// BarBinding is the function through which the isolated world tells what a person did with the bar.
const BarBinding = "axwrightBar"

// BarState is what the bar shows.
type BarState struct {
	// Message is plain text. Without it and Note there is only the picker.
	Message string `json:"message"`
	// Buttons are labels. Alt+Shift+Enter presses the first.
	Buttons []string `json:"buttons"`
	// Picking keeps clicks from the page, and reports their elements.
	Picking bool `json:"picking"`
	// Note labels a text field, which takes the place of the rest. It is modal,
	// so meanwhile the page cannot be read.
	Note string `json:"note"`
}

// BarNews is the payload of BarBinding. One of its fields is set.
type BarNews struct {
	Button string  `json:"button"`
	Picked NodeID  `json:"picked"`
	Note   *string `json:"note"`
}

// ShowBar draws the bar, or with nil removes it. A frame gets only the picker.
func (c *Client) ShowBar(state *BarState) Action { return call[struct{}](c, "showBar", state) }

// Picked is an element at a point.
type Picked struct {
	ID NodeID `json:"id"` // 0 for none
	// Within is the point from the corner of the element's content.
	Within Point `json:"within"`
}

// PickAt returns the element that a person means by a point of the viewport.
func (c *Client) PickAt(x, y float64) Call[Picked] { return call[Picked](c, "pickAt", x, y) }
