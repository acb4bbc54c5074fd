package cdp

import (
	"strconv"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/keys"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// A browser has one clipboard for all its contexts. So pages say when they write
// to it and ask before they read it, and only the session that wrote last may read.

// clipboardBinding is the function through which world/clipboard.js does so.
const clipboardBinding = "axwrightClipboard"

// closedClipboardBinding stands in its place where the clipboard is a person's, and has every use refused.
const closedClipboardBinding = "axwrightClosedClipboard"

var errForeignClipboard = remedy.CopyOrType.Errorf("nothing was pasted: sessions share the browser's clipboard, and another one wrote to it last")

// clipboard knows whose text a clipboard may hold. The zero value is an empty one.
type clipboard struct {
	mu     sync.Mutex
	writer proto.BrowserContextID
	// tries counts the writes since, of which it is not known that they failed.
	tries map[proto.BrowserContextID]int
}

// desktopClipboard is shared by all browsers with a window, and perhaps by those of others.
var desktopClipboard clipboard

func (b *Browser) usedClipboard() *clipboard {
	if b.process.Owned && b.process.Headless {
		return &b.clipboard
	}
	return &desktopClipboard
}

func (cb *clipboard) note(by proto.BrowserContextID, step string) {
	cb.mu.Lock()
	defer cb.mu.Unlock()
	if cb.tries == nil {
		cb.tries = map[proto.BrowserContextID]int{}
	}
	switch step {
	case "try":
		cb.tries[by]++
	case "failed":
		if cb.tries[by]--; cb.tries[by] <= 0 {
			delete(cb.tries, by)
		}
	case "wrote":
		cb.writer = by
		clear(cb.tries)
	}
}

// mayRead is true of a default context, whose user the clipboard belongs to.
func (cb *clipboard) mayRead(id proto.BrowserContextID) bool {
	cb.mu.Lock()
	defer cb.mu.Unlock()
	return id == "" || (cb.writer == "" || cb.writer == id) && len(cb.tries) == min(cb.tries[id], 1)
}

func init() {
	onSetUp(func(s *session) {
		switch p := s.page; {
		case p.adopted(): // its page stays the person's, also after we have left
		case p.b.attached():
			s.addBinding(closedClipboardBinding)
		case p.c.id != "":
			s.addBinding(clipboardBinding)
		}
	})
	onBinding(closedClipboardBinding, func(s *session, _ string) {
		s.page.c.emit(Event{Kind: Notice, Text: "The page was refused the clipboard, which is the user's."})
	})
	listen(sessionEvents, runtime.BindingCalled.Method, func(s *session, e *runtime.EventBindingCalled) {
		switch cb, id := s.page.b.usedClipboard(), s.page.c.id; {
		case e.Name != clipboardBinding:
		case e.Payload == "ask":
			answer := "axwrightMayRead(" + strconv.FormatBool(cb.mayRead(id)) + ")"
			rpc.Send(s.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: answer, ContextID: e.ExecutionContextID})
		default:
			cb.note(id, e.Payload)
		}
	})
}

// checkPaste refuses a chord that would paste another session's text, or use a person's clipboard.
func (c *Context) checkPaste(chord keys.Chord) error {
	if c.b.attached() && (chord.Pastes() || chord.Copies()) {
		return remedy.ReadAndType.Errorf("%w", classify(ErrDenied, "the keys were not pressed: the clipboard is the user's"))
	}
	if chord.Pastes() && !c.b.usedClipboard().mayRead(c.id) {
		return errForeignClipboard
	}
	return nil
}
