package cdp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

var (
	errGone     = remedy.Snapshot.Errorf("the page changed to another document meanwhile")
	errDetached = error(classed{remedy.Snapshot.Errorf("the element was removed from the page meanwhile"), ErrNoMatch})
)

// localID is the number by which our script in a document knows a node.
type localID int64

// document is one document of a frame, with our script in its isolated world.
type document struct {
	id    axtree.DocID
	frame *frame
	world world
	tree  tree
	// silent is set while a frame owes the answer to an overdue call.
	silent atomic.Bool

	mu       sync.Mutex
	backends []axtree.BackendID // by localID - 1
	locals   map[axtree.BackendID]localID
}

// retire ends the document's refs. It needs b.mu; d may be nil.
func (d *document) retire(fate string) {
	if d == nil || d.frame.doc != d {
		return
	}
	c := d.frame.page.c
	d.frame.doc = nil
	delete(c.documents, d.id)
	c.retired = append(c.retired, retirement{d.id, fate})
	// Building the next document's tree once is cheaper than keeping it up to
	// date while the document loads.
	if s := d.world.session; d.frame.parent == nil && s.enabled["Accessibility"] {
		s.enabled["Accessibility"], s.updated = false, nil
		rpc.Send(s.Session, accessibility.Disable, proto.Empty{})
	}
}

// current returns the frame's document, or nil while it has no world. It needs b.mu.
func (f *frame) current() *document {
	if f.doc == nil && f.world.session != nil && f.page.frames.byID[f.id] == f {
		c := f.page.c
		c.state.lastDoc++
		f.doc = &document{id: c.state.lastDoc, frame: f, world: f.world, locals: map[axtree.BackendID]localID{}}
		f.doc.tree.d = f.doc
		c.documents[f.doc.id] = f.doc
	}
	return f.doc
}

// document waits for the frame's document.
func (f *frame) document(ctx context.Context) (*document, error) {
	b := f.page.b
	var d *document
	var s *session
	found := func() bool {
		d, s = f.current(), f.session
		return d != nil && d.world.session.ready || f.page.frames.byID[f.id] != f
	}
	// The world follows a navigation at once. A document that runs no script
	// of its own may never get one unasked.
	if err := b.waitUntil(ctx, time.Now().Add(20*time.Millisecond), found); err != nil {
		return nil, err
	}
	if d == nil && s != nil {
		made, err := rpc.Call(ctx, s.Session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: b.scripts.WorldName})
		if err == nil {
			_, err = rpc.Call(ctx, s.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: b.scripts.World, ContextID: made.ExecutionContextID})
		}
		if err != nil {
			return nil, gone(err)
		}
	}
	if err := b.wait(ctx, found); err != nil {
		return nil, err
	}
	if d == nil {
		return nil, errGone
	}
	return d, nil
}

// gone turns the many ways in which Chrome says that a document has gone into one.
func gone(err error) error {
	if rpc.Refused(err) || errors.Is(err, rpc.ErrDetached) || errors.Is(err, rpc.ErrCrashed) {
		return errGone
	}
	return err
}

func (d *document) rpc() *rpc.Session { return d.world.session.Session }

func (d *document) backend(id localID) axtree.BackendID {
	d.mu.Lock()
	defer d.mu.Unlock()
	if id < 1 || int(id) > len(d.backends) {
		return 0
	}
	return d.backends[id-1]
}

func (d *document) local(id axtree.BackendID) localID {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.locals[id]
}

func (d *document) key(id localID) axtree.Key { return axtree.Key{Doc: d.id, Node: d.backend(id)} }

// scriptResult is Runtime.callFunctionOn's reply, reduced to what serve returns.
type scriptResult struct {
	Result struct {
		ObjectID runtime.RemoteObjectID `json:"objectId"`
		Deep     struct {
			Type  string       `json:"type"`
			Value jsonv2.Value `json:"value"`
		} `json:"deepSerializedValue"`
	} `json:"result"`
	Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
}

var callScript = proto.Command[runtime.CallFunctionOnParams, scriptResult]{Method: runtime.CommandCallFunctionOn}

// invocation is a call of our script that has been sent.
type invocation struct {
	d       *document
	pending rpc.Pending[scriptResult]
}

func argument(v any) *runtime.CallArgument {
	if id, ok := v.(runtime.RemoteObjectID); ok {
		return &runtime.CallArgument{ObjectID: id}
	}
	raw, _ := jsonv2.Marshal(v, chromedp.DefaultMarshalOptions) // our own plain types
	return &runtime.CallArgument{Value: raw}
}

// send calls a method of the script's api without waiting.
func (d *document) send(method string, args ...any) invocation {
	d.mu.Lock()
	list := []*runtime.CallArgument{argument(d.id), argument(len(d.backends)), argument(method)}
	d.mu.Unlock()
	for _, a := range args {
		list = append(list, argument(a))
	}
	return invocation{d, rpc.Send(d.rpc(), callScript, runtime.CallFunctionOnParams{
		FunctionDeclaration: "(...args) => axwright(...args)", UniqueContextID: d.world.unique, Arguments: list, AwaitPromise: new(true),
		SerializationOptions: &runtime.SerializationOptions{Serialization: "deep", MaxDepth: new(int64(1))},
	})}
}

