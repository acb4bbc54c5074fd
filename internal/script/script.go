// Package script runs Playwright scripts on a browser context. The script
// itself runs in package engine's process; here, each thing that it asks for is
// checked against the caller's rules and done by package cdp.
package script

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/script/engine"
)

// Rules are the caller's guard rails. Permit, URL, Readable, Explain and Redact may be
// called from any goroutine, also after the script has returned.
type Rules interface {
	// Permit says whether the caller may use a tool.
	Permit(tool string) error
	// URL checks and completes an address to navigate to.
	URL(address string) (string, error)
	// Readable returns the absolute paths of files that the caller may use.
	Readable(paths []string) ([]string, error)
	// Secrets returns the names of those that can be entered.
	Secrets() []string
	// Explain adds advice to an error, and says whether Playwright would call it a time-out.
	Explain(err error) (timeout bool, advised error)
	// Redact hides secrets in text, before it is cut.
	Redact(text string) string
	// Save writes a file, in the output folder if it has no name, and returns its path.
	Save(ctx context.Context, name, extension string, data []byte) (string, error)
}

const (
	maxInFlight = 2000
	maxLogBytes = 16_000
	// maxFile is the most that a script may read or receive at once.
	maxFile = 32 << 20
)

// Engine runs the scripts of one browser context, one at a time. It outlives a
// script that leaves routes or listeners behind.
type Engine struct {
	tabs         *cdp.Context
	subscription *cdp.Subscription
	// life ends with the process, and its cause says why.
	life context.Context
	end  context.CancelCauseFunc
	gone chan struct{}

	inFlight atomic.Int32
	// sending keeps each happening ahead of the replies that follow from it.
	sending sync.Mutex
	in      io.Writer

	mu      sync.Mutex
	rules   Rules
	current *run // nil between scripts
	things  things
}

// run is one script's call.
type run struct {
	ctx       context.Context
	turn      chan request
	notes     []string
	passwords []string
	logs      []string
	logBytes  int
	last      string // the latest call of the API, with its line
	// refused holds the errors of recent operations, by the ID of their requests.
	refused map[string]error
}

// request is a line from the engine.
type request struct {
	ID   int             `json:"id"`
	Op   string          `json:"op"`
	Site string          `json:"site"`
	Args json.RawMessage `json:"args"`
}

// message is a line to the engine.
type message struct {
	ID      int    `json:"id,omitempty"`
	Value   any    `json:"value"`
	Error   string `json:"error,omitempty"`
	Timeout bool   `json:"timeout,omitempty"` // Playwright would call the error one
	Unready bool   `json:"unready,omitempty"` // the error is of an element that was never ready for input
	Event   *event `json:"event,omitempty"`
	Run     *start `json:"run,omitempty"`
}

type start struct {
	Code    string   `json:"code"`
	Page    int      `json:"page"`
	Secrets []string `json:"secrets"`
	// The default time-outs, in milliseconds.
	Action     int64 `json:"action"`
	Navigation int64 `json:"navigation"`
}

var errClosed = errors.New("the script engine was closed")

// Start starts an engine, which the caller must Close.
func Start(tabs *cdp.Context) (*Engine, error) {
	self, err := os.Executable()
	if runtime.GOOS == "linux" {
		self, err = "/proc/self/exe", nil // it outlasts an upgrade
	}
	if err != nil {
		return nil, fmt.Errorf("could not start the script engine: %w", err)
	}
	e := &Engine{tabs: tabs, gone: make(chan struct{}), things: newThings()}
	e.life, e.end = context.WithCancelCause(context.Background())
	process := exec.CommandContext(e.life, self, engine.Argument)
	process.Env = []string{}
	if zone, set := os.LookupEnv("TZ"); set {
		process.Env = []string{"TZ=" + zone}
	}
	var crash crashLog
	process.Stderr = &crash
	var out io.Reader
	if e.in, err = process.StdinPipe(); err == nil {
		out, err = process.StdoutPipe()
	}
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		e.end(err)
		return nil, fmt.Errorf("could not start the script engine: %w", err)
	}
	e.subscription = tabs.Subscribe()
	go e.relay()
	go func() {
		defer close(e.gone)
		e.read(out)
		_ = process.Wait() // the exit code tells more
		e.end(explainExit(process.ProcessState.ExitCode(), crash.text))
		e.cleanUp()
	}()
	return e, nil
}

