package service_test

import (
	"bytes"
	"encoding/json"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

type execution struct {
	OK      bool
	Session string
	Results []struct {
		Action string
		OK     bool
		Value  json.RawMessage
		Error  struct {
			Kind, Message string
			Candidates    []string
		}
	}
}

// conforms checks JSON against a schema of the served OpenAPI document.
func (s *service) conforms(t *testing.T, name, text string) {
	t.Helper()
	var document struct {
		Components struct{ Schemas map[string]*jsonschema.Schema }
	}
	var value any
	source := strings.ReplaceAll(s.do(t, "GET /v1/openapi.json", "").is(200).body, "#/components/schemas/", "#/$defs/")
	if json.Unmarshal([]byte(source), &document) != nil || json.Unmarshal([]byte(text), &value) != nil {
		t.Fatalf("the document or this is not JSON: %s", text)
	}
	schema, err := (&jsonschema.Schema{Ref: "#/$defs/" + name, Defs: document.Components.Schemas}).Resolve(nil)
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		t.Fatalf("%.500s is no %s: %v", text, name, err)
	}
}

func (s *service) execute(t *testing.T, body string) (e execution) {
	t.Helper()
	s.conforms(t, "Script", body)
	reply := s.do(t, "POST /v1/execute", body, ada).is(200).body
	s.conforms(t, "Execution", reply)
	if err := json.Unmarshal([]byte(reply), &e); err != nil {
		t.Fatal(err)
	}
	return e
}

const checkout = `<input id="email"><input id="secret" type="password" value="hunter2hunter2">
<select id="size"><option value="s">Small<option value="l">Large</select>
<input type="checkbox" id="terms"><input type="checkbox" id="news" checked><p id="hint" hidden>Hint</p>
<button id="submit-order" onclick="setTimeout(() => this.insertAdjacentHTML('afterend', '<p class=done>Thanks,<br>  friend'), 50)">Submit order</button>
<iframe class="payment-frame" title="a b" src="{{cross}}/pay"></iframe>`

func checkoutSite(t *testing.T) (*browsertest.Site, args) {
	site := browsertest.NewSite(t)
	site.Page("/pay", `<button id="pay" onclick="this.textContent = 'Paid'">Pay</button><iframe srcdoc="<b>Inner</b>"></iframe>`)
	return site, args{"action": "goto", "url": site.Page("/", checkout)}
}

func testREST(t *testing.T, s *service) {
	_, open := checkoutSite(t)
	steps := []struct {
		action args
		value  string
	}{
		{open, "null"},
		{args{"action": "fill", "selector": "#email", "value": "a@example.com", "metadata": args{"step": 2}}, "null"},
		{args{"action": "select_option", "selector": "#size", "value": "l"}, "null"},
		{args{"action": "check", "selector": "#terms"}, "null"},
		{args{"action": "check", "selector": "#terms"}, "null"},
		{args{"action": "uncheck", "selector": "#news"}, "null"},
		{args{"action": "click", "selector": "#submit-order"}, "null"},
		{args{"action": "wait_for_selector", "selector": "p"}, "null"},
		{args{"action": "wait_for_selector", "selector": "#hint", "state": "hidden"}, "null"},
		{args{"action": "get_text", "selector": ".done"}, `"Thanks,\nfriend"`},
		{args{"action": "click", "selector": "iframe:.payment-frame #pay"}, "null"},
		{args{"action": "get_text", "selector": `iframe:[title="a b"] #pay`}, `"Paid"`},
		{args{"action": "get_text", "selector": "iframe:first-of-type iframe:iframe b"}, `"Inner"`},
		{args{"action": "browser_evaluate", "function": "() => [email.value, size.value, terms.checked, news.checked]"}, `["a@example.com","l",true,false]`},
		{args{"action": "browser_tabs", "arguments": args{"action": "list"}}, ""},
		{args{"action": "screenshot"}, ""},
	}
	var actions []args
	for _, step := range steps {
		actions = append(actions, step.action)
	}
	e := s.execute(t, encode(args{"actions": actions, "keep_session": true, "schema_version": "1.0"}))
	if !e.OK || len(e.Results) != len(steps) {
		t.Fatalf("stopped at %+v", e.Results[len(e.Results)-1])
	}
	for i, step := range steps {
		if r := e.Results[i]; r.Action != step.action["action"] || step.value != "" && string(r.Value) != step.value {
			t.Errorf("%v gave %s %s, want %s", step.action, r.Action, r.Value, step.value)
		}
	}
	var picture []byte
	_ = json.Unmarshal(e.Results[len(steps)-1].Value, &picture) // decoding it fails then
	if config, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil || config.Width == 0 {
		t.Errorf("the screenshot is no PNG: %v", err)
	}
	s.do(t, "POST /v1/execute", script(e.Session, args{"action": "get_text", "selector": "#email"}), ada).is(200, "a@example.com")
}

