package glob

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	choice = regexp.MustCompile(`\{([^{}]*)\}`)
	// socketGlob splits a pattern that can match a WebSocket's address into scheme, host, port and the rest.
	socketGlob = regexp.MustCompile(`^(wss?|ws\*|\*+)://(\[[^\]]*\]|[^/:]+)(?::([\d*]+))?(/.*)?$`)
	wildcard   = regexp.MustCompile(`/\*\*/|\*+|\\.|[:+(){}?]`)
)

// maxChoices bounds what braces may multiply to.
const maxChoices = 64

// Sockets returns URL Pattern strings for the ws and wss addresses that a pattern
// of URL matches. Unless the pattern starts with a scheme, it is read against the
// path and query alone.
func Sockets(pattern string) (patterns []string) {
	for todo := []string{pattern}; len(todo) > 0 && len(todo)+len(patterns) <= maxChoices; todo = todo[1:] {
		at := choice.FindStringSubmatchIndex(todo[0])
		if at == nil {
			patterns = append(patterns, sockets(todo[0])...)
			continue
		}
		for option := range strings.SplitSeq(todo[0][at[2]:at[3]], ",") {
			todo = append(todo, todo[0][:at[0]]+option+todo[0][at[1]:])
		}
	}
	return patterns
}

func sockets(pattern string) (patterns []string) {
	scheme, host, rest := "*", "*:*", pattern
	if m := socketGlob.FindStringSubmatch(pattern); m != nil {
		scheme, host, rest = m[1], strings.ReplaceAll(strings.ReplaceAll(m[2], "**", "*"), ":", `\:`), m[4]
		if strings.Contains(m[3], "*") || m[3] == "" && strings.HasSuffix(host, "*") {
			host += ":*"
		} else if m[3] != "" {
			host += ":" + m[3]
		}
		if rest == "" && strings.HasSuffix(pattern, "**") {
			rest = "/**"
		}
	} else if strings.HasPrefix(pattern, "**") {
		rest = "/" + pattern
	} else if !strings.HasPrefix(pattern, "/") {
		return nil
	}
	path, query, hasQuery := strings.Cut(rest, "?")
	if !hasQuery && strings.HasSuffix(path, "*") {
		query = "*"
	}
	tail := "/" + strings.TrimPrefix(translate(path, "p"), "/") + `\?` + translate(query, "q")
	for _, s := range []string{"ws", "wss"} {
		if s == scheme || strings.Contains(scheme, "*") {
			patterns = append(patterns, s+"://"+host+tail)
		}
	}
	return patterns
}

// translate writes a part of a glob in URL Pattern's syntax, whose groups need names of their own.
func translate(part, prefix string) string {
	groups := 0
	return wildcard.ReplaceAllStringFunc(part, func(t string) string {
		switch {
		case t == "/**/":
			return "/{*/}?"
		case t == "*" && prefix == "p": // anything but a slash
			groups++
			return "{:" + prefix + strconv.Itoa(groups) + "}?"
		case t[0] == '*':
			return "*"
		case t[0] == '\\':
			return t
		}
		return `\` + t
	})
}
