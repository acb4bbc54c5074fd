package model_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/app/model/modeltest"
)

// getenv looks a name up in KEY=value pairs, of which the last counts.
func getenv(env ...string) func(string) string {
	return func(name string) (value string) {
		for _, pair := range env {
			if v, ok := strings.CutPrefix(pair, name+"="); ok {
				value = v
			}
		}
		return value
	}
}

// open takes a provider, or a scripted model of OpenAI's that has rules of its own.
func open(t *testing.T, provider string, env ...string) model.Model {
	t.Helper()
	name := "scripted"
	if provider != model.OpenAI && provider != model.Anthropic {
		provider, name = model.OpenAI, provider
	}
	cfg, err := model.Resolve(provider, name, getenv(env...))
	if err != nil || !strings.HasPrefix(cfg.BaseURL, "http://127.0.0.1:") {
		t.Fatalf("%+v, %v", cfg, err)
	}
	return cfg.Open()
}

func both(t *testing.T, test func(t *testing.T, provider string), more ...string) {
	for _, provider := range append(more, model.OpenAI, model.Anthropic) {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

const schema = `{"type":"object","properties":{"z":{"type":"string"},"a":{"type":"string"}}}`

func hello() model.Request {
	return model.Request{
		System: "Be brief.", MaxTokens: 100, Messages: []model.Message{{Role: model.User, Text: "Hello"}},
		Tools: []model.Tool{{Name: "click", Description: "Click.", Schema: json.RawMessage(schema)}},
	}
}

// Whatever the model says goes back to it in a form that its API accepts.
func TestConversation(t *testing.T) {
	both(t, func(t *testing.T, provider string) {
		twice := []modeltest.Call{{Name: "click", Arguments: `{"z":"1"}`}, {Name: "click", Arguments: `{"z":"2"}`}}
		script := []modeltest.Reply{
			{Text: "Both.", Calls: twice, Thinking: true},
			{Calls: twice, NoIDs: true},
			{Calls: []modeltest.Call{{Name: "click<|end|>", Arguments: `{"z":`}, {Name: "click", Arguments: `[1]`}}, CutOff: true},
			{},
			{Thinking: true, CutOff: true},
			{Text: "Done."},
		}
		var turns []modeltest.Turn
		for _, r := range script {
			turns = append(turns, modeltest.Say(r))
		}
		server := modeltest.Start(t, turns...)
		m, req := open(t, provider, server.Env()...), hello()
		for i, want := range script {
			got, err := m.Complete(t.Context(), req)
			if err != nil || got.Text != want.Text || got.CutOff != want.CutOff || len(got.Calls) != len(want.Calls) {
				t.Fatalf("turn %d: %+v, %v", i, got, err)
			}
			if got.Usage != (model.Usage{Input: modeltest.InputTokens, Cached: modeltest.CachedTokens, Output: modeltest.OutputTokens}) {
				t.Errorf("usage %+v", got.Usage)
			}
			answer := model.Message{Role: model.User, Text: "Go on."}
			for j, c := range got.Calls {
				if object, err := c.Object(); (err != nil) != want.CutOff || err == nil && string(object) != want.Calls[j].Arguments {
					t.Errorf("turn %d, call %d: %s, %v", i, j, object, err)
				}
				answer.Results = append(answer.Results, model.Result{CallID: c.ID, Text: fmt.Sprint("result ", j)})
			}
			req.Messages = append(req.Messages, got.Message, answer)
		}
		second := server.Requests()[1]
		if second.System != "Be brief." || !slices.Equal(second.News, []string{"result 0", "result 1", "Go on."}) || !strings.Contains(second.Body, schema) {
			t.Errorf("the second request: %+v", second)
		}
		if want := map[string]int{modeltest.ResponsesOnly: 1, modeltest.NoReasoning: 2, modeltest.OldLimit: 1}[provider]; server.Refused() != want {
			t.Errorf("it took %d refusals to learn the dialect, want %d", server.Refused(), want)
		}
	}, modeltest.ResponsesOnly, modeltest.NoReasoning, modeltest.OldLimit)
}

func TestDeclined(t *testing.T) {
	both(t, func(t *testing.T, provider string) {
		server := modeltest.Start(t, modeltest.Say(modeltest.Reply{Declined: true, Text: "Against the policy."}))
		if got, err := open(t, provider, server.Env()...).Complete(t.Context(), hello()); err != nil || !got.Refused || got.Text != "Against the policy." {
			t.Errorf("%+v, %v", got, err)
		}
	}, modeltest.ResponsesOnly)
}

func TestReasoningAmongTheContent(t *testing.T) {
	const content = `[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},{"type":"text","text":"Hello."}]`
	var sent []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ = io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"choices":[{"message":{"role":"assistant","content":`+content+`}}]}`)
	}))
	m, req := open(t, model.OpenAI, "OPENAI_BASE_URL="+server.URL), hello()
	got, err := m.Complete(t.Context(), req)
	req.Messages = append(req.Messages, got.Message, req.Messages[0])
	_, again := m.Complete(t.Context(), req)
	server.Close()
	if err != nil || again != nil || got.Text != "Hello." || !strings.Contains(string(sent), `"content":`+content) || strings.Count(string(sent), "Hello.") != 1 {
		t.Errorf("%+v (%v, %v) went back as %s", got, err, again, sent)
	}
}

// A gateway may pass on OpenAI's advice, and not serve what it points to.
func TestBothRefusalsAreShown(t *testing.T) {
	server := modeltest.Start(t, modeltest.Say(modeltest.Reply{Status: 404, Text: "No such route"}))
	_, err := open(t, modeltest.ResponsesOnly, server.Env()...).Complete(t.Context(), hello())
	if err == nil || !strings.Contains(err.Error(), "Please use /v1/responses") || !strings.Contains(err.Error(), "404: No such route") {
		t.Error(err)
	}
}

func TestRefusals(t *testing.T) {
	both(t, func(t *testing.T, provider string) {
		for _, c := range []struct {
			reply modeltest.Reply
			env   []string
			want  model.Error
			text  string
		}{
			{reply: modeltest.Reply{Status: 429, Text: "Slow down.", RetryAfter: "1.5"}, want: model.Error{Transient: true, RetryAfter: 1500 * time.Millisecond}, text: "429: Slow down"},
			{reply: modeltest.Reply{Status: 429, Text: "Pay up.", Code: "insufficient_quota"}, text: "Pay up"},
			{reply: modeltest.Reply{Status: 529, Text: "Overloaded"}, want: model.Error{Transient: true}, text: "Overloaded"},
			{reply: modeltest.Reply{Status: 400, Text: "prompt is too long"}, want: model.Error{TooLong: true}, text: "too long"},
			{reply: modeltest.Reply{Status: 404, Text: "No such model"}, text: "--llm-model (scripted)"},
			{reply: modeltest.Reply{Status: 409, Text: "Locked"}, want: model.Error{Transient: true}, text: "409: Locked"},
			{reply: modeltest.Reply{Status: 500, Text: "Never", ShouldRetry: "false"}, text: "Never"},
			{reply: modeltest.Reply{Status: 400, Text: "Soon", ShouldRetry: "true"}, want: model.Error{Transient: true}, text: "Soon"},
			{reply: modeltest.Reply{Status: 429, Text: "Spent", Code: "enforced_spend_limit_reached"}, text: "Spent. Check the account"},
			{reply: modeltest.Reply{Status: 429, Text: "Spent", Code: "contract_spend_limit_reached"}, text: "Spent. Check the account"},
			{reply: modeltest.Reply{Status: 400, Body: `{"object":"error","message":"The maximum context length is 9"}`}, want: model.Error{TooLong: true}, text: "400: The maximum"},
			{reply: modeltest.Reply{Status: 400, Body: `[{"error":{"code":400,"message":"The input token count (9) exceeds 8"}}]`}, want: model.Error{TooLong: true}, text: "400: The input"},
			{reply: modeltest.Reply{Status: 400, Body: `{"message":"No route for ` + modeltest.Key + `"}`}, text: "400: No route for <"},
			{reply: modeltest.Reply{Status: 400, Body: `{"why":"context window"}`}, want: model.Error{TooLong: true}, text: `400: {"why":`},
			{reply: modeltest.Reply{Status: 400, Body: `{"error":{"message":"Provider failed:","metadata":{"raw":"no tools"}}}`}, text: "Provider failed: no tools"},
			{reply: modeltest.Reply{Body: `{"error":{"code":502,"message":"Upstream died"}}`}, want: model.Error{Status: 502, Transient: true}, text: "error 502: Upstream died"},
			{reply: modeltest.Reply{Body: `{"choices":[{"finish_reason":"error","error":{"code":402,"message":"No credit"}}]}`}, want: model.Error{Status: 402}, text: "No credit"},
			{reply: modeltest.Reply{Body: `{"choices":[{"finish_reason":"error","message":{}}]}`}, want: model.Error{Status: 502, Transient: true}, text: "broke off"},
			{reply: modeltest.Reply{Body: `{"status":"failed","output":[],"error":{"code":"server_error","message":"Sorry"}}`}, want: model.Error{Status: 502, Transient: true}, text: "Sorry"},
			{reply: modeltest.Reply{Body: `{"error":"Unexpected endpoint"}`}, want: model.Error{Status: 200}, text: "an error: Unexpected endpoint"},
			{env: []string{"OPENAI_API_KEY=sk-mistyped", "ANTHROPIC_API_KEY=sk-mistyped"}, text: "Check " + strings.ToUpper(provider) + "_API_KEY"},
		} {
			var script []modeltest.Turn
			if c.env == nil {
				script = append(script, modeltest.Say(c.reply))
			}
			_, err := open(t, provider, append(modeltest.Start(t, script...).Env(), c.env...)...).Complete(t.Context(), hello())
			got, ok := errors.AsType[*model.Error](err)
			if !ok || got.Status != cmp.Or(c.want.Status, c.reply.Status, 401) || got.Transient != c.want.Transient || got.RetryAfter != c.want.RetryAfter || got.TooLong != c.want.TooLong ||
				!strings.Contains(err.Error(), c.text) || strings.Contains(err.Error(), "sk-mistyped") {
				t.Errorf("%+v gave %#v", c.reply, err)
			}
		}
	})
}

func TestWrongServer(t *testing.T) {
	both(t, func(t *testing.T, provider string) {
		for _, c := range []struct {
			status            int
			contentType, body string
			transient         bool
			text              string
		}{
			{200, "text/html", "<h1>Welcome</h1>", false, "did not answer as"},
			{200, "application/json", "{}", false, "did not answer as"},
			{200, "application/json", "null", false, "did not answer as"},
			{502, "text/html", "<h1>Bad gateway</h1>", true, "answered 502: <h1>Bad gateway"},
			{404, "application/json", `{"error":"no such model"}`, false, "answered 404: no such model"},
			{0, "", "", true, "broke"},
		} {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if c.status == 0 {
					panic(http.ErrAbortHandler)
				}
				w.Header().Set("Content-Type", c.contentType)
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}))
			_, err := open(t, provider, "OPENAI_BASE_URL="+server.URL, "ANTHROPIC_BASE_URL="+server.URL).Complete(t.Context(), hello())
			server.Close()
			if got, ok := errors.AsType[*model.Error](err); !ok || got.Transient != c.transient || !strings.Contains(err.Error(), c.text) {
				t.Errorf("%d %s gave %#v", c.status, c.body, err)
			}
		}
	})
}

// strictT collects the scripted server's complaints.
type strictT struct {
	testing.TB
	complaints chan string
}

func (t strictT) Errorf(format string, args ...any) { t.complaints <- fmt.Sprintf(format, args...) }

func TestScriptedServerRejectsAnUnansweredCall(t *testing.T) {
	both(t, func(t *testing.T, provider string) {
		spy := strictT{t, make(chan string, 2)}
		req := hello()
		req.Messages = append(req.Messages, model.Message{Role: model.Assistant, Calls: []model.Call{{ID: "a", Name: "click"}}}, model.Message{Role: model.User, Text: "Well?"})
		_, err := open(t, provider, modeltest.Start(spy, modeltest.Do()).Env()...).Complete(t.Context(), req)
		if err == nil || !strings.Contains(err.Error(), "400") || !strings.Contains(<-spy.complaints, "not followed by their results") {
			t.Error(err)
		}
	}, modeltest.ResponsesOnly)
}

func TestScriptedServerRejectsLostReasoning(t *testing.T) {
	both(t, func(t *testing.T, provider string) {
		spy, req := strictT{t, make(chan string, 2)}, hello()
		m := open(t, provider, modeltest.Start(spy, modeltest.Say(modeltest.Reply{Thinking: true, Calls: []modeltest.Call{{Name: "click", Arguments: "{}"}}})).Env()...)
		got, err := m.Complete(t.Context(), req)
		if err != nil {
			t.Fatal(err)
		}
		req.Messages = append(req.Messages, model.Message{Role: model.Assistant, Calls: got.Calls},
			model.Message{Role: model.User, Results: []model.Result{{CallID: got.Calls[0].ID, Text: "Done."}}})
		if _, err := m.Complete(t.Context(), req); err == nil || !strings.Contains(<-spy.complaints, "with its reasoning") {
			t.Error(err)
		}
	}, modeltest.ResponsesOnly)
}

func TestResolve(t *testing.T) {
	const local = "OPENAI_BASE_URL=http://localhost:1/v1"
	for _, c := range []struct {
		name string
		env  []string
		want string // the provider, or part of the error
	}{
		{"", nil, "no model is set up"},
		{"", []string{"OPENAI_API_KEY=k", "ANTHROPIC_API_KEY=k"}, model.OpenAI},
		{"", []string{"ANTHROPIC_API_KEY=k"}, model.Anthropic},
		{"qwen3", []string{local}, model.OpenAI},
		{"Claude-x", []string{"OPENAI_API_KEY=k", "ANTHROPIC_API_KEY=k"}, model.Anthropic},
		{"claude-x", []string{local}, model.OpenAI},
		{"claude-x", []string{"OPENAI_API_KEY=k"}, "needs ANTHROPIC_API_KEY"},
		{"", []string{"OPENAI_BASE_URL=localhost:11434"}, "must be an http or https address"},
	} {
		cfg, err := model.Resolve("", c.name, getenv(c.env...))
		if cfg.Provider != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q with %q: %+v, %v; want %s", c.name, c.env, cfg, err, c.want)
		}
	}
}
