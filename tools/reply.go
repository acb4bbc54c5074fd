package tools

import "time"

// Result is the outcome of a call. All its text has been redacted.
type Result struct {
	// Reply is the data that Text is rendered from.
	Reply   Reply
	Text    string
	Images  []Image
	IsError bool

	// The bodies of Text's sections of those names; Value is "Result".
	Error, Value, Snapshot, Events string
	// JSON is the whole result of browser_evaluate or browser_get_text, or
	// "undefined"; "" if it has none.
	JSON string

	Kind Kind
	// Err is for errors.As. Its text has not been redacted.
	Err error
	// Candidates are the targets that Error offers for one that found nothing.
	Candidates []string
	RetryAfter time.Duration // set when Kind is KindBusy
	Session    string        // the name of the session that ran the call
	// Restored is set when the call met a page that was loaded again after a crash.
	Restored bool
	// ToolsChanged is set when Executor.PageTools has, for this session.
	ToolsChanged bool
	Detail       *Detail
	// Invitation is set when the reply asks the agent to pass a link on to a person.
	Invitation *Invitation
}

// Reply is what a call has to say, section by section.
type Reply struct {
	Error     string     `json:"error,omitempty"`
	Results   []string   `json:"results,omitempty"`
	Code      *Code      `json:"code,omitempty"`
	Tabs      []Tab      `json:"tabs,omitempty"`
	Page      *Page      `json:"page,omitempty"`
	Modals    []Modal    `json:"modals,omitempty"`
	Snapshots []Snapshot `json:"snapshots,omitempty"`
	Events    []Event    `json:"events,omitempty"`

	// tabsListed is set when Results shows the tabs, so that they need no section.
	tabsListed bool
	// pageKnown is set when Page is as in the last reply, so that it needs no section.
	pageKnown bool
}

// Code is what a call did, as Playwright code.
type Code struct {
	Language string `json:"language"`
	Text     string `json:"text"`
}

// Tab is one of a session's tabs. Its place in the list is its index.
type Tab struct {
	URL             string `json:"url"`
	Title           string `json:"title"`
	Current         bool   `json:"current,omitempty"`
	IsolatedContext string `json:"isolatedContext,omitempty"`
	Crashed         bool   `json:"crashed,omitempty"`
}

// Page is the current tab after a call.
type Page struct {
	URL    string `json:"url"`
	Title  string `json:"title"`
	Status int    `json:"status,omitempty"` // of its document, by HTTP
	// Errors and Warnings count console messages since the last navigation.
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
}

// ModalKind is what keeps a page from being used until it is answered.
type ModalKind string

// The kinds of Modal.
const (
	ModalDialog      ModalKind = "dialog"
	ModalFileChooser ModalKind = "file_chooser"
	ModalPrompt      ModalKind = "prompt" // one of the browser's own
)

// Modal is something that waits for an answer.
type Modal struct {
	Kind ModalKind `json:"kind"`
	// Type is a dialog's: alert, confirm, prompt or beforeunload. A prompt's is
	// app, login, passkey, screen, print or other.
	Type    string `json:"type,omitempty"`
	Message string `json:"message,omitempty"`
}

// SnapshotKind says what a Snapshot's Text is.
type SnapshotKind string

// The kinds of Snapshot.
const (
	SnapshotTree      SnapshotKind = "tree" // YAML
	SnapshotDiff      SnapshotKind = "diff"
	SnapshotUnchanged SnapshotKind = "unchanged" // it has no text
	SnapshotFile      SnapshotKind = "file"      // the path or address of the tree
	SnapshotFailed    SnapshotKind = "failed"    // why none was taken
)

// Snapshot is what a reply shows of the page.
type Snapshot struct {
	Kind   SnapshotKind `json:"kind"`
	Text   string       `json:"text,omitempty"`
	Folded bool         `json:"folded,omitempty"`
	Notes  []string     `json:"notes,omitempty"`
}

// Event is something that happened since the last reply.
type Event struct {
	// Kind is such as request_failed, console_error, tab_opened or session.
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Repeats is how many more times it happened.
	Repeats int `json:"repeats,omitempty"`
}

// Image is a picture in a reply.
type Image struct {
	MIME string
	Data []byte
}

// Refusal returns the result of a call that a transport has turned away.
func Refusal(kind Kind, message string) Result {
	r := Result{Reply: Reply{Error: message}, IsError: true, Kind: kind}
	r.render()
	return r
}
