//go:build widgets

package widgets

import (
	"strings"
	"testing"
)

func TestMemoryFollowsDiffs(t *testing.T) {
	fenced := func(kind string, lines ...string) string {
		return "```" + kind + "\n" + strings.Join(lines, "\n") + "\n```"
	}
	var m memory
	m.learn(fenced("yaml",
		`- 'button "It''s [ref=e9]: new" [hint="a]b"] [ref=e2]': "x: y"`,
		`- textbox "Name" [ref=e3]: Ada`,
		`- grid [rows=500] [ref=e4]:`,
		`  - text: Loading`,
		`  - row [ref=e5]:`,
		`    - gridcell "Bruno" [ref=e6]`,
		`  - row [ref=e7]:`,
		`    - gridcell "Chen" [ref=e8]`,
		`    - checkbox [ref=e9]`))
	m.learn(fenced("diff",
		`~ - textbox "Name" [ref=e3]: Dara`,
		`  - grid [rows=500] [ref=e4]:`,
		`-   - text: Loading`,
		`-   - row [ref=e5] # Bruno`,
		`+   - row [ref=e10]:`,
		`+     - checkbox [ref=e11]`,
		`+     - text: Emil`))
	m.learn("No changes.")

	for _, c := range []struct {
		query query
		want  string
	}{
		{named("button", "It's [ref=e9]: new").and(text("x: y")), "e2"},
		{text("Dara"), "e3"},
		{text("Ada"), ""},
		{text("Loading"), ""},
		{text("Bruno"), ""},
		{role("checkbox"), "e11"},
		{role("checkbox").within(named("row", "Chen")), "e9"},
		{text("Emil").within(attr("rows=500")), "e10"},
		{text("Chen").after(role("button")), "e8"},
		{role("button").after(text("Chen")), ""},
	} {
		got := ""
		if found := m.search(c.query); found != nil {
			got = found[0].target()
		}
		if got != c.want {
			t.Errorf("%s: got ref %q, want %q", c.query.about, got, c.want)
		}
	}

	m.learn(fenced("yaml", `- heading "Next page" [ref=e12]`))
	if m.search(text("Dara")) != nil {
		t.Error("a whole snapshot must replace all that came before")
	}
}
