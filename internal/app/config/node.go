package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// node is a JSON value that knows where in the file it stands.
type node struct {
	file  string
	path  string // dotted, from the top
	name  string // the last part of path
	line  int    // of its key
	raw   json.RawMessage
	first int // the line on which raw begins
	// iniLines has the line of each path, if the file is INI.
	iniLines map[string]int
}

var lastKey = regexp.MustCompile(`(?s).*"([^"\n]{1,60})"\s*:`)

func parseJSON(file, text string) (node, error) {
	var raw json.RawMessage
	err := json.Unmarshal([]byte(text), &raw)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := strings.TrimRight(text[:syntax.Offset], "\n")
		near := ""
		if m := lastKey.FindStringSubmatch(before); m != nil {
			near = fmt.Sprintf(" near %q", m[1])
		}
		return node{}, fmt.Errorf("%s:%d: not JSON%s: %w%s", file, 1+strings.Count(before, "\n"), near, err, syntaxHint(before))
	}
	line := 1 + strings.Count(text[:len(text)-len(strings.TrimLeft(text, " \t\r\n"))], "\n")
	return node{file: file, line: line, first: line, raw: raw}, err
}

var (
	trailingComma = regexp.MustCompile(`,\s*[}\]]$`)
	badEscape     = regexp.MustCompile(`\\[^"\\/bfnrtu]$`)
)

// syntaxHint names the usual slips, given the text up to the offending byte.
func syntaxHint(before string) string {
	switch {
	case trailingComma.MatchString(before):
		return ". Remove the comma before it"
	case badEscape.MatchString(before):
		return `. Write a backslash as \\, or use / in paths`
	case strings.HasSuffix(before, "/") || strings.HasSuffix(before, "#"):
		return ". JSON has no comments"
	case strings.HasSuffix(before, "'") || strings.HasSuffix(before, "\xe2"):
		return `. Use straight double quotes`
	}
	return ""
}

func (n node) String() string {
	if n.path == "" {
		return fmt.Sprintf("%s:%d", n.file, n.line)
	}
	return fmt.Sprintf("%s:%d: %s", n.file, n.line, n.path)
}

func (n node) errorf(format string, args ...any) error {
	return fmt.Errorf("%v: %w", n, fmt.Errorf(format, args...))
}

func (n node) is(literals ...string) bool { return slices.Contains(literals, string(n.raw)) }

func (n node) isObject() bool { return n.raw[0] == '{' }
func (n node) isList() bool   { return n.raw[0] == '[' }

// isOff reports whether the value asks for nothing.
func (n node) isOff() bool {
	var compact bytes.Buffer
	return json.Compact(&compact, n.raw) == nil && slices.Contains([]string{"false", "0", `"0"`, `""`, "[]", "{}"}, compact.String())
}

// members returns an object's values.
func (n node) members() ([]node, error) {
	if !n.isObject() {
		return nil, n.errorf("must be an object, in { }")
	}
	return n.children()
}

// children returns the values in an object or a list.
func (n node) children() ([]node, error) {
	d := json.NewDecoder(bytes.NewReader(n.raw))
	line, counted := n.first, 0
	lineAt := func(offset int) int {
		line += bytes.Count(n.raw[counted:offset], []byte("\n"))
		counted = offset
		return line
	}
	if _, err := d.Token(); err != nil {
		return nil, err
	}
	var all []node
	for d.More() {
		child := node{file: n.file, iniLines: n.iniLines, path: fmt.Sprintf("%s[%d]", n.path, len(all))}
		if n.isObject() {
			key, err := d.Token()
			if err != nil {
				return nil, err
			}
			child.name, child.line = strings.TrimSpace(fmt.Sprint(key)), lineAt(int(d.InputOffset()))
			child.path = strings.TrimPrefix(n.path+"."+child.name, ".")
		}
		if err := d.Decode(&child.raw); err != nil {
			return nil, err
		}
		child.first = lineAt(int(d.InputOffset()) - len(child.raw))
		if n.iniLines != nil {
			child.line = cmp.Or(n.iniLines[child.path], n.line)
		}
		child.line = cmp.Or(child.line, child.first)
		all = append(all, child)
	}
	return all, nil
}

// exact returns a string or a number as it is written. No error quotes the
// value, which may be a password.
func (n node) exact() (string, error) {
	var s string
	switch c := n.raw[0]; {
	case c == '-' || c >= '0' && c <= '9', n.iniLines != nil && n.is("true", "false"):
		return string(n.raw), nil
	case c != '"' || json.Unmarshal(n.raw, &s) != nil:
		return "", n.errorf("must be a string")
	}
	return s, nil
}

// text returns a string without the spaces around it, or a number in its plain form.
func (n node) text() (string, error) {
	if number, err := strconv.ParseFloat(string(n.raw), 64); err == nil && bytes.ContainsAny(n.raw, ".eE") {
		return strconv.FormatFloat(number, 'f', -1, 64), nil
	}
	s, err := n.exact()
	return strings.TrimSpace(s), err
}

func (n node) boolean() (bool, error) {
	value, ok := parseBool(strings.Trim(string(n.raw), `"`))
	if !ok {
		return false, n.errorf("must be true or false")
	}
	return value, nil
}

func (n node) number(least, most float64) (float64, error) {
	var value float64
	text, err := n.text()
	if err != nil || text == "null" || json.Unmarshal([]byte(text), &value) != nil || value < least || value > most {
		return 0, n.errorf("must be a number from %v to %v", least, int64(most))
	}
	return value, nil
}

func (n node) choice(choices ...string) (string, error) {
	text, err := n.text()
	if text = strings.ToLower(text); err != nil || !slices.Contains(choices, text) {
		return "", n.errorf("must be one of %s", strings.Join(choices, ", "))
	}
	return text, nil
}

var listSeparator = regexp.MustCompile(`\s*,\s*`)

func (n node) texts() ([]string, error) {
	if text, err := n.text(); err == nil && n.iniLines != nil {
		return listSeparator.Split(text, -1), nil
	}
	if !n.isList() {
		return nil, n.errorf("must be a list of strings, in [ ]")
	}
	items, err := n.children()
	texts := make([]string, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		texts[i], err = items[i].text()
	}
	return texts, err
}

// pairs returns an object of strings, whose values are kept as written.
func (n node) pairs() (map[string]string, error) {
	members, err := n.members()
	pairs := make(map[string]string, len(members))
	for i := 0; i < len(members) && err == nil; i++ {
		pairs[members[i].name], err = members[i].exact()
	}
	return pairs, err
}

// fields returns the members of an object that may have only these names, of
// which the first few are required. Null members are left out.
func (n node) fields(required int, names ...string) (map[string]node, error) {
	members, err := n.members()
	if err != nil {
		return nil, err
	}
	found := map[string]node{}
	for _, m := range members {
		i := slices.IndexFunc(names, func(name string) bool { return fold(name) == fold(m.name) })
		if i < 0 {
			return nil, m.errorf("no such key. %s takes %s", n.path, strings.Join(names, ", "))
		}
		if !m.is("null") {
			found[names[i]] = m
		}
	}
	for _, name := range names[:required] {
		if _, ok := found[name]; !ok {
			return nil, n.errorf("needs %s", name)
		}
	}
	return found, nil
}

// fold makes userDataDir, UserDataDir and user-data-dir one name.
func fold(name string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name))
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "1", "yes", "on":
		return true, true
	case "false", "0", "no", "off":
		return false, true
	}
	return false, false
}
