// Package fieldvalue judges whether a field holds the text that was entered, allowing
// for what masks and editors do to it.
package fieldvalue

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Kind is a kind of field, as the script tells them apart.
type Kind string

// The kinds.
const (
	Text     Kind = "text"
	Rich     Kind = "rich"   // contenteditable
	Proxy    Kind = "proxy"  // a hidden field that feeds an editor's display
	Picked   Kind = "picked" // date, colour, range…
	Toggle   Kind = "toggle"
	Select   Kind = "select"
	Combobox Kind = "combobox" // ARIA, not editable
	Listbox  Kind = "listbox"
	Slider   Kind = "slider" // ARIA
)

// Likeness is how a field's content answers to the text that was entered.
type Likeness int

// The likenesses, from least to most.
const (
	Different   Likeness = iota
	Completed            // it goes on after the text
	Unconfirmed          // an editor's display neither proves nor disproves it
	Joined               // all is there but a line break
	Reformatted
	Same
)

// Entry is text that was sent to a field.
type Entry struct {
	Kind          Kind
	Secret, Popup bool // the field is for a password; it offers a list or completes
	Was, Text     string
	// Added says that it was typed at the caret, and not in place of all that was there.
	Added, OverSelection bool
}

// Compare judges got, which the field holds after the entry.
func (e Entry) Compare(got string) Likeness {
	switch e.Kind {
	case Proxy:
		return e.compareDisplay(got)
	case Rich:
		return e.compareEditor(got)
	}
	return e.compareText(e.Was, e.Text, got)
}

// compareEditor allows for editors that turn white space into paragraphs, indents
// and no-break spaces, but not for one that drops it.
func (e Entry) compareEditor(got string) Likeness {
	found := e.compareText(DropSpaces(e.Was), DropSpaces(e.Text), DropSpaces(got))
	switch {
	case found == Same && len(linesOf(got)) < len(linesOf(e.Text)):
		return Joined
	case found == Same && len(strings.Fields(got)) < len(strings.Fields(e.Text)):
		return Reformatted
	}
	return found
}

func (e Entry) compareText(was, want, got string) Likeness {
	if !e.Added {
		return e.compareWhole(want, got)
	}
	if e.inserted(was, want, got) {
		return Same
	}
	if got == was && !e.OverSelection {
		return Different
	}
	// A mask shows a template, which typing overwrites.
	if whole := e.compareWhole(want, got); whole != Different || was == "" || e.exact() {
		return whole
	}
	if w := Essence(want); w != "" && !e.isOtherAmount(was+want, got) && e.inserted(Essence(was), w, Essence(got)) {
		return Reformatted
	}
	return Different
}

// inserted reports whether got has want in addition to what was there.
func (e Entry) inserted(was, want, got string) bool {
	return strings.Contains(got, want) && (e.OverSelection || len(got) >= len(was)+len(want))
}

// exact reports whether any change to the text changes its meaning.
func (e Entry) exact() bool { return e.Kind == Picked || e.Secret }

// minRendered is less than any editor renders of a long document.
const minRendered = 500

// compareWhole judges a field that should hold want and nothing else.
func (e Entry) compareWhole(want, got string) Likeness {
	w, g := Essence(want), Essence(got)
	switch {
	case got == want:
		return Same
	case e.exact():
		return Different
	case w == "":
		// An emptied mask shows its template. Bare punctuation has to be there.
		return reformattedIf(g == "" && strings.Contains(got, strings.TrimSpace(want)))
	case e.Kind == Rich && w == g:
		return Reformatted // curly quotes, or Markdown that became formatting
	case e.Kind == Rich:
		if len(g) >= minRendered && strings.Contains(w, g) {
			return Unconfirmed
		}
		return Different
	case hasDiallingCode(w, got):
		return Reformatted
	case amounts(want) != nil && amounts(got) != nil:
		return reformattedIf(!e.isOtherAmount(want, got))
	case e.Popup && len(DropSpaces(got)) > len(DropSpaces(want)) && strings.HasPrefix(strings.ToLower(got), strings.ToLower(want)):
		return Completed
	}
	return reformattedIf(w == g && keepsPunctuation(want, got))
}

func reformattedIf(ok bool) Likeness {
	if ok {
		return Reformatted
	}
	return Different
}

// hasDiallingCode reports whether got is the phone number with a code before it.
func hasDiallingCode(number, got string) bool {
	code, ok := strings.CutSuffix(Essence(got), number)
	return ok && strings.HasPrefix(got, "+") && len(number) >= 6 && len(code) <= 3
}

// keepsPunctuation reports whether words have lost nothing but spaces and
// hyphens. Between digits, all punctuation is layout.
func keepsPunctuation(want, got string) bool {
	if !strings.ContainsFunc(want, unicode.IsLetter) {
		return true
	}
	for _, r := range want {
		if IsEssential(r) || unicode.IsSpace(r) || r == '-' {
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
func (e Entry) isOtherAmount(want, got string) bool {
	wanted, held := amounts(want), amounts(got)
	return e.Kind == Text && wanted != nil && held != nil &&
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
	s = DropSpaces(unit.ReplaceAllString(s, ""))
	for _, form := range amountForms {
		m := form.FindStringSubmatch(s)
		if m == nil || m[3]+m[4] == "" {
			continue
		}
		reading := strings.TrimLeft(Essence(m[3]), "0") + "." + strings.TrimRight(m[4], "0")
		if m[1]+m[2] != "" {
			reading = "-" + reading
		}
		readings = append(readings, reading)
	}
	return readings
}

// compareDisplay judges the display of a code editor, which adds line numbers
// and shows only the lines around the caret.
func (e Entry) compareDisplay(got string) Likeness {
	shown, was, lines := DropSpaces(got), DropSpaces(e.Was), linesOf(e.Text)
	for _, line := range lines[max(len(lines)-3, 0):] {
		if !strings.Contains(shown, line) {
			return Different
		}
	}
	if e.Added {
		if shown == was && len(lines) > 0 && !e.OverSelection {
			return Different
		}
		return Same
	}
	text := strings.Join(lines, "")
	for _, old := range linesOf(e.Was) {
		if strings.ContainsFunc(old, unicode.IsLetter) && strings.Contains(shown, old) && !strings.Contains(text, strings.TrimLeft(old, "0123456789")) {
			if shown == was {
				return Different
			}
			return Unconfirmed // left over, or part of the editor's own furniture
		}
	}
	return Same
}

// linesOf returns the lines that are not blank, without their white space.
func linesOf(s string) (lines []string) {
	for line := range strings.Lines(s) {
		if line = DropSpaces(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// DropSpaces removes all white space, also that of no width.
func DropSpaces(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == 0x200B || r == 0xFEFF {
			return -1
		}
		return r
	}, s)
}

// IsEssential reports whether r belongs to a text's Essence.
func IsEssential(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.So) }

// Essence is the letters, digits and pictures of s, in one case.
func Essence(s string) string {
	return strings.Map(func(r rune) rune {
		if IsEssential(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
