// Package person_test checks how an agent and a person work together: requests,
// notes, and what a take-over leaves in files.
package person_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/server"
	"github.com/axwright/axwright/tools"
)

type args = browsertest.Args

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// service is a server in this process, so that the test can be its viewer.
type service struct {
	url, output string
	executor    *tools.Executor
	pool        *pool.Pool
}

func serve(t *testing.T) *service {
	s := &service{output: t.TempDir()}
	browsers, replies, web := pool.DefaultConfig(), tools.DefaultConfig(), server.DefaultConfig()
	browsers.Browser.Launch = browsertest.Launch()
	browsers.Browser.Launch.Headless, browsers.Browser.Locators = true, true
	replies.Capabilities, replies.OutputDir, replies.SaveSession = []string{"devtools"}, s.output, true
	s.pool = pool.New(browsers)
	s.executor = tools.New(replies, s.pool)
	listener, err := server.NewListener(web)
	must(t, err)
	must(t, listener.Listen())
	var serving sync.WaitGroup
	serving.Go(func() { _ = listener.Serve(t.Context(), s.executor, s.pool) }) // the calls show whether it serves
	t.Cleanup(func() { serving.Wait(); s.pool.Close() })
	s.url = listener.URL()
	return s
}

func (s *service) agent(t *testing.T, session string) *browsertest.Agent {
	c, err := mcpclient.Dial(t.Context(), mcpclient.Remote{URL: s.url + "/mcp?session=" + session})
	must(t, err)
	t.Cleanup(func() { _ = c.Close() }) // the server may have gone
	return &browsertest.Agent{Site: browsertest.NewSite(t), T: t, Client: c}
}

// viewer is a person with the live view open.
type viewer struct {
	*tools.Viewer
	t *testing.T
}

func (s *service) watch(t *testing.T, session string) viewer {
	v := viewer{s.executor.Watch(s.pool.Find(pool.Key{Name: session})), t}
	t.Cleanup(v.Close)
	return v
}

func (v viewer) click(x, y float64) {
	v.t.Helper()
	for _, kind := range []string{"down", "up"} {
		must(v.t, v.Steer(v.t.Context(), tools.Input{Kind: kind, X: x, Y: y, Button: "left", Clicks: 1}))
	}
}

// press takes \b for Backspace and \n for Enter.
func (v viewer) press(keys string) {
	v.t.Helper()
	for _, key := range keys {
		must(v.t, v.Steer(v.t.Context(), tools.Input{Kind: "key", Text: strings.NewReplacer("\b", "Backspace", "\n", "Enter").Replace(string(key))}))
	}
}

func (v viewer) awaitAsk(message string) {
	v.t.Helper()
	browsertest.Eventually(v.t, "the view has the request", func() bool { q := tools.Asked(v.Session); return q != nil && q.Message == message })
}

// meanwhile makes a call that waits, while the person does something.
func meanwhile(a *browsertest.Agent, tool string, with args, person func()) browsertest.Reply {
	replies := make(chan browsertest.Reply, 1)
	go func() {
		defer close(replies)
		for {
			if reply := a.Try(tool, with); !strings.Contains(reply.Text, "Still waiting") {
				replies <- reply
				return
			}
		}
	}()
	person()
	return <-replies
}

// Each control is 100 pixels high.
const signIn = `<style>body { margin: 0 } input, button, iframe { display: block; box-sizing: border-box; width: 300px; height: 100px; border: 0 }</style>
<input id=pin aria-label=PIN><input id=phrase type=password aria-label=Passphrase><input id=cvc aria-label=CVC><button><b>Sign in</b></button>
<iframe src="{{cross}}/frame"></iframe><p>That is correct</p><script>
phrase.oninput = () => fetch('/status/204', { method: 'POST', body: 'still here' });
document.querySelector('button').onclick = async () => {
	await fetch('/status/200?cvc=x' + cvc.value + 'x', { method: 'POST', headers: { 'X-Pin': 'x' + pin.value + 'x' }, body: 'x' + pin.value + 'x' });
	console.log('sent ' + pin.value);
	document.querySelector('p').append(', with ' + pin.value + ' and ' + phrase.value);
	fetch('/sent');
};</script>`