// crashLog keeps the start of what a dying engine says.
type crashLog struct{ text []byte }

func (c *crashLog) Write(p []byte) (int, error) {
	c.text = append(c.text, p[:min(len(p), 2000-len(c.text))]...)
	return len(p), nil
}

func explainExit(code int, said []byte) error {
	switch {
	case code == engine.ExitMemory || bytes.Contains(said, []byte("out of memory")):
		return fmt.Errorf("the script took over %d MB of memory and was stopped. Keep less data, or reduce it inside page.evaluate", engine.MaxMemory>>20)
	case code == engine.ExitBusy:
		return errors.New("a handler kept computing after its script had returned")
	case bytes.Contains(said, []byte("stack overflow")):
		return errors.New("the script's code or data is nested too deeply, and it was stopped")
	}
	first, _, _ := bytes.Cut(said, []byte("\n"))
	return fmt.Errorf("the script engine failed with exit code %d: %s", code, axtree.Inline(axtree.Clip(string(first), 300)))
}

func (e *Engine) cleanUp() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	e.subscription.Close(ctx)
	e.mu.Lock()
	defer e.mu.Unlock()
	if why := context.Cause(e.life); e.current == nil && !errors.Is(why, errClosed) {
		e.subscription.Notify("The routes and listeners of earlier scripts have been removed: " + why.Error() + ".")
	}
}

// Serves reports whether the engine is alive and belongs to tabs.
func (e *Engine) Serves(tabs *cdp.Context) bool { return e.tabs == tabs && e.life.Err() == nil }

// Close ends the process, and removes its routes and listeners.
func (e *Engine) Close() {
	e.end(errClosed)
	<-e.gone
}

// Result is what a script produced, also when it failed.
type Result struct {
	JSON string // the returned value; "" for undefined
	// Function is the script as an expression to call with the page.
	Function string
	Logs     []string
	Notes    []string
	// Passwords are the texts and keys that it entered in password fields.
	Passwords []string
}

// ending is the engine's last request of a run.
type ending struct {
	JSON     string `json:"json"`
	Error    string `json:"error"`
	Function string `json:"function"`
	Keep     bool   `json:"keep"`  // it has routes or listeners
	Cause    string `json:"cause"` // of Error: a key of run.refused or of ownCauses
}

// ownCauses are how the waits end that the engine does by itself.
var ownCauses = map[string]error{"noMatch": cdp.ErrNoMatch, "timeout": cdp.ErrTimeout}

// Run runs a script with p as its page, until it returns or ctx ends.
func (e *Engine) Run(ctx context.Context, p *cdp.Page, code string, rules Rules) (Result, error) {
	// Ending the process is also what ends a write that it does not read.
	defer context.AfterFunc(ctx, func() { e.end(context.Cause(ctx)) })()
	work, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(e.life, func() { stop(context.Cause(e.life)) })()
	r := &run{ctx: work, turn: make(chan request, maxInFlight), refused: map[string]error{}}
	e.mu.Lock()
	e.rules, e.current = rules, r
	e.mu.Unlock()
	action, navigation := e.tabs.Timeouts()
	e.send(message{Run: &start{
		Code: code, Page: e.pageID(p), Secrets: rules.Secrets(), Action: action.Milliseconds(), Navigation: navigation.Milliseconds(),
	}})

	end, err := e.serve(r)
	e.tabs.ReleaseHandles()
	if err != nil || !end.Keep {
		e.Close()
	}
	e.mu.Lock()
	e.current = nil
	result, last, refused := Result{JSON: end.JSON, Function: end.Function, Logs: r.logs, Notes: r.notes, Passwords: r.passwords}, r.last, r.refused[end.Cause]
	e.mu.Unlock()
	for len(r.turn) > 0 {
		e.reply((<-r.turn).ID, nil, errReturned)
	}
	switch {
	case err != nil && last != "":
		err = fmt.Errorf("%w. The script's last call was %s", err, axtree.Inline(axtree.Clip(last, 100)))
	case err == nil && end.Error != "":
		err = &Failure{Text: end.Error, cause: cmp.Or(refused, ownCauses[end.Cause])}
	}
	return result, err
}

