package cdp

import (
	"net/url"
	"regexp"
	"strings"
)

// URLParams hides the values of some query and fragment parameters. The zero value hides none.
type URLParams struct{ pattern *regexp.Regexp }

// NewURLParams returns a URLParams for these names, in any letter case.
func NewURLParams(names []string) URLParams {
	var patterns []string
	for _, name := range names {
		if name != "" {
			patterns = append(patterns, regexp.QuoteMeta(name), regexp.QuoteMeta(url.QueryEscape(name)))
		}
	}
	if patterns == nil {
		return URLParams{}
	}
	name := "(?:" + strings.Join(patterns, "|") + ")"
	// The second form is an address inside another's parameter, as in a redirect_uri.
	const plain, nested = "[^&#\\s\"'`<>\\\\)\\]]+", `(?:[\w.~+-]|%[013-9a-f][0-9a-f]|%2[0-24-57-9a-f])+`
	return URLParams{regexp.MustCompile(`(?i)((?:[?&#]|&amp;|\\u0026)` + name + `=)` + plain + `|(%(?:3f|26|23)` + name + `%3d)` + nested)}
}

func (p URLParams) redact(text string) string {
	if p.pattern == nil {
		return text
	}
	return p.pattern.ReplaceAllString(text, "${1}${2}<redacted>")
}