func TestInTheLiveView(t *testing.T) {
	t.Parallel()
	s := serve(t)
	t.Run("help", func(t *testing.T) { askForHelp(t, s) })
	t.Run("notes", func(t *testing.T) { askForNotes(t, s) })
	for _, version := range []string{mcp.LATEST_LEGACY_PROTOCOL_VERSION, mcp.LATEST_PROTOCOL_VERSION} {
		t.Run("elicitation in "+version, func(t *testing.T) { elicit(t, s, version) })
	}
}

func askForHelp(t *testing.T, s *service) {
	a := s.agent(t, "help")
	sent := make(chan struct{})
	a.HandleFunc("/sent", func(http.ResponseWriter, *http.Request) { close(sent) })
	a.Page("/frame", "")
	request := args{"message": "Sign in"}
	a.Fail("ask_person", request, "browser_navigate")
	a.Do("start_tracing", nil)
	a.Open(signIn)
	a.Fail("ask_person", args{"message": strings.Repeat("x", 1001)}, "limit is 1000")
	a.Fail("batch", args{"steps": []args{{"tool": "ask_person", "arguments": request}}}, "Call it alone")
	a.Do("ask_person", request).Has("Give the person this link", s.url+"/ui?session=help")
	a.Do("ask_person", args{"message": "Sign in", "time": 0}).Has("Still waiting: nobody has the live view open")

	// A view that goes away has not answered.
	gone := s.watch(t, "help")
	must(t, gone.TakeOver(t.Context()))
	gone.Close()
	a.Do("ask_person", args{"message": "Sign in", "time": 0}).Has("Still waiting")

	v := s.watch(t, "help")
	if q := tools.Asked(v.Session); q == nil || q.ID != 1 {
		t.Errorf("repeated calls made the request %+v", q)
	}
	meanwhile(a, "ask_person", request, func() {
		must(t, v.TakeOver(t.Context()))
		a.Fail("click", args{"target": "#refused"}, "has taken over")
		v.click(50, 50)
		v.press("482913")
		v.click(50, 150)
		v.press("correct\bt horse battery")
		v.click(50, 250)
		v.press("737")
		v.click(50, 350)
		<-sent
		v.HandBack()
	}).Has("The person is done.", "```diff", "That is correct, with 482913 and <secret>").Lacks("battery")
	a.Do("snapshot", args{"filename": "page.yml"}).Lacks("person")

	meanwhile(a, "ask_person", args{"message": "Pay"}, func() {
		v.awaitAsk("Pay")
		must(t, v.Answer(false, "No card"))
	}).Has("could not do", `They wrote: "No card"`)
	a.Do("ask_person", args{"message": "Look", "time": 0})
	must(t, v.Answer(true, ""))
	a.Snapshot().In("Events").Has("The person is done.")
	a.Do("ask_person", args{"message": "Never mind", "time": 0})
	a.Do("evaluate", args{"function": "() => fetch('/status/200?own=query').then((r) => r.status)"}).In("Events").Has("withdrawn")
	if v.Answer(true, "") == nil {
		t.Error("a withdrawn request was answered")
	}

	refused, err := http.Post(s.url+"/v1/execute?session=help", "application/json", strings.NewReader(`{"actions": [{"action": "hover", "selector": "text=/(/ >> nth=x"}]}`))
	must(t, err)
	must(t, refused.Body.Close())
	a.Do("stop_tracing", args{"filename": "run.html"})
	fetch := func(name string) string {
		res, err := http.Get(s.url + "/v1/files/" + name + "?session=help")
		must(t, err)
		defer res.Body.Close()
		text, err := io.ReadAll(res.Body)
		must(t, err)
		return string(text)
	}
	logs, _ := filepath.Glob(filepath.Join(s.output, "session-*.md"))
	log, err := os.ReadFile(logs[0])
	must(t, err)
	for _, text := range []string{fetch("run.html"), fetch("page.yml"), string(log)} {
		browsertest.Text(t, text).Has("That is correct, with").Lacks("482913", "x737x", "battery")
	}
	browsertest.Text(t, fetch("run.har")).Has("/status/200\"", "A person had the session", "own=query").Lacks("482913", "x737x", "battery")

	a.Do("navigate", args{"url": a.Serve("/trace", "text/html", fetch("run.html"))})
	var steps []string
	must(t, json.Unmarshal([]byte(a.Eval(`[...document.querySelectorAll('summary')].map((s) => s.children[1].textContent + (s.querySelector('.failed') ? '!' : ''))`)), &steps))
	const took = "A person took over in the live view"
	browsertest.Text(t, strings.Join(steps, ", ")).Has("navigate, ask_person!, batch!, ask_person, ask_person, "+took+", ask_person", took+", ", "click!", "evaluate, hover!")
	if n := strings.Count(fmt.Sprint(steps), took); n != 2 {
		t.Errorf("the timeline has %d take-overs: %q", n, steps)
	}

	ended := meanwhile(a, "ask_person", args{"message": "Too late"}, func() {
		v.awaitAsk("Too late")
		s.pool.End(v.Session.Key())
	})
	if !ended.IsError {
		t.Errorf("the wait outlived its session:\n%s", ended.Text)
	}
}

