package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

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

// Config shapes the replies. The zero value gives diffs with no budget.
type Config struct {
	SnapshotMode   string // diff, full, file or none
	SnapshotBudget int    // bytes; 0 for no limit
	OmitCode       bool
	OmitImages     bool
	Capabilities   []string

	OutputDir         string
	UnrestrictedFiles bool
}

// Executor runs tool calls. It is safe for concurrent use.
type Executor struct {
	cfg   Config
	tools []*tool
}

// New returns an executor for every tool that cfg allows.
func New(cfg Config) *Executor { return &Executor{cfg: cfg, tools: all()} }

// Request is one tool call.
type Request struct {
	Tool      string
	Arguments json.RawMessage
	// Roots returns the caller's workspace folders. It is asked only when a
	// file is needed, and may be nil.
	Roots func(context.Context) []string
}

// Image is a picture in a reply.
type Image struct {
	MIME string
	Data []byte
}

// Result is the reply to a call.
type Result struct {
	Text    string
	Images  []Image
	IsError bool
}

// step is a call that has been checked and can be run.
type step struct {
	tool *tool
	run  func(context.Context, *call) error
	// outputs are the files that the caller has named for results.
	outputs []string
}

// prepare resolves aliases and checks the arguments. It starts nothing.
func (e *Executor) prepare(name string, args object) (step, error) {
	if action, ok := toolAliases[name]; ok {
		given := args
		name, args = tabsTool.name, object{"action": json.RawMessage(strconv.Quote(action))}
		maps.Copy(args, given)
	}
	i := slices.IndexFunc(e.tools, func(t *tool) bool { return t.name == name || strings.TrimPrefix(t.name, "browser_") == name })
	if i < 0 {
		return step{}, fmt.Errorf("there is no tool %s. Use a name from the tool list", axtree.Quote(axtree.Clip(name, 60)))
	}
	t := e.tools[i]
	if !e.offers(t) {
		return step{}, fmt.Errorf("%s is off. Start axwright with --caps %s", t.name, t.capability)
	}
	return t.bind(e, args)
}

// Call runs one request on a session, after those that came before it.
func (e *Executor) Call(ctx context.Context, session *pool.Session, req Request) Result {
	args, err := parseObject(req.Arguments)
	var s step
	if err == nil {
		s, err = e.prepare(req.Tool, args)
	}
	var release func()
	if err == nil {
		release, err = session.Acquire(ctx)
	}
	if err != nil {
		return Result{Text: (&reply{err: err}).text(session.Redact), IsError: true}
	}
	defer release()
	c := &call{cfg: e.cfg, session: session, roots: req.Roots}
	c.err = c.run(ctx, s)
	if ctx.Err() == nil { // else nobody reads the reply, and its news must keep
		c.finish(ctx)
	}
	return Result{Text: c.text(session.Redact), Images: c.images, IsError: c.err != nil}
}
