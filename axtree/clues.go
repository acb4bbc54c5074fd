package axtree

import (
	"cmp"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clue is a set of words, one of which the page has wherever a pattern matches.
type Clue []string

// Clues returns what a page can be searched for in place of its snapshot, the
// most telling first. There are none for a pattern that may match with no
// word of the page's, such as `\d+` or `button`.
func Clues(pattern *regexp.Regexp) []Clue {
	re, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	return cluesOf(re)
}

func cluesOf(re *syntax.Regexp) []Clue {
	var clues []Clue
	switch re.Op {
	case syntax.OpLiteral:
		apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		for word := range strings.FieldsFuncSeq(strings.ToLower(string(re.Rune)), apart) {
			if utf8.RuneCountInString(word) > 1 && !strings.Contains(ownWords, word) {
				clues = append(clues, Clue{word})
			}
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			clues = append(clues, cluesOf(sub)...)
		}
	case syntax.OpAlternate:
		var either Clue
		for _, sub := range re.Sub {
			branch := cluesOf(sub)
			if len(branch) == 0 {
				return nil
			}
			either = append(either, branch[0]...)
		}
		clues = []Clue{either}
	default:
	}
	slices.SortStableFunc(clues, func(a, b Clue) int { return cmp.Compare(b.shortest(), a.shortest()) })
	return clues
}

func (c Clue) shortest() int {
	return len(slices.MinFunc(c, func(a, b string) int { return cmp.Compare(len(a), len(b)) }))
}

// ownWords are those that a snapshot writes of itself: roles and attributes.
var ownWords = func() string {
	words := strings.Fields("false level type current sorted rows scrollable clickable draggable aria hidden invisible unseen looks highlighted dimmed struck hint")
	for _, a := range stateAttributes {
		words = append(words, a.text)
	}
	for _, roles := range roleSets {
		words = slices.AppendSeq(words, maps.Keys(roles))
	}
	return strings.ToLower(strings.Join(words, " "))
}()