func askForNotes(t *testing.T, s *service) {
	a := s.agent(t, "notes")
	a.Page("/frame", `<body style="margin: 0"><a href="#" style="display: block; height: 90px" onclick="this.textContent = 'Followed'">Terms</a>`)
	a.Open(signIn)
	v := s.watch(t, "notes")
	if _, err := v.Point(t.Context(), 50, 50, ""); err == nil {
		t.Error("a note was taken unasked")
	}
	reply := meanwhile(a, "annotate", args{"message": "What is wrong?"}, func() {
		v.awaitAsk("What is wrong?")
		for y, note := range map[float64]string{350: "Too\nbig", 450: "Dead link"} {
			_, err := v.Point(t.Context(), 150, y, note)
			must(t, err)
		}
		must(t, v.Answer(true, ""))
	}).Has(`button "Sign in" [ref=`, `(getByRole('button', { name: 'Sign in' })): "Too\nbig"`, `"Dead link"`, "No changes")
	a.Click(reply.Ref(`link "Terms"`)).Has("Followed")
}

// elicited is a client's person, who is offered links.
type elicited func(mcp.ElicitationParams) mcp.ElicitationResponseAction

func (e elicited) Elicit(_ context.Context, r mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: e(r.Params)}}, nil
}

func elicit(t *testing.T, s *service, version string) {
	s.agent(t, version).Open("<h1>Checkout</h1>")
	wire, err := transport.NewStreamableHTTP(s.url + "/mcp?session=" + version)
	must(t, err)
	person := elicited(func(q mcp.ElicitationParams) mcp.ElicitationResponseAction {
		if q.Message != "Pay" || q.URL != s.url+"/ui?session="+version {
			return mcp.ElicitationResponseActionDecline
		}
		if err := s.watch(t, version).Answer(true, "Paid"); err != nil {
			t.Error(err)
		}
		return mcp.ElicitationResponseActionAccept
	})
	can := mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapability{URL: &struct{}{}}}
	c := client.NewClient(wire, client.WithProtocolVersion(version), client.WithElicitationHandler(person), client.WithClientCapabilities(can))
	must(t, c.Start(t.Context()))
	defer c.Close()
	_, err = c.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: version, Capabilities: can}})
	must(t, err)
	for _, step := range [][2]string{{"Pay twice", "declined to open"}, {"Pay", `They wrote: "Paid"`}} {
		result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "browser_ask_person", Arguments: args{"message": step[0]}}})
		must(t, err)
		browsertest.Text(t, mcp.GetTextFromContent(result.Content[0])).Has(step[1])
	}
}
