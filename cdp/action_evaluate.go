package cdp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// Evaluation is the result of Evaluate.
type Evaluation struct {
	Outcome
	JSON   []byte // nil for undefined
	Handle Handle // see Application.Keep
	// Finished is false when a dialog holds the script.
	Finished bool
	// Cut is set when the result was over its limit, and JSON has only its start.
	Cut bool
}

// MaxResult is the limit on a script's result, in characters of its texts and keys.
const MaxResult = 64 << 20

const evaluateGroup = "axwright-evaluate"

// Evaluate runs JavaScript in the page's own world. A function is called, with
// the target's element if there is one; anything else is its own result.
func (p *Page) Evaluate(ctx context.Context, source, target string) (Evaluation, error) {
	return p.EvaluateWithin(ctx, source, target, MaxResult)
}

// EvaluateWithin is Evaluate with another limit than MaxResult. The page cuts
// the result, so what is over the limit is never copied.
func (p *Page) EvaluateWithin(ctx context.Context, source, target string, limit int) (Evaluation, error) {
	var result Evaluation
	var err error
	result.Outcome, err = p.perform(ctx, func(ctx context.Context, a *action) error {
		d, el, err := a.subject(ctx, target)
		if err != nil {
			return err
		}
		a.arm()
		on := operands{doc: d}
		if el != nil {
			on.ids = []localID{el.id}
		}
		return a.sendLast(ctx, func() error { return p.run(ctx, on, source, limit, &result) })
	})
	return result, err
}

// Application is a function to call with a list of elements.
type Application struct {
	Source string `json:"source"`
	// Targets must each match one element, unless All takes every match. They
	// must be in one document, and the function runs there.
	Targets []string `json:"targets"`
	All     bool     `json:"all"`
	// Peek returns without waiting for what the function caused.
	Peek bool `json:"peek"`
	// Keep adds an empty array to the list, and gives a handle for the item that the
	// function puts in it. As a target, a handle that is no element is such an array.
	Keep bool `json:"keep"`
}

// Apply is Evaluate for any number of elements.
func (p *Page) Apply(ctx context.Context, f Application) (Evaluation, error) {
	var result Evaluation
	var err error
	result.Outcome, err = p.perform(ctx, func(ctx context.Context, a *action) error {
		top, _, err := a.subject(ctx, "")
		if err != nil {
			return err
		}
		on := operands{doc: top, asList: true, boxes: map[int]runtime.RemoteObjectID{}}
		for _, target := range f.Targets {
			if err := on.add(ctx, p, target, f.All); err != nil {
				return err
			}
		}
		a.frame = on.doc.frame
		if f.Keep {
			if on.boxes[len(on.ids)], err = p.newBox(ctx, on.doc); err != nil {
				return err
			}
			on.ids = append(on.ids, 0)
		}
		if !f.Peek {
			a.arm()
		}
		if err := a.deliver(true, func() error { return p.run(ctx, on, f.Source, MaxResult, &result) }); err != nil || f.Peek {
			return err
		}
		if f.Keep {
			if result.Handle, err = p.holdBox(ctx, on.doc, on.boxes[len(on.ids)-1]); err != nil {
				return err
			}
		}
		return a.settle(ctx)
	})
	return result, err
}

// operands are the elements that a function is called with: the one alone, or all as a list.
type operands struct {
	doc    *document
	ids    []localID
	asList bool
	// boxes stand in for the ids at their places.
	boxes map[int]runtime.RemoteObjectID
}

// add appends what a target matches. A handle's element need not be in the page.
func (o *operands) add(ctx context.Context, p *Page, target string, all bool) (err error) {
	var found scope
	if ref, ok := axtree.ParseRef(target); ok && ref >= firstHandle {
		var h handle
		h, err = p.handle(ref)
		found, o.boxes[len(o.ids)] = scope{doc: h.doc, ids: []localID{h.id}}, h.box
	} else {
		err = p.retry(ctx, func() (err error) {
			found, err = p.matches(ctx, Inspection{Target: target, All: all, Wait: !all})
			return err
		})
	}
	switch {
	case err != nil || len(found.ids) == 0:
		return err
	case len(o.ids) > 0 && found.doc != o.doc:
		return errors.New("the elements are in different frames")
	}
	o.doc, o.ids = found.doc, append(o.ids, found.ids...)
	return nil
}

