package server

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/axwright/axwright/tools"
)

const (
	pageURI    = "browser://page/"
	sessionURI = "browser://sessions/"
)

// addResources offers the current page. origin returns a request that has its caller and session.
func addResources(s *mcpserver.MCPServer, executor *tools.Executor, origin func(context.Context) tools.Request) {
	for _, r := range executor.Resources() {
		read := func(ctx context.Context, asked mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			req := origin(ctx)
			if rest, named := strings.CutPrefix(asked.Params.URI, sessionURI); named {
				name, err := url.PathUnescape(strings.TrimSuffix(rest, "/"+r.Name))
				if err != nil {
					return nil, err
				}
				req.Session = name
			}
			result := executor.ReadResource(ctx, r, req)
			if result.IsError {
				return nil, errors.New(result.Error)
			}
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: asked.Params.URI, MIMEType: r.MIME, Text: result.Value}}, nil
		}
		s.AddResource(mcp.NewResource(pageURI+r.Name, r.Title, mcp.WithResourceDescription(r.Description), mcp.WithMIMEType(r.MIME)), read)
		s.AddResourceTemplate(mcp.NewResourceTemplate(sessionURI+"{session}/"+r.Name, r.Title+" of a named session",
			mcp.WithTemplateDescription(r.Description), mcp.WithTemplateMIMEType(r.MIME)), read)
	}
}
