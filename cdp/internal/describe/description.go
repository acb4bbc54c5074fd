package describe

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/axwright/axwright/axtree"
)

// reading is one way to take a description: "sign in button" may be a button
// called "sign in", or a sign that is in a button.
type reading struct {
	subject, anchor phrase
	relation        string // "" for none
}

// phrase describes one element.
type phrase struct {
	words []string // what its name should have
	noun  string   // the word that gave roles, which may also be part of the name
	roles []string
	nth   int // from 1; -1 for the last; 0 for any
}

const (
	inside = "in"
	// maxRelations bounds the readings of one description.
	maxRelations = 4
)

// meanings looks a word up in a table of "word word: meaning meaning" lines.
func meanings(table, word string) []string {
	for line := range strings.Lines(table) {
		if words, meant, _ := strings.Cut(line, ":"); slices.Contains(strings.Fields(words), word) {
			return strings.Fields(meant)
		}
	}
	return nil
}

const relationWords = `near beside by next-to close-to: near
below under beneath underneath: below
above over: above
left-of: left-of
right-of: right-of
in inside within for of: in`

const roleWords = `button btn: button
link: link
field input box: textbox searchbox combobox spinbutton checkbox
textbox textarea searchbox: textbox searchbox
checkbox switch toggle: checkbox switch menuitemcheckbox
radio: radio menuitemradio
dropdown select combobox picker: combobox listbox
heading title header: heading columnheader
image img picture logo: img
icon: img button link
dialog modal popup: dialog alertdialog
item: listitem menuitem treeitem option
message alert: alert status
nav navigation: navigation
menu: menu menubar navigation
table grid: table grid
cell: cell gridcell
footer: contentinfo
sidebar: complementary
tab: tab
row: row
list: list listbox
form: form
option: option
slider: slider`

// sameWords are the labels that mean the same on most sites.
const sameWords = `login signin logon: login signin logon
logout signout: logout signout
signup register: signup register
delete remove: delete remove
close dismiss: close dismiss`

// Words splits a text into runs of letters and digits, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func readDescription(description string) []reading {
	// A quoted text is one token, and so never a relation or a role.
	tokens := regexp.MustCompile(`"[^"]*"|“[^”]*”|'[^']*'|\S+`).FindAllString(strings.ToLower(description), 100)
	readings := []reading{{subject: readPhrase(tokens)}}
	for i := 1; i < len(tokens)-1 && len(readings) <= maxRelations; i++ {
		from := i
		relation := meanings(relationWords, tokens[i]+"-"+tokens[i+1])
		if relation != nil {
			i++
		} else {
			relation = meanings(relationWords, tokens[i])
		}
		if relation != nil {
			readings = append(readings, reading{readPhrase(tokens[:from]), readPhrase(tokens[i+1:]), relation[0]})
		}
	}
	return readings
}

func readPhrase(tokens []string) (p phrase) {
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t string) bool { return t == "the" || t == "a" || t == "an" })
	for len(tokens) > 1 && slices.Contains([]string{"to", "on", "just"}, tokens[len(tokens)-1]) {
		tokens = tokens[:len(tokens)-1] // as in "to the left of"
	}
	if n := len(tokens); n > 1 && tokens[n-1] == "button" && tokens[n-2] == "radio" {
		tokens = tokens[:n-1]
	}
	for _, i := range []int{len(tokens) - 1, 0} {
		if len(tokens) > 0 && p.roles == nil {
			if p.roles = meanings(roleWords, tokens[i]); p.roles != nil {
				p.noun = tokens[i]
				tokens = slices.Delete(tokens, i, i+1)
			}
		}
	}
	if len(tokens) > 0 {
		p.nth = map[string]int{"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1}[tokens[0]]
	}
	p.words = Words(strings.Join(tokens, " "))
	return p
}

// fits scores the lines of a page from 0 to 1. refs leaves out plain text.
func (p phrase) fits(root *axtree.Node, refs bool) (list []ranked) {
	words := p.words
	if p.nth != 0 {
		words = words[1:]
	}
	for n := range root.All() {
		if n.Parent == nil || refs && n.Ref == 0 {
			continue
		}
		name := OwnWords(n)
		hasRole := slices.Contains(p.roles, n.Role)
		if name == "" && hasRole && len(words) > 0 {
			name = SpacedWords(n)
		}
		label := Words(axtree.Clip(name, 300))
		score := labelFit(words, label)
		if p.nth != 0 {
			score = max(score*0.95, labelFit(p.words, label)) // "First name" is no ordinal
		}
		switch {
		case hasRole && len(words) == 0:
			score = max(score, 0.8)
		case p.roles != nil && !hasRole:
			// People call a link a button, and the noun may be part of a name.
			if !n.Interactive() {
				score /= 2
			}
			score = max(score*0.6, labelFit(append(slices.Clip(words), p.noun), label)*0.7)
		case p.roles == nil && refs && !n.Interactive():
			score *= 0.85
		}
		if score > 0.2 {
			list = append(list, ranked{n, score})
		}
	}
	return list
}

// pick moves the element that an ordinal means to the front of a sorted list.
func (p phrase) pick(list []ranked) []ranked {
	if p.nth == 0 || len(list) == 0 || slices.Contains(Words(OwnWords(list[0].node)), p.words[0]) {
		return list
	}
	equals := slices.IndexFunc(list, func(c ranked) bool { return c.score < list[0].score })
	if equals < 0 {
		equals = len(list)
	}
	i := p.nth - 1
	if p.nth < 0 {
		i = equals - 1
	}
	if i >= len(list) {
		return nil
	}
	list[i].score = list[0].score * 1.2
	return best(list, len(list))
}

// labelFit is mostly the share of the wanted words that a label has, and a
// little how much of the label they are.
func labelFit(wanted, label []string) float64 {
	if len(wanted) == 0 || len(label) == 0 {
		return 0
	}
	// "Log in" has "login".
	forms := slices.Clone(label)
	for i := 1; i < len(label); i++ {
		forms = append(forms, label[i-1]+label[i])
	}
	has := func(word string) (most float64) {
		for _, form := range forms {
			switch {
			case form == word:
				return 1
			case len(word) >= 4 && len(form) >= 4 && unicode.IsLetter(rune(word[0])) && (strings.HasPrefix(form, word) || strings.HasPrefix(word, form) && len(word) <= len(form)+2),
				word[0] >= 0xE3 && strings.Contains(form, word): // scripts that have no spaces
				most = 0.8
			}
		}
		if most == 0 && slices.ContainsFunc(meanings(sameWords, word), func(same string) bool { return slices.Contains(forms, same) }) {
			return 0.8
		}
		return most
	}
	found := 0.0
	for _, word := range wanted {
		found += has(word)
	}
	if len(wanted) == 2 {
		found = max(found, 2*has(wanted[0]+wanted[1]))
	}
	share := found / float64(len(wanted))
	return share * share * (0.7 + 0.3*min(float64(len(strings.Join(wanted, "")))/float64(len(strings.Join(label, ""))), 1))
}
