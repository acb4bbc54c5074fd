package selector

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// relations are the pseudo-classes that match by position.
var relations = []string{"near", "left-of", "right-of", "above", "below"}

// nearPixels is how far :near() reaches unless it is told.
const nearPixels = 50

// parseBeside reads the arguments of :near() and its kin, and returns their
// length with the closing bracket.
func parseBeside(relation, rest string) (Step, int, error) {
	step := Step{Kind: Beside, Value: relation, Index: -1}
	if relation == "near" {
		step.Index = nearPixels
	}
	end, err := closingBracket(rest)
	if err != nil {
		return step, 0, err
	}
	anchor := strings.TrimSpace(rest[:end])
	if comma := strings.LastIndexByte(anchor, ','); comma >= 0 {
		if pixels, err := strconv.ParseUint(strings.TrimSpace(anchor[comma+1:]), 10, 20); err == nil {
			anchor, step.Index = strings.TrimSpace(anchor[:comma]), int(pixels)
		}
	}
	if anchor == "" {
		return step, 0, fmt.Errorf(`:%s() takes a selector, as in input:%[1]s(:text("Password"))`, relation)
	}
	// Playwright takes only CSS here.
	_, _, chained := cutPart(anchor)
	step.foreign = chained || startsQuoted(anchor) || enginePrefix.MatchString(anchor) || xpathStart.MatchString(anchor) || snapshotLine.MatchString(anchor)
	step.Inner, err = parseChain(anchor)
	return step, end + 1, err
}

// closingBracket finds the ) that ends a group whose ( came just before s.
func closingBracket(s string) (int, error) {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"', '\'':
			i += max(quotedLength(s[i:])-1, 0)
		case '(':
			if depth++; depth > 2*maxDepth {
				return 0, errTooDeep
			}
		case ')':
			if depth--; depth < 0 {
				return i, nil
			}
		}
	}
	return 0, errors.New("a closing ) is missing")
}

func checkLayout(step Step, depth int) error {
	switch {
	case step.Kind == Layout:
		return check(step.Inner, depth)
	case step.Kind == Beside && (len(step.Inner) > 1 || step.Inner[0].Kind != Ref):
		return check(step.Inner, depth+1)
	}
	return nil
}

// Portable reports whether Playwright would find the same with Code(steps).
func Portable(steps []Step) bool {
	return !slices.ContainsFunc(steps, func(s Step) bool {
		return s.Kind == Ref || s.foreign || !Portable(s.Inner) || !Portable(s.Has) || !Portable(s.HasNot)
	})
}
