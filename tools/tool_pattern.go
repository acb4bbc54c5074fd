package tools

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/axwright/axwright/axtree"
)

// pattern is a caller's regular expression. Go's engine, which takes linear
// time, gets all that it can compile; lookaround and backreferences need the other.
type pattern struct {
	axtree.Matcher
	linear *regexp.Regexp // nil if it backtracks
}

var slashed = regexp.MustCompile(`(?s)^/(.+)/([gimsu]*)$`)

// compilePattern reads a regular expression, bare or as /pattern/flags.
func compilePattern(argument, source string) (pattern, error) {
	if m := slashed.FindStringSubmatch(source); m != nil && (argument == "regex" || m[2] == "i") {
		if flags := strings.NewReplacer("g", "", "u", "").Replace(m[2]); flags != "" {
			m[1] = "(?" + flags + ")" + m[1]
		}
		source = m[1]
	}
	if linear, err := regexp.Compile(source); err == nil {
		return pattern{linear, linear}, nil
	}
	re, err := regexp2.Compile(source, regexp2.ECMAScript)
	if err != nil {
		return pattern{}, fmt.Errorf("%s is not a valid pattern (%s)", argument, inline(err.Error(), 200))
	}
	re.MatchTimeout = backtrackingLimit
	return pattern{Matcher: &backtracking{re: re}}, nil
}

// backtrackingLimit is the time that one search may spend in its pattern.
const backtrackingLimit = 5 * time.Second

// err says whether a search has given up, and so may have missed matches.
func (p pattern) err() error {
	if b, ok := p.Matcher.(*backtracking); ok && b.spent >= backtrackingLimit {
		b.spent = 0
		return withKind(KindInvalid, fmt.Errorf("the pattern took over %v. Remove repeats inside repeats, or its lookaround", backtrackingLimit))
	}
	return nil
}

type backtracking struct {
	re    *regexp2.Regexp
	spent time.Duration
}

func (b *backtracking) MatchString(text string) bool { return b.FindStringIndex(text) != nil }

func (b *backtracking) FindStringIndex(text string) []int {
	if b.spent >= backtrackingLimit {
		return nil
	}
	began := time.Now()
	found, err := b.re.FindAllStringIndex(text, 1)
	b.spent += time.Since(began)
	if err != nil {
		b.spent = backtrackingLimit
	}
	if len(found) == 0 {
		return nil
	}
	return found[0]
}
