package server

import (
	"context"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/axwright/axwright/tools"
)

// addResources offers the current page. origin returns a request that has its caller and session.
func addResources(_ *mcpserver.MCPServer, _ *tools.Executor, _ func(context.Context) tools.Request) {
}
