package cdp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// Evaluation is the result of Evaluate.
type Evaluation struct {
	Outcome
	JSON []byte // nil for undefined
	// Finished is false when a dialog holds the script.
	Finished bool
}

const evaluateGroup = "axwright-evaluate"

// Evaluate runs JavaScript in the page's own world. A function is called, with
// the target's element if there is one; anything else is its own result.
func (p *Page) Evaluate(ctx context.Context, source, target string) (Evaluation, error) {
	var result Evaluation
	var err error
	result.Outcome, err = p.perform(ctx, func(ctx context.Context, a *action) error {
		d, el, err := a.subject(ctx, target)
		if err != nil {
			return err
		}
		a.arm()
		a.delivered = true
		if err := p.run(ctx, d, el, source, &result); err != nil {
			return err
		}
		return a.settle(ctx)
	})
	return result, err
}

// subject returns the target's element and document, or only the top document.
func (a *action) subject(ctx context.Context, target string) (*document, *element, error) {
	p := a.page
	if target == "" {
		var d *document
		err := p.retry(ctx, func() (err error) {
			d, err = p.respondingDocument(ctx)
			return err
		})
		return d, nil, err
	}
	el, err := p.await(ctx, target)
	if err != nil {
		return nil, nil, err
	}
	a.frame = el.doc.frame
	a.locate(ctx, el)
	return el.doc, el, nil
}

func (p *Page) run(ctx context.Context, d *document, el *element, source string, result *Evaluation) (err error) {
	timeout := fmt.Errorf("the script did not finish within %v and was stopped", p.b.cfg.NavigationTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, p.b.cfg.NavigationTimeout, timeout)
	defer cancel()
	defer rpc.Send(d.rpc(), runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: evaluateGroup})
	defer func() {
		switch {
		case errors.Is(err, timeout) || errors.Is(err, context.Canceled):
			rpc.Send(d.rpc(), runtime.TerminateExecution, proto.Empty{})
		case rpc.Refused(err):
			err = errors.New("the page navigated before the script returned, so its result is lost. Take a browser_snapshot")
		}
	}()
	w := read(p.b, func() world { return d.frame.pageWorld })
	if w.session == nil {
		return errors.New("this document runs no scripts. Use browser_snapshot or browser_read")
	}
	evaluate := func(expression string, statements bool) (runtime.EvaluateResult, error) {
		return rpc.Call(ctx, d.rpc(), runtime.Evaluate, runtime.EvaluateParams{
			Expression: expression, UniqueContextID: w.unique, ObjectGroup: evaluateGroup, UserGesture: new(true), ReplMode: &statements,
		})
	}
	value, err := evaluate("("+strings.TrimRight(source, "; \t\r\n")+"\n)", false)
	if e := value.ExceptionDetails; err == nil && e != nil && e.Exception != nil && e.Exception.ClassName == "SyntaxError" && !strings.Contains(e.Exception.Description, "\n    at ") {
		value, err = evaluate(source, true)
	}
	if err != nil {
		return err
	}
	if value.ExceptionDetails != nil {
		return thrown(value.ExceptionDetails)
	}
	call := runtime.CallFunctionOnParams{FunctionDeclaration: evaluateSource, AwaitPromise: new(true), ReturnByValue: new(true), UserGesture: new(true)}
	v := value.Result
	if v.Type != "function" {
		call.UniqueContextID = w.unique
		call.Arguments = []*runtime.CallArgument{{}, {ObjectID: v.ObjectID, Value: v.Value, UnserializableValue: v.UnserializableValue}}
	} else if call.ObjectID = v.ObjectID; el != nil {
		node, err := rpc.Call(ctx, d.rpc(), dom.ResolveNode, dom.ResolveNodeParams{
			BackendNodeID: proto.BackendNodeID(el.key().Node), ExecutionContextID: w.id, ObjectGroup: evaluateGroup,
		})
		if err != nil {
			return err
		}
		call.Arguments = []*runtime.CallArgument{{ObjectID: node.Object.ObjectID}}
	}
	reply, err := rpc.Call(ctx, d.rpc(), runtime.CallFunctionOn, call)
	if err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return thrown(reply.ExceptionDetails)
	}
	result.JSON, result.Finished = reply.Result.Value, true
	return nil
}

func thrown(e *runtime.ExceptionDetails) error {
	text := e.Text
	if e.Exception != nil {
		text, _, _ = strings.Cut(preview(e.Exception), "\n    at ")
	}
	return errors.New("the script threw " + axtree.Inline(axtree.Clip(text, 1000)))
}
