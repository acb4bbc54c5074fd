package cdp

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/cdproto/input"

	"github.com/axwright/axwright/cdp/rpc"
)

func TestInputThatChromeDropsIsAnError(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><input><select><option>a<option>b</select><iframe id=plain srcdoc="<input>"></iframe>
			<iframe id=sealed sandbox srcdoc="<input>"></iframe><iframe id=written></iframe>
			<script>onload = () => { const d = written.contentDocument; d.write('<input>'); d.close() }</script>`)
	}))
	defer site.Close()
	p, ctx := startPage(t, Config{}), t.Context()
	must(t, p.Navigate(ctx, site.URL))
	done := func(_ Outcome, err error) {
		t.Helper()
		must(t, err)
	}

	// Input that arrives elsewhere than in the top document is no error.
	for _, frame := range []string{"#plain", "#sealed", "#written"} {
		done(p.Hover(ctx, frame))
		done(p.Focus(ctx, fmt.Sprintf("frameLocator(%q).locator('input')", frame)))
		done(p.Press(ctx, "a"))
	}
	done(p.Click(ctx, "select", Click{}))
	done(p.Press(ctx, "ArrowDown"))
	done(p.Press(ctx, "Escape"))
	done(p.MouseMove(ctx, -50, -50, 1))
	done(p.Click(ctx, "input", Click{}))

	// This has Chrome acknowledge input and drop it, as it does behind a prompt.
	must(t, rpc.Send(p.session.Session, input.SetIgnoreInputEvents, input.SetIgnoreInputEventsParams{Ignore: true}).Err(ctx))
	for name, act := range map[string]func() (Outcome, error){
		"press":  func() (Outcome, error) { return p.Press(ctx, "a") },
		"type":   func() (Outcome, error) { return p.TypeAtFocus(ctx, "ab", false, 0) },
		"submit": func() (Outcome, error) { return p.Type(ctx, "input", "", TypeOptions{Submit: true}) },
		"hover":  func() (Outcome, error) { return p.Hover(ctx, "select") },
		"mouse":  func() (Outcome, error) { return p.MouseClick(ctx, 20, 20, MouseClick{}) },
		"force": func() (Outcome, error) {
			return p.Click(WithActionOptions(ctx, ActionOptions{Force: true}), "input", Click{})
		},
	} {
		if _, err := act(); !errors.Is(err, errDropped) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
