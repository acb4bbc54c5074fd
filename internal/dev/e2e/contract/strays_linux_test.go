package contract_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestNothingLandsInTheUsersOwnTab(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	const button = `<button onclick="clicks++">Confirm</button><script>var clicks = 0</script>`
	mine, ours := site.Page("/mine", "<title>Mine</title>"+button), site.Page("/ours", button)
	host, _ := runBrowser(t, mine)
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: host})
	var cut atomic.Value // ends the latest connection, as a restart of the browser does
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(r.Context())
		cut.Store(cancel)
		forward.ServeHTTP(w, r.WithContext(ctx))
	}))
	t.Cleanup(proxy.Close)
	devtools := func(path string) (tabs []struct{ ID, URL string }) {
		reply := httptest.NewRecorder()
		forward.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://"+host+path, nil))
		_ = json.Unmarshal(reply.Body.Bytes(), &tabs) // only the list is JSON
		return tabs
	}
	closeByHand := func() {
		browsertest.Eventually(t, "our tab has closed", func() bool {
			for _, tab := range devtools("/json/list") {
				if tab.URL == ours {
					devtools("/json/close/" + tab.ID)
					return false
				}
			}
			return true
		})
	}
	a := browsertest.StartWith(t, mcpclient.Options{Args: []string{"--cdp-endpoint", proxy.URL, "--caps", "network"}})

	a.Do("tabs", args{"action": "new", "url": ours})
	closeByHand()
	a.Fail("click", args{"target": "button"}, "nothing was done", "Tab 0 is current now: "+mine)

	a.Do("tabs", args{"action": "new", "url": ours})
	cut.Load().(context.CancelFunc)()
	closeByHand()
	browsertest.Eventually(t, "the loss is told", func() bool { return a.Do("route_list", nil).Contains("Events", "connection to it was lost") })
	a.Fail("navigate", args{"url": ours}, "nothing was done").Has("Mine")
	a.Click("button")
	a.Expect("clicks", 1)
}
