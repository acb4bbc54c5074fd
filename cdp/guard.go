package cdp

import (
	"context"

	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/launch"
)

// Guard says what pages may not reach, and what may not leave the program.
type Guard struct{}

type (
	browserGuard struct{}
	contextGuard struct{}
)

// NewLedger returns the ledger for a new session.
func (c Config) NewLedger() *Ledger { return &Ledger{} }

// startGuard runs before the launch, and may change its options.
func (b *Browser) startGuard(o *launch.Options) error {
	o.Args = append(b.cfg.Proxy.switches(), o.Args...)
	return nil
}

// stopGuard runs once the browser has gone, also after a failed launch.
func (b *Browser) stopGuard() {}

// guardContext runs before each browser context is made; never for the default one.
func (c *Context) guardContext(*target.CreateBrowserContextParams) error { return nil }

// closeGuard runs when the context ends.
func (c *Context) closeGuard() {}

// setUpGuard runs under b.mu for each paused tab, frame and worker.
func (s *session) setUpGuard() {}

// connectGuard runs once the browser answers, before any tab is attached.
func (b *Browser) connectGuard(context.Context) error { return nil }

// onGuardedRequest gets the Fetch.requestPaused events of the browser's own session.
func (b *Browser) onGuardedRequest([]byte) {}

// explainFailure returns the guard rail's reason for a failed navigation, or nil.
func (c *Context) explainFailure(_, _ string) error { return nil }

// reveal turns a secret's name into its value.
func (c *Context) reveal(text string) string { return text }
