package server

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
)

// A page's WebMCP tools come and go with it, and are one session's. So they are
// not registered, but added to each list, and called through a tool that is.

func (m *mcpHandler) listPageTools(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
	for _, d := range m.executor.PageTools(m.request(ctx)) {
		result.Tools = append(result.Tools, toMCPTool(d))
	}
}

func (m *mcpHandler) routePageTool(_ context.Context, _ any, call *mcp.CallToolRequest) {
	if tool, arguments, ok := m.executor.PageToolCall(call.Params.Name, call.GetRawArguments()); ok {
		call.Params = mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: call.Params.Meta}
	}
}

func (m *mcpHandler) announceTools(ctx context.Context) {
	_ = m.server.SendNotificationToClient(ctx, mcp.MethodNotificationToolsListChanged, nil) // the reply says so too
}
