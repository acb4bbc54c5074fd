package injected

import (
	"context"
	"errors"
	"fmt"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// The ways in which a call can come too early or too late.
var (
	ErrAbsent  = errors.New("the world is there, and its script is not yet")
	ErrRemoved = errors.New("the element is not in the document")
)

// Client calls the script in the isolated world of one document. Its entries are in api.go.
type Client struct {
	Session   *rpc.Session
	ContextID runtime.ExecutionContextID
	UniqueID  string
	// Document tells the script when Go has started afresh with its world.
	Document axtree.DocID
	// Limit bounds the wait for a call.
	Limit func(context.Context) (context.Context, context.CancelFunc)
	// Translate turns ErrAbsent, ErrRemoved and the protocol's errors into the caller's.
	Translate func(error) error

	mu       sync.Mutex
	received int // how many nodes the script has numbered, as far as we know
	backends map[NodeID]axtree.BackendID
	locals   map[axtree.BackendID]NodeID
}

// Backend returns the protocol's id for a node, or 0.
func (c *Client) Backend(id NodeID) axtree.BackendID {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.backends[id]
}

// Local returns the script's id for a node, or 0 if it has not adopted it.
func (c *Client) Local(id axtree.BackendID) NodeID {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.locals[id]
}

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

func argument(v any) *runtime.CallArgument {
	if id, ok := v.(runtime.RemoteObjectID); ok {
		return &runtime.CallArgument{ObjectID: id}
	}
	raw, _ := jsonv2.Marshal(v, chromedp.DefaultMarshalOptions) // our own plain types
	return &runtime.CallArgument{Value: raw}
}

// Call is a call of an entry of the script, not yet sent.
type Call[T any] struct {
	c     *Client
	entry string
	args  []any
}

// Action is a call with no result.
type Action = Call[struct{}]

func call[T any](c *Client, entry string, args ...any) Call[T] { return Call[T]{c, entry, args} }

// Do sends the call and returns its result.
func (c Call[T]) Do(ctx context.Context) (result T, err error) {
	err = c.Into(ctx, &result)
	return result, err
}

// Run is Do without the result.
func (c Call[T]) Run(ctx context.Context) error { return c.Into(ctx, nil) }

// Into is Do, decoding over what result holds.
func (c Call[T]) Into(ctx context.Context, result *T) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, cancel := c.c.Limit(ctx)
	defer cancel()
	return c.Send().wait(ctx, result)
}

// Send sends the call without waiting.
func (c Call[T]) Send() Pending[T] {
	c.c.mu.Lock()
	list := []*runtime.CallArgument{argument(c.c.Document), argument(c.c.received), argument(c.entry)}
	c.c.mu.Unlock()
	for _, a := range c.args {
		list = append(list, argument(a))
	}
	return Pending[T]{c.c, rpc.Send(c.c.Session, callScript, runtime.CallFunctionOnParams{
		FunctionDeclaration: "(...args) => axwright(...args)", UniqueContextID: c.c.UniqueID, Arguments: list, AwaitPromise: new(true),
		SerializationOptions: &runtime.SerializationOptions{Serialization: "deep", MaxDepth: new(int64(1))},
	})}
}

// Pending is a call that has been sent.
type Pending[T any] struct {
	c       *Client
	pending rpc.Pending[scriptResult]
}

// Wait returns the call's result.
func (p Pending[T]) Wait(ctx context.Context) (result T, err error) {
	err = p.wait(ctx, &result)
	return result, err
}

// Done is Wait without the result.
func (p Pending[T]) Done(ctx context.Context) error { return p.wait(ctx, nil) }

func (p Pending[T]) wait(ctx context.Context, result *T) error {
	r, err := p.pending.Wait(ctx)
	if err != nil {
		return p.c.Translate(err)
	}
	if r.Exception != nil {
		return p.c.Translate(ErrAbsent)
	}
	text, nodes, err := p.c.unpack(r)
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
	p.c.register(reply.First, nodes)
	switch {
	case reply.Detached:
		return p.c.Translate(ErrRemoved)
	case reply.Error != "":
		return ScriptError(reply.Error)
	case result == nil || len(reply.Value) == 0:
		return nil
	}
	return rpc.Decode(reply.Value, result)
}

// unpack splits a reply into its JSON text and the nodes that came with it.
func (c *Client) unpack(r scriptResult) (text string, nodes []axtree.BackendID, err error) {
	deep := r.Result.Deep
	if deep.Type == "string" {
		err = rpc.Decode(deep.Value, &text)
		return text, nil, err
	}
	rpc.Send(c.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: r.Result.ObjectID})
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

func (c *Client) register(first int, nodes []axtree.BackendID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.locals == nil {
		c.backends, c.locals = map[NodeID]axtree.BackendID{}, map[axtree.BackendID]NodeID{}
	}
	for i, id := range nodes {
		if first+i == c.received {
			c.received++
			c.backends[NodeID(c.received)], c.locals[id] = id, NodeID(c.received)
		}
	}
}

// Sweep forgets, here and in the script, the nodes that the page has collected.
func (c *Client) Sweep(ctx context.Context) error {
	dead, err := call[[]NodeID](c, "sweep").Do(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range dead {
		delete(c.locals, c.backends[id])
		delete(c.backends, id)
	}
	return err
}

// handOver passes nodes to an entry of the script, leaving out any that no
// longer exist.
func (c *Client) handOver(ctx context.Context, entry string, nodes []axtree.BackendID) error {
	// The frames of one process are read at once, and must not release each other's handles.
	objectGroup := "axwright-" + c.UniqueID
	defer rpc.Send(c.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
	for len(nodes) > 0 {
		batch := nodes[:min(len(nodes), 2000)]
		nodes = nodes[len(batch):]
		calls := make([]rpc.Pending[dom.ResolveNodeResult], len(batch))
		for i, id := range batch {
			calls[i] = rpc.Send(c.Session, dom.ResolveNode, dom.ResolveNodeParams{
				BackendNodeID: proto.BackendNodeID(id), ExecutionContextID: c.ContextID, ObjectGroup: objectGroup,
			})
		}
		var objects []any
		for _, call := range calls {
			r, err := call.Wait(ctx)
			if err != nil && !rpc.Refused(err) {
				return c.Translate(err)
			}
			if err == nil && r.Object.ObjectID != "" {
				objects = append(objects, r.Object.ObjectID)
			}
		}
		if err := call[struct{}](c, entry, objects...).Run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Adopt returns the script's ids for nodes: 0 for one that no longer exists.
func (c *Client) Adopt(ctx context.Context, nodes ...axtree.BackendID) ([]NodeID, error) {
	var unknown []axtree.BackendID
	for _, id := range nodes {
		if c.Local(id) == 0 {
			unknown = append(unknown, id)
		}
	}
	if len(unknown) > 0 {
		if err := c.handOver(ctx, "adopt", unknown); err != nil {
			return nil, err
		}
	}
	ids := make([]NodeID, len(nodes))
	for i, id := range nodes {
		ids[i] = c.Local(id)
	}
	return ids, nil
}
