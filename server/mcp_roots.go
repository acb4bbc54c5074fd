package server

import (
	"context"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
	"github.com/rs/zerolog"
)

// rootsTimeout is for clients that advertise roots and never answer.
const rootsTimeout = 3 * time.Second

const rootsQuestion = "roots"

// roots asks the client for its workspace folders once, and again when it says
// that they have changed.
type roots struct {
	server *mcpserver.MCPServer
	log    zerolog.Logger
	stale  atomic.Bool

	mu    sync.Mutex
	known bool
	paths []string
}

func (r *roots) list(ctx context.Context) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if mcpserver.IsModernRequest(ctx) { // askFirst has asked
		return r.paths
	}
	if stale := r.stale.Swap(false); r.known && !stale {
		return r.paths
	}
	client, ok := mcpserver.ClientSessionFromContext(ctx).(mcpserver.SessionWithClientInfo)
	if !ok || client.GetClientCapabilities().Roots == nil {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, rootsTimeout)
	defer cancel()
	result, err := r.server.RequestRoots(limited, mcp.ListRootsRequest{})
	r.known = ctx.Err() == nil
	if err != nil {
		r.log.Warn().Err(err).Msg("the client did not list its roots")
		return r.paths
	}
	r.paths = localPaths(result)
	return r.paths
}

// askFirst asks a client of 2026-07-28 or later, to which a server sends no
// requests. The question is the call's result and the client repeats the call,
// so it must come before any effect.
func (r *roots) askFirst(next mcpserver.ToolHandlerFunc) mcpserver.ToolHandlerFunc {
	return func(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		client := mcpserver.RequestProtocolInfoFromContext(ctx)
		if client != nil && client.Modern && client.ClientCapabilities != nil && client.ClientCapabilities.Roots != nil && !r.learn(call.Params.MultiRoundTripParams) {
			return mcpserver.NewInputRequestBuilder(rootsQuestion).Roots(rootsQuestion).ToolResult(), nil
		}
		return next(ctx, call)
	}
}

// learn takes the answer from a repeated call, and reports whether the roots are known.
func (r *roots) learn(repeated mcp.MultiRoundTripParams) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch answer := mcpserver.RootsResponse(repeated.InputResponses, rootsQuestion); {
	case answer != nil:
		r.known, r.paths = true, localPaths(answer)
	case repeated.RequestState == rootsQuestion:
		r.known = true
		r.log.Warn().Msg("the client did not list its roots")
	case r.stale.Swap(false):
		r.known = false
	}
	return r.known
}

func localPaths(list *mcp.ListRootsResult) (paths []string) {
	for _, root := range list.Roots {
		if path := localPath(root.URI); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// localPath returns the folder of a file: URI, or "".
func localPath(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" {
		return ""
	}
	remote := u.Host != "" && u.Host != "localhost"
	switch {
	case runtime.GOOS != "windows" && remote:
		return ""
	case runtime.GOOS != "windows":
		return u.Path
	case remote:
		return filepath.FromSlash("//" + u.Host + u.Path)
	}
	return filepath.FromSlash(strings.TrimPrefix(u.Path, "/"))
}
