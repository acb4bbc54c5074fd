package guard

import (
	_ "embed"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

//go:embed testdata/channels.js
var channelsScript string

var (
	httpChannels = strings.Fields("fetch tls redirect image frame frameRedirect popup beacon events prefetch worker sharedWorker serviceWorker")
	// Chrome follows the first hint, and the headless shell the second.
	hints = strings.Fields("preconnect speculation")
	// These never reach the proxy, so they are stopped without a report.
	silent      = append(strings.Fields("stun peerUDP webTransport"), hints...)
	allChannels = slices.Concat(silent, httpChannels, strings.Fields("webSocket workerSocket turn peerTCP download"))
)

func channelSite(t *testing.T) *browsertest.Site {
	site := browsertest.NewSite(t)
	site.Page("/", "<body><h1>Home</h1><script>"+channelsScript+"</script>")
	site.HandleFunc("/hop", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
	site.HandleFunc("/script", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, r.FormValue("code"))
	})
	return site
}

// aim has the current page try one channel on a trap of its own, and returns the reply.
func aim(a *browsertest.Agent, session, channel string) (*trap, string) {
	p := newTrap(a.T)
	targets, _ := json.Marshal(map[string]string{channel: p.address})
	return p, a.Do("evaluate", args{"session": session, "function": "() => reach(" + string(targets) + ")"}).Text
}

// The control: with no guard, every channel gets through.
func TestChannelsAreOpenWithoutAGuard(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-settle", "0")
	a.Do("navigate", args{"url": channelSite(t).URL})
	var hinted []*trap
	for _, channel := range allChannels {
		p, _ := aim(a, "", channel)
		if slices.Contains(hints, channel) {
			hinted = append(hinted, p)
		} else {
			browsertest.Eventually(t, channel+" reaches its server", p.reached)
		}
	}
	browsertest.Eventually(t, "a hint reaches its server", func() bool { return slices.ContainsFunc(hinted, (*trap).reached) })
}

// expectClosed tries each channel, and waits until it has failed and been reported.
func expectClosed(a *browsertest.Agent, session string, channels, unreported []string, reached func(*trap) bool) {
	traps := map[string]*trap{}
	for _, channel := range channels {
		p, said := aim(a, session, channel)
		traps[channel] = p
		browsertest.Eventually(a.T, channel+" is reported", func() bool {
			said += a.Do("evaluate", args{"session": session, "function": "() => tried.then(() => 1)"}).Text
			return slices.Contains(unreported, channel) || slices.ContainsFunc(strings.Split(said, "\n"), func(line string) bool {
				return strings.Contains(line, p.address) && strings.Contains(line, "not in --allowed-origins")
			})
		})
	}
	for channel, p := range traps {
		if reached(p) {
			a.T.Errorf("%s got through", channel)
		}
	}
}

func TestAllowedOrigins(t *testing.T) {
	t.Parallel()
	site := channelSite(t)
	down := httptest.NewServer(nil)
	down.Close()
	p := newTrap(t)
	state := write(t, "state.json", `{"cookies": [], "origins": [{"origin": "`+p.url()+`", "localStorage": [{"name": "a", "value": "b"}]}]}`)
	a := browsertest.Start(t, "--timeout-settle", "0", "--allowed-origins", site.URL+";"+down.URL, "--storage-state", state)
	a.Do("navigate", args{"url": site.URL}).Has("Home").Lacks("Blocked")

	a.Fail("navigate", args{"url": p.url() + "/a"}, p.url()+" is blocked", "not in --allowed-origins")
	a.Expect("document.querySelector('h1').textContent", "Home")
	a.Fail("navigate", args{"url": site.URL + "/hop?to=" + p.url() + "/b"}, p.url()+"/b is blocked")
	a.Fail("tabs", args{"action": "new", "url": site.URL + "/hop?to=" + p.url() + "/c", "isolatedContext": "other"}, p.url()+"/c is blocked")
	a.Fail("navigate", args{"url": down.URL}, "net::ERR_CONNECTION_REFUSED")
	if p.reached() {
		t.Error("a navigation got through")
	}

	// A named session has a context of its own, and is alone in hearing of what it does.
	a.Do("navigate", args{"url": site.URL})
	a.Do("navigate", args{"url": site.URL, "session": "named"})
	expectClosed(a, "named", allChannels, silent, (*trap).reached)
	a.Snapshot().Lacks("allowed-origins")
	expectClosed(a, "", []string{"stun", "serviceWorker", "webSocket"}, silent, (*trap).reached)
}

func TestBlockedOriginsAndResources(t *testing.T) {
	t.Parallel()
	blocked, other, image := newTrap(t), newTrap(t), newTrap(t)
	a := browsertest.Start(t, "--blocked-origins", "http://*:"+blocked.port(), "--block-resources", "Images,font,media,stylesheet")
	a.Open(strings.ReplaceAll(`<link rel=stylesheet href=TRAP/a.css><style>@font-face { font-family: f; src: url(TRAP/f) } p { font-family: f }</style>
		<img src=TRAP/a.png alt=Picture><video src=TRAP/a.mp4></video><p>Text<script src="`+other.url()+`"></script>`, "TRAP", image.url())).
		Has("Picture").Lacks("Request failed", "Still pending")
	a.Expect("document.fonts.ready.then(() => [...document.fonts][0].status)", "error")
	a.Do("network_requests", args{"static": true}).Has("a.png => [skipped]").Lacks("FAILED")
	a.Do("network_requests", nil).Lacks("a.png")
	a.Do("console_messages", nil).Lacks("Failed to load")
	a.Do("evaluate", args{"function": "() => fetch('http://a.localhost:" + blocked.port() + "/x').catch(() => 0)"}).
		In("Events").Has("/x => [FAILED] blocked: listed in --blocked-origins").Lacks("Blocked a connection")
	if blocked.reached() || image.reached() || !other.reached() {
		t.Errorf("reached: blocked %v, skipped %v, other %v", blocked.reached(), image.reached(), other.reached())
	}
}

func TestAllowedOriginsOnAnEndpoint(t *testing.T) {
	t.Parallel()
	site := channelSite(t)
	a := browsertest.StartWith(t, mcpclient.Options{Args: []string{"--cdp-endpoint", browsertest.Endpoint(t), "--timeout-settle", "0", "--allowed-origins", site.URL}})
	p := newTrap(t)
	a.Fail("navigate", args{"url": site.URL + "/hop?to=" + p.url() + "/b"}, p.url()+"/b is blocked")
	a.Do("navigate", args{"url": site.URL})
	// Chrome may connect ahead of a navigation, but sends nothing.
	served := func(p *trap) bool { return p.served.Load() }
	expectClosed(a, "", append([]string{"webSocket", "workerSocket"}, httpChannels...), []string{"popup"}, served)
	if served(p) || !strings.Contains(a.Log(), "not WebRTC") {
		t.Errorf("served: %v; log: %s", served(p), a.Log())
	}
}
