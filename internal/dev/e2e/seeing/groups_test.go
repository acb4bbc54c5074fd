package seeing

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func card(style, name string) string {
	return fmt.Sprintf(`<div class=card style="%s"><div><button onclick="bought = this.closest('.card').children[1].textContent">Add</button></div><div>%s</div><div><span>$9</span></div></div>`, style, name)
}

// refsOf returns the refs of all the lines that start so.
func refsOf(r browsertest.Reply, line string) (refs []string) {
	for _, m := range regexp.MustCompile(`- `+regexp.QuoteMeta(line)+`.*\[ref=(e\d+)\]`).FindAllStringSubmatch(r.Text, -1) {
		refs = append(refs, m[1])
	}
	return refs
}

func TestGroups(t *testing.T) {
	t.Parallel()
	a := start(t)
	const cards = `
- generic:
  - generic:
    - button "Add"
    - generic: Kettle
    - generic: $9
  - generic:
    - button "Add"
    - generic: Toaster
    - generic: $9
  - generic:
    - button "Add"
    - generic: Blender
    - generic: $9`
	for _, style := range []string{"", "display:inline-block", "display:inline-flex", "display:grid", "float:left", "display:contents"} {
		same(t, tree(t, bare(a.Open(`<div><div>`+card(style, "Kettle")+card(style, "Toaster")+`</div><div>`+card(style, "Blender")+`</div></div>`))), cards)
	}
	same(t, tree(t, bare(a.Open(`<div><div><h1>Staff</h1><button>New</button></div>
		<div><div style="display:flex"><span>Sales</span><span>3</span></div><div style="display:flex"><span>Legal</span><span>4</span></div></div>
		<div><div><label for=a>Name</label><input id=a><p>In full</p></div><div><label for=b>Town</label><input id=b><p>Or city</p></div></div>
		<div><div><p>Unsaved changes</p><div><button>Keep</button><button>Discard</button></div></div></div>
		<div><div><a href=#>A</a><a href=#>B</a></div><div><a href=#>C</a><a href=#>D</a></div></div></div>`))), `
- generic:
  - heading "Staff" [level=1]
  - button "New"
  - generic: Sales 3
  - generic: Legal 4
  - textbox "Name"
  - paragraph: In full
  - textbox "Town"
  - paragraph: Or city
  - generic:
    - paragraph: Unsaved changes
    - button "Keep"
    - button "Discard"
  - link "A"
  - link "B"
  - link "C"
  - link "D"`)
}

func TestLocatorsNameAGroupByItsText(t *testing.T) {
	t.Parallel()
	a := start(t)
	names := []string{"Kettle", "Kettle Pro", "Toaster", "Mug", "Mug"}
	var html strings.Builder
	for _, name := range names {
		html.WriteString(card("", name))
	}
	buttons := refsOf(a.Open(`<div id=shop>`+html.String()+`</div>`), `button "Add"`)
	var locators []string
	for i, want := range []string{"filter({ has: page.getByText('Kettle', { exact: true }) })", "hasText: 'Kettle Pro'", "locator('.card').filter({ hasText: 'Toaster' }).getByRole('button', { name: 'Add' })", "nth-of-type(4)"} {
		r := a.Click(buttons[i])
		r.Has(want)
		locators = append(locators, regexp.MustCompile(`await page\.(.*)\.click\(\)`).FindStringSubmatch(r.Text)[1])
	}
	a.Do("evaluate", args{"function": "() => shop.append(...[...shop.children].reverse())"})
	for i, locator := range locators[:3] {
		a.Click(locator)
		a.Expect("bought", names[i])
	}
	rows := a.Open(`<div><div>Milk <button>Drop</button></div><div>Eggs <button>Drop</button></div></div>`)
	a.Click(refsOf(rows, "button")[1]).Has("locator('body > div > div').filter({ hasText: 'Eggs' }).getByRole('button', { name: 'Drop' })")
}

func TestGroupsComeAndGo(t *testing.T) {
	t.Parallel()
	a := start(t)
	change := func(script string) browsertest.Reply {
		return a.Do("evaluate", args{"function": "() => { " + script + " }"})
	}
	kettle := a.Open(`<h1>Shop</h1><div id=shop>` + card("", "Kettle") + `</div>`).Ref(`button "Add"`)
	second := "shop.insertAdjacentHTML('beforeend', `" + card("", "Toaster") + "`)"
	diff := change(second).Section("Snapshot")
	if strings.Contains(diff, kettle+"]") || strings.Count(diff, `button "Add"`) != 1 {
		t.Errorf("the first card is listed again:\n%s", diff)
	}
	a.Click(kettle)
	if diff := change("shop.lastChild.remove()").Section("Snapshot"); strings.Contains(diff, "button") {
		t.Errorf("the first card is listed again:\n%s", diff)
	}
	a.Click(kettle)

	// No reply shows what the server pushes.
	pushes := make(chan string)
	done := make(chan bool)
	a.HandleFunc("/next", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("done") != "" {
			done <- true
			return
		}
		select {
		case script := <-pushes:
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = fmt.Fprintf(w, "retry: 600000\ndata: %s\n\n", script)
		case <-r.Context().Done():
		}
	})
	for script, refused := range map[string]bool{
		"shop.firstChild.children[1].textContent = 'Blender'":                          true,
		"shop.firstChild.children[1].textContent = 'Blender'; shop.lastChild.remove()": true,
		"shop.lastChild.remove()": false,
	} {
		first := refsOf(a.Open(`<h1>Shop</h1><div id=shop>`+card("", "Kettle")+card("", "Toaster")+`</div><script>var bought = '';
			new EventSource('/next').onmessage = (e) => { eval(e.data); fetch('/next?done=1') }</script>`), "button")[0]
		pushes <- script
		<-done
		if refused {
			a.Fail("click", args{"target": first}, `in "Kettle" and is now`)
			a.Expect("bought", "")
		}
		a.Click(first)
	}
}
