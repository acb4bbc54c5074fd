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

// Dialog returns the dialog that blocks the tab, or nil.
func (p *Page) Dialog() *Dialog { return read(p.b, p.blockingDialog) }

// blockingDialog includes a dialog of a popup or opener, which may share the
// tab's process. It needs b.mu.
func (p *Page) blockingDialog() *Dialog {
	if p.dialog != nil {
		return p.dialog
	}
	for _, other := range p.c.pages {
		if other.dialog != nil && other.family() == p.family() {
			return other.dialog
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

func (s *session) onDialog(e *page.EventJavascriptDialogOpening) {
	p := s.page
	p.dialog = &Dialog{Type: string(e.Type), Message: e.Message, defaultText: e.DefaultPrompt, session: s, frame: p.frames[e.FrameID]}
	if p.leaving {
		p.overrule(p.dialog)
	} else if p.c.offerDialog != nil {
		p.c.offerDialog(p)
	}
}

// overrule answers a dialog that stands in the way of leaving. It needs b.mu.
func (p *Page) overrule(d *Dialog) {
	leave := d.Type == "beforeunload"
	if !leave {
		// The script that opened it may open another, for ever.
		rpc.Send(d.session.Session, runtime.TerminateExecution, proto.Empty{})
	}
	p.overruled = rpc.Send(d.session.Session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: leave}).Err
	d.session.page.dialog = nil
	if !p.closing && (leave || !p.leaving) {
		p.c.emit(Event{Kind: DialogAnswered, Role: d.Type, Text: d.Message})
	}
}

// breakFree ends whatever would keep the tab from navigating or closing.
func (p *Page) breakFree() {
	p.b.update(func() {
		if d := p.blockingDialog(); d != nil {
			p.overrule(d)
		} else if p.stuck {
			rpc.Send(p.session.Session, runtime.TerminateExecution, proto.Empty{})
		}
		p.leaving, p.chooser = true, nil
	})
}

// hushScript turns a window's dialogs off, and gives a function to undo that.
const hushScript = `((saved) => (alert = confirm = prompt = () => {}, () => Object.assign(window, saved)))({ alert, confirm, prompt })`

// hush is breakFree for a navigation. Chrome cannot answer a dialog that opens
// while the next page commits, and the tab then hangs for good. So a page that
// has one open is first kept from opening more, until restore is called.
func (p *Page) hush(ctx context.Context) (restore func()) {
	var in world
	p.b.update(func() {
		if d := p.blockingDialog(); d != nil && d.frame != nil && d.Type != "beforeunload" {
			in = d.frame.pageWorld
		}
	})
	p.breakFree()
	// V8 ends a loop only after some hundreds of turns, each with its dialog.
	ctx, cancel := p.withLongTimeout(ctx)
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

// wedged reports whether Chrome refused the last attempt to dismiss a dialog.
func (p *Page) wedged(ctx context.Context) bool {
	var answer func(context.Context) error
	p.b.update(func() { answer, p.overruled = p.overruled, nil })
	ctx, cancel := context.WithTimeout(ctx, requestGrace)
	defer cancel()
	return answer != nil && rpc.Refused(answer(ctx))
}

// HandleDialog answers the dialog and waits for what the page does next.
// A nil text leaves a prompt's default in place.
func (p *Page) HandleDialog(ctx context.Context, accept bool, text *string) (Outcome, error) {
	var d *Dialog
	var since int64
	p.b.update(func() {
		if d, since = p.blockingDialog(), p.b.clock; d != nil {
			d.session.page.dialog = nil
		}
	})
	if d == nil {
		return Outcome{}, errors.New("no dialog is open")
	}
	if text == nil {
		text = &d.defaultText
	} else {
		text = new(p.c.reveal(*text))
	}
	answer := rpc.Send(d.session.Session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: *text})
	// The script that the dialog held goes on under its old cause.
	return p.sent(since).run(ctx, func(ctx context.Context, a *action) error {
		if err := answer.Err(ctx); err != nil {
			return fmt.Errorf("answering the dialog: %w", err)
		}
		if d.Type == "beforeunload" {
			p.b.update(func() {
				p.main.navigation.began = since + 1
				if !accept {
					p.main.navigation = navigation{}
				} else if p.main.committed < since {
					p.main.navigation.expires = p.b.grace()
				}
			})
		}
		return a.settle(ctx)
	})
}
