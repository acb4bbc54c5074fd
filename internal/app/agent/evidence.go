package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/axwright/axwright/internal/app/mcpclient"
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
	// absent and seen stand in for proved with an absence, and with a text's presence.
	absent, seen string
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
	var given struct {
		Action string
		Absent any
	}
	_ = json.Unmarshal(call.Arguments, &given) // most tools have neither
	switch effect, kind := effectOf(call.Tool), call.Result.Kind; {
	case effect == reads, call.Tool == "browser_wait_for", call.Tool == "browser_tabs" && strings.EqualFold(strings.TrimSpace(given.Action), "list"):
	case effect != verifies && !call.OK:
		e.acted, e.verified, e.undone = false, false, max(e.undone, effect)
	case effect != verifies:
		e.acted, e.verified = true, false
		if effect >= e.undone {
			e.undone = 0
		}
		if effect == inputs || call.Tool == "browser_navigate" {
			e.used += mentions(call)
		}
	case call.OK:
		switch e.verified = true; {
		case strings.EqualFold(fmt.Sprint(given.Absent), "true"):
			e.absent += mentions(call)
		case call.Tool == "browser_verify_text_visible":
			e.seen += mentions(call)
		default:
			e.proved += mentions(call)
		}
		e.unmet = slices.DeleteFunc(e.unmet, func(failed ToolCall) bool { return slices.Equal(expectation(failed), expectation(call)) })
	case kind != tools.KindInvalid && kind != tools.KindDenied: // else it never looked at the page
		e.unmet = append(e.unmet, call)
	}
}

// supportsPass says what is missing for a verdict of pass.
func (e *evidence) supportsPass() error {
	switch {
	case e.undone != 0 || !e.acted && IsAction(e.step):
		return errors.New("the step's action has not been carried out")
	case !e.check:
		return nil
	case !e.verified:
		return errors.New("the step needs a browser_verify call that passes after its last action")
	}
	return e.coversQuotes()
}

// denial matches the tokens of an English step which says that its quotation is not there.
var denial = regexp.MustCompile(`_( \w+){0,3} (gone|hidden|absent|disappear\w*|(not|t|no longer) (be )?(shown|visible|displayed|listed|present|appear\w*))\b|` +
	`\b(not|t|no longer) (show|display|list|contain|see)s?( \w+){0,2} _`)

// literal matches a string in generated code.
var literal = regexp.MustCompile(`'(?:[^'\\]|\\.)*'`)

// coversQuotes requires each quoted text to have been checked, the right way round.
func (e *evidence) coversQuotes() error {
	negates, known := polarity(e.step)
	texts, onlySeen := quoted(e.step), e.absent == "" && e.proved == ""
	for _, text := range texts {
		in := func(evidence string) bool { return strings.Contains(evidence, fold(text)) }
		// A step that only looks has a use for nothing but an address.
		used := in(e.used) && (!onlyLooks(e.step) || address.MatchString(text))
		switch onlySeen = onlySeen && !used; {
		case used || in(e.seen) || in(e.proved) || in(e.absent) && (negates || !known):
		case in(e.absent):
			return fmt.Errorf("the step does not say that %q is absent, and only that was verified", text)
		default:
			return fmt.Errorf("the step quotes %q, and no verification that passed was about that", text)
		}
	}
	if onlySeen && len(texts) == 1 && denial.MatchString(strings.Join(tokens(e.step), " ")) {
		return fmt.Errorf("the step says that %q is not there, and only its presence was verified", texts[0])
	}
	return nil
}

func fold(text string) string {
	return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(text), " ")))
}

// mentions returns a call's values and the locators that it came to. The
// "element" argument is left out, as it is only the model's word.
func mentions(call ToolCall) string {
	code := strings.Join(literal.FindAllString(mcpclient.Reply{Text: call.Reply}.Section("Ran Playwright code"), -1), " | ")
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
