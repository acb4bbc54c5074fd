package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/cdp/rpc"
)

// measureFloor runs the flow by bare CDP: what Chrome costs with no server, no
// injected script and no snapshot.
func (c *config) measureFloor(ctx context.Context, site string, sessions int) (o *outcome, err error) {
	process, err := launch.Start(ctx, launch.Options{ExecutablePath: c.Browser, Headless: true, Isolated: true})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, process.Close()) }()
	browser := rpc.New(process.Transport, ignoreEvent)
	if err := bareFlow(ctx, browser, site, "warm-up"); err != nil {
		return nil, fmt.Errorf("the floor: %w", err)
	}
	return c.repeat(ctx, "floor", sessions, func(mark string) error { return bareFlow(ctx, browser, site, mark) }), ctx.Err()
}

func ignoreEvent(string, []byte) {}

// bareFlow is flow in a browser context of its own, with the same input and checks.
func bareFlow(ctx context.Context, browser *rpc.Session, site, mark string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, flowTimeout)
	defer cancel()
	made, err := rpc.Call(ctx, browser, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return err
	}
	defer func() {
		closing := rpc.Send(browser, target.DisposeBrowserContext, target.DisposeBrowserContextParams(made))
		err = errors.Join(err, closing.Err(ctx))
	}()
	opened, err := rpc.Call(ctx, browser, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: made.BrowserContextID})
	if err != nil {
		return err
	}
	attached, err := rpc.Call(ctx, browser, target.AttachToTarget, target.AttachToTargetParams{TargetID: opened.TargetID, Flatten: new(true)})
	if err != nil {
		return err
	}
	t := &tab{session: browser.Attach(attached.SessionID, ignoreEvent)}
	defer t.session.End(rpc.ErrDetached)

	rpc.Send(t.session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 1280, Height: 720})
	t.err = rpc.Send(t.session, page.Navigate, page.NavigateParams{URL: site}).Err(ctx)
	t.evaluate(ctx, nil, `document.readyState === 'complete' || new Promise((done) => addEventListener('load', () => done(true)))`)
	t.enter(ctx, "#new", mark+" milk")
	t.awaitCount(ctx, "1 item left")
	t.enter(ctx, "#new", mark+" eggs")
	t.awaitCount(ctx, "2 items left")
	t.click(ctx, "li:first-child input")
	t.awaitCount(ctx, "1 item left")
	var seen state
	var text string
	t.evaluate(ctx, &text, "document.body.innerText")
	t.evaluate(ctx, &seen, "("+fmt.Sprintf(stateScript, mark)+")()")
	if t.err != nil {
		return t.err
	}
	return seen.check(mark, text)
}

// tab is a page under bare CDP. After its first error it does nothing.
type tab struct {
	session *rpc.Session
	err     error
}

func (t *tab) evaluate(ctx context.Context, result any, expression string) {
	if t.err != nil {
		return
	}
	reply, err := rpc.Call(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true)})
	switch {
	case err != nil:
		t.err = err
	case reply.ExceptionDetails != nil:
		t.err = fmt.Errorf("%s: %s", expression, reply.ExceptionDetails.Text)
	case result != nil:
		t.err = json.Unmarshal(reply.Result.Value, result)
	}
}

func (t *tab) awaitCount(ctx context.Context, want string) {
	t.evaluate(ctx, nil, fmt.Sprintf(`new Promise((done) => {
  const count = document.getElementById('count'), look = () => count.textContent === %q && done(true);
  new MutationObserver(look).observe(count, {childList: true});
  look();
})`, want))
}

func (t *tab) enter(ctx context.Context, css, text string) {
	t.evaluate(ctx, nil, fmt.Sprintf("document.querySelector(%q).focus()", css))
	rpc.Send(t.session, input.InsertText, input.InsertTextParams{Text: text})
	key := input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13}
	rpc.Send(t.session, input.DispatchKeyEvent, key)
	key.Type, key.Text = "keyUp", ""
	t.err = errors.Join(t.err, rpc.Send(t.session, input.DispatchKeyEvent, key).Err(ctx))
}

func (t *tab) click(ctx context.Context, css string) {
	var box struct{ X, Y, Width, Height float64 }
	t.evaluate(ctx, &box, fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().toJSON()", css))
	press := input.DispatchMouseEventParams{Type: "mousePressed", X: box.X + box.Width/2, Y: box.Y + box.Height/2, Button: "left", ClickCount: 1}
	rpc.Send(t.session, input.DispatchMouseEvent, press)
	press.Type = "mouseReleased"
	t.err = errors.Join(t.err, rpc.Send(t.session, input.DispatchMouseEvent, press).Err(ctx))
}
