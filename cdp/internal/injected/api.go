package injected

import (
	"context"
	"encoding/json"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/storagestate"
)

// Aim finds where the pointer can reach an element.
func (c *Client) Aim(id NodeID, want Requirements) Call[Aim] { return call[Aim](c, "aim", id, want) }

// ThroughFrame turns a point inside a frame into one of this document.
func (c *Client) ThroughFrame(frame NodeID, at Point, hit bool) Call[Aim] {
	return call[Aim](c, "throughFrame", frame, at, hit)
}

// HitFrame checks that a point of the process's top frame reaches the element.
func (c *Client) HitFrame(id NodeID, at Point) Call[Aim] { return call[Aim](c, "hitFrame", id, at) }

// Rendered waits for the next frame.
func (c *Client) Rendered() Action { return call[struct{}](c, "rendered") }

// Guard swallows a press that misses the element, or with 0 any.
func (c *Client) Guard(id NodeID) Action { return call[struct{}](c, "guard", id) }

// EndGuard says what became of the press.
func (c *Client) EndGuard() Call[PressReport] { return call[PressReport](c, "endGuard") }

// BeginInput forgets earlier keys and drags, and returns the time.
func (c *Client) BeginInput() Call[float64] { return call[float64](c, "beginInput") }

// DragState reads the drag events since BeginInput.
func (c *Client) DragState() Call[DragState] { return call[DragState](c, "dragState") }

// Arm begins an action.
func (c *Client) Arm() Action { return call[struct{}](c, "arm") }

// Settle waits for what the action caused.
func (c *Client) Settle(limit time.Duration, render bool, known CallSites) Call[Settled] {
	return call[Settled](c, "settle", limit.Milliseconds(), render, known)
}

// Answered reports whether the page has answered the action.
func (c *Client) Answered() Call[bool] { return call[bool](c, "answered") }

// Field reads a control.
func (c *Client) Field(id NodeID) Call[Field] { return call[Field](c, "field", id) }

// Focused returns the element that has the focus, or 0.
func (c *Client) Focused() Call[NodeID] { return call[NodeID](c, "focused") }

// FocusField gives a field the focus.
func (c *Client) FocusField(id NodeID, selectAll bool) Call[Caret] {
	return call[Caret](c, "focusField", id, selectAll)
}

// Blur takes the focus away.
func (c *Client) Blur() Action { return call[struct{}](c, "blur") }

// CaretToEnd moves the caret to the end of its editor.
func (c *Client) CaretToEnd() Action { return call[struct{}](c, "caretToEnd") }

// BesideField returns what a field's widget shows around it.
func (c *Client) BesideField(id NodeID) Call[string] { return call[string](c, "besideField", id) }

// Paste offers text, and reports whether the page took it. An empty one only asks.
func (c *Client) Paste(id NodeID, text string) Call[bool] { return call[bool](c, "paste", id, text) }

// WatchKey watches the next key, and may keep its character from the field.
func (c *Client) WatchKey(withhold bool) Action { return call[struct{}](c, "watchKey", withhold) }

// KeyWasTaken reports whether the page handled the watched key itself.
func (c *Client) KeyWasTaken() Call[bool] { return call[bool](c, "keyWasTaken") }

// TryValue tries a value on an input with a picker.
func (c *Client) TryValue(id NodeID, value string) Call[Trial] {
	return call[Trial](c, "tryValue", id, value)
}

// Stage sets a field one step from value, a text or the indexes of options, and returns the keys for that step.
func (c *Client) Stage(id NodeID, value any, mac bool) Call[[]string] {
	return call[[]string](c, "stage", id, value, mac)
}

// Track measures a slider.
func (c *Client) Track(id NodeID) Call[Track] { return call[Track](c, "track", id) }

// Options lists a select's options.
func (c *Client) Options(id NodeID) Call[OptionList] { return call[OptionList](c, "options", id) }

