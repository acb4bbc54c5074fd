// Package live_test checks the live view in a real browser: a second axwright plays
// the person. With -pictures DIR, it saves a screenshot of each screen there.
package live_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

type args = browsertest.Args

var pictures = flag.String("pictures", "", "a folder for screenshots")

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

const (
	adaToken = "ada-token"
	bobToken = "bob-token"
)

// service is a running server.
type service struct {
	url, tokens string
	stop        func()
}

var listening = regexp.MustCompile(`"url":"([^"]+)"`)

// start serves on a port, and asks for the tokens in a file.
func start(t *testing.T, port, tokens string) *service {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	logged := func() string { text, _ := os.ReadFile(log.Name()); return string(text) }
	cmd := exec.Command(browsertest.Binary(), slices.Concat(browsertest.BrowserFlags(), []string{
		"--port", port, "--auth-token-file", tokens, "--caps", "devtools,testing", "--min-browsers", "0", "--max-upload-bytes", "5000", "--timeout-action", "60000",
	})...)
	cmd.Dir, cmd.Stderr, cmd.Env = t.TempDir(), log, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	must(t, cmd.Start())
	stop := sync.OnceFunc(func() {
		if cmd.Process.Signal(syscall.SIGTERM) != nil {
			_ = cmd.Process.Kill() // it has ended, or this is Windows
		}
		_ = cmd.Wait() // the service's own tests check the status
	})
	t.Cleanup(func() {
		stop()
		if text := logged(); strings.Contains(text, "DATA RACE") || strings.Contains(text, "panic") {
			t.Errorf("the server's log:\n%s", text)
		}
	})
	browsertest.Eventually(t, "the server listens", func() bool { return listening.MatchString(logged()) })
	return &service{listening.FindStringSubmatch(logged())[1], tokens, stop}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect sends a request such as "GET /ui", and checks the answer.
func (s *service) expect(t *testing.T, request, token string, status int, part string) {
	t.Helper()
	s.begin(t, request, token)(status, part)
}

// begin returns once the answer has begun, with the function that reads it to its end and checks it.
func (s *service) begin(t *testing.T, request, token string) func(status int, part string) {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(t.Context(), method, s.url+path, nil)
	must(t, err)
	req.Header.Set("Authorization", "Bearer "+token)
	res, err := (&http.Client{Timeout: browsertest.Patience}).Do(req) //nolint:bodyclose // The function below does.
	must(t, err)
	return func(status int, part string) {
		t.Helper()
		defer res.Body.Close()
		if body, err := io.ReadAll(res.Body); err != nil || res.StatusCode != status || !strings.Contains(string(body), part) {
			t.Fatalf("%s: want %d with %q, got %d (%v): %.500s", request, status, part, res.StatusCode, err, body)
		}
	}
}

// stage has a server, an agent in one of its sessions, and a person who watches it.
type stage struct {
	*service
	t             *testing.T
	agent, person *browsertest.Agent
}

// join connects the agent to a session.
func (s *stage) join(session, token string) {
	s.t.Helper()
	client, err := mcpclient.Dial(s.t.Context(), mcpclient.Remote{URL: s.url + "/mcp?session=" + session, Token: token})
	must(s.t, err)
	s.t.Cleanup(func() { _ = client.Close() }) // the server may have gone
	s.agent = &browsertest.Agent{Site: browsertest.NewSite(s.t), T: s.t, Client: client}
}

// view has the person log in and open a session's view.
func (s *stage) view(session, token string) {
	s.t.Helper()
	s.person.Do("navigate", args{"url": strings.Replace(s.url, "://", "://me:"+token+"@", 1) + "/ui?session=" + session})
}

// until waits for a condition in the view, and says what the view shows if it never holds.
func (s *stage) until(condition string) {
	s.t.Helper()
	for end := time.Now().Add(browsertest.Patience); s.person.Eval("!!("+condition+")") != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			s.t.Fatalf("never: %s\nThe view shows %s\n%s", condition, s.person.Eval("document.body.innerText"), s.person.Do("console_messages", nil).Text)
		}
	}
}

