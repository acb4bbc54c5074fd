package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/app/model/modeltest"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/tools"
)

// pretendBrowser fails a call whose arguments say "missing". These tests are of
// the rules; those in internal/dev/e2e/agent have a real browser.
type pretendBrowser struct {
	page  string
	calls []string
}

func (*pretendBrowser) Tools() (list []model.Tool) {
	for _, name := range []string{"navigate", "click", "hover", "wait_for", "snapshot", "evaluate", "route", "verify_text_visible", "verify_request"} {
		list = append(list, model.Tool{Name: "browser_" + name, Schema: json.RawMessage(`{"type":"object"}`)})
	}
	return list
}

func (b *pretendBrowser) Call(_ context.Context, tool string, arguments json.RawMessage, detail bool) tools.Result {
	if detail {
		b.calls = append(b.calls, strings.TrimPrefix(tool, "browser_"))
	}
	switch text := string(arguments); {
	case strings.Contains(text, "missing"):
		return tools.Result{IsError: true, Kind: tools.KindFailed, Text: "Not there.", Error: "Not there."}
	case strings.Contains(text, "typo"):
		return tools.Result{IsError: true, Kind: tools.KindInvalid, Text: "Bad argument.", Error: "Bad argument."}
	}
	return tools.Result{Text: cmp.Or(b.page, "A page."), Detail: &tools.Detail{}}
}

func (*pretendBrowser) Screenshot(context.Context) []byte                      { return nil }
func (*pretendBrowser) Drain(context.Context, func(string) bool) *tools.Detail { return nil }

func start(t *testing.T, provider string, b Browser, script ...modeltest.Turn) (*Agent, *modeltest.Server) {
	t.Helper()
	server := modeltest.Start(t, script...)
	chosen := model.Config{Provider: provider, Name: "scripted", BaseURL: server.URL, APIKey: modeltest.Key}
	if provider == model.OpenAI {
		chosen.BaseURL += "/v1"
	}
	a, err := New(Config{Model: chosen.Open(), StepTimeout: time.Minute, MaxTurns: 8, Redact: func(s string) string { return s }}, b)
	if err != nil {
		t.Fatal(err)
	}
	return a, server
}

const (
	finish, passed   = "finish_step", `{"verdict":"pass","reason":"Fine."}`
	verify, milk     = "browser_verify_text_visible", `{"text":"Milk"}`
	click, somewhere = "browser_click", `{"target":"e1"}`
)

