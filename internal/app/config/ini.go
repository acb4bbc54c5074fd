package config

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/ini.v1"
)

// No line of an INI file begins with a brace, and some line of a config file in JSON does.
var opensObject = regexp.MustCompile(`(?m)^\s*\{`)

func parse(file, text string) (node, error) {
	if opensObject.MatchString(text) || json.Valid([]byte(text)) {
		return parseJSON(file, text)
	}
	return parseINI(file, text)
}

var iniSyntax = ini.LoadOptions{
	AllowBooleanKeys: true, IgnoreContinuation: true, SpaceBeforeInlineComment: true, UnescapeValueDoubleQuotes: true, KeyValueDelimiters: "=",
}

// parseINI reads dotted keys as the JSON that they stand for. The library gets a
// line at a time, as it keeps no line numbers and quotes a bad line, secret or not.
func parseINI(file, text string) (node, error) {
	top, section := tree{}, ""
	lines := map[string]int{}
	for i, line := range strings.Split(text, "\n") {
		at := node{file: file, line: i + 1}
		parsed, err := ini.LoadSources(iniSyntax, []byte(strings.ReplaceAll(line, "\t", " ")))
		if err != nil {
			return at, at.errorf("neither JSON nor INI. Write key = value, or a [section]")
		}
		if names := parsed.SectionStrings(); len(names) > 1 {
			section = strings.TrimSpace(names[1]) + "."
		}
		for _, key := range parsed.Section("").Keys() {
			if strings.ContainsAny(key.Name(), " :") {
				return at, at.errorf("neither JSON nor INI. Write key = value, or a [section]")
			}
			path, listed := strings.CutSuffix(section+key.Name(), "[]")
			at.path = path
			if !top.add(strings.Split(path, "."), key.Value(), listed) {
				return at, at.errorf("an earlier line gives it another form: a value, a list or keys of its own")
			}
			for ; path != "" && (path == at.path || lines[path] == 0); path = path[:max(strings.LastIndex(path, "."), 0)] {
				lines[path] = at.line
			}
		}
	}
	raw, err := json.Marshal(top)
	if err != nil {
		return node{}, fmt.Errorf("%s: %w", file, err)
	}
	return node{file: file, line: 1, raw: raw, iniLines: lines}, nil
}

// add sets the value at a path, or adds it to the list there. It reports false if something else is in the way.
func (t tree) add(path []string, value string, listed bool) bool {
	name := path[0]
	inner, isTree := t[name].(tree)
	list, isList := t[name].([]string)
	switch {
	case len(path) > 1 && t[name] == nil:
		t[name] = tree{}
		return t.add(path, value, listed)
	case len(path) > 1:
		return isTree && inner.add(path[1:], value, listed)
	case isTree || t[name] != nil && isList != listed:
		return false
	case listed:
		t[name] = append(list, value)
	case slices.Contains([]string{"true", "false", "null"}, value):
		t[name] = json.RawMessage(value)
	default:
		t[name] = value
	}
	return true
}
