package cdp

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// Each is a way in which a line of a snapshot gets the word "needle".
var needles = []string{
	`<p>A needle in text, and <a href="/x">its link</a></p>`,
	`<p>Split nee<b>d</b>le</p>`,
	"<p>Soft nee\u00addle</p>",
	`<button aria-label="Needle label"></button>`,
	`<img alt="needle picture" src="data:,">`,
	`<input placeholder="needle hint">`,
	`<input aria-label=Typed id=typed><script>typed.value = 'nee' + 'dle'</script>`,
	`<a href="/needle">Address</a>`,
	`<p class=made>Generated</p>`,
	`<button class="icon-needle"></button>`,
	`<input aria-labelledby=far>`,
	`<span hidden id=far>Far needle</span>`,
	`<label for=named>Needle caption</label>`,
	`<input id=named>`,
	`<select aria-label=Kind><option>Pin<option>Needle</select>`,
	`<div><template shadowrootmode=open><button>Shadow needle</button></template></div>`,
	`<iframe srcdoc="<p>Framed needle</p>"></iframe>`,
	`<table><tr><th>Name<th>Act<tr><td>Needle row<td><button>Edit</button></table>`,
}

func TestSearchOfPartsEqualsSearchOfAll(t *testing.T) {
	t.Parallel()
	page := `<!doctype html><meta charset=utf-8><style>.made::after { content: " needle" }</style>`
	for i, html := range needles {
		page += fmt.Sprintf("<section><h2>Part %d</h2>%s<div>%s</div></section>", i, strings.Repeat("<p>Hay <b>stack</b></p>", 30), html)
	}
	site := browsertest.NewSite(t)
	site.HandleFunc("/hay", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	p := startPage(t, Config{smallPage: 1, largePage: 1})
	for _, source := range []string{`(?i)needle`, `Address|Generated`} {
		pattern := regexp.MustCompile(source)
		must(t, p.Navigate(t.Context(), site.URL+"/hay"))
		view, err := p.Capture(t.Context())
		must(t, err)
		must(t, view.ReadMatches(t.Context(), pattern))
		if len(view.top.tree.unread) == 0 {
			t.Errorf("%s: the whole page was read", source)
		}
		got := axtree.Search(view.Root, axtree.Query{Pattern: pattern})
		must(t, view.Complete(t.Context()))
		if want := axtree.Search(view.Root, axtree.Query{Pattern: pattern}); got.Text != want.Text || want.Total == 0 {
			t.Errorf("%s: %s", source, firstDifference(got.Text, want.Text))
		}
	}
}
