package tools

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/secret"
	"github.com/axwright/axwright/tools/internal/args"
)

// Text that a call gives for a field counts as a password, in every record of
// its arguments, until the field has been seen to be an ordinary one.

// enteredArgs name such text, the last in a call that has the name wrong.
var enteredArgs = []string{"text", "value", "key", "password"}

// maxEnteredDepth is deeper than the fields of a form in a batch.
const maxEnteredDepth = 8

// noteEntered notes which kind of field text was for.
func (rq *request) noteEntered(text string, o cdp.Outcome) {
	if rq.plain == nil {
		rq.plain = map[string]bool{}
	}
	before, seen := rq.plain[text]
	rq.plain[text] = o.Plain && (before || !seen)
}

// hideEntered masks the text in a call's arguments that may be a password.
func (rq *request) hideEntered(arguments []byte) []byte {
	hidden := map[string]bool{}
	for _, text := range append(rq.executor.entered(rq.req.Tool, arguments, rq.plain, 0), rq.scripted...) {
		hidden[text] = text != "" && !slices.Contains(rq.cfg.Macros.Secrets, text)
	}
	if len(hidden) == 0 {
		return arguments
	}
	literals := secret.Literals(rq.scripted)
	var hide func(string) string
	hide = func(text string) string {
		switch {
		case hidden[text]:
			return cdp.Redacted
		case isNested(text):
			return string(secret.RedactJSON([]byte(text), hide))
		}
		return literals.Redact(text)
	}
	return secret.RedactJSON(arguments, hide)
}

// isNested reports whether a string is a list or object, as models send some.
func isNested(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text))
}

// entered returns the values in a call's arguments that are for fields, and not
// known to be plain. The call need not be a valid one.
func (e *Executor) entered(name string, arguments []byte, plain map[string]bool, depth int) (texts []string) {
	t, _ := e.find(name, nil)
	switch {
	case t != nil && isMacro(t):
		return e.enteredByMacro(t, arguments, plain, depth)
	case t != nil && !t.composite && !t.enters:
		return nil
	}
	var walk func(member string, raw json.RawMessage, depth int)
	walk = func(member string, raw json.RawMessage, depth int) {
		text := scalarText(raw)
		forField := slices.Contains(enteredArgs, member)
		if depth > maxEnteredDepth || !isNested(text) || forField && text != string(raw) {
			// What is in no place that the tool knows may have been meant for a field too.
			if (forField || t != nil && !takesScalar(t.params, member)) && !plain[text] && (member != "key" || cdp.KeyTypes(text)) {
				texts = append(texts, text)
			}
			return
		}
		var list []json.RawMessage
		var stepTool string
		object, _ := args.Parse([]byte(text)) // it may be a list
		_ = json.Unmarshal([]byte(text), &list)
		for key, value := range object {
			if strings.EqualFold(key, "tool") || stepTool == "" && args.Aliases[key] == "tool" {
				stepTool = scalarText(value)
			}
		}
		for key, value := range object {
			switch key = strings.ToLower(key); {
			case forField:
				walk(member, value, depth+1)
			case stepTool != "" && (key == "arguments" || args.Aliases[key] == "arguments"):
				texts = append(texts, e.entered(stepTool, value, plain, depth+1)...)
			default:
				walk(key, value, depth+1)
			}
		}
		for _, item := range list {
			walk(member, item, depth+1)
		}
	}
	walk("", arguments, depth)
	return texts
}

// takesScalar reports whether a member, at any depth, is one that holds a single value.
func takesScalar(params []args.Param, member string) bool {
	return member == sessionParam.Name || slices.ContainsFunc(params, func(p args.Param) bool {
		named := strings.EqualFold(p.Name, member) || p.Name == args.Aliases[member]
		return named && p.Fields == nil && p.Type != reflect.TypeFor[args.Object]() || takesScalar(p.Fields, member)
	})
}

// enteredByMacro returns the arguments that are part of what a macro's steps
// enter or, if it cannot run, all of them.
func (e *Executor) enteredByMacro(t *tool, arguments []byte, plain map[string]bool, depth int) (texts []string) {
	given, _ := args.Parse(arguments) // the call itself reports what is wrong
	delete(given, sessionParam.Name)
	bound, err := t.bind(e, given)
	var bySteps []string
	for _, s := range bound.planned {
		bySteps = append(bySteps, e.entered(s.Tool, s.Arguments, plain, depth)...)
	}
	for _, raw := range given {
		text := scalarText(raw)
		if err != nil || slices.ContainsFunc(bySteps, func(entered string) bool { return strings.Contains(entered, text) }) {
			texts = append(texts, text)
		}
	}
	return texts
}

// scalarText returns a string's text, and any other value as it is written.
func scalarText(raw json.RawMessage) string {
	text := string(raw)
	_ = json.Unmarshal(raw, &text)
	return text
}
