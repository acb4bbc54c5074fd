package cdp

import (
	"context"
	"errors"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// This file copes with a browser that someone else started: its tabs may have
// been discarded to save memory, and it may be unable to make any.

// ErrOnlyWindows is the class of errors of a browser that makes no tabs or contexts.
var ErrOnlyWindows = errors.New("this browser, as Electron, has only its existing windows")

// cannotMake explains a refusal to make a tab or a context, and passes on any other error.
func (b *Browser) cannotMake(err error, advice remedy.Code) error {
	if b.process.Owned || !rpc.Refused(err) {
		return err
	}
	return advice.Errorf("%w (%w)", ErrOnlyWindows, err)
}

// frontPatience is how long the tab in front gets to say that it is.
const frontPatience = time.Second

// standing is what a tab that was open before we came has said of itself.
type standing struct{ answered, visible bool }

func init() {
	// It is asked now, as every tab is visible once its focus is emulated.
	onSetUp(func(s *session) {
		p := s.page
		if s.target != p.id || !p.c.Borrowed() || p.b.connected {
			return
		}
		asked := rpc.Send(s.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.visibilityState"})
		go func() {
			reply, _ := asked.Wait(context.Background()) // it ends with the session
			p.b.update(func() {
				*kept[standing](p) = standing{true, reply.Result != nil && string(reply.Result.Value) == `"visible"`}
			})
		}()
	})
}

// startInFront makes the tab in front the current one, or else one that answers.
func (c *Context) startInFront(ctx context.Context) error {
	return c.b.waitUntil(ctx, time.Now().Add(frontPatience), func() (decided bool) {
		decided = true
		for _, p := range c.pages {
			switch s := kept[standing](p); {
			case s.visible:
				c.current = p
				return true
			case !s.answered:
				decided = false
			case !kept[standing](c.current).answered:
				c.current = p
			}
		}
		return decided
	})
}

// wake loads a discarded tab again, which Chrome does when it comes to the front.
func (p *Page) wake() {
	if p.c.Borrowed() && !p.b.attached() && read(p.b, func() bool { return !p.session.ready && p == p.c.current }) {
		rpc.Send(p.session.Session, page.BringToFront, proto.Empty{})
	}
}
