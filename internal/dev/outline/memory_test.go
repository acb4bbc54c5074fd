package outline

import (
	"strings"
	"testing"
)

func TestMemoryFollowsDiffs(t *testing.T) {
	fenced := func(kind string, lines ...string) string {
		return "```" + kind + "\n" + strings.Join(lines, "\n") + "\n```"
	}
	var m Memory
	m.Learn(fenced("yaml",
		`- 'button "It''s [ref=e9]: new" [hint="a]b"] [ref=e2]': "x: y"`,
		`- textbox "Name" [ref=e3]: Ada`,
		`- grid [rows=500] [ref=e4]:`,
		`  - text: Loading`,
		`  - row [ref=e5]:`,
		`    - gridcell "Bruno" [ref=e6]`,
		`  - row [ref=e7]:`,
		`    - gridcell "Chen" [ref=e8]`,
		`    - checkbox [ref=e9]`))
	m.Learn(fenced("diff",
		`~ - textbox "Name" [ref=e3]: Dara`,
		`  - grid [rows=500] [ref=e4]:`,
		`-   - text: Loading`,
		`-   - row [ref=e5] # Bruno`,
		`+   - row [ref=e10]:`,
		`+     - checkbox [ref=e11]`,
		`+     - text: Emil`))
	m.Learn("No changes.")

	for _, c := range []struct {
		query Query
		want  string
	}{
		{Named("button", "It's [ref=e9]: new").And(Text("x: y")), "e2"},
		{Text("Dara"), "e3"},
		{Text("Ada"), ""},
		{Text("Loading"), ""},
		{Text("Bruno"), ""},
		{Role("checkbox"), "e11"},
		{Role("checkbox").Within(Named("row", "Chen")), "e9"},
		{Text("Emil").Within(Attr("rows=500")), "e10"},
		{Text("Chen").After(Role("button")), "e8"},
		{Role("button").After(Text("Chen")), ""},
	} {
		got := ""
		if found := m.Search(c.query); found != nil {
			got = found[0].Target()
		}
		if got != c.want {
			t.Errorf("%s: got ref %q, want %q", c.query.About, got, c.want)
		}
	}

	m.Learn(fenced("yaml", `- heading "Next page" [ref=e12]`))
	if m.Search(Text("Dara")) != nil {
		t.Error("a whole snapshot must replace all that came before")
	}
}
