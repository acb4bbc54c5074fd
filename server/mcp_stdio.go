package server

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	stdlog "log"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/axwright/axwright/tools"
)

// maxQueued is how many calls a client may have waiting.
const maxQueued = 1000

// ServeStdio serves one client until in ends, which cancels its calls, or until
// ctx does, which lets them finish.
func ServeStdio(ctx context.Context, cfg Config, executor *tools.Executor, in io.Reader, out io.Writer) error {
	m := newMCP(cfg, executor, true)
	if !cfg.IgnoreRoots {
		m.server.Use(m.roots.askFirst)
	}
	d := &dispatcher{mcp: m, in: bufio.NewReader(in), out: &lineWriter{w: out}, slots: make(chan struct{}, maxQueued)}
	listening, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() {
		m.work.drain(cfg.ShutdownTimeout, cfg.Hurry)
		stop()
	})()

	stdio := mcpserver.NewStdioServer(m.server)
	stdio.SetErrorLogger(stdlog.New(cfg.Log, "", 0))
	mcpserver.WithWorkerPoolSize(1)(stdio)
	stdio.SetContextFunc(func(client context.Context) context.Context {
		d.client = client
		return client
	})
	err := stdio.Listen(listening, d, d.out)
	stop()
	d.replies.drain(0, nil)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// dispatcher reads the client's messages for mcp-go, and takes the tool calls
// out: mcp-go's workers would either reorder them or run only one at a time.
type dispatcher struct {
	mcp     *mcpHandler
	client  context.Context
	in      *bufio.Reader
	out     *lineWriter
	unread  []byte
	err     error
	slots   chan struct{}
	queue   keyedQueue[string]
	replies work
	// version is the one that initialize asked for.
	version string
	// cancelled has an *atomic.Bool for the ID of each call that is not over.
	cancelled sync.Map
}

func (d *dispatcher) Read(p []byte) (int, error) {
	for len(d.unread) == 0 {
		if d.err != nil {
			return 0, d.err
		}
		d.unread, d.err = d.in.ReadBytes('\n')
		if isBatch(d.unread) {
			d.unread = d.dispatchBatch(d.unread)
		} else if d.dispatch(d.unread, d.out.send) {
			d.unread = nil
		}
	}
	n := copy(p, d.unread)
	d.unread = d.unread[n:]
	return n, nil
}

// pending is a call that has its place in its session's queue.
type pending struct {
	*turn
	id  string
	out *lineWriter
	// admitted is called once the call can be cancelled and waited for.
	admitted func()
	// cancelled is set once the client has given it up, and wants to hear no more.
	cancelled *atomic.Bool
}

type pendingKey struct{}

func (p pending) progress(n mcp.ProgressNotification) {
	if p.cancelled.Load() {
		return
	}
	p.out.send(struct {
		JSONRPC string `json:"jsonrpc"`
		mcp.ProgressNotification
	}{mcp.JSONRPC_VERSION, n})
}

// dispatch starts a message if it is a tool call. It then calls answer once,
// with nil if no reply is due.
func (d *dispatcher) dispatch(line []byte, answer func(mcp.JSONRPCMessage)) bool {
	var call envelope
	if json.Unmarshal(line, &call) != nil {
		return false
	}
	switch call.Method {
	case mcp.MethodInitialize:
		d.version = call.Params.ProtocolVersion
	case mcp.MethodNotificationCancelled:
		if cancelled, ok := d.cancelled.Load(call.Params.RequestID.String()); ok {
			cancelled.(*atomic.Bool).Store(true)
		}
	}
	if call.Method != mcp.MethodToolsCall || call.ID.IsNil() {
		return false
	}
	ctx, end, err := d.replies.begin(d.client, "")
	if err != nil {
		answer(nil)
		return true
	}
	select {
	case d.slots <- struct{}{}:
	default:
		answer(mcp.NewJSONRPCError(call.ID, mcp.INTERNAL_ERROR, "Too many calls are waiting. Wait for their replies.", nil))
		end()
		return true
	}
	admitted := make(chan struct{})
	p := pending{
		turn: d.queue.join(tools.SessionOf(tools.Request{Arguments: call.Params.Arguments})),
		id:   fmt.Sprintf("%.40s", fmt.Sprint(call.ID.Value())), out: d.out, admitted: sync.OnceFunc(func() { close(admitted) }),
		cancelled: new(atomic.Bool),
	}
	d.cancelled.LoadOrStore(call.ID.String(), p.cancelled) // mcp-go refuses a second call with that ID
	go func() {
		defer end()
		reply := d.mcp.server.HandleMessage(context.WithValue(ctx, pendingKey{}, p), line)
		p.admitted()
		d.cancelled.CompareAndDelete(call.ID.String(), p.cancelled)
		if p.cancelled.Load() {
			reply = nil
		}
		answer(reply)
		p.leave()
		<-d.slots
	}()
	<-admitted // or a cancellation on the next line would find nothing
	return true
}

// lineWriter keeps the lines of several goroutines apart.
type lineWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (w *lineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.w.Write(line)
}

func (w *lineWriter) send(message mcp.JSONRPCMessage) {
	if message != nil {
		_ = json.NewEncoder(w).Encode(message) // a client that has gone closes our input too
	}
}