func (o operands) arguments(ctx context.Context, w world) ([]*runtime.CallArgument, error) {
	pending := make([]rpc.Pending[dom.ResolveNodeResult], len(o.ids))
	for i, id := range o.ids {
		if o.boxes[i] != "" {
			continue
		}
		pending[i] = rpc.Send(o.doc.rpc(), dom.ResolveNode, dom.ResolveNodeParams{
			BackendNodeID: proto.BackendNodeID(o.doc.script.Backend(id)), ExecutionContextID: w.id, ObjectGroup: evaluateGroup,
		})
	}
	var nodes []*runtime.CallArgument
	for i, call := range pending {
		if box := o.boxes[i]; box != "" {
			nodes = append(nodes, &runtime.CallArgument{ObjectID: box})
			continue
		}
		node, err := call.Wait(ctx)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, &runtime.CallArgument{ObjectID: node.Object.ObjectID})
	}
	if !o.asList || len(nodes) == 0 {
		return nodes, nil
	}
	list, err := rpc.Call(ctx, o.doc.rpc(), runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "(...list) => list", ObjectID: nodes[0].ObjectID, Arguments: nodes, ObjectGroup: evaluateGroup,
	})
	if err != nil {
		return nil, err
	}
	return []*runtime.CallArgument{{ObjectID: list.Result.ObjectID}}, nil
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

func (p *Page) run(ctx context.Context, on operands, source string, limit int, result *Evaluation) (err error) {
	d := on.doc
	wait := patience(ctx, p.b.cfg.NavigationTimeout)
	timeout := fmt.Errorf("the script did not finish within %v and was stopped", wait)
	ctx, cancel := context.WithTimeoutCause(ctx, wait, timeout)
	defer cancel()
	defer rpc.Send(d.rpc(), runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: evaluateGroup})
	defer func() {
		switch {
		case errors.Is(err, timeout) || errors.Is(err, context.Canceled) || err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
			rpc.Send(d.rpc(), runtime.TerminateExecution, proto.Empty{})
		case rpc.Refused(err):
			err = remedy.Snapshot.Errorf("the page navigated before the script returned, so its result is lost")
		}
	}()
	w := read(p.b, func() world { return d.frame.pageWorld })
	if w.session == nil {
		return remedy.SnapshotOrRead.Errorf("this document runs no scripts")
	}
	evaluate := func(expression string, statements bool) (runtime.EvaluateResult, error) {
		return rpc.Call(ctx, d.rpc(), runtime.Evaluate, runtime.EvaluateParams{
			Expression: expression, UniqueContextID: w.unique, ObjectGroup: evaluateGroup, UserGesture: new(true), ReplMode: &statements,
		})
	}
	// An expression is only compiled here, or Chrome would send its value whole.
	value, err := evaluate("() => ("+strings.TrimRight(source, "; \t\r\n")+"\n)", false)
	expression := value.ExceptionDetails == nil
	if err == nil && !expression {
		value, err = evaluate(source, true)
	}
	if err != nil {
		return err
	}
	if value.ExceptionDetails != nil {
		return thrown(value.ExceptionDetails)
	}
	elements, err := on.arguments(ctx, w)
	if err != nil {
		return err
	}
	v := value.Result
	reply, err := rpc.Call(ctx, d.rpc(), runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: injected.Evaluate, UniqueContextID: w.unique, ObjectGroup: evaluateGroup,
		AwaitPromise: new(true), ReturnByValue: new(true), UserGesture: new(true),
		Arguments: append([]*runtime.CallArgument{
			{Value: fmt.Append(nil, limit)}, {Value: fmt.Append(nil, expression)},
			{ObjectID: v.ObjectID, Value: v.Value, UnserializableValue: v.UnserializableValue},
		}, elements...),
	})
	if err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return thrown(reply.ExceptionDetails)
	}
	var flat struct {
		Value jsonv2.Value `json:"value"`
		Cut   bool         `json:"cut"`
	}
	err = rpc.Decode(reply.Result.Value, &flat)
	result.JSON, result.Cut, result.Finished = flat.Value, flat.Cut, err == nil
	return err
}

func thrown(e *runtime.ExceptionDetails) error {
	text := e.Text
	if e.Exception != nil {
		text, _, _ = strings.Cut(preview(e.Exception), "\n    at ")
	}
	return errors.New("the script threw " + axtree.Inline(axtree.Clip(text, 1000)))
}
