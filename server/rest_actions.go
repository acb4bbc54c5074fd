package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	maxActions     = 200
	maxMetadata    = 8 << 10
	maxStepTimeout = time.Hour
)

// fields is a JSON object whose members are read one by one.
type fields map[string]json.RawMessage

func (f fields) has(key string) bool { return len(f[key]) > 0 && string(f[key]) != "null" }

// take removes a member and decodes it, if it is there.
func (f fields) take(key string, into any, want string) error {
	defer delete(f, key)
	if f.has(key) && json.Unmarshal(f[key], into) != nil {
		return fmt.Errorf("%s must be %s", key, want)
	}
	return nil
}

func (f fields) set(key string, value any) { f[key] = encode(value) }

// verb is an action that plain test clients know, as the tool that does it.
type verb struct {
	tool string
	// needs are the members that it must have, by the client's names.
	needs []string
	// value is the tool's name for the member "value".
	value string
}

var verbs = map[string]verb{
	"goto":              {tool: "browser_navigate", needs: []string{"url"}},
	"fill":              {tool: "browser_type", needs: []string{"selector", "value"}, value: "text"},
	"click":             {tool: "browser_click", needs: []string{"selector"}},
	"select_option":     {tool: "browser_select_option", needs: []string{"selector", "value"}, value: "values"},
	"check":             {tool: "browser_set_checked", needs: []string{"selector"}},
	"uncheck":           {tool: "browser_set_checked", needs: []string{"selector"}},
	"wait_for_selector": {tool: "browser_wait_for_selector", needs: []string{"selector"}},
	"get_text":          {tool: "browser_get_text", needs: []string{"selector"}},
	"screenshot":        {tool: "browser_take_screenshot"},
}

// action is one step of a request, ready to run.
type action struct {
	name, tool string
	arguments  fields
	metadata   fields
	timeout    time.Duration
}

// script is the body of a request to /v1/execute.
type script struct {
	actions []action
	session string
	keep    bool
}

func parseScript(body []byte, requiredMetadata []string) (sc script, err error) {
	var top fields
	if err := json.Unmarshal(body, &top); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return sc, fmt.Errorf("the body is not JSON: %w at byte %d", err, syntax.Offset)
		}
		return sc, errors.New(`the body must be an object such as {"actions": [{"action": "goto", "url": "…"}]}`)
	}
	var list []fields
	if err := cmp.Or(takeSchemaVersion(top), top.take("actions", &list, "a list of objects"),
		top.take("session", &sc.session, "a string"), top.take("keep_session", &sc.keep, "true or false")); err != nil {
		return sc, fmt.Errorf("the body's %w", err)
	}
	for key := range top {
		return sc, fmt.Errorf("the body has an unknown member %.60q. It takes actions, session, keep_session and schema_version", key)
	}
	if len(list) == 0 || len(list) > maxActions {
		return sc, fmt.Errorf("the body must hold 1 to %d actions, not %d", maxActions, len(list))
	}
	for i, given := range list {
		a, err := parseAction(given, requiredMetadata)
		if err != nil {
			return sc, a.refusal(i, err)
		}
		sc.actions = append(sc.actions, a)
	}
	sc.session = strings.TrimSpace(sc.session)
	return sc, nil
}

func (a action) refusal(index int, err error) error {
	return fmt.Errorf("action %d (%.60q) is refused, so nothing ran: %w", index+1, a.name, err)
}

var schemaVersion = regexp.MustCompile(`^"?[vV]?1(\.0){0,2}"?$`)

func takeSchemaVersion(f fields) error {
	const key = "schema_version"
	defer delete(f, key)
	if f.has(key) && !schemaVersion.Match(f[key]) {
		return fmt.Errorf("%s %.40s is not supported. Use 1", key, f[key])
	}
	return nil
}

