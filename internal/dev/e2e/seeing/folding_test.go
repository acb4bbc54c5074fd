package seeing

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

const budget = 32 << 10

// repeat fills in format for the numbers below n.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func table(rows int) string {
	return "<table><tr><th>Name<th>Action" + repeat(rows, "<tr id=r%[1]d><td>Item %[1]d.<td><button id=b%[1]d>Edit</button>") + "</table>"
}

// within returns a reply's snapshot, which must keep to limit bytes.
func within(t *testing.T, r browsertest.Reply, limit int) string {
	t.Helper()
	if size := len(r.Section("Snapshot")); size > limit {
		t.Fatalf("the snapshot has %d bytes, over %d", size, limit)
	}
	return fenced(t, r, "Snapshot", "yaml")
}

var foldLine = regexp.MustCompile(`- folded \[ref=(e\d+)\] \[offset=(\d+)\]|\[ref=(e\d+)\] \[folded\]`)

// unfold follows every fold line, as an agent would, and returns all it saw.
func unfold(a *browsertest.Agent, first browsertest.Reply, extra args) string {
	a.T.Helper()
	var all strings.Builder
	opened := map[string]bool{}
	for queue := []browsertest.Reply{first}; len(queue) > 0; queue = queue[1:] {
		text := within(a.T, queue[0], budget)
		all.WriteString(text + "\n")
		for _, m := range foldLine.FindAllStringSubmatch(text, -1) {
			if opened[m[0]] {
				continue
			}
			opened[m[0]] = true
			offset, _ := strconv.Atoi(m[2])
			// A reply that starts at an offset folds what precedes it.
			if m[2] == "0" && queue[0].Text != first.Text && strings.HasPrefix(strings.TrimSpace(strings.SplitN(text, "\n", 3)[1]), m[0]) {
				continue
			}
			call := args{"target": m[1] + m[3], "offset": offset}
			maps.Copy(call, extra)
			queue = append(queue, a.Do("snapshot", call))
		}
	}
	return all.String()
}

func TestFoldLinesReachEveryItem(t *testing.T) {
	t.Parallel()
	const item = "<div><span>Item %d.</span> <button>Edit</button></div>"
	for name, c := range map[string]struct {
		items int
		html  string
	}{
		"table":         {3000, table(3000)},
		"small table":   {400, table(400)},
		"blocks":        {3000, "<div>" + repeat(3000, item) + "</div>"},
		"blocks in box": {3000, "<div id=box style='overflow: hidden'>" + repeat(3000, item) + "</div>"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := start(t)
			first := a.Open("<h1>Top</h1>"+c.html+"<h2>End</h2>").Has("Item 0.", `heading "End"`, "- folded")
			tree(t, first)
			seen := map[string]bool{}
			for _, item := range regexp.MustCompile(`Item \d+\.`).FindAllString(withoutSummaries(unfold(a, first, nil)), -1) {
				seen[item] = true
			}
			if len(seen) != c.items {
				t.Errorf("reached %d of %d items", len(seen), c.items)
			}
		})
	}
}

func withoutSummaries(text string) string {
	return regexp.MustCompile(`(?m)^.*(- folded |\[folded\]).*$`).ReplaceAllString(text, "")
}

func TestFoldLinesReachAllOfTheManual(t *testing.T) {
	t.Parallel()
	a := start(t)
	first := a.Do("navigate", args{"url": a.Manual(t) + "library/stdtypes.html"}).Has(`heading "Built-in Types"`, `heading "Mapping Types — dict"`)
	tree(t, first)
	lines := func(text string) map[string]bool {
		set := map[string]bool{}
		for line := range strings.SplitSeq(text, "\n") {
			set[strings.TrimSpace(line)] = true
		}
		return set
	}
	// The reply to an action is terse, and so lacks some lines on purpose.
	seen := lines(unfold(a, a.Snapshot(), nil))
	whole := lines(fenced(t, a.Do("snapshot", args{"maxBytes": 0}).Lacks("[folded]", "- folded"), "Snapshot", "yaml"))
	var missed []string
	for line := range whole {
		if !seen[line] {
			missed = append(missed, line)
		}
	}
	if len(whole) < 3000 || len(missed) > 0 {
		t.Errorf("missed %d of %d lines, such as %q", len(missed), len(whole), missed[:min(len(missed), 30)])
	}
}

func TestFoldingKeepsWhatMatters(t *testing.T) {
	t.Parallel()
	for _, rows := range []int{500, 3000} {
		t.Run(strconv.Itoa(rows), func(t *testing.T) {
			t.Parallel()
			a := start(t)
			a.Open(recorder + "<h1>Top</h1>" + table(rows) + `<h2>End</h2><nav aria-label=Pages><a href=/2>Next</a></nav>
				<div role=dialog aria-label=Help><button>Got it</button></div>`)
			a.Eval("(b450.focus({preventScroll: true}), r300.scrollIntoView(), 1)")
			for _, limit := range []int{budget, 8000} {
				r := a.Do("snapshot", args{"maxBytes": limit})
				within(t, r, limit)
				r.Has(`"Item 300."`, `"Item 315."`, `button "Edit" [active]`, `button "Got it"`, `heading "Top"`, `heading "End"`, `navigation "Pages"`, "- folded")
				// A cell that is shown without its button would pass for plain text.
				r.Lacks(`cell "Edit" [ref=`)
			}

			found := a.Do("find", args{"text": "item 123."}).Has("Found 1 match")
			a.Click(found.Ref(`button "Edit"`))
			a.Expect("hits", []string{"b123"})
			a.Do("find", args{"regex": `Item 4\d\.`, "maxResults": 3, "offset": 2}).Has("Found 10 matches", "Item 42.", "Item 44.", "offset=5").Lacks("Item 41.", "Item 45.")
			a.Do("find", args{"text": "absent"}).Has("No matches")

			bare(a.Do("snapshot", args{"depth": 1})).Has(fmt.Sprintf("- table [folded]: %d rows (%d buttons)", rows+1, rows), `heading "End"`).Lacks("Item")
			if n := strings.Count(a.Do("snapshot", args{"maxBytes": 0}).Lacks("folded").Text, `button "Edit"`); n != rows {
				t.Errorf("with no budget there are %d buttons", n)
			}
			a.Fail("snapshot", args{"target": "table", "offset": rows + 1}, "past the end")
		})
	}
}

func TestInteractiveOnly(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Open(recorder + `<h1>Top</h1><p>Prose <a href=/x>link</a><select aria-label=Size><option>S<option selected>M</select>` + table(1500))
	first := a.Do("snapshot", args{"interactive": true})
	tree(t, first)
	bare(first).Has(`- link "link"`, `- combobox "Size": M`, `- button "Edit" # Item 7.`, "[interactive]").Lacks("Top", "Prose", "cell")
	last := first
	last.Text = unfold(a, first, args{"interactive": true})
	a.Click(last.Ref("# Item 1499."))
	a.Expect("hits", []string{"b1499"})
}

func TestHugeText(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Open("<p>"+repeat(30000, "w%d ")+"</p><button>After</button>").Has("w0 w1", "more bytes: use browser_read", `button "After"`)
	within(t, r, budget)
	tree(t, r)
	if found := a.Do("find", args{"text": "w25000"}).Has("w24999 w25000 w25001"); len(found.Text) > 2000 {
		t.Errorf("one match takes %d bytes", len(found.Text))
	}
	same(t, strings.Join(strings.Fields(readAll(a)), " "), repeat(30000, "w%d ")+"After")
}
