package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/selector"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/pool"
)

// maxRecordingBytes is what a session may spend on steps that nobody may ever save.
const maxRecordingBytes = 1 << 20

// recording is the steps of a session that a test would repeat.
type recording struct {
	steps []recorded
	bytes int
	// flaw says why the steps cannot be replayed.
	flaw   string
	failed int
	// names has the name under which each secret value is written.
	names map[string]string
	tab   *cdp.Page // the current one after the last step
}

type recorded struct {
	tool      *tool
	arguments json.RawMessage // with locators for refs, and names for secrets
	code      string          // TypeScript; "" if there is none, or only a part
	secrets   []string
	// tab is the index of the tab that the step made current, or -1.
	tab int
}

// repeatable leaves out what only looks, and what runs steps that are recorded themselves.
func repeatable(t *tool) bool {
	return forScenarios(t) && t.capability != "devtools" && (t.effect != reads || t.verifies || t.name == "browser_wait_for")
}

// taken is what the running step has done.
type taken struct {
	outcomes []cdp.Outcome
	code     []string
}

// maxTaken is above what one tool does; a script's own actions are not recorded.
const maxTaken = maxListItems + 1

func (c *call) noteOutcome(o cdp.Outcome) {
	if len(c.taken.outcomes) < maxTaken {
		c.taken.outcomes = append(c.taken.outcomes, o)
	}
}

func (c *call) noteCode(code string) {
	if code != "" && len(c.taken.code) < maxTaken {
		c.taken.code = append(c.taken.code, code)
	}
}

// record runs after each step, also those of a batch.
func (c *call) record(s step, err error) {
	did := c.taken
	c.taken = taken{}
	if !slices.Contains(c.cfg.Capabilities, capTesting) || !repeatable(s.tool) || c.session.Running() == nil && s.tool.name != "browser_close" {
		return
	}
	r, decoded := pool.State[recording](c.session), s.decoded
	if tabs, ok := decoded.(*tabsArgs); ok && tabs.Action == "list" || r.flaw != "" {
		return
	}
	if err != nil {
		form, ok := decoded.(*fillFormArgs)
		if r.failed++; !ok || len(did.outcomes) == 0 {
			return
		}
		decoded = &fillFormArgs{Fields: form.Fields[:min(len(did.outcomes), len(form.Fields))]} // those were filled
	}
	w := &stepWriter{recording: r, configured: c.cfg.Macros.Secrets, outcomes: did.outcomes, code: strings.Join(did.code, "\n")}
	if s.tool.name == "browser_press_key" && len(did.outcomes) > 0 && did.outcomes[0].Secret {
		w.flaw = "pressed a key of a password, which is never saved. Enter it with browser_type"
	}
	step := recorded{tool: s.tool, arguments: json.RawMessage(w.object(reflect.ValueOf(decoded).Elem(), s.tool.params)), tab: -1}
	if step.secrets = w.secrets; !w.clipped {
		step.code = w.code
	}
	if p := c.current(); p != r.tab {
		if p != nil && r.tab != nil {
			step.tab = slices.Index(c.session.Running().Tabs(), p)
		}
		r.tab = p
	}
	r.steps = append(r.steps, step)
	if r.bytes += len(step.arguments) + len(step.code); r.bytes > maxRecordingBytes || len(r.steps) > scenario.MaxSteps {
		w.flaw = fmt.Sprintf("passed the limit of %d steps or %d MB", scenario.MaxSteps, maxRecordingBytes>>20)
	}
	if w.flaw != "" {
		r.steps, r.flaw = nil, fmt.Sprintf("step %d (%s) %s", len(r.steps), s.tool.name, w.flaw)
	}
}

// stepWriter writes a call's decoded arguments as JSON that holds in a later session.
type stepWriter struct {
	recording  *recording
	configured []string // the names of --secrets
	outcomes   []cdp.Outcome
	latest     cdp.Outcome // that of the target written last
	code       string

	secrets []string
	clipped bool // the code has only the start of some text
	flaw    string
}

// inWords are the arguments that only describe an element.
var inWords = []string{"element", "startElement", "endElement"}

func (w *stepWriter) object(v reflect.Value, params []param) string {
	var parts []string
	for _, p := range params {
		field := v.FieldByIndex(p.index)
		unsaid := p.fallback == "" && field.IsZero() || p.fallback != "" && fmt.Sprint(field) == p.fallback
		ignored := slices.Contains(inWords, p.name) || v.Type() == reflect.TypeFor[formField]()
		if p.required || !unsaid && !ignored {
			parts = append(parts, plainJSON(p.name)+":"+w.value(field, p))
		}
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func (w *stepWriter) value(v reflect.Value, p param) string {
	switch {
	case v.Type() == reflect.TypeFor[target]():
		return plainJSON(w.locator(v.String()))
	case v.Kind() == reflect.String:
		w.clipped = w.clipped || v.Len() > maxCodeText
		if p.name == "text" || p.name == "value" {
			return plainJSON(w.entered(v.String()))
		}
	case p.fields != nil:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = w.object(v.Index(i), p.fields)
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	return plainJSON(v.Interface())
}

func plainJSON(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSuffix(b.String(), "\n")
}

// locator keeps a selector as it was given, and replaces a ref by what the action found for it.
func (w *stepWriter) locator(given string) string {
	found := ""
	if w.latest = (cdp.Outcome{}); len(w.outcomes) > 0 {
		w.latest = w.outcomes[0]
		if locators := w.latest.Locators; len(locators) > 0 {
			found, w.outcomes[0].Locators = locators[0], locators[1:]
		}
		if len(w.outcomes) > 1 { // an action for each target, as in a form
			w.outcomes = w.outcomes[1:]
		}
	}
	_, isRef := axtree.ParseRef(given)
	if steps, err := selector.Parse(given); !isRef && (err != nil || steps[0].Kind != selector.Ref) {
		return given
	}
	if found == "" {
		w.flaw = "used " + inline(given, 60) + ", for which no locator was found. Give that element by a selector"
	}
	return found
}

// entered returns text, or its name if it is a secret or went into a password field.
func (w *stepWriter) entered(text string) string {
	name := w.latest.SecretName
	if name == "" && slices.Contains(w.configured, text) {
		name = text
	}
	if name == "" && (!w.latest.Secret || text == "") {
		return text
	}
	r := w.recording
	if r.names == nil {
		r.names = map[string]string{}
	}
	for n := len(r.names) + 1; cmp.Or(name, r.names[text]) == ""; n++ {
		if name = strings.TrimSuffix(fmt.Sprintf("PASSWORD_%d", n), "_1"); slices.Contains(w.configured, name) || r.hasName(name) {
			name = ""
		}
	}
	if name = cmp.Or(name, r.names[text]); !slices.Contains(w.configured, name) {
		r.names[text] = name
	}
	w.secrets = append(w.secrets, name)
	if mask := js(cdp.Redacted); typed(w.latest, text) == mask {
		w.code = strings.Replace(w.code, mask, "process.env["+js(name)+"]!", 1)
	}
	return name
}

func (r *recording) hasName(name string) bool {
	for _, taken := range r.names {
		if taken == name {
			return true
		}
	}
	return false
}
