package cdp

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/axwire"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

var (
	churnSeed  = flag.Uint64("seed", 1, "the first seed of TestKeptTreeEqualsFresh")
	churnSeeds = flag.Uint64("seeds", 1, "how many seeds it tries in each mode")
)

const churnSteps = 40

// TestKeptTreeEqualsFresh changes a page at random, and after every change
// requires the repaired tree to say what a fresh getFullAXTree says.
func TestKeptTreeEqualsFresh(t *testing.T) {
	for _, mode := range []struct {
		name      string
		largePage int
		padding   int
		frames    bool
		shadows   bool
	}{
		{name: "repaired", largePage: math.MaxInt},
		{name: "lazy", largePage: 1},
		{name: "partial walks", largePage: math.MaxInt, padding: 550},
		{name: "shadow roots", largePage: math.MaxInt, padding: 550, shadows: true},
		{name: "frames", largePage: math.MaxInt, frames: true},
	} {
		t.Run(mode.name, func(t *testing.T) {
			t.Parallel()
			site := browsertest.NewSite(t)
			site.Handle("/", http.FileServer(http.Dir("../testdata/churn")))
			query := url.Values{"padding": {fmt.Sprint(mode.padding)}, "sheet": {site.CrossURL + "/foreign.css"}}
			if mode.shadows {
				query.Set("shadows", "")
			}
			if mode.frames {
				query["frame"] = []string{site.URL + "/page.html", site.CrossURL + "/page.html"}
			}
			p := startPage(t, Config{smallPage: 1, largePage: mode.largePage})
			for seed := *churnSeed; seed < *churnSeed+*churnSeeds; seed++ {
				must(t, p.Navigate(t.Context(), site.URL+"/page.html?"+query.Encode()))
				churn(t, p, seed, mode.frames)
			}
		})
	}
}

