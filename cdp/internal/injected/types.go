package injected

import (
	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/fieldvalue"
)

// NodeID is the number by which the script in a document knows a node.
type NodeID int64

// Point is a position in CSS pixels.
type Point = struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Requirements are what an action requires of its target besides being visible and still.
type Requirements struct {
	Enabled bool `json:"enabled"`
	Hit     bool `json:"hit"`
	// Align picks a scroll position for the sake of enclosing frames; -1 for none.
	Align int `json:"align"`
	// Arm makes a scroll the start of the action, as what it loads is an effect too.
	Arm bool `json:"arm"`
	// Position is the only point that will do.
	Position *Point `json:"position"`
	// Force takes a target that is moving, and a Position that is not on it.
	Force bool `json:"force"`
	// Unseen asks whether a target that is out of reach is a control for screen readers.
	Unseen bool `json:"unseen"`
}

// OptionState is what an option says of itself.
type OptionState struct {
	Shown bool `json:"shown"`
	// Chosen is "true", "false", or empty if it does not say.
	Chosen string `json:"chosen"`
	// Toggles says that a click on a chosen option takes the choice back.
	Toggles  bool `json:"toggles"`
	Disabled bool `json:"disabled"`
}

// DragState is what the page has seen of a drag.
type DragState struct {
	// Overdue says that the press was on something draggable, and no drag began.
	Overdue  bool `json:"overdue"`
	Started  bool `json:"started"`
	Accepted bool `json:"accepted"`
	Dropped  bool `json:"dropped"`
	// Moved says that the page has given the dragged element another place.
	Moved bool `json:"moved"`
}

// Caret is the state of a field that has been given the focus.
type Caret struct {
	Focused  bool `json:"focused"`
	Whole    bool `json:"whole"` // the field is all of its editor
	Block    bool `json:"block"` // the field is one paragraph or heading
	Unknown  bool `json:"unknown"`
	Selected bool `json:"selected"`
	Boxed    bool `json:"boxed"` // the field is one of a row of boxes
}

// NativeOption is an option of a select.
type NativeOption struct {
	// Label is the name that a snapshot shows, and Text the label in the DOM.
	Label    string `json:"label"`
	Text     string `json:"text"`
	Value    string `json:"value"`
	Disabled bool   `json:"disabled"`
}

// OptionList is all that a select offers.
type OptionList struct {
	Multiple bool           `json:"multiple"`
	Options  []NativeOption `json:"options"`
}

// PressReport is what the guard saw.
type PressReport struct {
	Press   string `json:"press"`
	Clicked bool   `json:"clicked"`
}

// Track is how a slider lies on the page.
type Track struct {
	// Native says that the pointer meets the browser's own slider, not a widget.
	Native bool `json:"native"`
	// Unit is the estimated move of the pointer that adds 1 to the value.
	Unit Point `json:"unit"`
	// Middle is the value in the middle of a slider that is its own track, and
	// nil for a thumb.
	Middle *float64 `json:"middle"`
}

// ShownContent has the texts that an element lacks, and then the lines that it shows.
type ShownContent struct {
	Missing []string `json:"missing"`
	Lines   []string `json:"lines"`
}

// Places are parts of a page that the script has picked for reading.
type Places struct {
	Whole   []NodeID    `json:"whole"`
	Paths   []NodeID    `json:"paths"`
	Parents ParentLinks `json:"parents"`
}

// ParentLinks are pairs of child and parent.
type ParentLinks [][2]NodeID

// ScanResult is what may have changed since the last scan.
type ScanResult struct {
	Reload   bool                   `json:"reload"`
	Facts    []*axtree.Fact[NodeID] `json:"facts"` // nil when unchanged
	Elements int                    `json:"elements"`
	Body     NodeID                 `json:"body"`
	Dirty    []struct {
		Node   NodeID `json:"node"`
		Extent int    `json:"extent"`
	} `json:"dirty"`
	Parents ParentLinks `json:"parents"`
	Hosts   []NodeID    `json:"hosts"`
	Passed  []struct {
		Role string `json:"role"`
		Text string `json:"text"`
	} `json:"passed"`
	Passwords []string `json:"passwords"`
	Unblocked bool     `json:"unblocked"` // a modal dialog has closed
	Late      bool     `json:"late"`      // the page ran before our scripts
}

// ScanRequest says what Go knows to have changed.
type ScanRequest struct {
	Restyled bool `json:"restyled"`
	Reset    bool `json:"reset"`
}

