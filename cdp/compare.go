package cdp

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// likeness is how a field's content answers to the text that was entered.
type likeness int

const (
	textDifferent   likeness = iota
	textCompleted            // it goes on after the text
	textUnconfirmed          // an editor's display neither proves nor disproves it
	textJoined               // all is there but a line break
	textReformatted
	textSame
)

// entry is text that was sent to a field.
type entry struct {
	before field
	text   string
	// added says that it was typed at the caret, and overSelection that it took
	// the place of selected text there.
	added, overSelection bool
	// streamed says that the page took the keys themselves, as a terminal does.
	streamed bool
	// blocks says that Enter was pressed between the lines.
	blocks bool
}

// completedIn reports whether the field holds the text and then a selected completion.
func (e entry) completedIn(now field) bool {
	typed := strings.ToLower(strings.TrimSuffix(now.Value, now.Completion))
	return now.Focused && now.Completion != "" && e.text != "" && strings.HasSuffix(typed, strings.ToLower(e.text))
}

// compare judges got, which the field holds after the entry.
func (e entry) compare(got string) likeness {
	switch e.before.Kind {
	case kindProxy:
		return e.compareDisplay(got)
	case kindRich:
		return e.compareEditor(got)
	}
	return e.compareText(e.before.Value, e.text, got)
}

// compareEditor allows for editors that turn white space into paragraphs, indents
// and no-break spaces, but not for one that drops it.
func (e entry) compareEditor(got string) likeness {
	found := e.compareText(dropSpaces(e.before.Value), dropSpaces(e.text), dropSpaces(got))
	switch {
	case found == textSame && len(linesOf(got)) < len(linesOf(e.text)):
		return textJoined
	case found == textSame && len(strings.Fields(got)) < len(strings.Fields(e.text)):
		return textReformatted
	}
	return found
}

func (e entry) compareText(was, want, got string) likeness {
	if !e.added {
		return e.compareWhole(want, got)
	}
	if e.inserted(was, want, got) {
		return textSame
	}
	if got == was && !e.overSelection {
		return textDifferent
	}
	// A mask shows a template, which typing overwrites.
	if whole := e.compareWhole(want, got); whole != textDifferent || was == "" || e.exact() {
		return whole
	}
	if w := essence(want); w != "" && !e.isOtherAmount(was+want, got) && e.inserted(essence(was), w, essence(got)) {
		return textReformatted
	}
	return textDifferent
}

// inserted reports whether got has want in addition to what was there.
func (e entry) inserted(was, want, got string) bool {
	return strings.Contains(got, want) && (e.overSelection || len(got) >= len(was)+len(want))
}

// exact reports whether any change to the text changes its meaning.
func (e entry) exact() bool { return e.before.Kind == kindPicked || e.before.Secret }

// minRendered is less than any editor renders of a long document.
const minRendered = 500

// compareWhole judges a field that should hold want and nothing else.
func (e entry) compareWhole(want, got string) likeness {
	w, g := essence(want), essence(got)
	switch {
	case got == want:
		return textSame
	case e.exact():
		return textDifferent
	case w == "":
		// An emptied mask shows its template. Bare punctuation has to be there.
		return reformattedIf(g == "" && strings.Contains(got, strings.TrimSpace(want)))
	case e.before.Kind == kindRich && w == g:
		return textReformatted // curly quotes, or Markdown that became formatting
	case e.before.Kind == kindRich:
		if len(g) >= minRendered && strings.Contains(w, g) {
			return textUnconfirmed
		}
		return textDifferent
	case hasDiallingCode(w, got):
		return textReformatted
	case amounts(want) != nil && amounts(got) != nil:
		return reformattedIf(!e.isOtherAmount(want, got))
	case e.before.Popup && w != g && strings.HasPrefix(strings.ToLower(got), strings.ToLower(want)):
		return textCompleted
	}
	return reformattedIf(w == g && keepsPunctuation(want, got))
}

