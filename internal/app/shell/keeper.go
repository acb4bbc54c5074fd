package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/axwright/axwright/internal/app/shell/wire"
	"github.com/axwright/axwright/internal/wholefile"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/server"
	"github.com/axwright/axwright/tools"
)

const (
	maxRequest = 32 << 20
	watchEvery = 500 * time.Millisecond
)

// Keeper is a session's background process. It lasts as long as it has a browser.
type Keeper struct {
	Session  wire.Session
	Catalog  Catalog
	Executor *tools.Executor
	Pool     *pool.Pool
	Server   server.Config
	// Flags are the server's flags that it was started with, and Settings the
	// values of all, as name=value. Variables are the names that could set one.
	Flags, Settings, Variables []string
	Capabilities               []string

	build  string
	socket os.FileInfo
	stop   context.CancelFunc

	mu      sync.Mutex
	running int
	served  bool   // a command has run
	used    bool   // and has done something that the next may build on
	ended   bool   // it takes no more
	warned  string // the other build that has been told of this one
}

// Serve answers on the session's socket until the session or ctx ends.
func (k *Keeper) Serve(ctx context.Context) error {
	if err := wire.CheckDir(); err != nil {
		return err
	}
	path := k.Session.Path(wire.Socket)
	if err := wholefile.Replace(k.Session.Path(wire.Commands), wholefile.Bytes(k.Catalog.names())); err != nil {
		return err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		return err
	}
	defer listener.Close()
	listener.SetUnlinkOnClose(false) // by then the path may be a successor's
	if k.socket, err = os.Lstat(path); err != nil {
		return err
	}
	k.build = wire.Build()
	ctx, k.stop = context.WithCancel(ctx)
	defer k.endIf(func() bool { return true })
	go k.watch(ctx)

	routes := http.NewServeMux()
	routes.HandleFunc("POST "+wire.Route, k.serveCommand)
	routes.HandleFunc("GET "+infoRoute, k.serveInfo)
	return server.ServeSocket(ctx, k.Server, k.Executor, k.Pool, listener, routes)
}

// watch ends a process whose session has expired, or that nobody can reach.
func (k *Keeper) watch(ctx context.Context) {
	began := time.Now()
	for tick := time.Tick(watchEvery); ctx.Err() == nil; <-tick {
		k.endIf(func() bool {
			expired := (k.served || time.Since(began) > startTimeout) && k.Pool.Find(pool.Key{}) == nil
			return k.running == 0 && (expired || !k.reachable())
		})
	}
}

func (k *Keeper) reachable() bool {
	now, err := os.Lstat(k.Session.Path(wire.Socket))
	return err == nil && os.SameFile(now, k.socket)
}

// endIf gives the session's name up at once, so that the next command starts anew.
func (k *Keeper) endIf(over func() bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.ended || !over() {
		return
	}
	k.ended = true
	if k.reachable() {
		// What cannot be removed is replaced by the next start.
		if log, err := os.Stat(k.Session.Path(wire.Log)); err == nil && log.Size() == 0 {
			_ = os.Remove(k.Session.Path(wire.Log))
		}
		_ = os.Remove(k.Session.Path(wire.Commands))
		_ = os.Remove(k.Session.Path(wire.Socket))
	}
	k.stop()
}

// hasPages reports whether there is a browser, or one to restore. No command may be running.
func (k *Keeper) hasPages() bool {
	switch session := k.Pool.Find(pool.Key{}); {
	case session == nil:
		return false
	case session.Running() != nil:
		return true
	}
	_, session, release, err := k.Pool.Acquire(context.Background(), pool.Key{})
	if err != nil {
		return false
	}
	defer release()
	return session.News().Restorable
}

func (k *Keeper) serveCommand(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest)) // a part does not decode
	request, err := wire.DecodeRequest(string(body))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if http.NewResponseController(w).Flush() == nil { // as wire.Session.Send relies on
		_, _ = io.WriteString(w, k.answer(r.Context(), request).Encode()) // the caller may have gone
	}
}

func (k *Keeper) answer(ctx context.Context, request wire.Request) wire.Response {
	inv, err := k.Catalog.Parse(request.Args)
	if !request.Resolved && (errors.Is(err, ErrNotATool) || !k.plainlyOurs(inv, request)) || !k.enter() {
		return wire.Response{Code: wire.Declined}
	}
	if errors.Is(err, ErrNotATool) {
		err = fmt.Errorf("%s has no such command", title(k.Session))
	}
	if err == nil && !inv.Help {
		err = k.admit(inv, request)
	}
	var response wire.Response
	switch {
	case err != nil:
		response = inv.Refuse(err)
	case inv.Help:
		response = inv.Usage()
	default:
		response = inv.respond(k.Executor.Call(ctx, tools.Request{
			Tool: inv.Tool.Name, Arguments: inv.Arguments, Replace: true,
			Roots: func(context.Context) []string { return []string{request.Folder} },
		}))
	}
	k.endIf(func() bool {
		k.running--
		k.served, k.used = true, k.used || response.Code == 0 || inv.Tool.Navigates && response.Code == ExitFailure
		over := k.running == 0 && (!k.used || !k.hasPages())
		if !over && request.Build != k.build && (request.Build != k.warned || response.Code == ExitUsage) {
			k.warned = request.Build
			response.Stderr += note(title(k.Session) + " keeps its pages in the build of axwright that started it. After " + k.closeLine() + ", this build takes over")
		}
		return over
	})
	return response
}

func (k *Keeper) enter() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.ended {
		k.running++
	}
	return !k.ended
}

// plainlyOurs reports whether a line is for this session and asks for no other
// settings, as far as can be told without the caller's reading of its flags.
func (k *Keeper) plainlyOurs(inv Invocation, request wire.Request) bool {
	if _, scanned := wire.Scan(request.Args); (scanned == nil) != (inv.Session == nil) || scanned != nil && *scanned != *inv.Session {
		return false
	}
	repeated := len(inv.ServerFlags) > 0
	for _, entry := range request.Environ {
		if name, value, _ := strings.Cut(entry, "="); value != "" && slices.Contains(k.Variables, name) {
			if value != os.Getenv(name) {
				return false
			}
			repeated = true
		}
	}
	// In another folder, the same words may name other files.
	return !repeated || request.Folder == k.Session.Folder && len(missing(inv.ServerFlags, k.Flags)) == 0
}

func missing(wanted, have []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(item string) bool { return slices.Contains(have, item) })
}

// admit refuses what the session would have to be started again for.
func (k *Keeper) admit(inv Invocation, request wire.Request) error {
	if capability := inv.Tool.Capability; capability != "" && !slices.Contains(k.Capabilities, capability) {
		return fmt.Errorf("%s needs the capability %s, and %s was started with other --caps. Run %s, then open the page with --caps %s, or with no --caps for all",
			inv.Name, capability, title(k.Session), k.closeLine(), strings.Join(append(slices.Clip(k.Capabilities), capability), ","))
	}
	var flags []string
	for _, setting := range missing(request.Settings, k.Settings) {
		name, _, _ := strings.Cut(setting, "=") // the value may be a secret
		flags = append(flags, "--"+name)
	}
	if flags == nil || inv.Tool.Closes {
		return nil
	}
	return fmt.Errorf("%s is running with another setting of %s, so nothing was done. Leave that out, run %s first, or name a new session with --session",
		title(k.Session), strings.Join(slices.Compact(flags), ", "), k.closeLine())
}

func (k *Keeper) closeLine() string {
	if k.Session.Name == "" {
		return "axwright close"
	}
	return fmt.Sprintf("axwright close --session %q", k.Session.Name)
}
