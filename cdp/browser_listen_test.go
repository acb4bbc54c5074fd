package cdp

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/rpc"
)

// heard is the state of a listener that is all in this file.
type heard struct{ payloads, urls []string }

func init() {
	onSetUp(func(s *session) { s.addBinding("tell") })
	onBinding("tell", func(s *session, payload string) {
		h := kept[heard](s.page)
		h.payloads = append(h.payloads, payload)
	})
	listen(sessionEvents, page.NavigatedWithinDocument.Method, func(s *session, e *page.EventNavigatedWithinDocument) {
		h := kept[heard](s.page)
		h.urls = append(h.urls, e.URL)
	})
}

func TestListenersAndSubscriptions(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Hello") }))
	defer site.Close()
	p := startPage(t, Config{})
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	must(t, p.Navigate(ctx, site.URL))
	evaluate := func(t *testing.T, source string) {
		_, err := p.Evaluate(ctx, source, "")
		must(t, err)
	}

	t.Run("a listener hears beside the others", func(t *testing.T) {
		evaluate(t, `location.hash = "a"`)
		w := read(p.b, func() world { return p.frames.main.world })
		must(t, rpc.Send(w.session.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: `tell("1"), tell("2")`, UniqueContextID: w.unique}).Err(ctx))
		got, want := read(p.b, func() heard { return *kept[heard](p) }), heard{[]string{"1", "2"}, []string{site.URL + "/#a"}}
		if !reflect.DeepEqual(got, want) || p.Info().URL != want.urls[0] {
			t.Errorf("heard %v at %s, want %v", got, p.Info().URL, want)
		}
	})

	t.Run("subscriptions share no events and no routes", func(t *testing.T) {
		first, second := p.c.Subscribe(), p.c.Subscribe()
		defer second.Close(ctx)
		await := func(w *Subscription, kind string) PageEvent {
			for {
				must(t, w.Wait(ctx))
				for _, e := range w.Take() {
					if e.Kind == kind {
						return e
					}
				}
			}
		}
		evaluate(t, `Object.assign(document.createElement("a"), {href: "/", download: "a.txt"}).click()`)
		await(first, "downloaded")
		p.c.TakeEvents()
		if d := await(second, "downloaded").Download; d.Name != "a.txt" || d.Path == "" {
			t.Errorf("the second subscription got %+v", d)
		}

		for i, w := range []*Subscription{first, second} {
			must(t, p.c.AddRoute(ctx, w.Route(i, nil, strconv.Itoa(i), regexp.MustCompile("/never"))))
		}
		second.AnswersDialogs(p, true)
		first.Close(ctx)
		if routes := p.c.Routes(); len(routes) != 1 || routes[0].Pattern != "1" {
			t.Errorf("closing the first left %+v", routes)
		}
		rpc.Send(p.session.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: `alert("Hi")`})
		if d := await(second, "dialog").Dialog; d.Message != "Hi" {
			t.Errorf("the second subscription got %+v", d)
		}
	})
}
