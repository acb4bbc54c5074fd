package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools/internal/args"
)

// Executor runs tool calls. It is safe for concurrent use.
type Executor struct {
	cfg   Config
	pool  *pool.Pool
	tools []*tool
}

// New returns an executor for every tool that cfg allows. Without a pool it can
// describe and check calls, but not run them.
func New(cfg Config, sessions *pool.Pool) *Executor {
	return &Executor{cfg: cfg, pool: sessions, tools: slices.Concat(all(), cfg.Macros.tools, suiteTools(cfg))}
}

// WithObserver returns an executor like e that has one more of Config.Observers.
func (e *Executor) WithObserver(observe func(Record)) *Executor {
	observed := *e
	observed.cfg.Observers = append(slices.Clip(e.cfg.Observers), observe)
	return &observed
}

var errNoPool = withKind(KindFatal, errors.New("this executor has no pool, so it can only check calls. Pass one to tools.New"))

func (e *Executor) acquire(ctx context.Context, key pool.Key) (_ context.Context, _ *pool.Session, release func(), _ error) {
	if e.pool == nil {
		return nil, nil, nil, errNoPool
	}
	return e.pool.Acquire(ctx, key)
}

// Request is one tool call.
type Request struct {
	Tool      string
	Arguments json.RawMessage
	// Roots returns the caller's workspace folders. It is asked only when a
	// file is needed, and may be nil.
	Roots func(context.Context) []string

	ID     string // for logs
	Caller string // who has been authenticated; it scopes session names
	// Session is the transport's name for the session. A session argument wins over it.
	Session string
	// Remote callers have no access to the server's files, and no default session.
	Remote bool
	// Timeout replaces the time that a target, or the page of a navigation, is waited for.
	Timeout time.Duration
	// Deadline is when the caller needs its reply. Waits for a launch, a server or a
	// script end 10 s earlier. Tools with a time limit of their own ignore it.
	Deadline time.Time
	// NoSnapshot leaves out the snapshot that follows an action.
	NoSnapshot bool
	// Replace lets a tool that only reads save over any file, as a scenario does in its report's folder.
	Replace bool
	// Detail asks for Result.Detail.
	Detail bool
}

// boundCall is a call that has been checked and can be run.
type boundCall struct {
	tool *tool
	// decoded points to the tool's struct of arguments.
	decoded any
	run     func(context.Context, *call) error
	// outputs are the files that the caller has named for results.
	outputs []string
	// planned are the steps of a macro.
	planned []scenario.Step
}

// find resolves a tool's name, which may be an alias or lack its prefix.
func (e *Executor) find(name string, given args.Object) (*tool, args.Object) {
	if action, ok := toolAliases[name]; ok {
		rest := given
		name, given = tabsName, args.Object{"action": json.RawMessage(strconv.Quote(action))}
		maps.Copy(given, rest)
	}
	for _, wanted := range []string{name, "browser_" + name} {
		for _, t := range e.tools {
			if t.name == wanted || slices.Contains(t.aliases, wanted) {
				return t, given
			}
		}
	}
	return nil, given
}

// ErrNoTool is a call to a name that no tool has.
var ErrNoTool = errors.New("there is no tool")

// prepare resolves aliases and checks the arguments. It starts nothing.
func (e *Executor) prepare(name string, given args.Object) (boundCall, error) {
	t, given := e.find(name, given)
	switch {
	case t == nil:
		return boundCall{}, withKind(KindInvalid, fmt.Errorf("%w %s. Use a name from the tool list", ErrNoTool, axtree.Quote(axtree.Clip(name, 60))))
	case !e.offers(t):
		return boundCall{}, withKind(KindDenied, fmt.Errorf("%s is off. Start axwright with --caps %s", t.name, t.capability))
	}
	if err := e.cfg.Policy.permit(t, given); err != nil {
		return boundCall{}, withKind(KindDenied, err)
	}
	s, err := t.bind(e, given)
	return s, withKind(KindInvalid, err)
}