func (s *stage) shows(text string) {
	s.t.Helper()
	s.until(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

// titled waits for the current tab's title, in which the test's pages say what they have heard.
func (s *stage) titled(title string) {
	s.t.Helper()
	s.until(fmt.Sprintf("document.querySelector('#tabs .current button')?.textContent === %q", title))
}

// pictured waits until the picture's far corner is red (0), green (1) or blue (2).
func (s *stage) pictured(channel int) {
	s.t.Helper()
	s.until(fmt.Sprintf(`(() => {
		if (picture.hidden || !picture.complete) return false;
		const pen = document.createElement('canvas').getContext('2d');
		pen.drawImage(picture, 0, 0, 100, 100);
		const rgb = [...pen.getImageData(90, 90, 1, 1).data].slice(0, 3);
		return rgb.every((value, i) => i === %[1]d || value < rgb[%[1]d] - 10);
	})()`, channel))
}

// at turns a point of the agent's page into one of the view.
func (s *stage) at(x, y float64) (float64, float64) {
	s.t.Helper()
	var box struct{ X, Y, Scale float64 }
	must(s.t, json.Unmarshal([]byte(s.person.Eval(`((b) => ({x: b.x, y: b.y, scale: b.width / picture.naturalWidth}))(picture.getBoundingClientRect())`)), &box))
	return box.X + x*box.Scale, box.Y + y*box.Scale
}

// click clicks the nth control of a page that has the rows style.
func (s *stage) click(n int) {
	s.t.Helper()
	x, y := s.at(100, float64(n*80+40))
	s.person.Do("mouse_click_xy", args{"x": x, "y": y})
}

// rows makes each child of the body 80 pixels high.
const rows = `<meta charset=utf-8><style>body { margin: 0; background: #dfd } body > * { display: block; box-sizing: border-box; width: 400px; height: 80px; margin: 0; font: 24px sans-serif } script { display: none }</style>`

func (s *stage) press(keys ...string) {
	s.t.Helper()
	for _, key := range keys {
		s.person.Do("press_key", args{"key": key})
	}
}

// protocol runs a script in which send sends a command to the view's tab.
func (s *stage) protocol(script string) {
	s.t.Helper()
	s.person.Do("run_code_unsafe", args{"code": `async (page) => {
		const session = await page.context().newCDPSession(page), send = (method, params) => session.send(method, params);
		` + script + `}`})
}

func (s *stage) takeOver() {
	s.t.Helper()
	s.person.Click("#control")
	s.shows("You are in control")
}

func (s *stage) handBack() {
	s.t.Helper()
	s.person.Click("#control")
	s.shows("The agent is in control")
}

// look checks a screen in light, in dark and 390 pixels wide: it fits, and passes the audit.
func (s *stage) look(name string) {
	s.t.Helper()
	type way struct {
		name, scheme  string
		width, height int
	}
	ways := []way{{"narrow-dark", "dark", 390, 760}, {"light", "light", 1280, 720}}
	if *pictures != "" {
		ways = append([]way{{"narrow", "light", 390, 760}, {"dark", "dark", 1280, 720}}, ways...)
	}
	for _, way := range ways {
		s.person.Do("resize", args{"width": way.width, "height": way.height})
		s.person.Do("emulate_media", args{"colorScheme": way.scheme})
		s.save(name + "-" + way.name)
		s.person.Expect("document.documentElement.scrollWidth <= innerWidth", true)
		s.person.Do("audit", args{"keyboard": way.name == "light"}).Has("No barriers found.")
	}
}

func (s *stage) save(name string) {
	s.t.Helper()
	if *pictures != "" {
		path := filepath.Join(*pictures, name+".png")
		_ = os.Remove(path) // that of an earlier run, if any
		s.person.Do("take_screenshot", args{"filename": path})
	}
}
