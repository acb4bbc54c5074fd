package server

import (
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/axwright/axwright/tools"
)

func addPrompts(*mcpserver.MCPServer, *tools.Executor) {}
