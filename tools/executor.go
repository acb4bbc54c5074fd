package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/pool"
)

// The values of Config.SnapshotMode.
const (
	modeDiff = "diff"
	modeFull = "full"
	modeFile = "file"
	modeNone = "none"
)

// Config shapes the replies. Start from DefaultConfig: the zero value sets no limits.
type Config struct {
	SnapshotMode   string // diff, full, file or none
	SnapshotBudget int    // bytes; 0 for no limit
	Codegen        string // typescript (the default), python, java, csharp or none
	OmitImages     bool
	Capabilities   []string
	Settings

	OutputDir         string
	UnrestrictedFiles bool

	Policy Policy
	Macros Macros
	Suite  Suite

	// ToolTimeout bounds one call from its turn on; 0 sets no limit.
	ToolTimeout time.Duration
	// SharedSession gives every call the one session that has a browser to itself.
	SharedSession bool
	// NamePrefix begins the session names that are made up for remote callers.
	NamePrefix string
	// Observers see every finished call. They run on the caller's goroutine.
	Observers []func(Record)
}

// DefaultConfig returns the settings that axwright has without flags.
func DefaultConfig() Config {
	return Config{
		SnapshotMode: modeDiff, SnapshotBudget: 32_000, Codegen: "typescript",
		ToolTimeout: 2 * time.Minute, Suite: Suite{Timeout: 5 * time.Minute},
	}
}

// Executor runs tool calls. It is safe for concurrent use.
type Executor struct {
	cfg   Config
	pool  *pool.Pool
	tools []*tool
}

// New returns an executor for every tool that cfg allows. Without a pool it can
// describe and check calls, but not run them.
func New(cfg Config, sessions *pool.Pool) *Executor {
	return &Executor{cfg: cfg, pool: sessions, tools: slices.Concat(all(), macroTools(cfg), suiteTools(cfg))}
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
	// NoSnapshot leaves out the snapshot that follows an action.
	NoSnapshot bool
	// Detail asks for Result.Detail.
	Detail bool
}

// Image is a picture in a reply.
type Image struct {
	MIME string
	Data []byte
}

// Result is the reply to a call. All its text has been redacted.
type Result struct {
	Text    string
	Images  []Image
	IsError bool

	// The bodies of Text's sections of those names; Value is "Result".
	Error, Value, Snapshot, Events string
	// JSON is the whole result of browser_evaluate, or "undefined"; "" if it has none.
	JSON string

	Kind Kind
	// Err is for errors.As. Its text has not been redacted.
	Err        error
	RetryAfter time.Duration // set when Kind is KindBusy
	Session    string        // the name of the session that ran the call
	// Restored is set when the call met a page that was loaded again after a crash.
	Restored bool
	Detail   *Detail
}

// retryAfter is what a caller is told to wait when the server is busy.
const retryAfter = 5 * time.Second

// step is a call that has been checked and can be run.
type step struct {
	tool *tool
	// args are the arguments as given, and decoded a pointer to the tool's struct.
	args    object
	decoded any
	run     func(context.Context, *call) error
	// outputs are the files that the caller has named for results.
	outputs []string
}

// find resolves a tool's name, which may be an alias or lack its prefix.
func (e *Executor) find(name string, args object) (*tool, object) {
	if action, ok := toolAliases[name]; ok {
		given := args
		name, args = tabsTool.name, object{"action": json.RawMessage(strconv.Quote(action))}
		maps.Copy(args, given)
	}
	for _, wanted := range []string{name, "browser_" + name} {
		for _, t := range e.tools {
			if t.name == wanted || slices.Contains(t.aliases, wanted) {
				return t, args
			}
		}
	}
	return nil, args
}

// ErrNoTool is a call to a name that no tool has.
var ErrNoTool = errors.New("there is no tool")

// prepare resolves aliases and checks the arguments. It starts nothing.
func (e *Executor) prepare(name string, args object) (step, error) {
	t, args := e.find(name, args)
	switch {
	case t == nil:
		return step{}, withKind(KindInvalid, fmt.Errorf("%w %s. Use a name from the tool list", ErrNoTool, axtree.Quote(axtree.Clip(name, 60))))
	case !e.offers(t):
		return step{}, withKind(KindDenied, fmt.Errorf("%s is off. Start axwright with --caps %s", t.name, t.capability))
	}
	if err := e.cfg.Policy.permit(t, args); err != nil {
		return step{}, withKind(KindDenied, err)
	}
	s, err := t.bind(e, args)
	return s, withKind(KindInvalid, err)
}

