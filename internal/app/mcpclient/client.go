// Package mcpclient drives an MCP server over stdio or HTTP, as an agent's host would.
package mcpclient

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// Options says how to start a server.
type Options struct {
	Command string
	Args    []string
	Env     []string // KEY=value, on top of this process's environment
	Dir     string
	Roots   []string  // folders offered as MCP roots; none leaves the capability out
	Stderr  io.Writer // nil discards the server's log
}

// Client is the connection to a server. It is safe for concurrent use.
type Client struct {
	mcp *client.Client
	cmd *exec.Cmd // nil over HTTP
}

// Start runs the server and shakes hands. ctx bounds the handshake only: the
// process lives until Close.
func Start(ctx context.Context, o Options) (*Client, error) {
	if o.Command == "" {
		return nil, errors.New("no server command given")
	}
	// The initialize handshake is the one that every server speaks; probing for
	// a newer one costs a round trip.
	options := []client.ClientOption{client.WithProtocolVersion(mcp.LATEST_LEGACY_PROTOCOL_VERSION)}
	if len(o.Roots) > 0 {
		offered, err := newRoots(o.Roots)
		if err != nil {
			return nil, err
		}
		options = append(options, client.WithRootsHandler(offered))
	}

	cmd := command(o)
	stdio := transport.NewStdioWithOptions(o.Command, nil, nil, transport.WithCommandFunc(
		func(context.Context, string, []string, []string) (*exec.Cmd, error) { return cmd, nil }))
	c := &Client{mcp: client.NewClient(stdio, options...), cmd: cmd}
	if err := c.mcp.Start(context.WithoutCancel(ctx)); err != nil {
		return nil, fmt.Errorf("start %s: %w", o.Command, err)
	}

	if err := c.initialize(ctx); err != nil {
		return nil, fmt.Errorf("handshake with %s: %w", o.Command, errors.Join(err, c.Close()))
	}
	return c, nil
}

func (c *Client) initialize(ctx context.Context) error {
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: "axwright-client", Version: "1"}
	_, err := c.mcp.Initialize(ctx, hello)
	return err
}

// MCP returns the underlying client, for what Client has no method for.
func (c *Client) MCP() *client.Client { return c.mcp }

func command(o Options) *exec.Cmd {
	cmd := exec.Command(o.Command, o.Args...) //nolint:noctx // Close ends it.
	cmd.Dir = o.Dir
	cmd.Env = append(os.Environ(), o.Env...)
	// Left nil, mcp-go would close the pipe before the server has exited, and a
	// last log line would kill it with SIGPIPE.
	cmd.Stderr = o.Stderr
	if cmd.Stderr == nil {
		cmd.Stderr = io.Discard
	}
	// A child of the server may keep stderr open after the server has gone.
	cmd.WaitDelay = time.Second
	return cmd
}

// Call runs a tool. args is nil or anything that marshals to a JSON object. A
// tool's own failure is a Reply with IsError set, not an error. Cancelling ctx
// cancels the call on the server too, except over legacy SSE.
func (c *Client) Call(ctx context.Context, tool string, args any) (Reply, error) {
	raw, err := json.Marshal(args)
	switch {
	case err != nil:
		return Reply{}, fmt.Errorf("%s: encode arguments: %w", tool, err)
	case string(raw) == "null":
		raw = []byte("{}")
	case raw[0] != '{':
		return Reply{}, fmt.Errorf("%s: arguments must be a JSON object, got %.40s", tool, raw)
	}
	var request mcp.CallToolRequest
	request.Params.Name = tool
	request.Params.Arguments = json.RawMessage(raw)
	result, err := c.mcp.CallTool(ctx, request)
	if err != nil {
		return Reply{}, fmt.Errorf("%s: %w", tool, err)
	}
	return NewReply(result)
}

// Tools lists the server's tools.
func (c *Client) Tools(ctx context.Context) ([]mcp.Tool, error) {
	result, err := c.mcp.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return nil, fmt.Errorf("list tools: %w", err)
	}
	return result.Tools, nil
}

// ToolsJSON returns the result of tools/list as the server wrote it. Tools
// loses what mcp.Tool has no field for, so sizes are measured on this.
func (c *Client) ToolsJSON(ctx context.Context) (json.RawMessage, error) {
	response, err := c.mcp.GetTransport().SendRequest(ctx, transport.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION,
		ID:      mcp.NewRequestId("tools-" + rand.Text()),
		Method:  string(mcp.MethodToolsList),
	})
	if err == nil && response.Error != nil {
		err = response.Error.AsError()
	}
	if err != nil {
		return nil, fmt.Errorf("list tools: %w", err)
	}
	return response.Result, nil
}

// PID is the process ID of a server that Start ran.
func (c *Client) PID() int { return c.cmd.Process.Pid }

// Close closes the server's stdin and waits for it to exit. A server that stays
// for two seconds gets SIGTERM, and later SIGKILL. An unclean exit is an error.
func (c *Client) Close() error { return c.mcp.Close() }

type roots []mcp.Root

func newRoots(dirs []string) (roots, error) {
	var list roots
	for _, dir := range dirs {
		abs, err := filepath.Abs(dir)
		if err != nil {
			return nil, fmt.Errorf("root %q: %w", dir, err)
		}
		// A Windows path starts with its drive, a URL's path with a slash.
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/")}
		list = append(list, mcp.Root{URI: uri.String(), Name: filepath.Base(abs)})
	}
	return list, nil
}

func (r roots) ListRoots(context.Context, mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	return &mcp.ListRootsResult{Roots: r}, nil
}
