package seeing

import (
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// readAll joins the pages of browser_read.
func readAll(a *browsertest.Agent) string {
	a.T.Helper()
	var pages []string
	for more := true; more; {
		r := a.Do("read", args{"page": len(pages) + 1})
		if len(r.Text) > budget {
			a.T.Fatalf("a page has %d bytes", len(r.Text))
		}
		pages, more = append(pages, fenced(a.T, r, "Result", "markdown")), strings.Contains(r.Text, "Pass page=")
	}
	a.Fail("read", args{"page": len(pages) + 1}, "no page")
	return strings.Join(pages, "\n\n")
}

func TestMarkdown(t *testing.T) {
	t.Parallel()
	a := start(t)
	for _, c := range [][2]string{
		{"<p># no *stress* [here]<p>&gt;&gt;&gt; a_b", "\\# no \\*stress\\* \\[here\\]\n\n\\>>> a_b"},
		{"<pre><code class=language-py>a = 1 \n\n\nb = '~~~'</code></pre>", "~~~~py\na = 1 \n\n\nb = '~~~'\n~~~~"},
		{"<p>Use <code>a`b</code>, <del>not</del> <a href='/x(1)'>this</a>", "Use `` a`b ``, ~~not~~ [this](/x%281%29)"},
		{"<ol start=3><li><p>One<p>More<li>Two<ul><li>Inner</ul></ol>", "3. One\n\n   More\n4. Two\n   - Inner"},
		{"<blockquote></blockquote><blockquote><p>A<p>B</blockquote>", "> A\n>\n> B"},
		{"<table><tr><th colspan=2>A|B<th>C<tr><td rowspan=2>1<td>2<td>3<tr><td>4<td>5</table>", "| A\\|B |  | C |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n|  | 4 | 5 |"},
		{"<div role=grid><div role=row><div role=columnheader>A</div></div><div role=row><div role=gridcell>1</div></div></div>", "| A |\n| --- |\n| 1 |"},
		{"<table><tr><td><h1>Layout</h1><td>Side</table>", "# Layout\n\nSide"},
	} {
		a.Open(c[0])
		same(t, fenced(t, a.Do("read", nil), "Result", "markdown"), c[1])
	}

	r := a.Open(`<h1>Outside</h1><article><h2>Inside</h2></article><iframe srcdoc="<p>Framed<p>Other"></iframe>`)
	for target, want := range map[string]string{"article": "## Inside", r.Ref("iframe"): "Framed\n\nOther", r.Ref("Framed"): "Framed"} {
		same(t, fenced(t, a.Do("read", args{"target": target}), "Result", "markdown"), want)
	}
}

func TestReadingTheManual(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Do("navigate", args{"url": a.Manual(t) + "library/stdtypes.html"})
	r.Text = readAll(a)
	r.Has("\n# Built-in Types\n", "## Boolean Operations — `and`, `or`, `not`", "[`repr()`](/manual/library/functions.html#repr)",
		"| Operation | Result | Notes |\n| --- | --- | --- |\n| `x or y` |", "**str.isspace()**", "~~~\n>>> 'BANANA'.isupper()\nTrue\n", "Footnotes").Lacks("¶")

	found := a.Do("find", args{"text": "'BANANA'.isupper()"}).Has(`>>> 'BANANA'.isupper()\nTrue\n`)
	a.Do("read", args{"target": found.Ref("BANANA")}).Has("'banana'.isupper()").Lacks("Built-in Types")
	a.Click(a.Do("find", args{"regex": `link "bytes.fromhex\(\)"`}).Ref(`link "bytes.fromhex()"`))
	a.Expect("location.hash", "#bytes.fromhex")
}
