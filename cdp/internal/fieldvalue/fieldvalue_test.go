package fieldvalue

import (
	"strings"
	"testing"
)

func TestCompareEnteredText(t *testing.T) {
	var (
		text     = Entry{Kind: Text}
		password = Entry{Kind: Text, Secret: true}
		combobox = Entry{Kind: Text, Popup: true}
		date     = Entry{Kind: Picked}
		rich     = Entry{Kind: Rich}
		code     = Entry{Kind: Proxy}
	)
	const (
		replaced = iota
		added
		overSelection
	)
	long := strings.Repeat("line of text\n", 200)
	for _, c := range []struct {
		name            string
		field           Entry
		how             int
		was, typed, got string
		want            Likeness
	}{
		{"equal", text, replaced, "old", "new", "new", Same},
		{"reverted", text, replaced, "old", "new", "old", Different},
		{"cut short", text, replaced, "", "abcdef", "abcd", Different},
		{"old text kept", text, replaced, "x", "abc", "xabc", Different},
		{"case and spaces", text, replaced, "", " ab-12 ", "AB12", Reformatted},
		{"accent lost", text, replaced, "", "Zoë", "Zoe", Different},
		{"combining accent lost", text, replaced, "", "Zoe\u0308", "Zoe", Different},
		{"emoji lost", text, replaced, "", "hi 🙂", "hi", Different},
		{"punctuation lost", text, replaced, "", "a.b@c.io", "abcio", Different},
		{"bare punctuation lost", text, replaced, "", "?!", "", Different},
		{"phone mask", text, replaced, "", "4155550123", "(415) 555-0123", Reformatted},
		{"phone unmasked", text, replaced, "", "(415) 555-0123", "4155550123", Reformatted},
		{"dialling code", text, replaced, "", "4155550123", "+1 415 555 0123", Reformatted},
		{"card mask", text, replaced, "", "4242424242424242", "4242 4242 4242 4242", Reformatted},
		{"date mask", text, replaced, "", "01022024", "01.02.2024", Reformatted},
		{"emptied mask", text, replaced, "(415)", "", "(___)", Reformatted},
		{"not emptied", text, replaced, "old", "", "old", Different},
		{"currency", text, replaced, "", "1234.5", "$1,234.50", Reformatted},
		{"decimal comma", text, replaced, "", "1234.5", "1.234,50 €", Reformatted},
		{"unit", text, replaced, "", "12", "12 kg", Reformatted},
		{"taken for cents", text, replaced, "", "100", "1.00", Different},
		{"point lost", text, replaced, "", "12.5", "125", Different},
		{"sign lost", text, replaced, "", "-5", "5", Different},
		{"clamped", text, replaced, "", "1", "10", Different},
		{"padded", text, replaced, "", "1.5", "1.50", Reformatted},
		{"completed", combobox, replaced, "", "port", "Portugal", Completed},
		{"grew without a list", text, replaced, "", "port", "Portugal", Different},
		{"password case", password, replaced, "", "Secret", "secret", Different},
		{"date moved", date, replaced, "", "2025-01-11", "2025-11-01", Different},

		{"appended", text, added, "ab", "cd", "abcd", Same},
		{"in the middle", text, added, "ab", "ab", "aabb", Same},
		{"keys refused", text, added, "a", "a", "a", Different},
		{"half the keys refused", text, added, "12", "12", "121", Different},
		{"over itself", text, overSelection, "a", "a", "a", Same},
		{"over a selection", text, overSelection, "long text", "x", "x text", Same},
		{"over a template", text, added, "dd/mm", "0102", "01/02", Reformatted},
		{"rest of a mask", text, added, "(415) ___", "555", "(415) 555", Reformatted},
		{"keys taken for cents", text, added, "0.00", "100", "1.00", Different},

		{"paragraphs", rich, replaced, "", "a b\nc", "a\u00a0b\n\nc", Same},
		{"break lost", rich, replaced, "", "a\nb", "ab", Joined},
		{"break became a space", rich, replaced, "", "a\nb", "a b", Joined},
		{"space lost", rich, replaced, "", "a b", "ab", Reformatted},
		{"Markdown", rich, replaced, "", "# It's", "It’s", Reformatted},
		{"old paragraph kept", rich, replaced, "old", "new", "old\nnew", Different},
		{"partly rendered", rich, replaced, "", long, long[:1000], Unconfirmed},
		{"bracket closed", rich, added, "x", "f(", "xf()", Same},

		{"line numbers", code, replaced, "1\nold()", "a {\n  b\n}", "1\n2\n3\na {\n b\n}", Same},
		{"same code again", code, replaced, "1 same()", "same()", "1 same()", Same},
		{"last lines on screen", code, replaced, "", "first\n" + long, "199\n200\nline of text", Same},
		{"code refused", code, replaced, "old()", "new()", "old()", Different},
		{"code refused that was part of the old", code, replaced, "a()\nb()", "a()", "a()\nb()", Different},
		{"old code kept", code, replaced, "old()", "new()", "old()\nnew()", Unconfirmed},
		{"code emptied", code, replaced, "1\nold()", "", "1", Same},
		{"code not emptied", code, replaced, "1\nold()", "", "1\nold()", Different},
		{"code keys refused", code, added, "old()", "old", "old()", Different},
	} {
		e := c.field
		e.Was, e.Text, e.Added, e.OverSelection = c.was, c.typed, c.how != replaced, c.how == overSelection
		if got := e.Compare(c.got); got != c.want {
			t.Errorf("%s: typed %.40q into %q and read %.40q: got likeness %d, want %d", c.name, c.typed, c.was, c.got, got, c.want)
		}
	}
}
