//go:build apps

package apps

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/dev/peers"
)

// A floor that ends before a person could go on would be too low.
func TestSigns(t *testing.T) {
	const (
		cover  = `<div style="position:fixed; inset:0"></div>`
		far    = `<div style="height:200px; overflow:auto"><p style="margin-top:3000px">Saved</p></div>`
		framed = `<iframe srcdoc="<p>Saved</p>"></iframe>`
	)
	cases := []struct {
		name, html string
		come, gone bool
	}{
		{"plain", `<p>Saved</p>`, true, false},
		{"hidden", `<p hidden>Saved</p>`, false, true},
		{"under a cover", `<p>Saved</p>` + cover, false, false},
		{"on a cover", `<p>Saved</p>` + cover + `<p style="position:fixed">Saved</p>`, true, false},
		{"on a cover, and deaf to the pointer", cover + `<p style="position:fixed; pointer-events:none">Saved</p>`, true, false},
		{"under a small thing", `<p>Saved</p><div style="position:fixed; inset:0; height:60px"></div>`, true, false},
		{"scrolled away", far, true, false},
		{"scrolled away under a cover", far + cover, false, false},
		{"in a frame", framed, true, false},
		{"in a frame under a cover", framed + cover, false, false},
		{"inert", `<p inert>Saved</p>`, false, false},
		{"behind a modal dialog", `<p>Saved</p><dialog id=d>Sure?</dialog><script>d.showModal()</script>`, false, false},
		{"in a modal dialog", `<dialog id=d>Saved</dialog><script>d.showModal()</script>`, true, false},
		{"before its scripts", `<p>Saved</p><script defer src="/never"></script>`, false, false},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/never" {
			<-r.Context().Done()
		} else if i, err := strconv.Atoi(r.URL.Path[1:]); err == nil {
			_, _ = io.WriteString(w, "<!doctype html>"+cases[i].html+"<title>"+r.URL.Path+"</title>")
		}
	}))
	t.Cleanup(server.Close)
	b := openTab(t, newSuite(t).Browser, server.URL)
	for i, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			ctx, path := t.Context(), "/"+strconv.Itoa(i)
			open, err := b.prepare(ctx, move{Tool: "browser_navigate", Args: peers.Arguments{URL: path}})
			must(t, err, open(ctx))
			browsertest.Eventually(t, "the page is parsed", func() bool {
				reply, err := rpc.Call(ctx, b.session, runtime.Evaluate, runtime.EvaluateParams{
					Expression: `document.title == "` + path + `" && document.readyState == (document.querySelector("[defer]") ? "interactive" : "complete")`,
				})
				return err == nil && string(reply.Result.Value) == "true"
			})
			var come, gone bool
			must(t, b.script(ctx, &come, "shown", []sign{{Text: "Saved"}}), b.script(ctx, &gone, "shown", []sign{{Text: "Saved", Absent: true}}))
			if come != c.come || gone != c.gone {
				t.Errorf("come %t and gone %t, want %t and %t", come, gone, c.come, c.gone)
			}
		})
	}
}