func testRESTFailures(t *testing.T, s *service) {
	site, open := checkoutSite(t)
	s.execute(t, script("failing", open))
	fails := func(action args, kind, message string) []string {
		t.Helper()
		if action["timeout"] == nil {
			action["timeout"] = 100
		}
		e := s.execute(t, script("failing", action, args{"action": "check", "selector": "#terms"}))
		if r := e.Results[0]; e.OK || r.OK || len(e.Results) != 1 || r.Error.Kind != kind || !strings.Contains(r.Error.Message, message) {
			t.Fatalf("%v: want %s with %q, got %+v", action, kind, message, e)
		}
		return e.Results[0].Error.Candidates
	}
	if near := fails(args{"action": "click", "selector": "#submit"}, "not_found", "after 100ms"); len(near) < 2 || near[0] != "#submit-order" || !strings.HasPrefix(near[1], `button "Submit order"`) {
		t.Errorf("the candidates are %q", near)
	}
	if near := fails(args{"action": "get_text", "selector": "iframe:.payment-frame #payy"}, "not_found", ""); !slices.Contains(near, "locator('.payment-frame').contentFrame().locator('#pay')") {
		t.Errorf("the candidates in the frame are %q", near)
	}
	fails(args{"action": "wait_for_selector", "selector": "#hint"}, "timeout", "not visible")
	fails(args{"action": "check", "selector": "#email", "timeout": 60000}, "failed", "not a checkbox")
	fails(args{"action": "get_text", "selector": "#secret"}, "failed", "password")
	s.do(t, "POST /v1/execute", script("failing", args{"action": "evaluate", "function": "() => terms.checked"}), ada).is(200, `"value":false`)

	g := newGate(t)
	s.execute(t, script("failing", args{"action": "evaluate", "function": "() => void fetch('" + g.url + "')"}))
	g.await(t)
	fails(args{"action": "click", "selector": "#late"}, "timeout", "still waiting for GET "+g.url)
	fails(args{"action": "goto", "url": site.URL + "/hang"}, "timeout", "timed out")
}

func testRESTRefusals(t *testing.T, s *service) {
	var visits atomic.Int32
	site := browsertest.NewSite(t)
	site.HandleFunc("/", func(http.ResponseWriter, *http.Request) { visits.Add(1) })
	open := args{"action": "goto", "url": site.URL}
	for body, want := range map[string]string{
		script("", open, args{"action": "teleport"}):                                "no such action",
		script("", open, args{"action": "browser_resize", "width": 9, "height": 9}): "not allowed",
		script("", open, args{"action": "fill", "selector": "a"}):                   `needs \"value\"`,
		script("", open, args{"action": "click", "selector": "iframe:.pay"}):        "names the frame",
		script("", open, args{"action": "click", "selector": "a", "timeout": -1}):   "timeout must be",
		script("", open, args{"action": "browser_snapshot", "session": "other"}):    "beside actions",
		script("", open, args{"action": "screenshot", "schema_version": 2}):         "not supported",
		script("a\nb", open): "one line",
		encode(args{"schema_version": "2.0", "actions": []args{open}}): "not supported",
		encode(args{"sesion": "a", "actions": []args{open}}):           "unknown member",
		script("", slices.Repeat([]args{open}, 201)...):                "1 to 200",
		`{"actions": [null]}`: "needs an", `{"actions": []}`: "1 to 200", `{"actions": {}}`: "a list", `[]`: "an object", `{"actions":`: "not JSON",
	} {
		s.conforms(t, "Refusal", s.do(t, "POST /v1/execute", body, ada).is(400, want).body)
	}
	if visits.Load() > 0 {
		t.Error("an action ran")
	}
}

func testObservability(t *testing.T, s *service) {
	browsertest.Eventually(t, "the service is healthy", func() bool { return s.do(t, "GET /health", "").status == 200 })
	s.conforms(t, "Health", s.do(t, "GET /v1/health", "").is(200, `"status":"ok"`, "probed_at").body)
	s.do(t, "POST /v1/execute", script("watched", args{"action": "hover", "selector": "html"}, args{"action": "drag", "startTarget": "e999", "endTarget": "e999"}),
		ada, "X-Request-Id: trace-7").is(200).has("X-Request-Id", "trace-7")
	s.do(t, "GET /nowhere", "").is(404)
	s.do(t, "GET /metrics", "").is(401)
	metrics := s.do(t, "GET /metrics", "", ada, "Host: 192.0.2.1").is(200,
		`mcp_action_duration_seconds_count{action="browser_hover",status="ok"} 1`, `mcp_action_duration_seconds_count{action="browser_drag",status="error"} 1`,
		`mcp_server_http_requests_total{code="404"}`, "\nmcp_errors_total{kind=", "\nmcp_queue_length 0", "\nmcp_browser_crashes_total 0", "\nmcp_browser_memory_bytes ").body
	if strings.Contains(metrics, "\nmcp_sessions_active 0") || strings.Contains(metrics, "\nmcp_pool_browsers 0") {
		t.Errorf("the gauges miss a session:\n%s", metrics)
	}
	log := s.log()
	if !strings.Contains(log, `"request":"trace-7","caller":"ada","session":"watched","tool":"browser_hover","duration_ms":`) ||
		!strings.Contains(log, `"outcome":"ok"`) || strings.Contains(log, "ada-token") {
		t.Errorf("the log lacks the call, or has a token")
	}
}
