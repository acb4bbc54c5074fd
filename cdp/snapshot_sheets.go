package cdp

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/cdp/rpc"
)

// maxImportDepth bounds a chain of style sheets that import each other.
const maxImportDepth = 8

// supplySheets gives the script the text of the style sheets that it may not
// read, as they are another origin's. It comes from the network log, because
// the CSS domain loads a page's sheets again when it is turned on.
func (d *document) supplySheets(ctx context.Context, wanted []string) error {
	for range maxImportDepth {
		texts := map[string]*string{}
		for _, url := range wanted {
			if text, loaded := d.sheetText(ctx, url); loaded {
				texts[url] = text
			}
		}
		if len(texts) == 0 {
			break
		}
		if err := d.script.LearnSheets(texts).Into(ctx, &wanted); err != nil {
			return err
		}
	}
	return nil
}

// sheetText returns a nil text for a sheet whose body is no longer kept.
func (d *document) sheetText(ctx context.Context, url string) (text *string, loaded bool) {
	p := d.frame.page
	r := read(p.b, func() request {
		for _, last := range slices.Backward(p.network.requests.All()) {
			if last.URL == url && last.Type == "stylesheet" && last.frame == d.frame.id {
				for last.next != nil {
					last = last.next
				}
				return *last
			}
		}
		return request{}
	})
	switch {
	case r.session == nil:
		return nil, true
	case !r.Done:
		return nil, false
	case r.Failed():
		return new(""), true
	}
	reply, err := rpc.Call(ctx, r.session.Session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id})
	if err != nil {
		return nil, rpc.Refused(err)
	}
	return new(string(reply.Body)), true
}
