package axtree

import (
	"strings"
	"testing"
)

func says(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func TestRefsAreKeptAndNeverReused(t *testing.T) {
	refs := new(Refs)
	show(refs, page(tag(2, "button", "A"), tag(3, "button", "B")))
	same(t, Render(show(refs, page(tag(4, "button", "C"), tag(3, "button", "B"))), Options{}).Text, `
- generic [ref=e1]:
  - button "C" [ref=e4]
  - button "B" [ref=e3]`)
	says(t, refs.Removed(2), `button "A" was removed`)

	refs.Retire(testDoc, "the old page")
	next := page(tag(3, "button", "B"))
	next.ID++
	if ref := show(refs, next).Children[0].Ref; ref != 6 {
		t.Errorf("the same DOM id in another document got %s", ref)
	}
	_, err := refs.Lookup(3)
	says(t, err, "stale", "the old page")
	_, err = refs.Lookup(7)
	says(t, err, "never given out")
}

func TestParseRef(t *testing.T) {
	for s, want := range map[string]bool{"e5": true, "ref=e5": true, "[ref=e5]": true, "e": false, "5": false, "e-5": false, "e5x": false, "e99999999999": false} {
		if ref, ok := ParseRef(s); ok != want || ok && ref != 5 {
			t.Errorf("ParseRef(%q) = %s, %v", s, ref, ok)
		}
	}
}

func TestCheckRefusesAReusedElementOnce(t *testing.T) {
	for name, item := range map[string]func(words string) *el{
		"its own name": func(s string) *el { return tag(9, "button", s) },
		"its row":      func(s string) *el { return tag(2, "listitem", "", text(3, s), tag(9, "button", "Delete")) },
		"a numbered row": func(s string) *el {
			return tag(2, "row", "", tag(3, "cell", "", text(4, "1")), tag(5, "cell", "", text(6, s)), tag(9, "button", "Delete"))
		},
		"a row that starts as others do": func(s string) *el {
			row := func(id int, name string) *el {
				return tag(id, "listitem", "", tag(id+1, "paragraph", "", text(id+2, "Pending")), tag(id+3, "paragraph", "", text(id+4, name)), tag(id+5, "button", "Delete"))
			}
			return tag(2, "list", "", row(4, s), row(20, "Bob"))
		},
		"its dialog": func(s string) *el {
			return tag(2, "dialog", "Confirm", text(3, "Delete "+s+"?"), tag(9, "button", "OK"))
		},
		"a row that starts with a checkbox": func(s string) *el {
			return tag(2, "listitem", "", tag(3, "checkbox", "Select"), text(4, s), tag(9, "button", "Delete"))
		},
		"a row named by its checkbox": func(s string) *el {
			return tag(2, "listitem", "", tag(3, "checkbox", s), text(4, "today"), tag(9, "button", "Delete"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			refs := new(Refs)
			show(refs, page(item("Ada")))
			now := Build(page(item("Grace")))
			refs.Assign(now)
			says(t, refs.Check(now.Find(key(9))), "Ada", "Grace")
			if err := refs.Check(now.Find(key(9))); err != nil {
				t.Errorf("refused again: %v", err)
			}
		})
	}
}

func TestCheckAcceptsATickingCell(t *testing.T) {
	row := func(age string) *el {
		return tag(2, "row", "", tag(3, "cell", "", text(4, "1")), tag(5, "cell", "", text(6, age)), tag(9, "button", "Delete"))
	}
	refs := new(Refs)
	show(refs, page(row("3 seconds ago")))
	now := Build(page(row("14 seconds ago")))
	refs.Assign(now)
	if err := refs.Check(now.Find(key(9))); err != nil {
		t.Error(err)
	}
}

func TestCheckTellsGrowthFromReuse(t *testing.T) {
	alone := func(name string) []*el { return []*el{tag(9, "tab", name)} }
	inRow := func(name string) []*el { return []*el{tag(2, "listitem", "", tag(9, "link", name))} }
	rowButton := func(name string) []*el {
		return []*el{tag(2, "listitem", "", text(3, name), tag(9, "button", "Delete"))}
	}
	beside := func(other string) func(string) []*el {
		return func(name string) []*el { return append(alone(name), tag(10, "tab", other)) }
	}
	linked := func(name string) []*el { return []*el{{id: 9, role: "link", name: name, url: "/" + name}} }
	for _, c := range []struct {
		content  func(name string) []*el
		was, now string
		accepted bool
	}{
		{alone, "Inbox", "Inbox (3)", true},
		{alone, "Inbox (3)", "Inbox (12)", true},
		{alone, "Inbox (1)", "Inbox", true},
		{alone, "Chat", "(2) Chat", true},
		{alone, "Issues 9", "Issues 10", true},
		{alone, "1 new message", "2 new message", true},
		{alone, "1 comment", "2 comments", true},
		{alone, "Retry in 5s", "Retry in 4s", true},
		{alone, "Terminal 1", "Terminal 1: ~/work", true},
		{alone, "Terminal", "Terminal bash", true},
		{alone, "notes.txt", "notes.txt*", true},
		{inRow, "Inbox (3)", "Inbox (4)", true},
		{inRow, "Terminal 1", "Terminal 1 - bash", true},
		{rowButton, "Inbox (3)", "Inbox (4)", true},

		{alone, "Follow", "Following", false},
		{alone, "Delete order 12", "Delete order 13", false},
		{alone, "Invoice 1001", "Invoice 1002", false},
		{alone, "Pay $10", "Pay $100", false},
		{alone, "3", "4", false},
		{beside("Page 3"), "Page 1", "Page 2", false},
		{beside("Report"), "Report", "Report (2)", false},
		{linked, "Report", "Report (2)", false},
		{inRow, "Item 1", "Item 12", false},
		{inRow, "Ann", "Ann Lee", false},
		{rowButton, "Order 1", "Order 2", false},
		{rowButton, "Ann", "Ann Lee", false},
	} {
		refs := new(Refs)
		show(refs, page(c.content(c.was)...))
		now := Build(page(c.content(c.now)...))
		refs.Assign(now)
		if err := refs.Check(now.Find(key(9))); (err == nil) != c.accepted {
			t.Errorf("%q to %q: got %v, want accepted: %v", c.was, c.now, err, c.accepted)
		}
	}
}

func TestCheckAcceptsAnElementWhoseWrapperGainsALine(t *testing.T) {
	post := func(scrolls bool) *Document {
		doc := page(tag(2, "generic", "", tag(3, "textbox", "Title"), tag(4, "textbox", "Block"), tag(5, "textbox", "Block")))
		doc.Facts = []*Fact[BackendID]{{Node: 2, Traits: Traits{Scrollable: scrolls}}}
		return doc
	}
	refs := new(Refs)
	show(refs, post(false))
	now := Build(post(true))
	refs.Assign(now)
	if err := refs.Check(now.Find(key(4))); err != nil {
		t.Error(err)
	}
}

func TestCheckAcceptsTheCallersOwnChange(t *testing.T) {
	refs := new(Refs)
	show(refs, page(tag(2, "button", "Play")))
	refs.MarkActed(key(2))
	now := Build(page(tag(2, "button", "Pause")))
	refs.Assign(now)
	if err := refs.Check(now.Find(key(2))); err != nil {
		t.Error(err)
	}
}

func TestTwins(t *testing.T) {
	row := func(id int, name string) *el {
		return tag(id, "listitem", "", text(id+1, name), tag(id+2, "button", "Delete"))
	}
	save := func(id int) *el { return tag(id, "button", "Save") }
	for name, c := range map[string]struct {
		before, after []*el
		from, to      int // the ref of from ends up on to
	}{
		"replaced":          {[]*el{save(2)}, []*el{save(3)}, 2, 3},
		"renamed":           {[]*el{save(2)}, []*el{tag(3, "button", "Send")}, 2, 2},
		"two candidates":    {[]*el{save(2)}, []*el{save(3), save(4)}, 2, 2},
		"two predecessors":  {[]*el{save(2), save(3)}, []*el{save(4)}, 2, 2},
		"elsewhere":         {[]*el{save(2), tag(5, "form", "F", text(6, "x"))}, []*el{tag(5, "form", "F", save(3))}, 2, 2},
		"rows redrawn":      {[]*el{row(10, "Ada"), row(20, "Grace")}, []*el{row(30, "Grace"), row(40, "Ada")}, 12, 42},
		"row of other data": {[]*el{row(10, "Ada")}, []*el{row(30, "Grace")}, 12, 12},
	} {
		t.Run(name, func(t *testing.T) {
			refs := new(Refs)
			before, after := show(refs, page(c.before...)), Build(page(c.after...))
			for _, twin := range refs.Twins(before, after) {
				refs.Follow(twin)
			}
			refs.Assign(after)
			if got, err := refs.Lookup(before.Find(key(c.from)).Ref); err != nil || got != key(c.to) {
				t.Errorf("the ref is on %v (%v), want %d", got, err, c.to)
			}
		})
	}
}
