package service_test

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func testNaming(t *testing.T, s *service) {
	site := browsertest.NewSite(t)
	connect := func(token, path, header string) *browsertest.Agent {
		return s.agent(t, site, mcpclient.Remote{Token: token, URL: path, Headers: map[string]string{"X-Browser-Session": header}})
	}
	first := connect("ada-token", "", "cart")
	first.Open("<title>Cart</title>")
	if err := first.Client.Close(); err != nil { // the DELETE must leave a named session alone
		t.Fatal(err)
	}
	connect("ada-token", "/mcp?session=cart", "").Expect("document.title", "Cart")
	connect("ada-token", "/sse?session=cart", "").Expect("document.title", "Cart")
	connect("ada-token", "/mcp?session=other", "cart").Expect("document.title", "Cart")
	connect("ada-token", "", "other").Do("snapshot", args{"session": "cart"}).Has("Cart")
	s.do(t, "POST /v1/execute", script("cart", args{"action": "get_text", "selector": "title"}), ada).is(200, `"value":"Cart"`)
	connect("bob-token", "", "cart").Expect("location.href", "about:blank")
}

func testMadeUpNames(t *testing.T, s *service) {
	site := browsertest.NewSite(t)
	modern := mcpclient.Remote{Token: "ada-token", Protocol: mcp.ProtocolVersion20260728}
	one, two := s.agent(t, site, modern), s.agent(t, site, modern)
	reply := one.Open("<title>Mine</title>")
	name := regexp.MustCompile(`one\.\w{20,}`).FindString(reply.Text)
	if name == "" {
		t.Fatalf("no name was given:\n%s", reply.Text)
	}
	two.Fail("snapshot", nil, "names no session")
	two.Do("snapshot", args{"session": name}).Has("Mine")
}

func testEnds(t *testing.T, s *service) {
	g, id := newGate(t), s.handshake(t, ada)
	s.do(t, "POST /mcp", toolCall("evaluate", args{"function": "() => window.mark = 'kept'"}), ada, id).is(200, "kept")

	ctx, drop := context.WithCancel(t.Context())
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.url+"/mcp", nil) // the address is valid
	req.Header.Set("Authorization", "Bearer ada-token")
	req.Header.Set("Mcp-Session-Id", strings.TrimPrefix(id, "Mcp-Session-Id: "))
	stream, err := s.client.Do(req)
	drop()
	if err != nil || stream.StatusCode != http.StatusOK {
		t.Fatalf("opening the stream: %v, %v", stream, err)
	}
	stream.Body.Close()
	s.do(t, "POST /mcp", toolCall("evaluate", args{"function": "() => window.mark"}), ada, id).is(200, "kept")

	for _, request := range []string{"POST /mcp", "GET /mcp", "DELETE /mcp"} {
		s.do(t, request, toolCall("snapshot", nil), bob, id).is(404)
	}
	running := s.begin(t, "POST /mcp", toolCall("navigate", args{"url": g.url}), ada, id)
	g.await(t)
	s.do(t, "DELETE /mcp", "", ada, id).is(200)
	running().is(200, `"isError":true`, "ended")
	s.do(t, "POST /mcp", toolCall("snapshot", nil), ada, id).is(404, "Initialize")
	s.do(t, "GET /v1/files?session="+strings.TrimPrefix(id, "Mcp-Session-Id: "), "", ada).is(404)
}

