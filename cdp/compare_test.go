package cdp

import (
	"strings"
	"testing"
)

func TestCompareEnteredText(t *testing.T) {
	var (
		text     = field{Kind: kindText, Type: "text"}
		number   = field{Kind: kindText, Type: "number"}
		password = field{Kind: kindText, Type: "password", Secret: true}
		combobox = field{Kind: kindText, Type: "text", Popup: true}
		date     = field{Kind: kindPicked, Type: "date"}
		rich     = field{Kind: kindRich}
		code     = field{Kind: kindProxy}
	)
	const (
		replaced = iota
		added
		overSelection
	)
	long := strings.Repeat("line of text\n", 200)
	for _, c := range []struct {
		name            string
		field           field
		how             int
		was, typed, got string
		want            likeness
	}{
		{"equal", text, replaced, "old", "new", "new", textSame},
		{"reverted", text, replaced, "old", "new", "old", textDifferent},
		{"cut short", text, replaced, "", "abcdef", "abcd", textDifferent},
		{"old text kept", text, replaced, "x", "abc", "xabc", textDifferent},
		{"case and spaces", text, replaced, "", " ab-12 ", "AB12", textReformatted},
		{"accent lost", text, replaced, "", "Zoë", "Zoe", textDifferent},
		{"combining accent lost", text, replaced, "", "Zoe\u0308", "Zoe", textDifferent},
		{"emoji lost", text, replaced, "", "hi 🙂", "hi", textDifferent},
		{"punctuation lost", text, replaced, "", "a.b@c.io", "abcio", textDifferent},
		{"bare punctuation lost", text, replaced, "", "?!", "", textDifferent},
		{"phone mask", text, replaced, "", "4155550123", "(415) 555-0123", textReformatted},
		{"phone unmasked", text, replaced, "", "(415) 555-0123", "4155550123", textReformatted},
		{"dialling code", text, replaced, "", "4155550123", "+1 415 555 0123", textReformatted},
		{"card mask", text, replaced, "", "4242424242424242", "4242 4242 4242 4242", textReformatted},
		{"date mask", text, replaced, "", "01022024", "01.02.2024", textReformatted},
		{"emptied mask", text, replaced, "(415)", "", "(___)", textReformatted},
		{"not emptied", text, replaced, "old", "", "old", textDifferent},
		{"currency", text, replaced, "", "1234.5", "$1,234.50", textReformatted},
		{"decimal comma", text, replaced, "", "1234.5", "1.234,50 €", textReformatted},
		{"unit", text, replaced, "", "12", "12 kg", textReformatted},
		{"taken for cents", text, replaced, "", "100", "1.00", textDifferent},
		{"point lost", text, replaced, "", "12.5", "125", textDifferent},
		{"sign lost", text, replaced, "", "-5", "5", textDifferent},
		{"clamped", number, replaced, "", "1", "10", textDifferent},
		{"padded", number, replaced, "", "1.5", "1.50", textReformatted},
		{"completed", combobox, replaced, "", "port", "Portugal", textCompleted},
		{"grew without a list", text, replaced, "", "port", "Portugal", textDifferent},
		{"password case", password, replaced, "", "Secret", "secret", textDifferent},
		{"date moved", date, replaced, "", "2025-01-11", "2025-11-01", textDifferent},

		{"appended", text, added, "ab", "cd", "abcd", textSame},
		{"in the middle", text, added, "ab", "ab", "aabb", textSame},
		{"keys refused", text, added, "a", "a", "a", textDifferent},
		{"half the keys refused", text, added, "12", "12", "121", textDifferent},
		{"over itself", text, overSelection, "a", "a", "a", textSame},
		{"over a selection", text, overSelection, "long text", "x", "x text", textSame},
		{"over a template", text, added, "dd/mm", "0102", "01/02", textReformatted},
		{"rest of a mask", text, added, "(415) ___", "555", "(415) 555", textReformatted},
		{"keys taken for cents", text, added, "0.00", "100", "1.00", textDifferent},

		{"paragraphs", rich, replaced, "", "a b\nc", "a\u00a0b\n\nc", textSame},
		{"break lost", rich, replaced, "", "a\nb", "ab", textJoined},
		{"break became a space", rich, replaced, "", "a\nb", "a b", textJoined},
		{"space lost", rich, replaced, "", "a b", "ab", textReformatted},
		{"Markdown", rich, replaced, "", "# It's", "It’s", textReformatted},
		{"old paragraph kept", rich, replaced, "old", "new", "old\nnew", textDifferent},
		{"partly rendered", rich, replaced, "", long, long[:1000], textUnconfirmed},
		{"bracket closed", rich, added, "x", "f(", "xf()", textSame},

		{"line numbers", code, replaced, "1\nold()", "a {\n  b\n}", "1\n2\n3\na {\n b\n}", textSame},
		{"same code again", code, replaced, "1 same()", "same()", "1 same()", textSame},
		{"last lines on screen", code, replaced, "", "first\n" + long, "199\n200\nline of text", textSame},
		{"code refused", code, replaced, "old()", "new()", "old()", textDifferent},
		{"code refused that was part of the old", code, replaced, "a()\nb()", "a()", "a()\nb()", textDifferent},
		{"old code kept", code, replaced, "old()", "new()", "old()\nnew()", textUnconfirmed},
		{"code emptied", code, replaced, "1\nold()", "", "1", textSame},
		{"code not emptied", code, replaced, "1\nold()", "", "1\nold()", textDifferent},
		{"code keys refused", code, added, "old()", "old", "old()", textDifferent},
	} {
		c.field.Value = c.was
		e := entry{before: c.field, text: c.typed, added: c.how != replaced, overSelection: c.how == overSelection}
		if got := e.compare(c.got); got != c.want {
			t.Errorf("%s: typed %.40q into %q and read %.40q: got likeness %d, want %d", c.name, c.typed, c.was, c.got, got, c.want)
		}
	}
}