// Check reports why a call would be refused. It starts nothing.
func (e *Executor) Check(tool string, arguments json.RawMessage) error {
	given, err := args.Parse(arguments)
	if err == nil {
		_, err = takeSessionName(given)
	}
	if err == nil {
		_, err = e.prepare(tool, given)
	}
	return withKind(KindInvalid, err)
}

// Call runs one request on its session, after those that came before it.
func (e *Executor) Call(ctx context.Context, req Request) Result {
	c := e.newCall(req)
	if req.NoSnapshot {
		c.cfg.SnapshotMode = modeNone
	}
	result := c.serve(ctx)
	c.traceRefusal(result)
	c.observe(result)
	return result
}

func (c *call) serve(ctx context.Context) Result {
	b, key, err := c.admit()
	if err != nil {
		c.err = withKind(KindInvalid, err)
		return c.result()
	}
	ctx, stop := withDeadline(ctx, b.tool, c.req.Deadline)
	defer stop()
	ctx, cancel := withTimeout(ctx, b.tool, c.req.Timeout)
	defer cancel()
	var release func()
	if ctx, c.session, release, c.err = c.executor.acquire(ctx, key); c.err != nil {
		return c.result()
	}
	defer release()
	defer c.executor.pool.Pace(ctx)()
	for _, h := range hooks {
		if h.before == nil {
			continue
		}
		if c.err = h.before(c, b); c.err != nil {
			return c.result()
		}
	}
	if c.err = c.checkTurn(b); c.err == nil {
		c.err = c.runLimited(ctx, b)
	}
	c.report(ctx, b)
	result := c.result()
	for _, h := range slices.Backward(hooks) {
		if h.after != nil {
			h.after(ctx, c, b, &result)
		}
	}
	return result
}

// replyTime is what is kept of Request.Deadline to stop a wait and show the page.
const replyTime = 10 * time.Second

var errOverdue = withKind(KindTimeout, errors.New("the call was stopped unfinished, as its client would soon have given up. Check the page, then do less in one call, or set --timeout-tool"))

// withDeadline applies Request.Deadline.
func withDeadline(ctx context.Context, t *tool, deadline time.Time) (context.Context, context.CancelFunc) {
	if deadline.IsZero() || t.untimed {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(cdp.WithDue(ctx, deadline.Add(-replyTime)), deadline, errOverdue)
}

// withTimeout applies Request.Timeout.
func withTimeout(ctx context.Context, t *tool, limit time.Duration) (context.Context, context.CancelFunc) {
	switch {
	case limit > 0 && t.navigates:
		return context.WithTimeoutCause(ctx, limit, fmt.Errorf("the page %w after %v. Give a longer timeout", cdp.ErrTimeout, limit))
	case limit > 0:
		ctx = cdp.WithTargetTimeout(ctx, limit)
	}
	return ctx, func() {}
}

// report adds what has become of the session and its page to the reply.
func (c *call) report(ctx context.Context, b boundCall) {
	if ctx.Err() == nil && !b.tool.quiet { // else nobody reads the reply, and its news must keep
		for _, h := range hooks {
			if h.report != nil {
				h.report(ctx, c, b)
			}
		}
		c.reportBrowser(ctx)
	} else if c.err != nil && ctx.Err() != nil {
		c.err = context.Cause(ctx)
	}
	for _, f := range c.afterReport {
		f()
	}
	if c.madeUp && ctx.Err() != nil { // nobody has heard the session's name
		c.session.CloseBrowser()
	}
}

func (rq *request) admit() (boundCall, pool.Key, error) {
	given, err := args.Parse(rq.req.Arguments)
	if err != nil {
		return boundCall{}, pool.Key{}, err
	}
	key, err := rq.nameSession(given)
	if err != nil {
		return boundCall{}, key, err
	}
	s, err := rq.executor.prepare(rq.req.Tool, given)
	return s, key, err
}

func (c *call) runLimited(ctx context.Context, s boundCall) error {
	if limit := c.cfg.ToolTimeout; limit > 0 && !s.tool.untimed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit,
			withKind(KindTimeout, fmt.Errorf("the call was stopped at its time limit of %v. Do less in one call, or raise --timeout-tool", limit)))
		defer cancel()
	}
	return c.run(ctx, s)
}