func parseAction(given fields, requiredMetadata []string) (a action, err error) {
	tooMuch := len(given["metadata"]) > maxMetadata
	if err := cmp.Or(given.take("action", &a.name, "a string"), takeSchemaVersion(given),
		given.take("metadata", &a.metadata, "an object"), given.take("arguments", &a.arguments, "an object")); err != nil {
		return a, err
	}
	switch a.name = strings.TrimSpace(a.name); {
	case a.name == "":
		return a, errors.New(`it needs an "action", such as "goto"`)
	case tooMuch:
		return a, fmt.Errorf("metadata is limited to %d bytes", maxMetadata)
	}
	if missing := slices.DeleteFunc(slices.Clone(requiredMetadata), func(key string) bool {
		return a.metadata.has(key) && string(a.metadata[key]) != `""`
	}); len(missing) > 0 {
		return a, fmt.Errorf("its metadata lacks %s", strings.Join(missing, " and "))
	}
	maps.Copy(given, a.arguments)
	a.tool, a.arguments = a.name, given
	if given.has("session") {
		return a, errors.New("session belongs beside actions, not inside one")
	}
	if v, ok := verbs[strings.ToLower(a.name)]; ok {
		if err := a.translate(v); err != nil {
			return a, err
		}
	}
	return a, a.takeSelector()
}

// translate gives a verb's members the names that its tool knows.
func (a *action) translate(v verb) error {
	args := a.arguments
	a.name, a.tool = strings.ToLower(a.name), v.tool
	toolName := map[string]string{"selector": "target", "value": v.value}
	for _, key := range v.needs {
		if !args.has(key) && !args.has(toolName[key]) {
			return fmt.Errorf("it needs %q", key)
		}
	}
	if v.value == "values" && args.has("value") && !bytes.HasPrefix(args["value"], []byte("[")) {
		args["value"] = slices.Concat([]byte("["), args["value"], []byte("]"))
	}
	for from, to := range map[string]string{"value": v.value, "full_page": "fullPage", "timeout_ms": "timeout"} {
		if args.has(from) && to != "" {
			args[to] = args[from]
			delete(args, from)
		}
	}
	if a.name == "check" || a.name == "uncheck" {
		args.set("checked", a.name == "check")
	}
	ms, given := 0.0, args.has("timeout")
	if args.take("timeout", &ms, "") != nil || given && (ms < 1 || ms > float64(maxStepTimeout.Milliseconds())) {
		return fmt.Errorf("timeout must be milliseconds from 1 to %d", maxStepTimeout.Milliseconds())
	}
	a.timeout = time.Duration(ms) * time.Millisecond
	return nil
}

// takeSelector makes the action's selector its tool's target.
func (a *action) takeSelector() error {
	key := "selector"
	if !a.arguments.has(key) {
		key = "target"
	}
	if !a.arguments.has(key) {
		return nil
	}
	var selector string
	err := a.arguments.take(key, &selector, "a string")
	if err == nil {
		selector, err = expandFrames(selector)
	}
	a.arguments.set("target", selector)
	return err
}

const framePrefix = "iframe:"

// pseudoClass tells "iframe:nth-of-type(2)", which is CSS, from "iframe:.pay".
var pseudoClass = regexp.MustCompile(`^((first|last|only|nth|nth-last)-(child|of-type)|not\(|is\(|visible\b)`)

// expandFrames turns "iframe:FRAME INNER" into a chain that enters the frame.
func expandFrames(selector string) (string, error) {
	chain := ""
	for {
		rest, framed := strings.CutPrefix(strings.TrimSpace(selector), framePrefix)
		if !framed {
			return chain + selector, nil
		}
		frame, inner := cutAtSpace(strings.TrimSpace(rest))
		inner = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(inner), ">>"))
		switch css := pseudoClass.MatchString(rest); {
		case css && (inner == "" || strings.HasPrefix(inner, "internal:control")):
			return chain + selector, nil
		case css:
			frame = framePrefix + frame
		case inner == "":
			return "", errors.New(`an iframe: selector names the frame, then after a space the element, as in "iframe:.payment-frame #pay"`)
		}
		chain, selector = chain+frame+" >> internal:control=enter-frame >> ", inner
	}
}

// cutAtSpace cuts at the first space outside quotes and brackets.
func cutAtSpace(text string) (before, after string) {
	var quote byte
	for i, depth := 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case depth == 0 && (c == ' ' || c == '\t'):
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
