package service_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func testTransports(t *testing.T, s *service) {
	t.Run("stdio", func(t *testing.T) {
		t.Parallel()
		suite(t, browsertest.Start(t, "--timeout-navigation", "3600000"), "")
	})
	remotes := map[string]mcpclient.Remote{"sse": {URL: "/sse", Protocol: "2024-11-05"}}
	for _, version := range mcp.ValidProtocolVersions {
		remotes[version] = mcpclient.Remote{Protocol: version}
	}
	for name, r := range remotes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r.Token = "ada-token"
			if mcp.IsModernProtocol(r.Protocol) {
				r.URL = "/mcp?session=modern" // that version has no session of its own
			}
			a := s.agent(t, browsertest.NewSite(t), r)
			if got := a.Client.MCP().ProtocolVersion(); got != r.Protocol {
				t.Fatalf("the server speaks %s", got)
			}
			suite(t, a, name)
		})
	}
}

// suite is what must hold on every transport.
func suite(t *testing.T, a *browsertest.Agent, name string) {
	listed, err := a.Client.Tools(t.Context())
	has := func(name string) bool {
		return slices.ContainsFunc(listed, func(tool mcp.Tool) bool { return tool.Name == name })
	}
	if err != nil || !has("browser_click") || has("browser_get_text") {
		t.Fatalf("the tool list is wrong: %v", err)
	}
	page := a.Open(`<button onclick="this.textContent = document.cookie = 'done=1'">Go</button>`)
	a.Click(page.Ref(`button "Go"`)).Has("done=1")
	a.Fail("click", nil, "target")
	resource, err := a.Client.MCP().ReadResource(t.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: "browser://page/snapshot"}})
	if err != nil || !strings.Contains(encode(resource.Contents), "done=1") {
		t.Errorf("the page as a resource: %v, %s", err, encode(resource))
	}

	// While a call hangs it reports progress, and another session goes on.
	var progress atomic.Int32
	a.Client.MCP().OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == "notifications/progress" && n.Params.AdditionalFields["progressToken"] == "slow" {
			progress.Add(1)
		}
	})
	var hang mcp.CallToolRequest
	hang.Params = mcp.CallToolParams{Name: "browser_evaluate", Arguments: args{"function": "() => new Promise(() => {})"}, Meta: &mcp.Meta{ProgressToken: "slow"}}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		if name == "sse" {
			ended <- callAndCancel(ctx, a.Client.MCP().GetTransport(), hang)
			return
		}
		_, err := a.Client.MCP().CallTool(ctx, hang)
		ended <- err
	}()
	browsertest.Eventually(t, "progress is reported", func() bool { return progress.Load() > 0 })
	if name == "" || name == "sse" || mcp.IsModernProtocol(name) { // one of each kind
		other := "beside-" + name
		a.Do("navigate", args{"url": a.Page("/other", "<h1>Other</h1>"), "session": other})
		a.Do("evaluate", args{"function": "() => `[${document.cookie}]`", "session": other}).In("Result").Has("[]")
		a.Do("close", args{"session": other})
	}
	cancel()
	if !errors.Is(<-ended, context.Canceled) {
		t.Fatal("the hanging call ended before it was cancelled")
	}
	a.Expect("document.cookie", "done=1") // which gets no turn unless the cancellation worked
	if name != "" && name != "sse" {
		return
	}
	if shot := a.Do("take_screenshot", nil); len(shot.Images) != 1 || !strings.HasPrefix(string(shot.Images[0].Data), "\x89PNG") {
		t.Errorf("no picture came with:\n%s", shot.Text)
	}
}

// callAndCancel sends the cancellation that mcp-go's client leaves out on SSE.
func callAndCancel(ctx context.Context, wire transport.Interface, call mcp.CallToolRequest) error {
	_, err := wire.SendRequest(ctx, transport.JSONRPCRequest{JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId("hang"), Method: "tools/call", Params: call.Params})
	n := mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION}
	n.Method, n.Params.AdditionalFields = "notifications/cancelled", args{"requestId": "hang"}
	return errors.Join(err, wire.SendNotification(context.WithoutCancel(ctx), n))
}
