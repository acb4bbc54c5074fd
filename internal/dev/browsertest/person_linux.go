package browsertest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/cdp/rpc"
)

// Person uses a browser's window with a real mouse and keyboard, through xdotool.
// A debugger of their own is their eyes: it only reads.
type Person struct {
	// Env and Flags make axwright start its browser on their desktop.
	Env, Flags []string

	t       *testing.T
	profile string
	eyes    *rpc.Session
	tab     *rpc.Session
	asked   atomic.Bool // a dialog has opened
}

// NewPerson starts a desktop, which ends with the test.
func NewPerson(t *testing.T) *Person {
	t.Helper()
	home := ShortTempDir(t)
	p := &Person{t: t, profile: filepath.Join(home, "profile")}
	p.Env = append(Display(t), "HOME="+home, "TMPDIR="+home, "XDG_CONFIG_HOME="+filepath.Join(home, ".config"), "XDG_CACHE_HOME="+filepath.Join(home, ".cache"))
	manager := exec.Command("openbox")
	manager.Env = append(os.Environ(), p.Env...)
	p.must(manager.Start())
	t.Cleanup(func() { _, _ = manager.Process.Signal(syscall.SIGTERM), manager.Wait() })
	Eventually(t, "the window manager runs", func() bool { return p.xdotool("get_num_desktops").Run() == nil })
	program, err := launch.Find("", false)
	p.must(err)
	// What is typed into the address bar must reach no search engine.
	wrapper := Wrapper(t, fmt.Sprintf(`exec %q --remote-debugging-port=0 --ozone-platform=x11 --disable-gpu --start-maximized `+
		`--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1' "$@"`, program))
	p.Flags = []string{"--executable-path", wrapper, "--user-data-dir", p.profile}
	p.Leave()
	return p
}

func (p *Person) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *Person) xdotool(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), "xdotool", args...)
	cmd.Env = append(os.Environ(), p.Env...)
	return cmd
}

// Do runs xdotool.
func (p *Person) Do(args ...string) {
	p.t.Helper()
	if out, err := p.xdotool(args...).CombinedOutput(); err != nil {
		p.t.Fatalf("xdotool %v: %v\n%s", args, err, out)
	}
}

// Press presses keys, by their names in X.
func (p *Person) Press(keys ...string) { p.Do(append([]string{"key"}, keys...)...) }

// Type types text.
func (p *Person) Type(text string) { p.Do("type", "--", text) }

func (p *Person) isAt(title string) bool {
	name, _ := p.xdotool("getwindowfocus", "getwindowname").Output() // it fails while no window has it
	return strings.Contains(string(name), title)
}

// AwaitWindow waits until the window with the keyboard has a part in its title.
func (p *Person) AwaitWindow(part string) {
	p.t.Helper()
	Eventually(p.t, "the window "+part+" has the keyboard", func() bool { return p.isAt(part) })
}

// Choose answers the system's file chooser.
func (p *Person) Choose(path string) {
	p.t.Helper()
	p.AwaitWindow("Open File")
	p.Type(path)
	// The chooser ignores its button until it has looked at the path, and shows nothing of that.
	var pressed time.Time
	Eventually(p.t, "the chooser has closed", func() bool {
		open := p.isAt("Open File")
		if open && time.Since(pressed) > 2*time.Second {
			p.Press("alt+o")
			pressed = time.Now()
		}
		return !open
	})
}

// Look turns to the tab whose address has a part, once there is one.
func (p *Person) Look(part string) {
	p.t.Helper()
	ctx := p.t.Context()
	Eventually(p.t, "the browser listens", func() bool {
		text, _ := os.ReadFile(filepath.Join(p.profile, "DevToolsActivePort"))
		port, socket, _ := strings.Cut(string(text), "\n")
		if p.eyes == nil && socket != "" {
			if browser, err := launch.Start(ctx, launch.Options{Endpoint: "ws://127.0.0.1:" + port + socket}); err == nil {
				p.t.Cleanup(func() { _ = browser.Close() })
				p.eyes = rpc.New(browser.Transport, func(string, []byte) {})
			}
		}
		return p.eyes != nil
	})
	Eventually(p.t, "a tab shows "+part, func() bool {
		all, err := rpc.Call(ctx, p.eyes, target.GetTargets, target.GetTargetsParams{})
		p.must(err)
		for _, info := range all.TargetInfos {
			if info.Type == "page" && strings.Contains(info.URL, part) {
				attached, err := rpc.Call(ctx, p.eyes, target.AttachToTarget, target.AttachToTargetParams{TargetID: info.TargetID, Flatten: new(true)})
				p.must(err)
				p.tab = p.eyes.Attach(attached.SessionID, func(method string, _ []byte) {
					if method == page.JavascriptDialogOpening.Method {
						p.asked.Store(true)
					}
				})
				return rpc.Send(p.tab, page.Enable, page.EnableParams{}).Err(ctx) == nil
			}
		}
		return false
	})
}

