package injected

// WheelState is what the wheel has done so far.
type WheelState struct {
	Moved Point `json:"moved"` // in all, along the heading
	// Taken says that the page cancelled the last turn, and Drawn that it was over a canvas.
	Taken bool `json:"taken"`
	Drawn bool `json:"drawn"`
	// Stirs counts the document's changes and scrolls.
	Stirs  int     `json:"stirs"`
	View   Point   `json:"view"`
	Room   float64 `json:"room"` // what is left along the heading
	Place  Point   `json:"place"`
	Extent Point   `json:"extent"`
}

// TextPlace is where in a target some text is.
type TextPlace struct {
	// Node is the field or the element in which the text begins, at Position; 0 if it is not there.
	Node     NodeID `json:"node"`
	Position *Point `json:"position"`
	Count    int    `json:"count"`
	Editable bool   `json:"editable"`
	// Value is the text as a field spells it, if it is in one.
	Value   string `json:"value"`
	Holds   string `json:"holds"`
	Refusal string `json:"refusal"`
}

// SelectionState is the selection against the text that was asked for.
type SelectionState struct {
	Right    bool   `json:"right"`
	Selected string `json:"selected"`
	// Drawn says that an editor keeps the selection to itself.
	Drawn bool `json:"drawn"`
}

// Pose is what a drag may change about an element.
type Pose struct {
	Box    Rect  `json:"box"`
	Corner Point `json:"corner"`
	// Rest changes with its value, and when the page restyles or rewrites anything.
	Rest string `json:"rest"`
}

// Distance is how far the wheel has moved the pane.
func (s WheelState) Distance() float64 { return s.Moved.X + s.Moved.Y }

// Pane is a box that scrolls, or a frame that may have one.
type Pane struct {
	Node  NodeID `json:"node"`
	Frame bool   `json:"frame"`
	Root  bool   `json:"root"`
}

// Sighting says whether text is in view, and whether it had to be scrolled there.
type Sighting struct {
	Shown    bool `json:"shown"`
	Scrolled bool `json:"scrolled"`
}

// Pose reads what a drag may change about an element.
func (c *Client) Pose(id NodeID) Call[Pose] { return call[Pose](c, "pose", id) }

// Panes lists what a person would scroll in or around an element, or with 0 the document.
func (c *Client) Panes(id NodeID, heading Point, outward bool) Call[[]Pane] {
	return call[[]Pane](c, "panes", id, heading, outward)
}

// WheelPoint finds where the wheel reaches a pane, or nil.
func (c *Client) WheelPoint(pane, over NodeID, heading Point) Call[*Point] {
	return call[*Point](c, "wheelPoint", pane, over, heading)
}

// BeginWheel starts watching a pane.
func (c *Client) BeginWheel(pane NodeID, heading Point) Action {
	return call[struct{}](c, "beginWheel", pane, heading)
}

// EndWheel stops watching it.
func (c *Client) EndWheel() Action { return call[struct{}](c, "endWheel") }

// WheelState waits until the pane has moved by due in all, or rests.
func (c *Client) WheelState(heading Point, due float64) Call[WheelState] {
	return call[WheelState](c, "wheelState", heading, due)
}

// ShowText brings text into view if it is rendered.
func (c *Client) ShowText(within NodeID, text string) Call[Sighting] {
	return call[Sighting](c, "showText", within, text)
}

// PlaceText finds the text to select, and scrolls to it.
func (c *Client) PlaceText(id NodeID, text string) Call[TextPlace] {
	return call[TextPlace](c, "placeText", id, text)
}

// BeginSelecting readies the page for the press, and returns how far from it the text ends.
func (c *Client) BeginSelecting() Call[*Point] { return call[*Point](c, "beginSelecting") }

// EndSelecting lets clicks through again.
func (c *Client) EndSelecting() Action { return call[struct{}](c, "endSelecting") }

// SelectPlaced puts the selection's ends exactly.
func (c *Client) SelectPlaced() Call[SelectionState] { return call[SelectionState](c, "selectPlaced") }

// SelectionState reads the selection.
func (c *Client) SelectionState() Call[SelectionState] {
	return call[SelectionState](c, "selectionState")
}
