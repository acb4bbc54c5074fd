package scenario

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// scope is the names that one file's steps can use.
type scope struct {
	file    string
	values  map[string]string
	secrets []string
}

// placeholder matches ${name}, and $${ which stands for a plain ${.
var placeholder = regexp.MustCompile(`\$\$\{|\$\{\s*([^{}\s]+)\s*\}`)

// IsTarget reports whether an argument of this name holds a ref or a locator.
func IsTarget(key string) bool {
	key = strings.ToLower(key)
	return strings.HasSuffix(key, "target") || strings.HasSuffix(key, "selector") || slices.Contains([]string{"ref", "startref", "endref"}, key)
}

func isCode(key string) bool { return fold(key) == "function" || fold(key) == "code" }

// fill replaces the placeholders in the text of the argument key. A value
// stays text: it cannot end a string in a locator or a script, or add to a query.
func (b *binder) fill(sc *scope, key string, n *node) string {
	var out strings.Builder
	at, from := Position{sc.file, n.line}, 0
	var quote byte
	for _, m := range placeholder.FindAllStringSubmatchIndex(n.text, -1) {
		before, whole := n.text[from:m[0]], n.text[m[0]:m[1]]
		out.WriteString(before)
		from, quote = m[1], openQuote(quote, before)
		if m[2] < 0 {
			out.WriteString("${")
			continue
		}
		name := n.text[m[2]:m[3]]
		value, known := sc.values[name]
		b.plan.Uses[name] = true
		switch {
		case slices.Contains(sc.secrets, name):
			value = name
			if whole != n.text {
				b.addf(at, "the secret %s must be the whole of a value that is typed", name)
			}
		case !known && isCode(key):
			value = whole // JavaScript's own
		case !known && b.full():
		case !known:
			names := append(slices.Sorted(maps.Keys(sc.values)), sc.secrets...)
			b.addf(at, "there is no variable, parameter or secret %s (a plain ${ is written $${). %s", show(name), suggest(name, names))
		case isCode(key):
			value = inScript(value, quote)
		case IsTarget(key) && quote != 0:
			value = strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`, "`", "\\`", "\n", `\n`).Replace(value)
		case fold(key) == "url" && strings.Contains(n.text[:m[0]], "?"):
			value = url.QueryEscape(value)
		}
		if b.size += len(value); b.size > maxExpanded {
			b.addf(Position{File: sc.file}, "variables expand to more than %d MB. Use smaller ones", maxExpanded>>20)
			return ""
		}
		out.WriteString(value)
	}
	return out.String() + n.text[from:]
}

// openQuote returns the quote that is open after source, given the one before it.
func openQuote(quote byte, source string) byte {
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && strings.IndexByte("'\"`", c) >= 0:
			quote = c
		}
	}
	return quote
}

// inScript writes value as a JavaScript string, or a part of the open one. It
// escapes all but letters and digits, so a misread quote cannot make code of it.
func inScript(value string, quote byte) string {
	var out strings.Builder
	for _, r := range value {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	if quote == 0 {
		return `"` + out.String() + `"`
	}
	return out.String()
}

// filled returns a copy of n, the value of key, with every placeholder replaced.
func (b *binder) filled(sc *scope, key string, n *node) *node {
	out := &node{kind: n.kind, line: n.line, text: n.text}
	if n.kind == text {
		out.text = b.fill(sc, key, n)
	}
	for _, item := range n.items {
		out.items = append(out.items, b.filled(sc, key, item))
	}
	for _, e := range n.entries {
		inner := e.key
		if key == dataKey {
			inner = dataKey // its keys are the app's, and say nothing of their values
		}
		out.entries = append(out.entries, entry{e.key, e.line, b.filled(sc, inner, e.value)})
	}
	return out
}

// dataKey is the argument of verify_request that holds the app's own data.
const dataKey = "json"

// scopeOf gives s its names. A value that is given beats one in the file, and
// the includer's names are seen where s has none of its own.
func (b *binder) scopeOf(s *Scenario, outer *scope, given map[string]string, from Position) *scope {
	sc := &scope{file: s.File, values: maps.Clone(outer.values), secrets: slices.Clone(outer.secrets)}
	for _, secret := range s.secrets {
		if !slices.Contains(b.Secrets, secret.text) {
			b.addf(Position{s.File, secret.line}, "the secret %s has no value. Define it in the file given to --secrets", show(secret.text))
		}
		sc.secrets = append(sc.secrets, secret.text)
	}
	for _, p := range s.Parameters {
		value, ok := given[p.Name]
		switch {
		case ok:
		case p.Default != nil:
			value = *p.Default
		case from.Line == 0:
			b.addf(Position{s.File, p.Line}, "the parameter %s has no value. Give it a default, or pass --var %s=…", p.Name, p.Name)
		default:
			b.addf(from, "%s needs the parameter %s. Write - include: {file: …, with: {%s: …}}", s.File, p.Name, p.Name)
		}
		sc.values[p.Name] = value
	}
	for _, v := range s.variables {
		value, ok := given[v.key]
		if !ok {
			value = b.fill(sc, "", v.value)
		}
		sc.values[v.key] = value
	}
	return sc
}

// names returns those of s's own parameters and variables.
func (s *Scenario) names() []string {
	var names []string
	for _, p := range s.Parameters {
		names = append(names, p.Name)
	}
	for _, v := range s.variables {
		names = append(names, v.key)
	}
	return names
}
