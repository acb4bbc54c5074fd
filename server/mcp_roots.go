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
	r.paths = nil
	for _, root := range result.Roots {
		if path := localPath(root.URI); path != "" {
			r.paths = append(r.paths, path)
		}
	}
	return r.paths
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