// Chrome overlooks that a label has left its radio button, until it builds the
// frame's tree anew as a modal dialog outside closes.
func TestKeptTreeOfAFrameAfterAModalDialog(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Handle("/", http.FileServer(http.Dir("../testdata/churn")))
	ctx, p := t.Context(), startPage(t, Config{smallPage: 1})
	must(t, p.Navigate(ctx, site.URL+"/page.html?frame="+site.CrossURL+"/page.html"))
	view, err := p.Capture(ctx)
	for err == nil && len(view.top.shownDocuments()) < 2 {
		view, err = p.Capture(ctx)
	}
	must(t, err)
	top, inner := view.top, view.top.shownDocuments()[1]
	runIn(t, inner, "document.querySelector('[type=radio]').parentNode.htmlFor = 'far'")
	for _, script := range []string{"", "document.querySelector('dialog').showModal()", "document.querySelector('dialog').close()"} {
		runIn(t, top, script)
		runIn(t, inner, "") // its process hears of the dialog with its next frame
		_, err = p.Capture(ctx)
		must(t, err)
	}
	if got, want := text(&inner.tree.doc), text(fresh(ctx, t, inner, false)); got != want {
		t.Error(firstDifference(got, want))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startPage(t *testing.T, cfg Config) *Page {
	t.Helper()
	cfg.Launch, cfg.SettleLimit, cfg.ActionTimeout = browsertest.Launch(), time.Second, time.Minute
	b, err := Start(t.Context(), cfg, &SessionState{})
	must(t, err)
	t.Cleanup(func() { _ = b.Close() })
	p, err := b.Context().Page(t.Context())
	must(t, err)
	return p
}

func churn(t *testing.T, p *Page, seed uint64, frames bool) {
	t.Helper()
	ctx, random := t.Context(), rand.New(rand.NewPCG(seed, 0))
	view, err := p.Capture(ctx)
	for frames && err == nil && len(view.top.shownDocuments()) < 3 {
		view, err = p.Capture(ctx)
	}
	must(t, err)
	docs := view.top.shownDocuments()
	for step := range churnSteps {
		did := changeAtRandom(t, p, docs[random.IntN(len(docs))], random)
		// Chrome's own late reports would hide what the scan misses.
		p.b.update(func() {
			for _, s := range p.b.sessions {
				s.updated = nil
			}
		})
		view, err := p.Capture(ctx)
		must(t, err)
		if step%2 == 0 && len(view.top.tree.unread) > 0 {
			_, err = view.Viewport(ctx, 200) // the next change meets a tree with gaps
			must(t, err)
			continue
		}
		must(t, view.Complete(ctx))
		for _, d := range view.top.shownDocuments() {
			kept := d.tree.doc
			kept.Frames = nil
			if got, want := text(&kept), text(fresh(ctx, t, d, step%4 == 3)); got != want {
				t.Errorf("seed %d, step %d, after %s:\n%s", seed, step, did, firstDifference(got, want))
				return
			}
		}
	}
}

func changeAtRandom(t *testing.T, p *Page, d *document, random *rand.Rand) string {
	t.Helper()
	ctx := t.Context()
	switch random.IntN(12) {
	case 0, 1:
		var in sequence
		at := point{float64(10 + random.IntN(60)), float64(20 + random.IntN(400))}
		p.input.moveTo(&in, at)
		must(t, (&action{page: p}).wait(ctx, in))
		must(t, d.script.Rendered().Run(ctx))
		return fmt.Sprint("hovering at ", at)
	case 2:
		size := Size{Width: 600 + 200*random.IntN(2), Height: 600}
		must(t, p.Resize(ctx, size))
		return fmt.Sprint("resizing to ", size)
	}
	return runIn(t, d, fmt.Sprintf("churn(%d)", random.Int32()))
}

func runIn(t *testing.T, d *document, script string) string {
	t.Helper()
	ctx, p := t.Context(), d.frame.page
	w := read(p.b, func() world { return d.frame.pageWorld })
	reply, err := rpc.Call(ctx, d.rpc(), runtime.Evaluate, runtime.EvaluateParams{Expression: script, UniqueContextID: w.unique})
	must(t, err)
	if reply.ExceptionDetails != nil {
		t.Fatal(thrown(reply.ExceptionDetails))
	}
	// Focus and hover settle with the next frame, which every action waits for.
	must(t, d.script.Rendered().Run(ctx))
	return string(reply.Result.Value)
}

// fresh is the oracle: the whole tree from Chrome, and with rescan also the
// facts from a walk of every element.
func fresh(ctx context.Context, t *testing.T, d *document, rescan bool) *axtree.Document {
	t.Helper()
	reply, err := rpc.Call(ctx, d.rpc(), axwire.GetFullTree, accessibility.GetFullAXTreeParams{FrameID: d.frame.id})
	must(t, err)
	doc := &axtree.Document{ID: d.id, Body: d.tree.doc.Body, Root: axtree.NodeID(reply.Nodes[0].ID), Facts: d.tree.doc.Facts, Nodes: map[axtree.NodeID]*axtree.Raw{}}
	for i := range reply.Nodes {
		r := reply.Nodes[i].Raw()
		doc.Nodes[r.ID] = r
	}
	if rescan {
		d.tree.valid = false
		must(t, d.tree.sync(ctx, forReply))
		must(t, d.tree.readAll(ctx, d.tree.root()))
		doc.Facts = d.tree.doc.Facts
	}
	return doc
}

// text renders a document with each element's DOM identity for its ref.
func text(doc *axtree.Document) string {
	root := axtree.Build(doc)
	for n := range root.All() {
		n.Ref = axtree.Ref(n.Key.Node)
	}
	return axtree.Render(root, axtree.Options{}).Text
}

func firstDifference(got, want string) string {
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	around := func(lines []string) []string { return lines[max(at-2, 0):min(at+4, len(lines))] }
	return strings.Join(slices.Concat([]string{"kept:"}, around(a), []string{"fresh:"}, around(b)), "\n")
}
