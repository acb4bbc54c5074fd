// Package glob reads the patterns by which tools and scripts pick URLs: ** is
// anything, * anything but a slash, {a,b} a choice, and \ escapes a character.
package glob

import (
	"regexp"
	"strings"
)

var bareOrigin = regexp.MustCompile(`^https?://[^/*{]+$`)

// URL compiles a pattern for whole URLs. A path stands for that path on any
// origin, and an origin for its root.
func URL(pattern string) (*regexp.Regexp, error) {
	switch {
	case strings.HasPrefix(pattern, "/"):
		pattern = "*://*" + pattern
	case bareOrigin.MatchString(pattern):
		pattern += "/"
	}
	return Compile(pattern)
}

var token = regexp.MustCompile(`(?s)/\*\*/|\*\*|\\.|.`)

// Compile compiles a pattern as it stands. JavaScript and Python can read the
// result's source too. It fails if the braces do not match.
func Compile(pattern string) (*regexp.Regexp, error) {
	depth := 0
	return regexp.Compile("^" + token.ReplaceAllStringFunc(pattern, func(t string) string {
		switch {
		case t == "/**/": // also no folder at all
			return "/(?:.*/)?"
		case t == "**":
			return ".*"
		case t == "*":
			return "[^/]*"
		case t == "{":
			depth++
			return "(?:"
		case t == "}":
			depth--
			return ")"
		case t == "," && depth > 0:
			return "|"
		case len(t) > 1 && t[0] == '\\':
			t = t[1:]
		}
		return regexp.QuoteMeta(t)
	}) + "$")
}