// Failure is an error that the script threw. Its text is the script's or a page's.
type Failure struct {
	Text  string
	cause error // the operation's error, if the script let one through
}

func (f *Failure) Error() string { return f.Text }

// Unwrap lets callers tell a denial from a missing element.
func (f *Failure) Unwrap() error { return f.cause }

// serve does the operations that need the call's turn, in the order asked.
func (e *Engine) serve(r *run) (end ending, err error) {
	for {
		select {
		case <-r.ctx.Done():
			return end, context.Cause(r.ctx)
		case req := <-r.turn:
			if req.Op == "end" {
				e.inFlight.Add(-1)
				err = json.Unmarshal(req.Args, &end)
				return end, err
			}
			e.perform(r.ctx, req)
		}
	}
}

var errReturned = errors.New("the script has returned. After that, handlers can only answer routes, dialogs and calls, and read or make requests")

// read never writes, so that it cannot deadlock with the engine.
func (e *Engine) read(out io.Reader) {
	lines := bufio.NewScanner(out)
	lines.Buffer(nil, engine.MaxMessage+1)
	for lines.Scan() {
		var req request
		switch {
		case json.Unmarshal(lines.Bytes(), &req) != nil:
			e.end(errors.New("the script has broken its engine, perhaps by changing a built-in prototype"))
		case req.Op == "log":
			e.log(req.Args)
		case e.inFlight.Add(1) > maxInFlight:
			e.end(fmt.Errorf("the script has over %d calls under way and was stopped. Await them", maxInFlight))
		default:
			e.dispatch(req)
		}
	}
	if err := lines.Err(); err != nil {
		e.end(err)
	}
}

func (e *Engine) dispatch(req request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.current
	if r != nil && req.Site != "" {
		r.last = req.Site
	}
	switch {
	case operations()[req.Op].anyTime:
		go e.perform(e.life, req)
	case r != nil:
		r.turn <- req // inFlight keeps it from filling
	default:
		go e.reply(req.ID, nil, errReturned)
	}
}

// log keeps a line for the reply. Between scripts, only errors are worth an event.
func (e *Engine) log(args json.RawMessage) {
	var line struct {
		Text    string `json:"text"`
		Failure bool   `json:"failure"`
	}
	_ = json.Unmarshal(args, &line) // a line that a script has mangled is empty
	e.mu.Lock()
	defer e.mu.Unlock()
	switch r := e.current; {
	case r == nil && line.Failure:
		e.subscription.Notify("A script's handler failed: " + axtree.Inline(axtree.Clip(e.rules.Redact(line.Text), 400)))
	case r == nil || r.logBytes > maxLogBytes:
	default:
		text := axtree.Clip(e.rules.Redact(line.Text), maxLogBytes-r.logBytes+200)
		if r.logs, r.logBytes = append(r.logs, text), r.logBytes+len(text)+1; r.logBytes > maxLogBytes {
			r.logs = append(r.logs, "(The rest of the log is left out.)")
		}
	}
}

func (e *Engine) reply(id int, value any, err error) {
	m := message{ID: id, Value: value}
	if err != nil {
		e.mu.Lock()
		timeout, err := e.rules.Explain(err)
		_, obstructed := errors.AsType[*cdp.ActionabilityError](err)
		m = message{ID: id, Error: err.Error(), Timeout: timeout, Unready: obstructed || errors.Is(err, cdp.ErrNoMatch)}
		if r := e.current; r != nil {
			if len(r.refused) >= maxInFlight {
				clear(r.refused)
			}
			r.refused[strconv.Itoa(id)] = err
		}
		e.mu.Unlock()
	}
	e.inFlight.Add(-1)
	e.send(m)
}

// relay passes on what happens while no reply does.
func (e *Engine) relay() {
	for {
		if err := e.subscription.Wait(e.life); err != nil {
			e.end(err)
			return
		}
		e.send()
	}
}

func (e *Engine) send(messages ...message) {
	e.sending.Lock()
	defer e.sending.Unlock()
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, m := range append(e.events(), messages...) {
		if err := encoder.Encode(m); err != nil {
			_ = encoder.Encode(message{ID: m.ID, Error: err.Error()}) // two plain fields always encode
		}
	}
	_, _ = e.in.Write(lines.Bytes()) // the engine's end is noticed where it is read
}
