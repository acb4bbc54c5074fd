package cdp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/rpc"
)

// Dialog is an open alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Type, Message string
	defaultText   string
	session       *session
	frame         *frame // may be nil
}

// modalState is what a tab has open that waits for an answer. It is guarded by b.mu.
type modalState struct {
	page    *Page
	dialog  *Dialog
	chooser *chooser
	prompts promptState
	leaving bool // dialogs are answered at once, to get off the page
}

func init() {
	listen(sessionEvents, page.JavascriptDialogOpening.Method, func(s *session, e *page.EventJavascriptDialogOpening) { s.page.modal.onDialog(s, e) })
	listen(sessionEvents, page.JavascriptDialogClosed.Method, func(s *session, _ *struct{}) { s.page.modal.dialog = nil })
}

// answer sends the answer. A nil text leaves a prompt's default in place.
func (d *Dialog) answer(accept bool, text *string) rpc.Pending[proto.Empty] {
	params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: d.defaultText}
	if text != nil {
		params.PromptText = d.session.page.c.reveal(*text)
	}
	return rpc.Send(d.session.Session, page.HandleJavaScriptDialog, params)
}

// Dialog returns the dialog that blocks the tab, or nil.
func (p *Page) Dialog() *Dialog { return read(p.b, p.modal.blockingDialog) }

// blockingDialog includes a dialog of a popup or opener, which may share the
// tab's process. It needs b.mu.
func (m *modalState) blockingDialog() *Dialog {
	if m.dialog != nil {
		return m.dialog
	}
	for _, other := range m.page.c.pages {
		if other.modal.dialog != nil && other.family() == m.page.family() {
			return other.modal.dialog
		}
	}
	return nil
}

func (p *Page) family() *Page {
	for p.opener != nil {
		p = p.opener
	}
	return p
}

func (m *modalState) onDialog(s *session, e *page.EventJavascriptDialogOpening) {
	p := m.page
	m.dialog = &Dialog{Type: string(e.Type), Message: e.Message, defaultText: e.DefaultPrompt, session: s, frame: p.frames.byID[e.FrameID]}
	if m.leaving {
		m.overrule(m.dialog)
	}
	for _, sub := range p.c.subscribers {
		if w, ok := sub.(*Subscription); ok {
			w.offerDialog(p)
		}
	}
}

// overrule answers a dialog that stands in the way of leaving. It needs b.mu.
func (m *modalState) overrule(d *Dialog) {
	leave := d.Type == "beforeunload"
	if !leave {
		// The script that opened it may open another, for ever.
		rpc.Send(d.session.Session, runtime.TerminateExecution, proto.Empty{})
	}
	rpc.Send(d.session.Session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: leave})
	d.session.page.modal.dialog = nil
	if !m.page.closing && (leave || !m.leaving) {
		m.page.c.emit(Event{Kind: DialogAnswered, Role: d.Type, Text: d.Message})
	}
}

// breakFree ends whatever would keep the tab from navigating or closing.
func (m *modalState) breakFree() {
	p := m.page
	p.b.update(func() {
		if d := m.blockingDialog(); d != nil {
			m.overrule(d)
		} else if p.stuck {
			rpc.Send(p.session.Session, runtime.TerminateExecution, proto.Empty{})
		}
		m.leaving, m.chooser = true, nil
	})
}

// hushScript turns a window's dialogs off, and gives a function to undo that.
const hushScript = `((saved) => (alert = confirm = prompt = () => {}, () => Object.assign(window, saved)))({ alert, confirm, prompt })`

// hush is breakFree for a navigation. Chrome cannot answer a dialog that opens
// while the next page commits, and the tab is then frozen. So a page that
// has one open is first kept from opening more, until restore is called.
func (m *modalState) hush(ctx context.Context) (restore func()) {
	var in world
	m.page.b.update(func() {
		// Chrome holds back calls to a page that is on its way to another.
		if d := m.blockingDialog(); d != nil && d.frame != nil && d.Type != "beforeunload" && !d.frame.page.frames.main.navigation.started {
			in = d.frame.pageWorld
		}
	})
	m.breakFree()
	// V8 ends a loop only after some hundreds of turns, each with its dialog.
	ctx, cancel := m.page.withLongTimeout(ctx)
	defer cancel()
	for in.session != nil {
		undo, err := rpc.Call(ctx, in.session.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: hushScript, UniqueContextID: in.unique})
		if err == nil && undo.ExceptionDetails == nil {
			return func() { // fails harmlessly once the page has been left
				rpc.Send(in.session.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: "function () { this(); }", ObjectID: undo.Result.ObjectID})
			}
		}
		// The termination that was meant for the page's script can hit ours.
		if err == nil || !strings.Contains(err.Error(), "terminated") {
			break
		}
	}
	return func() {}
}

// HandleDialog answers the dialog and waits for what the page does next.
// A nil text leaves a prompt's default in place.
func (p *Page) HandleDialog(ctx context.Context, accept bool, text *string) (Outcome, error) {
	var d *Dialog
	var since int64
	p.b.update(func() {
		if d, since = p.modal.blockingDialog(), p.b.clock; d != nil {
			d.session.page.modal.dialog = nil
		}
	})
	if d == nil {
		return Outcome{}, errors.New("no dialog is open")
	}
	answer := d.answer(accept, text)
	// The script that the dialog held goes on under its old cause.
	outcome, err := p.sent(since).run(ctx, func(ctx context.Context, a *action) error {
		if err := answer.Err(ctx); err != nil {
			return fmt.Errorf("answering the dialog: %w", err)
		}
		if d.Type == "beforeunload" {
			p.b.update(func() {
				p.frames.main.navigation.began = since + 1
				if !accept {
					p.frames.main.navigation = navigation{}
				} else if p.frames.main.committed < since {
					p.frames.main.navigation.expires = p.b.grace()
				}
			})
		}
		return a.settle(ctx)
	})
	if owner := d.session.page; rpc.Refused(err) && errors.Is(owner.diagnose(ctx, frozenCheck), errFrozen) {
		return Outcome{Notes: []string{"The page was already leaving, so it never got the answer."}}, owner.reopen(ctx, owner.destination())
	}
	return outcome, err
}