// Check reports why a call would be refused. It starts nothing.
func (e *Executor) Check(tool string, arguments json.RawMessage) error {
	args, err := parseObject(arguments)
	if err == nil {
		_, err = takeSessionName(args)
	}
	if err == nil {
		_, err = e.prepare(tool, args)
	}
	return withKind(KindInvalid, err)
}

// Call runs one request on its session, after those that came before it.
func (e *Executor) Call(ctx context.Context, req Request) Result {
	c := &call{executor: e, start: time.Now(), cfg: e.cfg, req: req, name: req.Session}
	if req.NoSnapshot {
		c.cfg.SnapshotMode = modeNone
	}
	result := c.serve(ctx)
	e.observe(c, c.start, result)
	return result
}

func (c *call) serve(ctx context.Context) Result {
	s, key, err := c.admit()
	if c.err = withKind(KindInvalid, err); err != nil {
		return c.result()
	}
	var release func()
	if ctx, c.session, release, c.err = c.executor.acquire(ctx, key); c.err != nil {
		return c.result()
	}
	defer release()
	defer c.executor.pool.Pace(ctx)()
	c.audience().tell(CallEvent{Tool: s.tool.name})
	if TakenOver(c.session) {
		c.err = errTakenOver
		return c.result()
	}
	c.kept.wanted = c.runningTrace() != nil
	c.beginDetail()
	if c.err = c.checkTurn(s); c.err == nil {
		c.err = c.runLimited(ctx, s)
	}
	if ctx.Err() == nil && !s.tool.quiet { // else nobody reads the reply, and its news must keep
		saved := c.checkpoint(s)
		c.followVideo(ctx)
		c.finish(ctx)
		saved(ctx)
	} else if c.err != nil && ctx.Err() != nil {
		c.err = context.Cause(ctx)
	}
	if c.madeUp && ctx.Err() != nil { // nobody has heard the session's name
		c.session.CloseBrowser()
	}
	if c.told != nil {
		c.told()
	}
	result := c.result()
	c.shape(ctx, &result)
	result.Detail = c.detail()
	c.traceCall(ctx, s, result)
	return result
}

func (c *call) admit() (step, pool.Key, error) {
	args, err := parseObject(c.req.Arguments)
	if err != nil {
		return step{}, pool.Key{}, err
	}
	key, err := c.nameSession(args)
	if err != nil {
		return step{}, key, err
	}
	s, err := c.executor.prepare(c.req.Tool, args)
	return s, key, err
}

func (c *call) runLimited(ctx context.Context, s step) error {
	if limit := c.cfg.ToolTimeout; limit > 0 && !s.tool.untimed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit,
			withKind(KindTimeout, fmt.Errorf("the call was stopped at its time limit of %v. Do less in one call, or raise --timeout-tool", limit)))
		defer cancel()
	}
	return c.run(ctx, s)
}

func (c *call) checkpoint(s step) (saved func(context.Context)) {
	if s.tool.effect == reads && c.look == lookNone {
		return func(context.Context) {}
	}
	return c.session.Checkpoint()
}

func (c *call) redact(text string) string {
	switch {
	case c.session != nil:
		return c.session.Redact(text)
	case c.executor.pool != nil:
		return c.executor.pool.Redact(text)
	}
	return text
}

func (c *call) result() Result {
	body := func(lines ...string) string {
		return strings.ToValidUTF8(c.redact(strings.Join(lines, "\n")), "\uFFFD")
	}
	r := Result{
		Images: c.images, IsError: c.err != nil, Kind: kindOf(c.err), Err: c.err, Session: c.name, Restored: c.restored,
		Value: body(c.results...), Snapshot: body(c.snapshot...), Events: body(c.events...), JSON: body(c.json),
	}
	if c.err != nil {
		r.Error = body(sentence(c.err))
	}
	if r.Kind == KindBusy {
		r.RetryAfter = retryAfter
	}
	var text strings.Builder
	for _, section := range [][2]string{
		{"Error", r.Error}, {"Result", r.Value}, {"Ran Playwright code", body(c.codeBlock()...)}, {"Open tabs", body(c.tabs...)},
		{"Page", body(c.about...)}, {"Modal state", body(c.modal...)}, {"Snapshot", r.Snapshot}, {"Events", r.Events},
	} {
		// Only bodies are redacted: a page chooses what its password fields hold,
		// and must not be able to erase a heading.
		if section[1] != "" || section[0] == "Result" && len(c.results) > 0 {
			text.WriteString("### " + section[0] + "\n" + section[1] + "\n")
		}
	}
	if r.Text = strings.TrimSuffix(text.String(), "\n"); r.Text == "" {
		r.Text = "### Result\nDone."
	}
	return r
}
