package injected

import "github.com/axwright/axwright/cdp/selector"

// RecordBinding is the function through which the isolated world sends each Gesture.
const RecordBinding = "axwrightRecord"

// Gesture is something that a person did in one document.
type Gesture struct {
	// Kind is that of a cdp.Act, or one of the constants below.
	Kind string `json:"kind"`
	// Number counts the document's presses of a button or key. With Replaces, this
	// is what that press has turned out to be, as a click turns out to be a drag.
	Number   int  `json:"number"`
	Replaces bool `json:"replaces"`
	// Focuses says that it may have done no more than move the focus.
	Focuses bool `json:"focuses"`

	Steps []selector.Step `json:"steps"`
	End   []selector.Step `json:"end"`

	Text      string   `json:"text"`
	Secret    bool     `json:"secret"`
	Values    []string `json:"values"`
	Checked   bool     `json:"checked"`
	Button    string   `json:"button"`
	Modifiers []string `json:"modifiers"`
	Position  *Point   `json:"position"`
	From      Point    `json:"from"`
	By        Point    `json:"by"`
}

// The kinds of Gesture that are no act themselves.
const (
	GestureNothing  = "nothing"  // it replaces a press
	GestureNear     = "near"     // the pointer or the focus has come into a frame
	GestureTraverse = "traverse" // a script goes back or forward
	GestureLeave    = "leave"    // the page is about to go; Checked if the browser asks and no script
)

// Record turns the reporting of gestures on or off. It needs LoadOnDemand.
func (c *Client) Record(on bool) Action { return call[struct{}](c, "record", on) }

// Verification returns the check that an element is as it is now. It needs LoadOnDemand.
func (c *Client) Verification(id NodeID) Call[Gesture] { return call[Gesture](c, "verification", id) }

// AwaitFiles is a function of a file input, which resolves to the files that are chosen next.
const AwaitFiles = `function () {
	return new Promise((resolve) => {
		this.addEventListener('input', () => resolve([...this.files]), { once: true });
		this.addEventListener('cancel', () => resolve([]), { once: true });
	});
}`