// Leave forgets a browser that has ended, and gives the next a new profile.
func (p *Person) Leave() {
	p.eyes = nil
	p.must(os.RemoveAll(p.profile))
	p.must(os.MkdirAll(filepath.Join(p.profile, "Default"), 0o700))
	// The offer to save a password would cover the page.
	p.must(os.WriteFile(filepath.Join(p.profile, "Default", "Preferences"), []byte(`{"credentials_enable_service": false}`), 0o600))
}

// read evaluates an expression, in which $ is querySelector.
func (p *Person) read(expression string, into any) bool {
	r, err := rpc.Call(p.t.Context(), p.tab, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "(($) => " + expression + ")((css) => document.querySelector(css))", ReturnByValue: new(true),
	})
	return err == nil && r.ExceptionDetails == nil && json.Unmarshal(r.Result.Value, into) == nil
}

// Await waits until an expression holds in the tab. In it, $ is querySelector.
func (p *Person) Await(expression string) {
	p.t.Helper()
	Eventually(p.t, expression, func() (holds bool) { return p.read("!!("+expression+")", &holds) && holds })
}

// Point moves the mouse onto the element that an expression gives.
func (p *Person) Point(element string) {
	p.t.Helper()
	Eventually(p.t, "the mouse is on "+element, func() (reached bool) {
		middle := middleOf(element)
		var below bool
		if p.read(middle+"[1] > innerHeight - 80 && scrollY + innerHeight < document.documentElement.scrollHeight - 1", &below) && below {
			p.Do("click", "5")
			return false
		}
		return p.moveTo(middle) && p.read("document.readyState === 'complete' && ("+element+").matches(':hover')", &reached) && reached
	})
}

func middleOf(element string) string {
	return "((r) => [r.x + r.width / 2, r.y + r.height / 2])((" + element + ").getClientRects()[0])"
}

// moveTo moves the mouse to the point of the viewport that an expression gives.
func (p *Person) moveTo(point string) bool {
	var at [2]float64
	if !p.read("(([x, y], side) => [screenX + side + x, screenY + outerHeight - innerHeight - side + y])("+point+", (outerWidth - innerWidth) / 2)", &at) {
		return false
	}
	x, y := int(at[0]), strconv.Itoa(int(at[1]))
	p.Do("mousemove", strconv.Itoa(x-1), y, "mousemove", strconv.Itoa(x), y)
	return true
}

// Click clicks the element that an expression gives.
func (p *Person) Click(element string) {
	p.t.Helper()
	p.Point(element)
	p.Do("click", "1")
}

// Drop ends a drag on the element that an expression gives. The page does not say where a drag is.
func (p *Person) Drop(element string) {
	p.t.Helper()
	for range 5 {
		p.moveTo(middleOf(element))
	}
	p.Do("mouseup", "1")
}

// AwaitDialog waits until an alert, confirm or prompt has the keyboard.
func (p *Person) AwaitDialog() {
	p.t.Helper()
	Eventually(p.t, "a dialog is open", func() bool { return p.asked.CompareAndSwap(true, false) })
}

// barRow is the part of a row near the viewport's foot that axwright's bar covers.
const barRow = `[...Array(innerWidth).keys()].filter((x) => document.elementFromPoint(x, innerHeight - 38)?.localName === 'axwright-bar')`

// Verify has the recorder check the element that an expression gives.
func (p *Person) Verify(element string) {
	p.t.Helper()
	var width int
	p.Point(element)
	p.Await(barRow + ".length")
	for _, act := range []func(){func() { p.Press("alt+shift+Return") }, func() { p.Click(element) }} {
		p.read(barRow+".length", &width)
		act()
		p.Await(fmt.Sprintf("![0, %d].includes(%s.length)", width, barRow)) // its message has changed
	}
}

// Stop clicks the recorder's Stop button, which is the last but one.
func (p *Person) Stop() {
	p.t.Helper()
	p.Await(barRow + ".length")
	Eventually(p.t, "the mouse is on the bar", func() bool { return p.moveTo("[" + barRow + ".at(-1) - 82, innerHeight - 38]") })
	p.Do("click", "1")
}
