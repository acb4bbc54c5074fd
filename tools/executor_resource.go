package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

// maxResource caps a resource, which a client reads whole.
const maxResource = 4 << 20

// Resource is a text about the current page that a client can attach to a prompt.
type Resource struct {
	Name, Title, Description, MIME string

	// tools show the same, so the policy must allow them all.
	tools []*tool
	read  func(context.Context, *cdp.Page) (string, error)
}

// Resources returns the resources that the tool policy allows.
func (e *Executor) Resources() []Resource {
	var allowed []Resource
	for _, r := range []Resource{
		{"snapshot", "Page snapshot", "The current tab's whole accessibility tree, with refs.", "text/yaml", []*tool{snapshotTool}, readSnapshot},
		{"html", "Page HTML", "The markup of the current tab's top document, as it is now.", "text/html", []*tool{readTool, snapshotTool},
			func(ctx context.Context, p *cdp.Page) (string, error) { return p.HTML(ctx) }},
	} {
		if e.permitAll(r.tools) == nil {
			allowed = append(allowed, r)
		}
	}
	return allowed
}

func (e *Executor) permitAll(tools []*tool) error {
	for _, t := range tools {
		if err := e.cfg.Policy.permit(t, nil); err != nil {
			return err
		}
	}
	return nil
}

// readSnapshot leaves alone what the next diff is compared with.
func readSnapshot(ctx context.Context, p *cdp.Page) (string, error) {
	view, err := p.Capture(ctx)
	if err == nil {
		err = view.Complete(ctx)
	}
	if err != nil {
		return "", err
	}
	out := renderTree(view.Root, axtree.Options{Budget: usable(maxResource)})
	view.Shown(out)
	return out.Text, nil
}

// ReadResource reads a resource in the request's session; the text is the
// result's Value. It starts no browser, and the session's events stay for its
// next reply. Observers see it as a call of the tool that shows the same.
func (e *Executor) ReadResource(ctx context.Context, r Resource, req Request) Result {
	req.Tool, req.Arguments = r.tools[0].name, nil
	c := e.newCall(req)
	c.tool = r.tools[0]
	c.err = readResource(ctx, c, r)
	c.req.Arguments = fmt.Appendf(nil, `{"resource":%q}`, r.Name)
	result := c.result()
	c.observe(result)
	return result
}

var errNoPage = withKind(KindNotFound, errors.New("this session has no page. Open one with browser_navigate"))

func readResource(ctx context.Context, c *call, r Resource) error {
	s, key, err := c.admit()
	if err == nil {
		err = c.executor.permitAll(r.tools)
	}
	if err != nil {
		return withKind(KindInvalid, err)
	}
	if c.madeUp {
		c.name = ""
		return errNoPage
	}
	var release func()
	if ctx, c.session, release, err = c.executor.acquire(ctx, key); err != nil {
		return err
	}
	defer release()
	if err := c.checkTurn(s); err != nil {
		return err
	}
	if TakenOver(c.session) {
		return errTakenOver
	}
	p := c.current()
	if p == nil {
		return errNoPage
	}
	text, err := r.read(ctx, p)
	if err != nil {
		return err
	}
	if text = c.redact(text); len(text) > maxResource {
		text = fmt.Sprintf("%s\nCut at %d of %d bytes.", strings.ToValidUTF8(text[:maxResource], ""), maxResource, len(text))
	}
	c.Results = []string{text}
	return nil
}