func TestVerdicts(t *testing.T) {
	type script = []modeltest.Turn
	do, pass := modeltest.Do, modeltest.Do(finish, passed)
	giveUp := do(finish, `{"verdict":"fail","reason":"I give up."}`)
	say := func(r modeltest.Reply, times int) script { return slices.Repeat(script{modeltest.Say(r)}, times) }
	for _, c := range []struct {
		name, step string
		script     script
		// calls reach the browser, told is in the last request, and reason is "" for a pass.
		calls, told, reason string
	}{
		{"an action", "Click Add", script{do(click, somewhere, finish, passed)}, "click", "needs no verification", ""},
		{"an action not done", "Click Add", script{pass, pass, pass}, "", "not been carried out", "got no further"},
		{"an action that failed", "Click Add", script{do(click, `{"target":"missing"}`), pass, giveUp}, "click", "not been carried out", "I give up"},
		{"a wait for an action", "Click Add", script{do("wait_for", "{}", finish, passed), giveUp}, "wait_for", "not been carried out", "I give up"},
		{"a failed action covered up", "Click Add", script{do(click, `{"target":"missing"}`), do("hover", somewhere, verify, milk, finish, passed), giveUp}, "click hover verify_text_visible", "not been carried out", "I give up"},
		{"a failed action made good", "Click Add", script{do(click, `{"target":"missing"}`), do(click, somewhere, finish, passed)}, "click click", "Not there", ""},
		{"a verification for an action", "Click Add", script{do(verify, milk, finish, passed), giveUp}, "verify_text_visible", "not been carried out", "I give up"},
		{"an absence for a presence", `Verify that it shows "Milk"`, script{do(verify, `{"text":"Milk","absent":true}`, finish, passed), giveUp}, "verify_text_visible", "does not say", "I give up"},
		{"a presence for an absence", `Verify that "Milk" isn't shown`, script{do(verify, milk, finish, passed), giveUp}, "verify_text_visible", "only its presence", "I give up"},
		{"an absence", `Verify that "Milk" is gone`, script{do(verify, `{"text":"Milk","absent":true}`, finish, passed)}, "verify_text_visible", "only on a browser_verify", ""},
		{"a text in an address", `Verify that it shows "Eggs"`, script{do("navigate", `{"url":"/?Eggs"}`, verify, milk, finish, passed), giveUp}, "navigate verify_text_visible", `quotes "Eggs"`, "I give up"},
		{"half a check", `Both "Milk" and "Eggs" are listed`, script{do("wait_for", `{"textGone":"Eggs"}`, verify, milk, finish, passed), giveUp}, "wait_for verify_text_visible", `quotes "Eggs"`, "I give up"},
		{"another request", "It is stored", script{do("verify_request", `{"url":"missing","status":200}`), do("verify_request", `{"url":"/","status":200}`, finish, passed)}, "verify_request verify_request", "Not there", "said that the step passed"},
		{"a weaker request", "It is stored", script{do("verify_request", `{"url":"missing","fetch":true,"json":{"a":1}}`), do("verify_request", `{"url":"/","json":{"a":1}}`, finish, passed)}, "verify_request verify_request", "Not there", "said that the step passed"},
		{"absent from elsewhere", "Milk is gone", script{do(verify, `{"text":"Milk","target":"missing","absent":true}`), do(verify, `{"text":"Milk","target":"h1","absent":true}`, finish, passed)}, "verify_text_visible verify_text_visible", "Not there", "said that the step passed"},
		{"a check", `Verify "milk" is listed`, script{do(verify, milk, finish, passed)}, "verify_text_visible", "only on a browser_verify", ""},
		{"a check on its word", "Milk is listed", script{pass, pass, pass}, "", "needs a browser_verify", "needs a browser_verify"},
		{"a check done as an action", "Tarkista, että maito näkyy", script{do(click, somewhere, finish, passed), pass, pass, pass}, "click", "needs a browser_verify", "got no further"},
		{"a verification before the action", "Click Add and check the list", script{do(verify, milk, click, somewhere, finish, passed), giveUp}, "verify_text_visible click", "after its last action", "I give up"},
		{"a verification of something else", `Check that "Eggs" is listed`, script{do(verify, `{"text":"Milk","element":"Eggs"}`, finish, passed), giveUp}, "verify_text_visible", `quotes "Eggs"`, "I give up"},
		{"a weaker verification", "Both are listed", script{do(verify, `{"text":"missing"}`), do(verify, milk, finish, passed)}, "verify_text_visible verify_text_visible", "Not there", "said that the step passed"},
		{"a better target", "Milk is listed", script{do(verify, `{"text":"Milk","target":"missing"}`), do(verify, milk, finish, passed)}, "verify_text_visible verify_text_visible", "Not there", ""},
		{"a mistyped verification", "Milk is listed", script{do(verify, `{"typo":1}`), do(verify, milk, finish, passed)}, "verify_text_visible verify_text_visible", "Bad argument", ""},
		{"acting after a failure", "Milk is listed", script{do(verify, `{"text":"missing"}`), do(click, somewhere), giveUp}, "verify_text_visible", "can no longer act", "Not there"},
		{"making a check true", "Verify that Milk is listed", script{do(click, somewhere), giveUp}, "", "only checks", "I give up"},
		{"a script", "Milk is listed", script{do("browser_evaluate", "{}"), giveUp}, "", "no tool", "I give up"},
		{"a page of its own", "Milk is listed", script{do("browser_navigate", `{"url":" Da\tta:,Milk"}`), giveUp}, "", "own making", "I give up"},
		{"another session", "Click Add", script{do(click, `{"session":"b"}`), giveUp}, "", "one session", "I give up"},
		{"parallel calls", "Click Add", script{do("hover", "", click, `{"target":"missing"}`, click, somewhere, finish, passed), giveUp}, "hover click", "earlier call of this reply failed", "I give up"},
		{"a verdict too early", "Click Add", script{do(click, somewhere, finish, passed, click, somewhere), pass}, "click", "must be the last", ""},
		{"malformed calls", "Click Add", script{do(click, `{"target":`), do(click, `"{\"target\":\"e1\"}"`, finish, `{"verdict":true}`), pass}, "click", "not valid JSON", ""},
		{"a reply cut off", "Click Add", append(say(modeltest.Reply{CutOff: true, Calls: []modeltest.Call{{Name: click, Arguments: "{}"}}}, 1), do(click, somewhere, finish, passed)), "click", "was cut off", ""},
		{"only words", "Click Add", say(modeltest.Reply{Text: "PASS"}, 3), "", "Words alone", "said: PASS"},
		{"no end", "Click Add", slices.Repeat(script{do("snapshot", "{}")}, 8), strings.TrimSpace(strings.Repeat("snapshot ", 8)), "A page", "--max-turns"},
		{"a rate limit that stays", "Click Add", say(modeltest.Reply{Status: 429, RetryAfter: "0.001"}, maxAttempts), "", "Step 1", "attempt 6"},
		{"a long rate limit", "Click Add", say(modeltest.Reply{Status: 429, RetryAfter: "3600"}, 1), "", "Step 1", "Try again in 1h"},
	} {
		for _, provider := range []string{model.OpenAI, model.Anthropic} {
			t.Run(c.name+"/"+provider, func(t *testing.T) {
				browser := &pretendBrowser{}
				a, server := start(t, provider, browser, c.script...)
				got := a.Do(t.Context(), Step{Text: c.step})
				if (got.Status == report.Passed) != (c.reason == "") || !strings.Contains(got.Reason, c.reason) || strings.Join(browser.calls, " ") != c.calls {
					t.Errorf("%s after %q: %s", got.Status, browser.calls, got.Reason)
				}
				requests := server.Requests()
				if last := requests[len(requests)-1]; !strings.Contains(strings.Join(last.Texts, "\n"), c.told) || len(got.Exchanges) != len(requests) {
					t.Errorf("%d exchanges; the model was told %q", len(got.Exchanges), last.Texts)
				}
				if r := a.Report(t.Context(), "test", "", nil); r.OK != (c.reason == "") {
					t.Errorf("the report says %+v", r.Tests)
				}
			})
		}
	}
}