// Settled is the result of waiting for a document.
type Settled struct {
	Waited  bool     `json:"waited"`
	Pending []string `json:"pending"`
	// StartingAgo is how many milliseconds ago a new document last had nothing to show.
	StartingAgo *float64  `json:"startingAgo"`
	Outcomes    CallSites `json:"outcomes"`
}

// CallSites holds whether the timers and messages of each call site have ever
// changed a page. It outlives documents, as a site's pages share their scripts.
type CallSites map[string]bool

// Label is a text to draw over a box of the viewport.
type Label struct {
	Text   string `json:"text"`
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Rect is a box in CSS pixels.
type Rect struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// ScriptError is an exception in our script, such as for a bad CSS selector.
type ScriptError string

func (e ScriptError) Error() string { return axtree.Inline(string(e)) }

// Learn adds outcomes to what is known.
func (known CallSites) Learn(outcomes CallSites) {
	if len(known) > maxCallSites {
		clear(known)
	}
	for site, changed := range outcomes {
		known[site] = known[site] || changed
	}
}

// maxCallSites bounds what a context remembers of its pages' timers.
const maxCallSites = 1000

// Field is the state of the control that an element is, labels or wraps.
type Field struct {
	Node     NodeID          `json:"node"`
	Kind     fieldvalue.Kind `json:"kind"`
	Type     string          `json:"type"`
	Value    string          `json:"value"`
	ReadOnly bool            `json:"readonly"`
	Secret   bool            `json:"secret"`
	Focused  bool            `json:"focused"`
	Popup    bool            `json:"popup"`
	Expanded bool            `json:"expanded"`
	List     bool            `json:"list"`
	// MaxLength is 0 for no limit.
	MaxLength int            `json:"maxLength"`
	Selected  []NativeOption `json:"selected"`
	// Min and Max are the ends of a slider.
	Min string `json:"min"`
	Max string `json:"max"`
	// Concealed says that the field only catches input for something drawn
	// elsewhere, and Drawn that this is a canvas.
	Concealed bool `json:"concealed"`
	Drawn     bool `json:"drawn"`
	// OneLine is set for a textarea that says it is not multiline.
	OneLine bool `json:"oneLine"`
	// Silent is set for a toggle that does not say what its state is.
	Silent bool `json:"silent"`
	// Custom is set for a custom element that shows no role, or no state.
	Custom bool `json:"custom"`
	// Completes says that the field may complete what is typed, and Completion
	// is the end of its value if that is selected.
	Completes  bool   `json:"completes"`
	Completion string `json:"completion"`
}

// Aim is where the pointer can reach an element, or why it cannot.
type Aim struct {
	Problem string `json:"problem"`
	Culprit NodeID `json:"culprit"`
	// Lasting says that the culprit waits for an answer, as a dialog or a menu does.
	Lasting bool `json:"lasting"`
	// Holder is what a person would point at to make the element show.
	Holder   NodeID `json:"holder"`
	Point    Point  `json:"point"`
	Scrolled bool   `json:"scrolled"`
	Unseen   bool   `json:"unseen"` // see Requirements
}

// Description names an element that has no line in the snapshot.
type Description struct {
	Tag    string `json:"tag"`
	Text   string `json:"text"`
	Hidden bool   `json:"hidden"`
}

// Trial says whether an input would take a value, and how it spells it.
type Trial struct {
	Taken bool   `json:"taken"`
	Value string `json:"value"`
	Step  string `json:"step"`
}

// FileInput is what a file input takes.
type FileInput struct {
	Multiple bool `json:"multiple"`
	Folder   bool `json:"folder"`
}

// Metrics are the sizes of the viewport and the page.
type Metrics struct {
	View       Rect    `json:"view"`
	Width      float64 `json:"width"`
	Height     float64 `json:"height"`
	PixelRatio float64 `json:"pixelRatio"`
}

// Markdown is a rendered document, and the frames whose places it marks.
type Markdown struct {
	Text   string   `json:"text"`
	Frames []NodeID `json:"frames"`
}

// Viewport is what to read first on a large page.
type Viewport struct {
	Places
	Visible []NodeID `json:"visible"`
}

// FetchResult is the answer to a request made by the page.
type FetchResult struct {
	URL        string `json:"url"`
	Redirected bool   `json:"redirected"`
	Status     int    `json:"status"`
	Body       string `json:"body"`
	TooLong    bool   `json:"tooLong"`
	Failure    string `json:"failure"`
}