func testForeignCancellation(t *testing.T, s *service) {
	const version = "Mcp-Protocol-Version: " + mcp.ProtocolVersion20260728
	meta := args{mcp.MetaKeyProtocolVersion: mcp.ProtocolVersion20260728, mcp.MetaKeyClientCapabilities: args{}}
	cancel := func(meta args) string {
		return encode(args{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": args{"requestId": 1, "_meta": meta}})
	}
	modern, legacy, id := newGate(t), newGate(t), s.handshake(t, ada)
	sessionless := s.begin(t, "POST /mcp", encode(args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": args{
		"name": "browser_navigate", "arguments": args{"url": modern.url}, "_meta": meta,
	}}), ada, version, "Mcp-Method: tools/call", "Mcp-Name: browser_navigate")
	owned := s.begin(t, "POST /mcp", toolCall("navigate", args{"url": legacy.url}), ada, id)
	modern.await(t)
	legacy.await(t)

	s.do(t, "POST /mcp", cancel(meta), bob, version, "Mcp-Method: notifications/cancelled").is(202)
	s.do(t, "POST /mcp", cancel(meta), bob).is(400)
	s.do(t, "POST /mcp", cancel(nil), bob).is(400)
	s.do(t, "POST /mcp", cancel(nil), bob, id).is(404)
	s.do(t, "POST /mcp", cancel(nil), bob, s.handshake(t, bob)).is(202)
	modern.open()
	legacy.open()
	sessionless().is(200, "Through")
	owned().is(200, "Through")

	own := newGate(t)
	owned = s.begin(t, "POST /mcp", toolCall("navigate", args{"url": own.url}), ada, id)
	own.await(t)
	s.do(t, "POST /mcp", cancel(nil), ada, id).is(202)
	if a := owned().is(200).has("Content-Type", "text/event-stream"); a.body != "" {
		t.Errorf("a cancelled call was answered: %s", a.body)
	}
}

func testReplicas(t *testing.T, s *service) {
	s.do(t, "POST /mcp", initialize, ada).has("Mcp-Session-Id", `one\.\w+`).has("X-Replica", "one")
	const foreign = "Mcp-Session-Id: two.abcdefgh"
	s.do(t, "POST /mcp", toolCall("close", args{"session": "routed"}), ada, foreign).is(200, "### Result")
	s.do(t, "POST /mcp", toolCall("close", nil), ada, foreign).is(404)
}

func TestSharedBrowserContext(t *testing.T) {
	t.Parallel()
	s, site := start(t, append(noBrowser, "--shared-browser-context", "--isolated")...), browsertest.NewSite(t)
	first := s.agent(t, site, mcpclient.Remote{})
	first.Open("<title>Ours</title>")
	if err := first.Client.Close(); err != nil {
		t.Fatal(err)
	}
	s.agent(t, site, mcpclient.Remote{Protocol: mcp.ProtocolVersion20260728}).Expect("document.title", "Ours")
	s.do(t, "POST /v1/execute", script("", args{"action": "get_text", "selector": "title"})).is(200, `"value":"Ours"`)
	s.do(t, "PUT /v1/files/a.txt", "a").is(201)
}

func TestBusy(t *testing.T) {
	t.Parallel()
	s, open := start(t, "--max-sessions", "1", "--max-queue", "0"), args{"action": "goto", "url": "about:blank"}
	// A request that names no session gives its own back.
	s.do(t, "POST /v1/execute", script("", open)).is(200, `{"ok":true,"results"`)
	s.do(t, "POST /v1/execute", script("holder", open)).is(200, `{"ok":true`)
	s.do(t, "POST /v1/execute", script("", open)).is(503, "busy").has("Retry-After", `[1-9]\d*`)
	s.do(t, "POST /mcp", toolCall("navigate", args{"url": "about:blank"}), s.handshake(t)).is(200, `"kind":"busy"`).has("Retry-After", `[1-9]\d*`)
	browsertest.Eventually(t, "health says busy", func() bool { return strings.Contains(s.do(t, "GET /health", "").is(503).body, `"busy"`) })
	s.do(t, "DELETE /v1/session?session=holder", "").is(204)
	s.do(t, "GET /health", "").is(200)
}

func TestTransportSessionOutlivesItsBrowserSession(t *testing.T) {
	t.Parallel()
	s := start(t, "--session-timeout", "100ms")
	a := s.agent(t, browsertest.NewSite(t), mcpclient.Remote{})
	a.Open("<h1>Soon gone</h1>")
	browsertest.Eventually(t, "the session has expired", func() bool {
		return strings.Contains(s.do(t, "GET /metrics", "").body, "\nmcp_sessions_expired_total 1")
	})
	a.Fail("snapshot", nil, "session has ended").Has("without a call")
}
