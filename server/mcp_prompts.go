package server

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/axwright/axwright/tools"
)

// addPrompts offers each skill as a prompt, which clients show as a command.
func addPrompts(s *mcpserver.MCPServer, executor *tools.Executor) {
	for _, skill := range executor.Skills() {
		prompt := mcp.NewPrompt(skill.Name, mcp.WithPromptDescription(skill.Description),
			mcp.WithArgument("task", mcp.ArgumentDescription("What to do with this skill")))
		s.AddPrompt(prompt, func(_ context.Context, req mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			text := skill.Body
			if task := strings.TrimSpace(req.Params.Arguments["task"]); task != "" {
				text += "\n\nThe task: " + task
			}
			return mcp.NewGetPromptResult(skill.Description, []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))}), nil
		})
	}
}