func TestARateLimitDoesNotUseTheStepsTime(t *testing.T) {
	ctx, clock := startClock(t.Context(), time.Hour)
	defer clock.stop()
	before := clock.deadline
	if err := clock.pause(ctx, time.Millisecond); err != nil || clock.deadline.Sub(before) != time.Millisecond {
		t.Error(clock.deadline.Sub(before), err)
	}
}

func TestAModelThatHangsIsStopped(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	a, _ := start(t, model.OpenAI, &pretendBrowser{}, func(modeltest.Request) modeltest.Reply {
		interrupt()
		return modeltest.Reply{Hang: true}
	})
	if got := a.Do(ctx, Step{Text: "Click Add"}); got.Status != report.Failed || got.Reason != "The run was interrupted." {
		t.Errorf("%+v", got)
	}
	a.cfg.Model, a.cfg.StepTimeout = silentModel{}, time.Millisecond
	if got := a.Do(t.Context(), Step{Text: "Click Add"}); got.Status != report.Failed || !strings.Contains(got.Reason, "--step-timeout") {
		t.Errorf("%+v", got)
	}
}

type silentModel struct{}

func (silentModel) Complete(ctx context.Context, _ model.Request) (model.Reply, error) {
	<-ctx.Done()
	return model.Reply{}, context.Cause(ctx)
}

func TestContextIsBounded(t *testing.T) {
	const steps = 15
	done := modeltest.Do(click, somewhere, finish, passed)
	script := slices.Concat(
		slices.Repeat([]modeltest.Turn{modeltest.Do("hover", somewhere)}, 6),
		[]modeltest.Turn{modeltest.Say(modeltest.Reply{Status: 400, Text: "prompt is too long"})},
		slices.Repeat([]modeltest.Turn{done}, steps))
	a, server := start(t, model.Anthropic, &pretendBrowser{page: strings.Repeat("row ", 50_000)}, script...)
	for range steps {
		if got := a.Do(t.Context(), Step{Text: "Click Add"}); got.Status != report.Passed {
			t.Fatal(got.Reason)
		}
	}
	requests := server.Requests()
	for i, r := range requests {
		if size := len(strings.Join(r.Texts, "")); size > contextBudget {
			t.Errorf("request %d has %d bytes", i, size)
		}
	}
	if retried := requests[7].Texts; len(retried) != 1 || strings.Count(retried[0], "- browser_hover") != 6 || len(requests[7].Body) > len(requests[6].Body)*2/3 {
		t.Errorf("after the context was full: %.600q", retried)
	}
	if last := requests[len(requests)-1].Texts[0]; strings.Count(last, "(passed: Fine.)") != maxHistory {
		t.Errorf("the last step was told %.600q", last)
	}
}

func TestReplaceScalar(t *testing.T) {
	for line, want := range map[string]string{
		`  - click: {target: "#a"}` + "\r\n":  "  - click: {target: NEW}\r\n",
		`  - click: '#a' # was #a`:            "  - click: NEW # was #a",
		`  - click: {target: &save "#a"}`:     "",
		`  - click: "#ab"`:                    "",
		`[click: "#a", verify_value: '#a', ]`: "",
	} {
		if got, _ := replaceScalar(line, "#a", "NEW"); got != want {
			t.Errorf("%q gave %q", line, got)
		}
	}
}
