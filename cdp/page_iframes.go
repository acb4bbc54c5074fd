package cdp

import (
	"context"
	"errors"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
)

// frameMark is what has been told of an iframe.
type frameMark struct {
	committed int64
	url       string
}

// info needs b.mu. Only the browser knows the frame's name.
func (f *frame) info() FrameInfo {
	old := f.committed <= f.page.opened // it has no load event to wait for
	info := FrameInfo{ID: string(f.id), URL: f.url, Navigating: f.navigating(), Parsed: old || !f.parsed.IsZero(), Loaded: old || f.loaded}
	if f.parent != nil {
		info.Parent = string(f.parent.id)
	}
	return info
}

// collectFrames tells of the iframes that have come, moved on or gone. It needs b.mu.
func (w *Subscription) collectFrames(p *Page, at *cursor) {
	tell := func(kind string, f *frame) { w.news = append(w.news, PageEvent{Kind: kind, Page: p, Frame: f.info()}) }
	for f := range at.frames {
		if p.frames.byID[f.id] != f {
			tell("framedetached", f)
			delete(at.frames, f)
		}
	}
	var visit func(parent *frame)
	visit = func(parent *frame) {
		for _, f := range parent.children {
			before, known := at.frames[f]
			if !known {
				tell("frameattached", f)
			}
			if at.frames[f] = (frameMark{f.committed, f.url}); at.frames[f] != before {
				tell("framenavigated", f)
			}
			visit(f)
		}
	}
	visit(p.frames.main)
}

var errFrameGone = errors.New("the frame has been removed")

// NavigateFrame loads an address in one of Frames.
func (p *Page) NavigateFrame(ctx context.Context, id, address string) error {
	address, err := p.c.takeLogin(ctx, address)
	if err != nil {
		return err
	}
	return p.operate(ctx, func(ctx context.Context) error {
		ctx, cancel := p.withLongTimeout(ctx)
		defer cancel()
		var f *frame
		var since int64
		p.b.update(func() { f, since = p.frames.byID[proto.FrameID(id)], p.b.clock })
		if f == nil {
			return errFrameGone
		}
		reply, err := rpc.Call(ctx, p.session.Session, page.Navigate, page.NavigateParams{URL: address, FrameID: f.id})
		switch {
		case rpc.Refused(err):
			return fmt.Errorf("the frame cannot go to %s: %w", quoted(address), err)
		case err != nil:
			return err
		case reply.ErrorText != "" && reply.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
			return p.loadError(address, reply.ErrorText)
		}
		return p.b.wait(ctx, func() bool {
			return p.frames.byID[f.id] != f || !f.navigating() && (reply.LoaderID == "" || f.committed > since && !f.parsed.IsZero())
		})
	})
}
