// Package launch finds and starts a browser, or connects to a running one,
// and hands back a transport that has already answered one command.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/chromedp/chromedp"

	"github.com/axwright/axwright/internal/remedy"
)

// Options says which browser to use and how. The zero value starts the first
// browser found, with the default persistent profile.
type Options struct {
	// ExecutablePath is a path or a command on PATH. It wins over Browser.
	ExecutablePath string
	// Browser is a name that Find accepts.
	Browser string
	// Headless is implied when there is no display, and by a headless shell.
	Headless bool
	// UserDataDir is a profile folder of the caller's choosing.
	UserDataDir string
	// Isolated uses a temporary profile, which Close removes.
	Isolated bool
	// NoSandbox is implied for root, for whom Chrome's sandbox does not start.
	NoSandbox bool
	// Sandbox keeps the sandbox on for root too.
	Sandbox bool
	// Args are extra Chrome switches. Feature lists are merged with ours.
	Args []string
	// WithoutArgs are switches of ours to leave out.
	WithoutArgs []string
	// Env is added to the browser's environment, as NAME=value.
	Env []string

	// Endpoint is the http(s) or ws(s) address of a running browser. When it
	// is set, the fields above are ignored.
	Endpoint string
	// Headers go with every request to Endpoint.
	Headers http.Header
	// Attach connects to a person's running browser: the one with the profile in
	// AttachProfile, or else with a usual one of Browser. It wins over Endpoint.
	Attach        bool
	AttachProfile string
	// Dial connects to a running browser in the caller's own way, and wins over
	// all other fields. Browser.Close closes the transport.
	Dial func(context.Context) (chromedp.Transport, error)
}

// Connects reports whether Start connects to a browser and launches none.
func (o Options) Connects() bool { return o.Dial != nil || o.Attach || o.Endpoint != "" }

// Browser is a connection to a browser. The caller must Close it.
type Browser struct {
	// Transport has no command pending, and its IDs may start from 1.
	Transport chromedp.Transport
	// Owned is false for a browser that was running already.
	Owned    bool
	Headless bool
	// Shell is set for the headless shell, which has no prompts and no PDF viewer.
	Shell bool
	// Local is set for a browser that is reached without a network.
	Local bool
	// PID is the process of an owned browser, which also leads its group.
	PID int
	// UserAgent is the browser's own.
	UserAgent string
	// Notes are things that the user should be told about this start.
	Notes []string
	// SharedDir is a folder that the browser can write to, where the temporary
	// folder will not do. It goes with the browser.
	SharedDir string

	close func() error
}

// Start launches a browser with one about:blank tab, or connects to a running
// one. The context bounds only the start, not the browser's life.
func Start(ctx context.Context, o Options) (*Browser, error) {
	if o.Connects() {
		b, err := o.connect(ctx)
		// A mapped port accepts and hangs up while the browser behind it starts.
		if _, broken := errors.AsType[*net.OpError](err); (broken || errors.Is(err, io.EOF)) && ctx.Err() == nil {
			err = transientError{err}
		}
		return b, err
	}
	if err := o.validate(); err != nil {
		return nil, err
	}
	o.Headless = o.Headless || !hasDisplay()
	o.NoSandbox = o.NoSandbox || os.Geteuid() == 0 && !o.Sandbox
	exe, err := o.executable()
	if err != nil {
		return nil, err
	}
	o.Headless = o.Headless || exe.isShell()

	switch {
	case o.Isolated:
		return startIn(ctx, exe, o, "")
	case o.UserDataDir != "":
		b, err := startIn(ctx, exe, o, o.UserDataDir)
		if _, ok := errors.AsType[*profileError](err); ok {
			return nil, remedy.FreeProfile.Errorf("%w", err)
		}
		return b, err
	default:
		return startInDefault(ctx, exe, o)
	}
}

type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }

// Transient reports whether another try may succeed where Start failed: the
// browser died for no known reason, or the connection to it broke.
func Transient(err error) bool {
	_, ok := errors.AsType[transientError](err)
	return ok
}

// TempDir makes a private folder. Sweep removes it if this program dies first.
func TempDir() (dir string, remove func() error, err error) {
	prof, err := openProfile("", "")
	if err != nil {
		return "", nil, err
	}
	return prof.dir, prof.release, os.MkdirAll(prof.dir, 0o700)
}

// Close disconnects. An owned browser is also ended, with all its processes,
// and its temporary files are removed. Close may be called more than once.
func (b *Browser) Close() error { return b.close() }

func (o Options) validate() error {
	if o.Isolated && o.UserDataDir != "" {
		return remedy.OneProfile.Errorf("the options Isolated and UserDataDir exclude each other")
	}
	for _, arg := range o.Args {
		if !strings.HasPrefix(arg, "-") {
			return fmt.Errorf("browser argument %q is not a switch: write it as --name or --name=value", arg)
		}
		if name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); name == "user-data-dir" {
			return remedy.OwnProfileOption.Errorf("the profile cannot be set through a browser argument")
		}
	}
	return nil
}

func hasDisplay() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// startInDefault uses the default profile, or a temporary one if it must.
func startInDefault(ctx context.Context, exe executable, o Options) (*Browser, error) {
	dir, err := defaultProfile(exe)
	if err == nil {
		var b *Browser
		b, err = startIn(ctx, exe, o, dir)
		if _, ok := errors.AsType[*profileError](err); !ok {
			return b, err
		}
	}
	note := fmt.Sprintf("Going on with a temporary profile, so saved sign-ins are missing and new ones will not be kept: %v.", err)
	b, err := startIn(ctx, exe, o, "")
	if err != nil {
		return nil, err
	}
	b.Notes = append(b.Notes, note)
	return b, nil
}

// startIn launches exe with the profile in dir, or a temporary one if dir is empty.
func startIn(ctx context.Context, exe executable, o Options, dir string) (*Browser, error) {
	snap := snapFolder(exe.path)
	prof, err := openProfile(dir, snap)
	if err != nil {
		return nil, err
	}
	proc, err := spawn(exe.path, switches(o, exe.isShell(), prof.dir, runtime.GOOS), append(prof.environ(), o.Env...))
	if err != nil {
		return nil, errors.Join(remedy.CheckExecutable.Errorf("cannot run %s: %w", exe.path, err), prof.release())
	}
	ctx, stop := proc.output.until(ctx, debuggingRefused, errDebuggingRefused)
	defer stop()
	v, err := handshake(ctx, proc.conn)
	if err != nil {
		return nil, errors.Join(explain(ctx, proc, prof), prof.release())
	}
	b := &Browser{
		Transport: proc.conn,
		Owned:     true,
		Shell:     exe.isShell() || v.shell(),
		Local:     true,
		PID:       proc.cmd.Process.Pid,
		Headless:  o.Headless || v.headless(),
		UserAgent: v.UserAgent,
		Notes:     v.notes(),
		close: sync.OnceValue(func() error {
			if prof.persistent() {
				proc.quit()
			}
			return errors.Join(proc.kill(), prof.release())
		}),
	}
	if snap != "" {
		b.SharedDir = prof.scratch
	}
	return b, nil
}
