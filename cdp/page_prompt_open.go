package cdp

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// ErrPrompt is the class of errors that say that a Prompt is in the way.
var ErrPrompt = errors.New("one of the browser's own prompts is open")

// promptDelay is how long the browser may take to open a prompt. For an
// application it first asks the system, by starting programs.
const promptDelay = 5 * time.Second

// Err returns the error for input that the prompt keeps from the page.
func (q *Prompt) Err() error {
	return classed{remedy.DismissPrompt.Errorf("%s, and gets no input while the browser's own prompt is open", q), ErrPrompt}
}

// latestPrompt returns the last prompt that may still be open and that match accepts, or nil. It needs b.mu.
func (m *modalState) latestPrompt(match func(*Prompt) bool) *Prompt {
	for _, q := range slices.Backward(m.prompts.open) {
		if match(q) && (q.frame == nil || q.frame.world == q.world && m.page.frames.byID[q.frame.id] == q.frame) {
			return q
		}
	}
	return nil
}

func anyPrompt(*Prompt) bool { return true }

// printing returns a print dialog, which halts the scripts of the tab and of
// the popups that share its process. It needs b.mu.
func (m *modalState) printing() *Prompt {
	for _, other := range m.page.c.pages {
		if q := other.modal.latestPrompt(func(q *Prompt) bool { return q.Kind == promptPrint }); q != nil && other.family() == m.page.family() {
			return q
		}
	}
	return nil
}

// Prompt returns the prompt that keeps input from the page, or nil. It asks the
// page only if that may have opened one.
func (p *Page) Prompt(ctx context.Context) *Prompt {
	if q := read(p.b, p.modal.printing); q != nil {
		return q
	}
	q := read(p.b, func() *Prompt { return p.modal.latestPrompt(anyPrompt) })
	if q == nil {
		return nil
	}
	deaf, err := p.deaf(ctx)
	if deaf {
		return q
	}
	if err == nil {
		p.b.update(func() {
			p.modal.prompts.open = slices.DeleteFunc(p.modal.prompts.open, func(q *Prompt) bool { return q.frame == nil && time.Since(q.asked) > promptDelay })
		})
	}
	return nil
}

// deaf sends a key that the page never learns of, and reports whether Chrome dropped it.
func (p *Page) deaf(ctx context.Context) (deaf bool, err error) {
	if err := p.Blocked(); err != nil {
		return false, err
	}
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	docs := read(p.b, p.frames.liveDocuments)
	err = p.operate(ctx, func(ctx context.Context) error {
		for _, d := range docs {
			if _, err := ask(ctx, d, d.script.AwaitProbe()); err != nil && !left(err) {
				return err
			}
		}
		if _, err := rpc.Call(ctx, p.session.Session, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", WindowsVirtualKeyCode: injected.ProbeKey}); err != nil {
			return err
		}
		deaf = slices.ContainsFunc(docs, func(d *document) bool {
			missed, _ := ask(ctx, d, d.script.MissedProbe()) // one that has gone missed nothing
			return missed
		})
		return nil
	})
	return deaf, err
}

// untilLogin ends an action's context at a login prompt, as the request that it holds will not end.
func (p *Page) untilLogin(ctx context.Context) (context.Context, context.CancelFunc) {
	if !p.b.attended() {
		return ctx, func() {}
	}
	since := read(p.b, func() int64 { return p.b.clock })
	return p.b.until(ctx, func() error {
		if q := p.modal.latestPrompt(func(q *Prompt) bool { return q.Kind == promptLogin && q.began > since }); q != nil {
			return q.Err()
		}
		return nil
	})
}

// blamePrompt replaces the error of an action whose input a prompt has swallowed,
// also one that opened unannounced.
func (p *Page) blamePrompt(ctx context.Context, failure error) error {
	if p.b.process.Shell || errors.Is(failure, ErrPrompt) {
		return failure
	}
	if deaf, _ := p.deaf(ctx); !deaf { // the failure says more than why the page cannot be asked
		return failure
	}
	var q *Prompt
	p.b.update(func() {
		if q = p.modal.latestPrompt(anyPrompt); q == nil {
			q = &Prompt{Kind: promptOther}
			p.modal.prompts.open = append(p.modal.prompts.open, q)
		}
	})
	return q.Err()
}

// dismissPrompt goes to a blank page if a prompt is open, as some outlast a
// navigation within their site. The tab declines that kind from then on, or a
// page that asks as it loads could never be used.
func (p *Page) dismissPrompt(ctx context.Context) (dismissed bool, err error) {
	q := p.Prompt(ctx)
	p.b.update(func() {
		if q != nil && q.Kind != promptOther {
			p.modal.setDeclined(q.Kind, true)
		}
		// What Prompt has kept of the browser's own may be about to open.
		dismissed = q != nil || p.modal.latestPrompt(func(q *Prompt) bool { return q.frame == nil }) != nil
		if dismissed {
			p.modal.prompts.open = nil
		}
	})
	if !dismissed {
		return false, nil
	}
	return true, p.load(ctx, "about:blank")
}
