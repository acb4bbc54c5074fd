package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/selector"
	"github.com/axwright/axwright/internal/codegen"
	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/internal/step"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools/internal/args"
)

// maxRecordingBytes is what a session may spend on steps that nobody may ever save.
const maxRecordingBytes = 1 << 20

const maxRemarks = 30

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

	byHand bool
	// remarks say where the steps fall short of what a person did.
	remarks []string
}

type recorded struct {
	tool      *tool
	arguments json.RawMessage // with locators for refs, and names for secrets
	steps     []step.Step     // none if the call has no counterpart in Playwright
	secrets   []string
	// tab is the index of the tab that the step made current, or -1.
	tab int
}

// repeatable leaves out what only looks, and what runs steps that are recorded themselves.
func repeatable(t *tool) bool {
	return !t.notInScenarios && t.capability != capDevtools && (t.effect != reads || t.verifies || t.waits)
}

// taken is what the running step has done.
type taken struct {
	outcomes []cdp.Outcome
	steps    []step.Step
	clipped  bool // the steps have only the start of some text
}

// selective is implemented by arguments whose call is not always repeated as it was made.
type selective interface {
	// repeated returns the arguments to record, or nil for none. flaw says why no replay can work.
	repeated(outcomes []cdp.Outcome, failed bool) (arguments any, flaw string)
}

// recordings returns those that a step of the session goes into now.
func recordings(c *call) (all []*recording) {
	if slices.Contains(c.cfg.Capabilities, capTesting) {
		all = append(all, pool.State[recording](c.session))
	}
	if h := handOf(c.session); h != nil && !h.drained {
		all = append(all, &h.recording)
	}
	return all
}

// record adds a call to its session's recordings, also one of a batch.
func record(c *call, b boundCall, err error) {
	// During a recording by hand, an agent waits for the person, who is not there in a replay.
	if !repeatable(b.tool) || c.session.Running() == nil && !b.tool.closes || b.tool.waits && handOf(c.session) != nil {
		return
	}
	decoded, flaw := b.decoded, ""
	if err != nil {
		decoded = nil
	}
	if s, ok := b.decoded.(selective); ok {
		decoded, flaw = s.repeated(c.taken.outcomes, err != nil)
	}
	for _, r := range recordings(c) {
		if err != nil {
			r.failed++
		}
		if decoded == nil {
			continue
		}
		tab := -1
		if p := c.current(); p != r.tab {
			if p != nil && r.tab != nil {
				tab = slices.Index(c.session.Running().Tabs(), p)
			}
			r.tab = p
		}
		r.add(c, repetition{b.tool, decoded, c.taken, tab, flaw})
	}
}

// repetition is a call that a test would make.
type repetition struct {
	tool      *tool
	arguments any // a pointer to the tool's struct
	taken
	tab  int
	flaw string
}

func (r *recording) add(c *call, call repetition) {
	if r.flaw != "" {
		return
	}
	w := &stepWriter{recording: r, configured: c.cfg.Macros.Secrets, outcomes: slices.Clone(call.outcomes), steps: slices.Clone(call.steps), flaw: call.flaw}
	made := recorded{tool: call.tool, arguments: json.RawMessage(w.object(reflect.ValueOf(call.arguments).Elem(), call.tool.params)), tab: call.tab}
	made.secrets = w.secrets
	if !call.clipped {
		made.steps = w.steps
	}
	code, _ := codegen.Print("", made.steps...)
	if r.bytes += len(made.arguments) + len(code); r.bytes > maxRecordingBytes || len(r.steps) >= scenario.MaxSteps {
		w.flaw = fmt.Sprintf("passed the limit of %d steps or %d MB", scenario.MaxSteps, maxRecordingBytes>>20)
	}
	switch {
	case w.flaw == "":
		r.steps = append(r.steps, made)
	case r.byHand: // a person's work is not thrown away
		r.miss("a step that " + w.flaw)
	default:
		r.steps, r.flaw = nil, fmt.Sprintf("step %d (%s) %s", len(r.steps)+1, call.tool.name, w.flaw)
	}
}

// miss notes something that was done at this point, and is in no step.
func (r *recording) miss(what string) {
	r.remark(fmt.Sprintf("Not recorded, after step %d: %s.", len(r.steps), what))
}

func (r *recording) remark(text string) {
	switch {
	case slices.Contains(r.remarks, text), len(r.remarks) > maxRemarks:
	case len(r.remarks) == maxRemarks:
		r.remarks = append(r.remarks, "There are more remarks, which are left out.")
	default:
		r.remarks = append(r.remarks, text)
	}
}

// stepWriter writes a call's decoded arguments as JSON that holds in a later session.
type stepWriter struct {
	recording  *recording
	configured []string // the names of --secrets
	outcomes   []cdp.Outcome
	latest     cdp.Outcome // that of the target written last
	steps      []step.Step

	secrets []string
	flaw    string
}

// inWords are the arguments that only describe an element.
var inWords = []string{"element", "startElement", "endElement"}

func (w *stepWriter) object(v reflect.Value, params []args.Param) string {
	var parts []string
	for _, p := range params {
		field := v.FieldByIndex(p.Index)
		unsaid := p.Default == "" && field.IsZero() || p.Default != "" && fmt.Sprint(field) == p.Default
		ignored := slices.Contains(inWords, p.Name) || v.Type() == reflect.TypeFor[formField]()
		if p.Required || !unsaid && !ignored {
			parts = append(parts, plainjson.Line(p.Name)+":"+w.value(field, p))
		}
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func (w *stepWriter) value(v reflect.Value, p args.Param) string {
	switch {
	case v.Type() == reflect.TypeFor[target]():
		return plainjson.Line(w.locator(v.String()))
	case v.Kind() == reflect.String && (p.Name == "text" || p.Name == "value"):
		return plainjson.Line(w.entered(v.String()))
	case p.Fields != nil && v.Kind() == reflect.Pointer:
		return w.object(v.Elem(), p.Fields)
	case p.Fields != nil:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = w.object(v.Index(i), p.Fields)
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	return plainjson.Line(v.Interface())
}

// locator keeps a selector as it was given, and replaces a ref by what the action found for it.
func (w *stepWriter) locator(given string) string {
	found := ""
	w.latest = (cdp.Outcome{})
	if len(w.outcomes) > 0 {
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
		if name = strings.TrimSuffix(fmt.Sprintf("PASSWORD_%d", n), "_1"); slices.Contains(w.configured, name) || slices.Contains(slices.Collect(maps.Values(r.names)), name) {
			name = ""
		}
	}
	if name = cmp.Or(name, r.names[text]); !slices.Contains(w.configured, name) {
		r.names[text] = name
	}
	w.secrets = append(w.secrets, name)
	masked := w.latest.Secret && w.latest.SecretName == ""
	for i, s := range w.steps { // the first mask that is left is this text's
		w.steps[i].Call = s.Call.Map(func(value any) any {
			if !masked || value != any(cdp.Redacted) {
				return value
			}
			masked = false
			return step.Env{Name: name, Required: true}
		})
	}
	return name
}
