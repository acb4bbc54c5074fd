package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/webmcp"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// Limits on the tools of one tab.
const (
	maxPageTools       = 100
	maxToolDescription = 2000
	maxToolSchema      = 16 << 10
)

// PageTool is a tool that a page has registered through WebMCP. All of it is the page's text.
type PageTool struct {
	Name, Description string
	Schema            json.RawMessage // nil if it has none, or one over the limit
	FrameURL          string          // "" for the top frame

	id      webmcp.ToolID
	session *session
	frame   proto.FrameID
	added   int64 // by b.clock
	// waits is set for a form that is only filled, and left for a person to submit.
	waits bool
}

// pageTools is kept for a tab.
type pageTools struct {
	list []PageTool
	// responses is nil unless a call waits for one.
	responses map[string]*webmcp.EventToolResponded
}

func init() {
	onSetUp(func(s *session) {
		if !s.page.b.cfg.NoWebMCP {
			rpc.Send(s.Session, webmcp.Enable, proto.Empty{})
		}
	})
	listen(sessionEvents, webmcp.ToolsAdded.Method, (*session).onToolsAdded)
	listen(sessionEvents, webmcp.ToolsRemoved.Method, func(s *session, e *webmcp.EventToolsRemoved) {
		for _, t := range e.Tools {
			s.page.dropTool(t.FrameID, t.Name)
		}
	})
	listen(sessionEvents, webmcp.ToolResponded.Method, func(s *session, e *webmcp.EventToolResponded) {
		if responses := kept[pageTools](s.page).responses; responses != nil {
			responses[e.InvocationID] = e
		}
	})
}

// liveTools forgets the tools whose documents have gone. It needs b.mu.
func (p *Page) liveTools() *pageTools {
	tools := kept[pageTools](p)
	tools.list = slices.DeleteFunc(tools.list, func(t PageTool) bool {
		f := p.frames.byID[t.frame]
		return f == nil || f.committed > t.added || p.crashedAt > t.added
	})
	return tools
}

// dropTool needs b.mu.
func (p *Page) dropTool(frame proto.FrameID, name string) {
	tools := p.liveTools()
	tools.list = slices.DeleteFunc(tools.list, func(t PageTool) bool { return t.frame == frame && t.Name == name })
}

func (s *session) onToolsAdded(e *webmcp.EventToolsAdded) {
	p := s.page
	for _, t := range e.Tools {
		p.dropTool(t.FrameID, t.Name)
		added := PageTool{
			Name: t.Name, Description: axtree.Clip(t.Description, maxToolDescription), id: t.ToolID, session: s, frame: t.FrameID, added: p.b.clock,
			waits: t.BackendNodeID != 0 && (t.Annotations == nil || !t.Annotations.Autosubmit),
		}
		if len(t.InputSchema) <= maxToolSchema {
			added.Schema = json.RawMessage(t.InputSchema)
		}
		if f := p.frames.byID[t.FrameID]; f != nil && f != p.frames.main {
			added.FrameURL = cmp.Or(f.url, "about:blank")
		}
		if tools := kept[pageTools](p); len(tools.list) < maxPageTools {
			tools.list = append(tools.list, added)
		}
	}
}

// Tools returns the tools of the tab's documents, those of the top one first.
func (p *Page) Tools() []PageTool {
	list := read(p.b, func() []PageTool { return slices.Clone(p.liveTools().list) })
	slices.SortStableFunc(list, func(a, b PageTool) int { return cmp.Compare(a.FrameURL, b.FrameURL) })
	return list
}

// toolInvocation names its tool by ID or, for a Chrome that gives none, by name.
type toolInvocation struct {
	Frame proto.FrameID   `json:"frameId"`
	ID    webmcp.ToolID   `json:"toolId,omitzero"`
	Name  string          `json:"toolName,omitzero"`
	Input json.RawMessage `json:"input"`
}

var invokeTool = proto.Command[toolInvocation, webmcp.InvokeToolResult]{Method: webmcp.CommandInvokeTool}

// CallTool runs one of Tools as an action. Finished is false if it has not answered.
func (p *Page) CallTool(ctx context.Context, t PageTool, input json.RawMessage) (result Evaluation, err error) {
	result.Outcome, err = p.perform(ctx, func(ctx context.Context, a *action) error {
		if _, _, err := a.subject(ctx, ""); err != nil {
			return err
		}
		a.arm()
		return a.sendLast(ctx, func() error { return a.invoke(ctx, t, input, &result) })
	})
	return result, err
}

func (a *action) invoke(ctx context.Context, t PageTool, input json.RawMessage, result *Evaluation) error {
	p := a.page
	wait := patience(ctx, p.b.cfg.NavigationTimeout)
	overdue := classify(ErrTimeout, "the page's tool did not answer within %v, and was cancelled", wait)
	ctx, cancel := context.WithTimeoutCause(ctx, wait, overdue)
	defer cancel()
	responses := map[string]*webmcp.EventToolResponded{}
	p.b.update(func() { kept[pageTools](p).responses = responses })
	defer p.b.update(func() { kept[pageTools](p).responses = nil })
	call := toolInvocation{Frame: t.frame, ID: t.id, Input: input}
	if t.id == "" {
		call.Name = t.Name
	}
	began, err := rpc.Call(ctx, t.session.Session, invokeTool, call)
	if err != nil {
		return fmt.Errorf("the page's tool could not be called: %w", err)
	}
	var response *webmcp.EventToolResponded
	err = p.b.wait(ctx, func() bool {
		response = responses[began.InvocationID]
		f := p.frames.byID[t.frame]
		return response != nil || t.waits || f == nil || f.committed > t.added
	})
	switch {
	case errors.Is(err, overdue), errors.Is(err, context.Canceled):
		rpc.Send(t.session.Session, webmcp.CancelInvocation, webmcp.CancelInvocationParams(began))
	case err != nil:
	case response == nil && t.waits:
		a.note("The tool fills a form, and does not submit it.")
	case response == nil:
		a.note("The page navigated before the tool answered.")
	case response.Status != webmcp.InvocationStatusCompleted:
		why := cmp.Or(response.ErrorText, string(response.Status))
		if response.Exception != nil {
			why = preview(response.Exception)
		}
		return fmt.Errorf("the page's tool failed: %s", axtree.Quote(axtree.Clip(why, 500)))
	default:
		result.JSON, result.Finished = response.Output, true
	}
	return err
}
