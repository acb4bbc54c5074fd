package injected

// Unpictured is what a person's input has done that a picture does not show.
type Unpictured struct {
	Picker *Picker `json:"picker"`
	Copied string  `json:"copied"`
}

// Picker is a field whose popup is open.
type Picker struct {
	ID      NodeID `json:"id"`
	Type    string `json:"type"`
	Value   string `json:"value"`
	Options []struct {
		Label    string `json:"label"`
		Group    string `json:"group"`
		Disabled bool   `json:"disabled"`
		Hidden   bool   `json:"hidden"`
	} `json:"options"`
}

// Unpictured reads the open picker, and takes what has just been copied.
func (c *Client) Unpictured() Call[Unpictured] { return call[Unpictured](c, "unpictured") }

// KeyTarget returns the element that keys go to, or 0 if it is in another document.
func (c *Client) KeyTarget() Call[NodeID] { return call[NodeID](c, "keyTarget") }

// ClosePicker closes a field's popup, and leaves it the focus.
func (c *Client) ClosePicker(id NodeID) Action { return call[struct{}](c, "closePicker", id) }