func reformattedIf(ok bool) likeness {
	if ok {
		return textReformatted
	}
	return textDifferent
}

// hasDiallingCode reports whether got is the phone number with a code before it.
func hasDiallingCode(number, got string) bool {
	code, ok := strings.CutSuffix(essence(got), number)
	return ok && strings.HasPrefix(got, "+") && len(number) >= 6 && len(code) <= 3
}

// keepsPunctuation reports whether words have lost nothing but spaces and
// hyphens. Between digits, all punctuation is layout.
func keepsPunctuation(want, got string) bool {
	if !strings.ContainsFunc(want, unicode.IsLetter) {
		return true
	}
	for _, r := range want {
		if isEssential(r) || unicode.IsSpace(r) || r == '-' {
			continue
		}
		var found bool
		if _, got, found = strings.Cut(got, string(r)); !found {
			return false
		}
	}
	return true
}

// isOtherAmount reports whether both are amounts, and not the same one.
func (e entry) isOtherAmount(want, got string) bool {
	wanted, held := amounts(want), amounts(got)
	return e.before.Kind == kindText && wanted != nil && held != nil &&
		!slices.ContainsFunc(wanted, func(a string) bool { return slices.Contains(held, a) })
}

// amountForms match a number with a currency or a unit, in the notations with
// a decimal point and with a decimal comma.
var amountForms = []*regexp.Regexp{amountForm(",", "."), amountForm(".", ",")}

func amountForm(group, decimal string) *regexp.Regexp {
	return regexp.MustCompile(`^([-−]?)(?:\p{Sc}|[A-Z]{3})?([-−]?)(\d*|\d{1,3}(?:[` + group + `']\d{3})+)(?:[` + decimal + `](\d*))?(?:\p{Sc}|%)?$`)
}

var unit = regexp.MustCompile(`\pZ\p{L}{1,3}$`)

// amounts returns the numbers that s can be read as, each in one spelling.
func amounts(s string) (readings []string) {
	s = dropSpaces(unit.ReplaceAllString(s, ""))
	for _, form := range amountForms {
		m := form.FindStringSubmatch(s)
		if m == nil || m[3]+m[4] == "" {
			continue
		}
		reading := strings.TrimLeft(essence(m[3]), "0") + "." + strings.TrimRight(m[4], "0")
		if m[1]+m[2] != "" {
			reading = "-" + reading
		}
		readings = append(readings, reading)
	}
	return readings
}

// compareDisplay judges the display of a code editor, which adds line numbers
// and shows only the lines around the caret.
func (e entry) compareDisplay(got string) likeness {
	shown, was, lines := dropSpaces(got), dropSpaces(e.before.Value), linesOf(e.text)
	for _, line := range lines[max(len(lines)-3, 0):] {
		if !strings.Contains(shown, line) {
			return textDifferent
		}
	}
	if e.added {
		if shown == was && len(lines) > 0 && !e.overSelection {
			return textDifferent
		}
		return textSame
	}
	text := strings.Join(lines, "")
	for _, old := range linesOf(e.before.Value) {
		if strings.ContainsFunc(old, unicode.IsLetter) && strings.Contains(shown, old) && !strings.Contains(text, strings.TrimLeft(old, "0123456789")) {
			if shown == was {
				return textDifferent
			}
			return textUnconfirmed // left over, or part of the editor's own furniture
		}
	}
	return textSame
}

// linesOf returns the lines that are not blank, without their white space.
func linesOf(s string) (lines []string) {
	for line := range strings.Lines(s) {
		if line = dropSpaces(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func dropSpaces(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == 0x200B || r == 0xFEFF {
			return -1
		}
		return r
	}, s)
}

func isEssential(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.So) }

// essence is the letters, digits and pictures of s, in one case.
func essence(s string) string {
	return strings.Map(func(r rune) rune {
		if isEssential(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
