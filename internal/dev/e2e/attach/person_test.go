//go:build linux

package attach

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// seen is what the person's page says of itself, with no debugger's help.
type seen struct {
	Text   string
	Width  int
	Blurs  int
	Allows bool // it can reach the origin that the agent may not
}

const theirPage = `<title>Their notes</title><textarea autofocus></textarea><a download href="/file/theirs.txt"></a>
<script>
document.cookie = 'user=signed-in';
const field = document.querySelector('textarea');
let blurs = 0;
onblur = () => blurs++;
onkeydown = (e) => { if (e.key === 'F2') document.querySelector('a').click(); };
(async () => {
  for (;;) {
    const allows = await fetch('{{cross}}/status/204', { mode: 'no-cors' }).then(() => true, () => false);
    await fetch('/seen?delay=50', { method: 'POST', body: JSON.stringify({ Text: field.value, Width: innerWidth, Blurs: blurs, Allows: allows }) }).catch(() => {});
  }
})();
</script>`

// person has a browser open, with one page.
type person struct {
	*browsertest.Site
	t             *testing.T
	home, profile string
	display       []string
	port, socket  string // as the port file has them
	observer      *rpc.Session

	mu   sync.Mutex
	last seen
}

// run starts a program that ends with the test, with all that it starts.
func run(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, cmd.Start())
	t.Cleanup(func() { _, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM), cmd.Wait() })
}

func newPerson(t *testing.T) *person {
	p := &person{Site: browsertest.NewSite(t), t: t, home: browsertest.ShortTempDir(t)}
	p.profile = filepath.Join(p.home, "profile")
	p.HandleFunc("/seen", func(_ http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		_ = json.NewDecoder(r.Body).Decode(&p.last) // the browser may have gone
	})
	p.HandleFunc("/file/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = w.Write([]byte(r.PathValue("name")))
	})
	p.display = browsertest.Display(t)
	manager := exec.Command("openbox")
	manager.Env = append(os.Environ(), p.environ()...)
	run(t, manager)
	browsertest.Eventually(t, "the window manager runs", func() bool { return p.command("get_num_desktops").Run() == nil })

	program, err := launch.Find("", false)
	check(t, errors.Join(err, os.Mkdir(filepath.Join(p.home, "Downloads"), 0o700)))
	args := []string{"--user-data-dir=" + p.profile, "--remote-debugging-port=0", "--ozone-platform=x11", "--no-first-run", "--disable-gpu", "--password-store=basic",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1", p.Page("/theirs", theirPage)}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	browser := exec.Command(program, args...)
	browser.Env = append(os.Environ(), p.environ()...)
	run(t, browser)
	p.await("the page has loaded", func(s seen) bool { return s.Width > 0 })
	browsertest.Eventually(t, "the port file is written", func() bool {
		text, _ := os.ReadFile(filepath.Join(p.profile, "DevToolsActivePort"))
		p.port, p.socket, _ = strings.Cut(string(text), "\n")
		return p.socket != ""
	})
	observer, err := launch.Start(t.Context(), launch.Options{Endpoint: "ws://127.0.0.1:" + p.port + p.socket})
	check(t, err)
	t.Cleanup(func() { _ = observer.Close() })
	p.observer = rpc.New(observer.Transport, func(string, []byte) {})
	p.focus()
	return p
}

func (p *person) environ() []string {
	config := filepath.Join(p.home, ".config")
	return append([]string{"HOME=" + p.home, "TMPDIR=" + p.home, "XDG_CONFIG_HOME=" + config, "CHROME_CONFIG_HOME=" + config}, p.display...)
}

func (p *person) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), "xdotool", args...)
	cmd.Env = append(os.Environ(), p.environ()...)
	return cmd
}

func (p *person) hasKeyboard() bool {
	name, _ := p.command("getwindowfocus", "getwindowname").Output() // it fails while no window has it
	return strings.HasPrefix(string(name), "Their notes")
}

func (p *person) xdotool(args ...string) {
	p.t.Helper()
	out, err := p.command(args...).CombinedOutput()
	if err != nil {
		p.t.Errorf("xdotool %v: %v\n%s", args, err, out)
	}
}

// focus puts the person at their window, and waits until their keys arrive.
func (p *person) focus() {
	p.xdotool("search", "--sync", "--onlyvisible", "--name", "Their notes", "windowactivate", "--sync")
	browsertest.Eventually(p.t, "the person can type", func() bool {
		p.xdotool("type", "-")
		return strings.HasSuffix(p.seen().Text, "-")
	})
	p.xdotool("key", "ctrl+a", "BackSpace")
	p.await("the field is empty", func(s seen) bool { return s.Text == "" })
}

// typeDuring types without a pause while work runs, and fails unless every key reached the person's page.
func (p *person) typeDuring(work func()) {
	p.t.Helper()
	before := p.seen()
	want := before.Text
	done := make(chan struct{})
	var typist sync.WaitGroup
	typist.Go(func() {
		for {
			p.xdotool("type", "--delay", "60", "abc")
			want += "abc"
			select {
			case <-done:
				return
			default:
			}
		}
	})
	func() {
		defer typist.Wait()
		defer close(done)
		work()
	}()
	if !p.hasKeyboard() {
		p.t.Fatal("the person has lost the keyboard")
	}
	p.xdotool("type", ".")
	p.await("the last key has arrived", func(s seen) bool { return len(s.Text) > len(before.Text) && strings.HasSuffix(s.Text, ".") })
	before.Text = want + "."
	if p.seen() != before {
		p.t.Errorf("the person's page has %+v, want %+v", p.seen(), before)
	}
}

func (p *person) seen() seen {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last
}

func (p *person) await(what string, holds func(seen) bool) {
	p.t.Helper()
	browsertest.Eventually(p.t, what, func() bool { return holds(p.seen()) })
}

// tabs returns, by address, whether a debugger is attached to each of the browser's tabs.
func (p *person) tabs() map[string]bool {
	p.t.Helper()
	all, err := rpc.Call(p.t.Context(), p.observer, target.GetTargets, target.GetTargetsParams{})
	check(p.t, err)
	tabs := map[string]bool{}
	for _, info := range all.TargetInfos {
		if info.Type == "page" {
			tabs[info.URL] = info.Attached
		}
	}
	return tabs
}
