package server

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/axwright/axwright/tools"
)

const linkQuestion = "live-view"

var (
	errLinkDeclined  = errors.New("the person declined to open the live view")
	errNoElicitation = errors.New("the client could not show the link")
)

// linkDeclined leaves the request standing, as the person may still open the view by themselves.
func linkDeclined() *mcp.CallToolResult {
	return toMCP(tools.Refusal(tools.KindDenied, sentence(errLinkDeclined)+" Ask them in the conversation how to go on."))
}

// declinedLink reports whether a repeated call brings the person's refusal of invite's question.
func declinedLink(call mcp.CallToolRequest) bool {
	answer := mcpserver.ElicitationResponse(call.Params.InputResponses, linkQuestion)
	return answer != nil && answer.Action == mcp.ElicitationResponseActionDecline
}

// invite has the client offer the person the link that a result has for them, and
// goes on waiting. A client that cannot gets the result, for its agent to pass on.
func (m *mcpHandler) invite(ctx context.Context, req tools.Request, result tools.Result) *mcp.CallToolResult {
	question := mcp.ElicitationParams{Mode: mcp.ElicitationModeURL, ElicitationID: rand.Text(), Message: result.Invitation.Message, URL: result.Invitation.URL}
	opensLinks := func(c *mcp.ClientCapabilities) bool {
		return c != nil && c.Elicitation != nil && c.Elicitation.URL != nil
	}
	if client := mcpserver.RequestProtocolInfoFromContext(ctx); client != nil && client.Modern {
		if !opensLinks(client.ClientCapabilities) {
			return toMCP(result)
		}
		return mcpserver.NewInputRequestBuilder(linkQuestion).Elicit(linkQuestion, question).ToolResult() // the client repeats the call
	}
	session := mcpserver.ClientSessionFromContext(ctx)
	client, known := session.(mcpserver.SessionWithClientInfo)
	if _, asks := session.(mcpserver.SessionWithElicitation); !asks || !known || !opensLinks(new(client.GetClientCapabilities())) {
		return toMCP(result)
	}

	// The answer may take as long as the person does, so the call waits beside it.
	waiting, stop := context.WithCancelCause(ctx)
	var asker sync.WaitGroup
	asker.Go(func() {
		switch answer, err := m.server.RequestURLElicitation(waiting, session, question.ElicitationID, question.URL, question.Message); {
		case err != nil:
			stop(errNoElicitation)
		case answer.Action == mcp.ElicitationResponseActionDecline:
			stop(errLinkDeclined)
		}
	})
	waited := m.executor.Call(waiting, req)
	stop(nil)
	asker.Wait()
	switch {
	case errors.Is(waited.Err, errLinkDeclined):
		return linkDeclined()
	case errors.Is(waited.Err, errNoElicitation):
		return toMCP(result)
	}
	return toMCP(waited)
}