// OptionRow returns the last of the options if it can be clicked, or 0.
func (c *Client) OptionRow(id NodeID, indexes []int) Call[NodeID] {
	return call[NodeID](c, "optionRow", id, indexes)
}

// SelectOnly sets a select's choice.
func (c *Client) SelectOnly(id NodeID, indexes []int) Action {
	return call[struct{}](c, "selectOnly", id, indexes)
}

// OptionState reads an option of a widget.
func (c *Client) OptionState(id NodeID) Call[OptionState] {
	return call[OptionState](c, "optionState", id)
}

// ChoiceText returns what a combobox shows, apart from its list.
func (c *Client) ChoiceText(id NodeID) Call[[]string] { return call[[]string](c, "choiceText", id) }

// Popups returns a combobox's open lists.
func (c *Client) Popups(id NodeID) Call[[]NodeID] { return call[[]NodeID](c, "popups", id) }

// FileInput reads a file input.
func (c *Client) FileInput(id NodeID) Call[FileInput] { return call[FileInput](c, "fileInput", id) }

// FileField returns the file input that an element is or labels.
func (c *Client) FileField(id NodeID, empty bool) Call[NodeID] {
	return call[NodeID](c, "fileField", id, empty)
}

// CancelChooser tells the page that its file chooser was closed with no choice.
func (c *Client) CancelChooser(id NodeID) Action { return call[struct{}](c, "cancelChooser", id) }

// Nudge focuses, blurs, selects or scrolls to an element.
func (c *Client) Nudge(id NodeID, how string) Action { return call[struct{}](c, "nudge", id, how) }

// PasswordHasFocus reports whether keys would go to a password field.
func (c *Client) PasswordHasFocus() Call[bool] { return call[bool](c, "passwordHasFocus") }

// Passwords returns the values of the password fields.
func (c *Client) Passwords() Call[[]string] { return call[[]string](c, "passwords") }

// Scan finds what may have changed in the accessibility tree.
func (c *Client) Scan(request ScanRequest) Call[ScanResult] {
	return call[ScanResult](c, "scan", request)
}

// Flush brings layout up to date, and returns the addresses of the sheets that it cannot read.
func (c *Client) Flush() Call[[]string] { return call[[]string](c, "flush") }

// LearnSheets takes sheets by address, and returns those still wanted.
func (c *Client) LearnSheets(texts map[string]*string) Call[[]string] {
	return call[[]string](c, "learnSheets", texts)
}

// Viewport picks what is in view, and the extra elements.
func (c *Client) Viewport(extra []NodeID) Call[Viewport] { return call[Viewport](c, "viewport", extra) }

// Search picks what a search has to read; nil for everything.
func (c *Client) Search(clues []axtree.Clue) Call[*Places] { return call[*Places](c, "search", clues) }

// Connected reports which nodes are still in the document.
func (c *Client) Connected(ids []NodeID) Call[[]bool] { return call[[]bool](c, "connected", ids) }

// SimpleSelectors lists the ids, classes and names in use.
func (c *Client) SimpleSelectors() Call[[]string] { return call[[]string](c, "simpleSelectors") }

// Describe names an element.
func (c *Client) Describe(id NodeID) Call[Description] { return call[Description](c, "describe", id) }

// Shown reports whether a person can see an element.
func (c *Client) Shown(id NodeID) Call[bool] { return call[bool](c, "shown", id) }

// AnyShown reports whether any element is visible in Playwright's meaning.
func (c *Client) AnyShown(ids []NodeID) Call[bool] { return call[bool](c, "anyShown", ids) }

// TextHolder returns an element that shows the text, or 0.
func (c *Client) TextHolder(text string) Call[NodeID] { return call[NodeID](c, "textHolder", text) }

// Lacks looks for texts in an element.
func (c *Client) Lacks(id NodeID, texts []string) Call[ShownContent] {
	return call[ShownContent](c, "lacks", id, texts)
}

