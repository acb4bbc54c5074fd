package seeing

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const testdata = "../../../../testdata/snapshot"

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(filepath.Join(testdata, name), []byte(got+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	same(t, got, readFile(t, testdata, name))
}

func TestCommonElements(t *testing.T) {
	t.Parallel()
	a := start(t)
	text := tree(t, a.Open(readFile(t, testdata, "common.html")))
	golden(t, "common.yaml", text)
	for i, m := range refPattern.FindAllStringSubmatch(text, -1) {
		if m[1] != "e"+strconv.Itoa(i+1) {
			t.Fatalf("ref number %d in document order is %s", i+1, m[1])
		}
	}
	same(t, tree(t, a.Snapshot()), text)
	golden(t, "common.md", fenced(t, a.Do("read", nil), "Result", "markdown"))
}

func TestNothingIsSaidTwice(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Open(`<div><div id=wrapper><span><a href=/a><span><img alt=Home></span></a></span></div></div><div></div><p></p>
		<h2><a href=/b>Linked</a></h2>
		<table><caption>Prices</caption><tr><th>Item<tr><td><p>Bolt<tr><td><button>Edit</button></table>
		<ul><li><p>Alone</ul>
		<div><label for=n>Name</label></div><div><input id=n placeholder=Name></div>
		<label><input type=checkbox> Accept <a href=/t>terms</a></label>`)
	same(t, refPattern.ReplaceAllString(tree(t, r), ""), `
- generic:
  - link "Home":
    - /url: /a
  - heading [level=2]:
    - link "Linked":
      - /url: /b
  - table "Prices":
    - row:
      - columnheader "Item"
    - row:
      - cell "Bolt"
    - row:
      - cell:
        - button "Edit"
  - list:
    - listitem: Alone
  - textbox "Name"
  - checkbox "Accept terms"
  - link "terms":
    - /url: /t`)
	a.Do("snapshot", args{"target": "#wrapper"}).Has(`link "Home"`).Lacks("Linked")
}

const changing = `<h1>Tasks</h1><p>A page with enough on it for a list of changes to be the shorter way to say what happened.
	It goes on for a while, since a few changed lines and their ancestors take some room too.</p>
	<ul id=list><li>One<li>Two <a href=/2>open</a><li>Three</ul><p id=count>3 left</p>
	<button id=add onclick="list.insertAdjacentHTML('beforeend', '<li>Four')">Add</button>
	<button id=change onclick="count.textContent = '2 left'; add.disabled = true">Change</button>
	<button id=move onclick="list.prepend(list.lastChild)">Move</button>
	<button id=remove onclick="list.children[2].remove()">Remove</button>
	<button id=nothing>Nothing</button>
	<button id=all onclick="document.body.innerHTML = '<h1>Done</h1>'">All</button>`

func TestDiffs(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		page := a.Open(changing + tail)
		for _, step := range [][2]string{{"#add", `
  - list:
    - listitem: Three
+   - listitem: Four`}, {"#change", `
  - generic:
~   - paragraph: 2 left
~   - button "Add" [disabled]`}, {"#move", `
  - list:
+   - listitem: Four
    - listitem: One
-   - listitem: Four`}, {"#remove", `
  - list:
-   - listitem # Two`}} {
			same(a.T, fenced(a.T, bare(a.Click(step[0])), "Snapshot", "diff"), step[1])
		}
		same(a.T, a.Click("#nothing").Section("Snapshot"), "No changes.")
		if was, now := page.Ref("Three"), a.Snapshot().Ref("Three"); was != now {
			a.T.Errorf("the ref of an element went from %s to %s", was, now)
		}
		a.Fail("click", args{"target": page.Ref(`link "open"`)}, "removed")
		same(a.T, tree(a.T, bare(a.Click("#all"))), "- generic:\n  - heading \"Done\" [level=1]")
	})
}

func TestSnapshotModes(t *testing.T) {
	t.Parallel()
	for mode, check := range map[string]func(*browsertest.Agent, browsertest.Reply){
		"diff": func(_ *browsertest.Agent, r browsertest.Reply) { r.Has("```diff", "Four").Lacks("Tasks") },
		"full": func(_ *browsertest.Agent, r browsertest.Reply) { r.Has("```yaml", "Four", "Tasks") },
		"none": func(_ *browsertest.Agent, r browsertest.Reply) { r.Lacks("### Snapshot", "Four") },
		"file": func(a *browsertest.Agent, r browsertest.Reply) {
			link := regexp.MustCompile(`\[Snapshot\]\((.+)\)`).FindStringSubmatch(r.Has("[Snapshot](").Lacks("Four").Text)[1]
			if !filepath.IsAbs(link) {
				link = filepath.Join(a.Dir, link)
			}
			if saved := readFile(a.T, link); !strings.Contains(saved, "Four") || !strings.Contains(saved, "Tasks") {
				a.T.Errorf("the file has:\n%s", saved)
			}
		},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			a := start(t, "--snapshot-mode", mode)
			a.Open(changing)
			check(a, a.Click("#add"))
			a.Snapshot().Has("```yaml", "Four", "Tasks")
		})
	}
}
