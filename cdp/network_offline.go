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

// setNetwork gives a target that starts its context's routes and conditions. It needs b.mu.
func (s *session) setNetwork() {
	if on := s.page.c.intercepting(); on && s.intercepts() || s.alwaysIntercepts() || !s.worker && s.page.b.promptPatterns() != nil {
		s.setInterception(on)
	}
	s.setConditions()
}

// setConditions applies the offline state, throttling and the rules for WebSockets. It sends
// the old command and the two that replace it, and returns a wait that succeeds
// if the browser took either form. It needs b.mu.
func (s *session) setConditions() func(context.Context) error {
	offline := s.page.c.storage.offline
	rules := []*network.Conditions{}
	add := func(pattern string, offline bool) {
		rules = append(rules, &network.Conditions{URLPattern: pattern, Offline: offline, DownloadThroughput: -1, UploadThroughput: -1})
	}
	if offline {
		add("", true)
	} else {
		for _, r := range s.page.c.socketRules() {
			add(r.Pattern, r.Blocks)
		}
	}
	state := network.OverrideNetworkStateParams{Offline: offline, DownloadThroughput: -1, UploadThroughput: -1}
	if slow := s.page.c.overrides.conditions.Network; slow != (Throttling{}) && !offline {
		state.Latency, state.DownloadThroughput, state.UploadThroughput = float64(slow.Latency.Milliseconds()), slow.Download, slow.Upload
		rules = append(rules, &network.Conditions{Latency: state.Latency, DownloadThroughput: slow.Download, UploadThroughput: slow.Upload})
	}
	if len(rules) == 0 && !s.conditioned {
		return func(context.Context) error { return nil }
	}
	s.conditioned = len(rules) > 0
	old := rpc.Send(s.Session, emulateNetwork, state)
	byRule := rpc.Send(s.Session, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: rules})
	rpc.Send(s.Session, network.OverrideNetworkState, state)
	return func(ctx context.Context) error {
		if err := byRule.Err(ctx); !rpc.Refused(err) {
			return err
		}
		return old.Err(ctx)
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
		for _, s := range c.sessions() {
			wait := s.setConditions()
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