// ShowsValue reports whether an element's text is its value.
func (c *Client) ShowsValue(id NodeID) Call[bool] { return call[bool](c, "showsValue", id) }

// Chosen returns the choice of an ARIA combobox or listbox.
func (c *Client) Chosen(id NodeID) Call[[]string] { return call[[]string](c, "chosen", id) }

// TextOf returns an element's text; nil for a password.
func (c *Client) TextOf(id NodeID) Call[*string] { return call[*string](c, "textOf", id) }

// ReadProperty reads one of the properties in world/properties.js.
func (c *Client) ReadProperty(ids []NodeID, property, name string) Call[[]json.RawMessage] {
	return call[[]json.RawMessage](c, "readProperty", ids, property, name)
}

// Markdown renders an element, or with 0 the document.
func (c *Client) Markdown(id NodeID) Call[Markdown] { return call[Markdown](c, "markdown", id) }

// HTML returns the document's markup.
func (c *Client) HTML() Call[string] { return call[string](c, "html") }

// Title returns the document's title.
func (c *Client) Title() Call[string] { return call[string](c, "title") }

// Boxes measures elements.
func (c *Client) Boxes(ids []NodeID) Call[[]Rect] { return call[[]Rect](c, "boxes", ids) }

// PageMetrics measures the page.
func (c *Client) PageMetrics() Call[Metrics] { return call[Metrics](c, "pageMetrics") }

// Highlight draws a box over an element.
func (c *Client) Highlight(id NodeID, style string) Action {
	return call[struct{}](c, "highlight", id, style)
}

// HideHighlight removes an element's box, or with 0 all, and counts them.
func (c *Client) HideHighlight(id NodeID) Call[int] { return call[int](c, "hideHighlight", id) }

// DrawLabels draws labels over the page.
func (c *Client) DrawLabels(labels []Label) Action { return call[struct{}](c, "drawLabels", labels) }

// DrawCard draws a video's title card.
func (c *Client) DrawCard(title, description string) Action {
	return call[struct{}](c, "drawCard", title, description)
}

// ClearOverlay removes labels and cards.
func (c *Client) ClearOverlay() Action { return call[struct{}](c, "clearOverlay") }

// StorageItems lists an area of web storage.
func (c *Client) StorageItems(area string) Call[[]storagestate.Item] {
	return call[[]storagestate.Item](c, "storageItems", area)
}

// ChangeStorage changes an area, or leaves it as it was.
func (c *Client) ChangeStorage(area string, empty bool, remove []string, set []storagestate.Item) Action {
	return call[struct{}](c, "changeStorage", area, empty, remove, set)
}

// IndexedDB is an origin's databases, and the kinds of value that the JSON lacks.
type IndexedDB struct {
	JSON string   `json:"json"`
	Lost []string `json:"lost"`
}

// ReadIndexedDB returns the origin's databases, or no JSON if that would be longer than most.
func (c *Client) ReadIndexedDB(most int) Call[IndexedDB] {
	return call[IndexedDB](c, "readIndexedDB", most)
}

// WriteIndexedDB makes databases that are not there yet.
func (c *Client) WriteIndexedDB(json string) Action { return call[struct{}](c, "writeIndexedDB", json) }

// Fetch makes a request from the page.
func (c *Client) Fetch(url, method string, limit time.Duration, maxBytes int) Call[FetchResult] {
	return call[FetchResult](c, "fetch", url, method, limit.Milliseconds(), maxBytes)
}

// AdoptClosedRoots lets the script into closed shadow roots.
func (c *Client) AdoptClosedRoots(ctx context.Context, nodes []axtree.BackendID) error {
	return c.handOver(ctx, "adoptClosedRoots", nodes)
}

// AdoptListeners names the elements that listened for a press before the hook ran.
func (c *Client) AdoptListeners(ctx context.Context, nodes []axtree.BackendID) error {
	return c.handOver(ctx, "adoptListeners", nodes)
}
