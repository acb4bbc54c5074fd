package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/axwright/axwright/internal/mcpclient"
	"github.com/axwright/axwright/tools"
)

// evidence is what the calls of a step have shown, whatever the model says.
type evidence struct {
	step  string
	check bool

	// acted is set when the last action worked, and verified when a verification
	// has passed since the last action.
	acted, verified bool
	// undone is the effect of an action that failed, until one as strong has worked.
	undone effect
	// unmet are the verifications that failed and have not passed since.
	unmet []ToolCall
	// used and proved are the texts in the actions and the verifications that worked.
	used, proved string
}

// permit keeps the model from making a check come true.
func (e *evidence) permit(tool string) error {
	switch effect := effectOf(tool); {
	case len(e.unmet) > 0 && (effect == inputs || effect == moves) && tool != "browser_wait_for":
		return errors.New("a verification has failed, so this step can no longer act. If its target was wrong, verify the same thing again; otherwise the verdict is fail")
	case effect == inputs && onlyLooks(e.step):
		return errors.New("this step only checks, so it cannot enter or click anything. Verify the page as it is")
	}
	return nil
}

func (e *evidence) note(call ToolCall) {
	var given struct{ Action string }
	_ = json.Unmarshal(call.Arguments, &given) // only browser_tabs has one
	switch effect, kind := effectOf(call.Tool), call.Result.Kind; {
	case effect == reads, call.Tool == "browser_wait_for", call.Tool == "browser_tabs" && strings.EqualFold(strings.TrimSpace(given.Action), "list"):
	case effect != verifies && !call.OK:
		e.acted, e.verified, e.undone = false, false, max(e.undone, effect)
	case effect != verifies:
		if e.acted, e.verified = true, false; effect >= e.undone {
			e.undone = 0
		}
		if effect == inputs || call.Tool == "browser_navigate" {
			e.used += mentions(call)
		}
	case call.OK:
		e.verified, e.proved = true, e.proved+mentions(call)
		e.unmet = slices.DeleteFunc(e.unmet, func(failed ToolCall) bool { return slices.Equal(expectation(failed), expectation(call)) })
	case kind != tools.KindInvalid && kind != tools.KindDenied: // else it never looked at the page
		e.unmet = append(e.unmet, call)
	}
}

// supportsPass says what is missing for a verdict of pass.
func (e *evidence) supportsPass() error {
	switch {
	case e.undone != 0 || !e.check && !e.acted && !e.verified:
		return errors.New("the step's action has not been carried out")
	case !e.check:
		return nil
	case !e.verified:
		return errors.New("the step needs a browser_verify call that passes after its last action")
	}
	for _, text := range quoted(e.step) {
		if !strings.Contains(e.used+e.proved, fold(text)) {
			return fmt.Errorf("the step quotes %q, and no verification that passed was about that", text)
		}
	}
	return nil
}

func fold(text string) string {
	return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(text), " ")))
}

// mentions returns a call's values and the locators that it came to. The
// "element" argument is left out, as it is only the model's word.
func mentions(call ToolCall) string {
	code := mcpclient.Reply{Text: call.Reply}.Section("Ran Playwright code")
	return fold(strings.Join(values(call.Arguments, "element"), " | ")+" | "+strings.ReplaceAll(code, `\`, "")) + " | "
}

// expectation is what a verification asks for. Where it looks is left out if
// there is a text or a body to look for; else that is all that it asks.
func expectation(call ToolCall) []string {
	var sought struct {
		Text, AccessibleName, Value any
		Items                       []any
		JSON                        map[string]any
		Absent                      any
	}
	_ = json.Unmarshal(call.Arguments, &sought) // what does not fit counts as not given
	without := []string{"element", "timeout", "type"}
	named := sought.Text != nil || sought.AccessibleName != nil || len(sought.Items)+len(sought.JSON) > 0 ||
		sought.Value != nil && !slices.Contains([]string{"true", "false", ""}, fmt.Sprint(sought.Value))
	// Anything is absent from somewhere.
	if named && (sought.Absent == nil || sought.Absent == false) {
		without = append(without, "target", "ref", "role", "url")
	}
	list := values(call.Arguments, without...)
	slices.Sort(list)
	return list
}

// values returns the leaves of an object of arguments, without the named arguments.
func values(arguments json.RawMessage, without ...string) (leaves []string) {
	var walk func(key string, value any, top bool)
	walk = func(key string, value any, top bool) {
		switch value := value.(type) {
		case map[string]any:
			for k, v := range value {
				walk(k, v, false)
			}
		case []any:
			for _, v := range value {
				walk(key, v, false)
			}
		case bool:
			if value || !top { // an option that is off is as good as absent
				leaves = append(leaves, fmt.Sprint(key, "=", value))
			}
		case nil:
		default:
			leaves = append(leaves, fmt.Sprint(value))
		}
	}
	var object map[string]any
	_ = json.Unmarshal(arguments, &object) // checked before the call was made
	for key, value := range object {
		if !slices.Contains(without, key) {
			walk(key, value, true)
		}
	}
	return leaves
}
