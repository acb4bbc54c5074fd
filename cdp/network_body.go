package cdp

import (
	"context"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/cdp/rpc"
)

// askBody asks for what a request sent or received, and returns the wait for it.
func (r *request) askBody(received bool) func(context.Context) ([]byte, error) {
	if received {
		asked := rpc.Send(r.session.Session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id})
		return func(ctx context.Context) ([]byte, error) {
			reply, err := asked.Wait(ctx)
			return reply.Body, err
		}
	}
	asked := rpc.Send(r.session.Session, network.GetRequestPostData, network.GetRequestPostDataParams{RequestID: r.id})
	return func(ctx context.Context) ([]byte, error) {
		reply, err := asked.Wait(ctx)
		return reply.PostData, err
	}
}

// Body returns what a request sent, or what it received. It waits for a response that is on its way.
func (p *Page) Body(ctx context.Context, index int, received bool) (body []byte, err error) {
	r, err := p.request(index)
	if err != nil || !received && !r.HasBody {
		return nil, err
	}
	ask := func(ctx context.Context) (err error) {
		ctx, cancel := p.withShortTimeout(ctx)
		defer cancel()
		body, err = r.askBody(received)(ctx)
		return err
	}
	err = p.operate(ctx, ask)
	if received && !r.Done && (rpc.Refused(err) || err == nil && len(body) == 0) {
		limit, arriving := p.c.targetTimeout(ctx), true
		if err := p.b.waitUntil(ctx, time.Now().Add(limit), func() bool {
			now, kept := p.network.requests.At(index)
			arriving = kept && p.network.inflight[now.id] == now
			if kept {
				r = *now
			}
			return !arriving
		}); err != nil {
			return nil, err
		}
		if err = p.operate(ctx, ask); arriving && (rpc.Refused(err) || err == nil && len(body) == 0) {
			return nil, fmt.Errorf("the browser has no body for request %d after %v: it is still arriving, or the page does not read it", index, limit)
		}
	}
	if rpc.Refused(err) {
		err = fmt.Errorf("the browser has no body for request %d: it is a redirect, has failed, was never read by the page, or is from an earlier page", index)
	}
	return body, err
}
