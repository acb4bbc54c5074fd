package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/selector"
)

// Inspection asks for one property of the elements that a selector matches.
type Inspection struct {
	Target string `json:"target"`
	// Property is "exists", "box", "checked", or one of those in internal/injected/world/properties.js.
	Property string `json:"property"`
	Name     string `json:"name"` // of the attribute or style
	// All reads every match. Without it, several matches are an error.
	All bool `json:"all"`
	// Wait waits for a match, as an action does.
	Wait bool `json:"wait"`
	// absence says that no match would be taken as a success.
	absence bool
}

func (q Inspection) wanted() wanted {
	switch {
	case !q.All:
		return oneMatch
	case q.Wait || q.absence:
		return someMatch
	}
	return everyMatch
}

// Inspect returns the property of each match as JSON. It changes nothing.
func (p *Page) Inspect(ctx context.Context, q Inspection) (values []json.RawMessage, err error) {
	err = p.persist(ctx, func(ctx context.Context) error {
		found, err := p.matches(ctx, q)
		values = []json.RawMessage{}
		if err != nil || len(found.ids) == 0 {
			return err
		}
		ctx, cancel := p.withShortTimeout(ctx)
		defer cancel()
		switch q.Property {
		case "exists":
			for range found.ids {
				values = append(values, json.RawMessage("true"))
			}
		case "box":
			boxes, err := found.doc.rects(ctx, found.ids...)
			for _, box := range boxes {
				values = append(values, fmt.Appendf(nil, `{"x":%v,"y":%v,"width":%v,"height":%v}`, box.X, box.Y, box.Width, box.Height))
			}
			return err
		case "checked":
			for _, id := range found.ids {
				checked, err := (&element{doc: found.doc, id: id}).checked(ctx)
				if err != nil {
					return err
				}
				values = append(values, strconv.AppendBool(nil, checked))
			}
		default:
			return found.doc.script.ReadProperty(found.ids, q.Property, q.Name).Into(ctx, &values)
		}
		return nil
	})
	return values, err
}

// matches returns the elements of an inspection as they are now.
func (p *Page) matches(ctx context.Context, q Inspection) (scope, error) {
	steps, err := selector.Parse(q.Target)
	if err != nil {
		return scope{}, err
	}
	top, err := p.refresh(ctx, forQuery)
	if err != nil {
		return scope{}, err
	}
	found, _, err := p.resolve(ctx, top, steps, q.wanted())
	var invalid injected.ScriptError
	switch {
	case errors.As(err, &invalid):
		err = fmt.Errorf("%s is not a valid selector (%w)", quoted(q.Target), err)
	case err != nil:
	case len(found.ids) == 0 && q.Wait:
		err = &retryableError{func(ctx context.Context) error { return p.noMatch(ctx, top, q.Target, steps) }}
	case len(found.ids) > 1 && !q.All:
		err = p.severalMatches(ctx, top, q.Target, found)
	}
	return found, err
}

// Progress is how far a tab has got with loading.
type Progress struct {
	URL        string `json:"url"`
	Navigating bool   `json:"navigating"`
	Parsed     bool   `json:"parsed"`
	Loaded     bool   `json:"loaded"`
	Closed     bool   `json:"closed"`
	// Requests counts all that were ever made, and Pending those under way.
	Requests int `json:"requests"`
	Pending  int `json:"pending"`
	Width    int `json:"width"` // of the viewport, or 0 if it follows the window
	Height   int `json:"height"`
}

// Progress does not ask the page, and is safe for any goroutine.
func (p *Page) Progress() Progress {
	return read(p.b, func() Progress {
		// A tab that was there before we came has no load event to wait for.
		old := p.frames.main.committed <= p.opened
		now := Progress{
			URL: cmp.Or(p.frames.main.url, "about:blank"), Navigating: p.frames.main.navigating(), Parsed: old || !p.frames.main.parsed.IsZero(), Loaded: old || p.frames.main.loaded,
			Closed: p.closed, Requests: p.network.requests.Total(), Width: p.viewport.Width, Height: p.viewport.Height,
		}
		for _, r := range p.network.inflight {
			if r.Type != "eventsource" && (r.frame == "" || p.frames.byID[r.frame] != nil) {
				now.Pending++
			}
		}
		return now
	})
}

// FrameInfo describes a frame of a tab.
type FrameInfo struct {
	ID     string `json:"id"`
	Parent string `json:"parent"` // "" for the top frame
	Name   string `json:"name"`
	URL    string `json:"url"`

	Navigating bool `json:"navigating"`
	Parsed     bool `json:"parsed"`
	Loaded     bool `json:"loaded"`
}

// Frames lists the tab's frames, each before those in it. It is safe for any goroutine.
func (p *Page) Frames(ctx context.Context) []FrameInfo {
	ctx, cancel := context.WithTimeout(ctx, frameGrace)
	defer cancel()
	names := map[proto.FrameID]string{}
	var learn func(*page.FrameTree)
	learn = func(tree *page.FrameTree) {
		names[tree.Frame.ID] = tree.Frame.Name
		for _, child := range tree.ChildFrames {
			learn(child)
		}
	}
	for _, s := range read(p.b, p.frameSessions) {
		// A frame that hangs goes without its name.
		if reply, err := rpc.Call(ctx, s.Session, page.GetFrameTree, proto.Empty{}); err == nil {
			learn(reply.FrameTree)
		}
	}
	var frames []FrameInfo
	var list func(f *frame)
	list = func(f *frame) {
		info := f.info()
		info.Name = names[f.id]
		frames = append(frames, info)
		for _, child := range f.children {
			list(child)
		}
	}
	return read(p.b, func() []FrameInfo { list(p.frames.main); return frames })
}

// FrameLocator returns the start of a locator expression that enters a frame.
func (p *Page) FrameLocator(ctx context.Context, id string) (code string, err error) {
	err = p.persist(ctx, func(ctx context.Context) error {
		f := read(p.b, func() *frame { return p.frames.byID[proto.FrameID(id)] })
		if f == nil {
			return errFrameGone
		}
		if _, err := p.sync(ctx, forQuery); err != nil {
			return err
		}
		d, err := f.responding(ctx)
		if err != nil {
			return err
		}
		owner, err := d.owner(ctx)
		if err != nil {
			return err
		}
		steps := p.stepsFor(ctx, owner)
		if steps == nil {
			return errors.New("no selector matches this frame alone. Use frameLocator")
		}
		code = selector.Code(append(steps, selector.Step{Kind: selector.Frame}))
		return nil
	})
	return code, err
}

// Title asks the page for its title.
func (p *Page) Title(ctx context.Context) (title string, err error) {
	err = p.persist(ctx, func(ctx context.Context) error {
		d, err := p.respondingDocument(ctx)
		if err != nil {
			return err
		}
		ctx, cancel := p.withShortTimeout(ctx)
		defer cancel()
		return d.script.Title().Into(ctx, &title)
	})
	return title, err
}

// Timeouts returns how long actions and navigations wait.
func (c *Context) Timeouts() (action, navigation time.Duration) {
	return c.b.cfg.ActionTimeout, c.b.cfg.NavigationTimeout
}
