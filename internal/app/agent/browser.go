package agent

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/tools"
)

// Browser is one session, in this process or on a server.
type Browser interface {
	Tools() []model.Tool
	// Call with detail set also takes what the pages did since the last such call.
	Call(ctx context.Context, tool string, arguments json.RawMessage, detail bool) tools.Result
	// Screenshot returns nil if there is none to be had.
	Screenshot(context.Context) []byte
	// Drain returns what the pages have done since the last call.
	Drain(ctx context.Context, awaited func(url string) bool) *tools.Detail
}

// Local is a session of an executor in this process.
type Local struct {
	Executor *tools.Executor
}

// Tools implements Browser.
func (l Local) Tools() (list []model.Tool) {
	for _, d := range l.Executor.Definitions() {
		if !d.Unlisted {
			list = append(list, model.Tool{Name: d.Name, Description: d.Description, Schema: withoutSession(d.Schema)})
		}
	}
	return list
}

// Call implements Browser.
func (l Local) Call(ctx context.Context, tool string, arguments json.RawMessage, detail bool) tools.Result {
	return l.Executor.Call(ctx, tools.Request{Tool: tool, Arguments: arguments, Detail: detail})
}

// Screenshot implements Browser.
func (l Local) Screenshot(ctx context.Context) []byte {
	return l.Executor.Screenshot(ctx, tools.Request{})
}

// Drain implements Browser. It waits for the answers that are awaited.
func (l Local) Drain(ctx context.Context, awaited func(string) bool) *tools.Detail {
	detail, _, err := l.Executor.Drain(ctx, tools.Request{}, awaited)
	if err != nil {
		return &tools.Detail{Gap: tools.Advise(err).Error()}
	}
	return detail
}

// Remote is a session on an MCP server.
type Remote struct {
	*mcpclient.Client
	tools []model.Tool
}

// Dial connects to a server and reads its tools.
func Dial(ctx context.Context, address mcpclient.Remote) (*Remote, error) {
	client, err := mcpclient.Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	var listed struct {
		Tools []struct {
			Name, Description string
			InputSchema       json.RawMessage
		}
	}
	raw, err := client.ToolsJSON(ctx)
	if err == nil {
		err = json.Unmarshal(raw, &listed)
	}
	if err != nil {
		_ = client.Close() // the first error says more
		return nil, err
	}
	r := &Remote{Client: client}
	for _, t := range listed.Tools {
		r.tools = append(r.tools, model.Tool{Name: t.Name, Description: t.Description, Schema: withoutSession(t.InputSchema)})
	}
	return r, nil
}

// Tools implements Browser.
func (r *Remote) Tools() []model.Tool { return r.tools }

// Call implements Browser. A server that is not axwright gives no kind and no detail.
func (r *Remote) Call(ctx context.Context, tool string, arguments json.RawMessage, detail bool) tools.Result {
	var request mcp.CallToolRequest
	request.Params.Name, request.Params.Arguments = tool, arguments
	if detail {
		request.Params.Meta = mcp.NewMetaFromMap(map[string]any{"axwright/detail": true})
	}
	answer, err := r.MCP().CallTool(ctx, request)
	var reply mcpclient.Reply
	if err == nil {
		reply, err = mcpclient.NewReply(answer)
	}
	if err != nil {
		text := fmt.Sprintf("The MCP server did not answer %s: %v.", tool, err)
		return tools.Result{Text: text, Error: text, IsError: true, Kind: tools.KindFatal}
	}
	var meta struct {
		Failure struct{ Kind tools.Kind } `json:"axwright/error"`
		Detail  *tools.Detail             `json:"axwright/detail"`
	}
	if raw, err := json.Marshal(answer.Meta); err == nil {
		_ = json.Unmarshal(raw, &meta) // what does not fit is another server's
	}
	result := tools.Result{
		Text: reply.Text, IsError: reply.IsError, Kind: meta.Failure.Kind, Detail: meta.Detail,
		Error: reply.Section("Error"), Value: reply.Section("Result"), Snapshot: reply.Section("Snapshot"), Events: reply.Section("Events"),
	}
	if result.IsError && result.Error == "" {
		result.Error = "The call failed. " + reply.Text
	}
	return result
}

// Screenshot implements Browser.
func (r *Remote) Screenshot(ctx context.Context) []byte {
	if reply, err := r.Client.Call(ctx, "browser_take_screenshot", nil); err == nil && len(reply.Images) > 0 {
		return reply.Images[0].Data
	}
	return nil
}

// Drain implements Browser. It cannot wait for answers that are still to come.
func (r *Remote) Drain(ctx context.Context, _ func(string) bool) *tools.Detail {
	result := r.Call(ctx, "browser_console_messages", json.RawMessage("{}"), true)
	if result.Detail == nil && result.Kind.Class() != "" && result.Kind.Class() != "caller" {
		return &tools.Detail{Gap: "the MCP server gave no last answer"}
	}
	return result.Detail
}