// call calls a method of the script's api; result may be nil.
func (d *document) call(ctx context.Context, result any, method string, args ...any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, cancel := d.frame.page.withLongTimeout(ctx)
	defer cancel()
	return d.send(method, args...).wait(ctx, result)
}

func (i invocation) wait(ctx context.Context, result any) error {
	r, err := i.pending.Wait(ctx)
	if err != nil {
		return gone(err)
	}
	if r.Exception != nil {
		return errGone // the world is there, and its script is not yet
	}
	text, nodes, err := i.d.unpack(r)
	if err != nil {
		return fmt.Errorf("reading the page's reply: %w", err)
	}
	var reply struct {
		First    int          `json:"first"`
		Value    jsonv2.Value `json:"value"`
		Detached bool         `json:"detached"`
		Error    string       `json:"error"`
	}
	if err := rpc.Decode([]byte(text), &reply); err != nil {
		return fmt.Errorf("reading the page's reply: %w", err)
	}
	i.d.register(reply.First, nodes)
	switch {
	case reply.Detached:
		return errDetached
	case reply.Error != "":
		return scriptError(reply.Error)
	case result == nil || len(reply.Value) == 0:
		return nil
	}
	return rpc.Decode(reply.Value, result)
}

// scriptError is an exception in our script, such as for a bad CSS selector.
type scriptError string

func (e scriptError) Error() string { return axtree.Inline(string(e)) }

// unpack splits a reply into its JSON text and the nodes that came with it.
func (d *document) unpack(r scriptResult) (text string, nodes []axtree.BackendID, err error) {
	deep := r.Result.Deep
	if deep.Type == "string" {
		err = rpc.Decode(deep.Value, &text)
		return text, nil, err
	}
	rpc.Send(d.rpc(), runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: r.Result.ObjectID})
	var items []struct {
		Value jsonv2.Value `json:"value"`
	}
	if err := rpc.Decode(deep.Value, &items); err != nil || len(items) == 0 {
		return "", nil, errors.Join(err, errors.New("not a list"))
	}
	for _, item := range items[1:] {
		var node struct {
			ID axtree.BackendID `json:"backendNodeId"`
		}
		_ = rpc.Decode(item.Value, &node) // a node that cannot be named stays 0
		nodes = append(nodes, node.ID)
	}
	err = rpc.Decode(items[0].Value, &text)
	return text, nodes, err
}

func (d *document) register(first int, nodes []axtree.BackendID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i, id := range nodes {
		if first+i == len(d.backends) {
			d.backends = append(d.backends, id)
			d.locals[id] = localID(len(d.backends))
		}
	}
}

// handOver passes nodes to a method of the script, leaving out any that no
// longer exist.
func (d *document) handOver(ctx context.Context, method string, nodes []axtree.BackendID) error {
	// The frames of one process are read at once, and must not release each other's handles.
	objectGroup := "axwright-" + d.world.unique
	defer rpc.Send(d.rpc(), runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
	for len(nodes) > 0 {
		batch := nodes[:min(len(nodes), 2000)]
		nodes = nodes[len(batch):]
		calls := make([]rpc.Pending[dom.ResolveNodeResult], len(batch))
		for i, id := range batch {
			calls[i] = rpc.Send(d.rpc(), dom.ResolveNode, dom.ResolveNodeParams{
				BackendNodeID: proto.BackendNodeID(id), ExecutionContextID: d.world.id, ObjectGroup: objectGroup,
			})
		}
		var objects []any
		for _, call := range calls {
			r, err := call.Wait(ctx)
			if err != nil && !rpc.Refused(err) {
				return gone(err)
			}
			if err == nil && r.Object.ObjectID != "" {
				objects = append(objects, r.Object.ObjectID)
			}
		}
		if err := d.call(ctx, nil, method, objects...); err != nil {
			return err
		}
	}
	return nil
}

// adopt returns the script's ids for nodes: 0 for one that no longer exists.
func (d *document) adopt(ctx context.Context, nodes ...axtree.BackendID) ([]localID, error) {
	var unknown []axtree.BackendID
	for _, id := range nodes {
		if d.local(id) == 0 {
			unknown = append(unknown, id)
		}
	}
	if len(unknown) > 0 {
		if err := d.handOver(ctx, "adopt", unknown); err != nil {
			return nil, err
		}
	}
	ids := make([]localID, len(nodes))
	for i, id := range nodes {
		ids[i] = d.local(id)
	}
	return ids, nil
}

// connected reports which of the nodes are still in the document.
func (d *document) connected(ctx context.Context, nodes ...axtree.BackendID) ([]bool, error) {
	ids, err := d.adopt(ctx, nodes...)
	if err != nil {
		return nil, err
	}
	var result []bool
	err = d.call(ctx, &result, "connected", ids)
	return result, err
}
