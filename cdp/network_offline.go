package cdp

import (
	"context"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/cdp/rpc"
)

// emulateNetwork is the one command that older browsers have for both the
// requests and navigator.onLine.
var emulateNetwork = proto.Command[network.OverrideNetworkStateParams, proto.Empty]{Method: "Network.emulateNetworkConditions"}

// setOffline sends the old command and the two that replace it, and returns a
// wait that succeeds if the browser took either form.
func (s *session) setOffline(offline bool) func(context.Context) error {
	state := network.OverrideNetworkStateParams{Offline: offline, DownloadThroughput: -1, UploadThroughput: -1}
	rules := []*network.Conditions{}
	if offline {
		rules = append(rules, &network.Conditions{Offline: true, DownloadThroughput: -1, UploadThroughput: -1})
	}
	byRule := rpc.Send(s.Session, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: rules})
	rpc.Send(s.Session, network.OverrideNetworkState, state)
	old := rpc.Send(s.Session, emulateNetwork, state)
	return func(ctx context.Context) error {
		if err := old.Err(ctx); !rpc.Refused(err) {
			return err
		}
		return byRule.Err(ctx)
	}
}

// SetOffline cuts all tabs off the network, or puts them back, and lets the
// current one react.
func (c *Context) SetOffline(ctx context.Context, offline bool) error {
	p, err := c.Page(ctx)
	if err != nil {
		return err
	}
	err = p.emulate(ctx, func() (in sequence) {
		c.storage.offline = offline
		for _, s := range c.b.sessions {
			if s.page.c != c {
				continue
			}
			wait := s.setOffline(offline)
			if s == p.session {
				in.add(wait)
			}
		}
		return in
	})
	if rpc.Refused(err) {
		return fmt.Errorf("the browser cannot emulate the network: %w", err)
	}
	return err
}
