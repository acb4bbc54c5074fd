//go:build apps

package apps

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os/exec"
	"strings"

	"github.com/axwright/axwright/internal/dev/peers"
)

var tiddlywiki = application{
	name: "tiddlywiki",
	npm:  []peers.Package{{Name: "tiddlywiki", Version: "5.3.8"}},
	command: func(s *site) *exec.Cmd {
		return s.command("tiddlywiki", ".", "--listen", "host=127.0.0.1", "port="+s.port)
	},
	warm: []string{"/status", "/"},
	jobs: []job{
		{"write", writeRecipe, noteIs("Pea risotto", "tags=Recipe list= Stir in ''frozen'' peas.")},
		{"tidy", tidyNotes, func(s *site) error {
			return cmp.Or(noteIs("Menu", "tags= list=[[Plum tart]] [[Lentil soup]] [[Mushroom pie]]")(s), noteIs("Old shopping list", "")(s))
		}},
		{"import", importRecipe, noteIs("Flatbread", "tags=Recipe list= Flour and water.")},
	},
}

// noteIs checks a note on the server. One that does not exist is "".
func noteIs(title, want string) func(*site) error {
	return func(s *site) error {
		body, err := s.get("/recipes/default/tiddlers/" + url.PathEscape(title))
		if err != nil && strings.Contains(err.Error(), "404 Not Found") {
			return same("", want, nil)
		}
		var note struct {
			Tags, Text string
			Fields     struct{ List string }
		}
		err = cmp.Or(err, json.Unmarshal([]byte(body), &note))
		return same(fmt.Sprintf("tags=%s list=%s %s", note.Tags, note.Fields.List, note.Text), want, err)
	}
}

func openWiki(a *agent) { a.open("/", shows("Mushroom pie")) }

func writeRecipe(a *agent) {
	openWiki(a)
	body := named("textbox", "Type the text")
	a.click(named("button", "new tiddler"), showsLine(body, "textarea"))
	a.fill(named("textbox", "New Tiddler"), "Pea risotto")
	a.fill(body, "Stir in ''frozen'' peas.")
	a.click(named("button", "Show preview pane"), showsLine(named("paragraph", "frozen"), "p").saying("frozen"))
	a.fill(named("textbox", "tag name"), "Rec", showsLine(exactly("Recipe"), ".tc-block-dropdown a").saying("Recipe"))
	a.click(exactly("Recipe"), shows("Dessert"))
	a.click(named("button", "Confirm changes"), showsLine(named("heading", "Pea risotto"), "h2").saying("Pea risotto"))
}

func tidyNotes(a *agent) {
	openWiki(a)
	first := named("listitem", "Plum tart").Without(role("listitem").After(role("listitem")))
	a.drag(named("link", "Plum tart"), named("link", "Lentil soup"), showsLine(first, "li:first-of-type").saying("Plum tart"))
	a.fill(role("searchbox"), "shopping", shows("Old shopping list"))
	a.click(named("link", "Old shopping list"), shows("Candles and string."))
	a.click(named("button", "more").Within(named("article", "Candles")), shows("permalink"))
	a.click(named("button", "Delete this tiddler"), opensModal)
	a.accept(gone(shows("Candles and string.")))
}

func importRecipe(a *agent) {
	openWiki(a)
	a.click(named("switch", "Tools"), shows("Import many types of file"))
	a.click(named("button", "Choose File"), opensModal)
	a.upload("Flatbread.tid", "title: Flatbread\ntags: Recipe\n\nFlour and water.", shows("ready to import"))
	a.click(called("button", "Import"), shows("tiddlers were imported"))
	a.click(named("link", "Flatbread"), shows("Flour and water."))
}
