package cdp

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

// exposedBinding carries the calls of all exposed functions, in the page's own world.
const exposedBinding = "__axwrightCall"

// ExposedCall is a page's call of an exposed function. A page can make up any of it.
type ExposedCall struct {
	Name  string          `json:"name"`
	Args  json.RawMessage `json:"args"`
	Frame string          `json:"frame"` // a FrameInfo's ID, or "" for the top frame

	id    int
	world world
}

// Expose gives the documents of a tab, or with nil of every tab, a function whose calls go to the subscriptions.
func (c *Context) Expose(ctx context.Context, only *Page, name string) error {
	if err := c.override(ctx, only, func(o *overrides) error { o.exposes = true; return nil }, (*session).addExposedBinding); err != nil {
		return err
	}
	return c.addScript(ctx, only, invocation(injected.Expose, exposedBinding, name), true)
}

// invocation returns the source that calls a function with plain data.
func invocation(function string, args ...any) string {
	list, _ := json.Marshal(args) // plain data
	return fmt.Sprintf("(%s)(...%s)", function, list)
}

func (s *session) addExposedBinding() {
	if !s.worker && (s.page.c.overrides.exposes || kept[overrides](s.page).exposes) {
		rpc.Send(s.Session, runtime.AddBinding, runtime.AddBindingParams{Name: exposedBinding})
	}
}

func init() {
	onSetUp((*session).addExposedBinding)
	listen(sessionEvents, runtime.BindingCalled.Method, (*session).onExposedCall)
}

func (s *session) onExposedCall(e *runtime.EventBindingCalled) {
	var sent struct {
		ExposedCall
		ID int `json:"id"`
	}
	if e.Name != exposedBinding || json.Unmarshal([]byte(e.Payload), &sent) != nil {
		return
	}
	p := s.page
	call := &ExposedCall{Name: sent.Name, Args: sent.Args, id: sent.ID, world: world{session: s, id: e.ExecutionContextID}}
	for _, f := range p.frames.byID {
		if f != p.frames.main && f.pageWorld.session == s && f.pageWorld.id == e.ExecutionContextID {
			call.Frame = string(f.id)
		}
	}
	if scripts := p.c.subscriptions(); len(scripts) > 0 {
		scripts[0].tell(PageEvent{Kind: "call", Page: p, Call: call})
	} else {
		call.Return(nil, new("the script that exposed "+call.Name+" has been stopped"))
	}
}

// Return settles the page's promise, with a value or a failure. It is safe for any goroutine.
func (c *ExposedCall) Return(value json.RawMessage, failure *string) {
	result := struct {
		ID    int             `json:"id"`
		Value json.RawMessage `json:"value,omitempty"`
		Error *string         `json:"error,omitempty"`
	}{c.id, value, failure}
	rpc.Send(c.world.session.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: invocation(exposedBinding+".settle", result), ContextID: c.world.id})
}

// Compute calls a function with one argument where no page can alter its built-ins, and
// returns the result. It waits for nothing that the function causes, and is safe for any goroutine.
func (p *Page) Compute(ctx context.Context, function string, argument json.RawMessage) (json.RawMessage, error) {
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	for {
		var w world
		var blocked error
		if err := p.b.wait(ctx, func() bool { w, blocked = p.frames.main.world, p.blocked(); return w.session != nil || blocked != nil }); err != nil {
			return nil, err
		} else if blocked != nil {
			return nil, blocked
		}
		result, err := w.evaluate(ctx, invocation(function, argument))
		if !rpc.Refused(err) {
			return result, err
		}
		if err := sleep(ctx, frameGrace/10); err != nil { // the page has just navigated
			return nil, err
		}
	}
}

func (w world) evaluate(ctx context.Context, expression string) (json.RawMessage, error) {
	reply, err := rpc.Call(ctx, w.session.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: w.unique, ReturnByValue: new(true), AwaitPromise: new(true),
	})
	switch {
	case err != nil:
		return nil, err
	case reply.ExceptionDetails != nil:
		return nil, thrown(reply.ExceptionDetails)
	}
	return json.RawMessage(reply.Result.Value), nil
}
