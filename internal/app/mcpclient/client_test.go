package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const serveVariable = "MCPCLIENT_TEST_SERVE"

// The test binary doubles as the server.
func TestMain(m *testing.M) {
	if os.Getenv(serveVariable) == "" {
		os.Exit(m.Run())
	}
	s := server.NewMCPServer("test", "1", server.WithRoots())
	add := func(name string, run func(context.Context, mcp.CallToolRequest) *mcp.CallToolResult) {
		s.AddTool(mcp.NewTool(name), func(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return run(ctx, r), nil
		})
	}
	add("echo", func(_ context.Context, r mcp.CallToolRequest) *mcp.CallToolResult {
		return mcp.NewToolResultImage(r.GetString("text", "none"), "aGk=", "image/png")
	})
	add("root", func(ctx context.Context, _ mcp.CallToolRequest) *mcp.CallToolResult {
		result, err := s.RequestRoots(ctx, mcp.ListRootsRequest{})
		if err != nil {
			return mcp.NewToolResultError(err.Error())
		}
		return mcp.NewToolResultText(result.Roots[0].URI)
	})
	hanging, cancelled := make(chan struct{}), make(chan struct{})
	add("hang", func(ctx context.Context, _ mcp.CallToolRequest) *mcp.CallToolResult {
		close(hanging)
		<-ctx.Done()
		close(cancelled)
		return mcp.NewToolResultError("cancelled")
	})
	for name, event := range map[string]chan struct{}{"await_hanging": hanging, "await_cancelled": cancelled} {
		add(name, func(context.Context, mcp.CallToolRequest) *mcp.CallToolResult {
			<-event
			return mcp.NewToolResultText("seen")
		})
	}
	if server.ServeStdio(s) != nil {
		os.Exit(1)
	}
}

func start(t *testing.T, roots ...string) *Client {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel() // The server must outlive this.
	c, err := Start(ctx, Options{Command: os.Args[0], Env: []string{serveVariable + "=1"}, Roots: roots})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}

func call(t *testing.T, c *Client, tool string, args any) Reply {
	t.Helper()
	reply, err := c.Call(t.Context(), tool, args)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestCall(t *testing.T) {
	c := start(t)
	reply := call(t, c, "echo", json.RawMessage(`{"text":"hello"}`))
	if reply.Text != "hello" || len(reply.Images) != 1 || string(reply.Images[0].Data) != "hi" {
		t.Errorf("got %+v, want the text and the decoded image", reply)
	}
	if _, err := c.Call(t.Context(), "echo", []int{1}); err == nil {
		t.Error("a list was taken as arguments")
	}
}

func TestRootsAreOffered(t *testing.T) {
	uri := call(t, start(t, "my files"), "root", nil).Text
	if !strings.HasPrefix(uri, "file:///") || !strings.HasSuffix(uri, "/mcpclient/my%20files") {
		t.Errorf("got root %q, want an absolute, escaped file URL", uri)
	}
}

func TestCancelReachesServer(t *testing.T) {
	c := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	failed := make(chan error, 1)
	go func() {
		_, err := c.Call(ctx, "hang", nil)
		failed <- err
	}()
	call(t, c, "await_hanging", nil)
	cancel()
	if err := <-failed; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
	call(t, c, "await_cancelled", nil)
}
