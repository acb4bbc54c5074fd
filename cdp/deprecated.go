package cdp

import "context"

// The former names of types.
type (
	// Deprecated: Use [SessionState].
	Ledger = SessionState
	// Deprecated: Use [ActivityLog].
	Journal = ActivityLog
	// Deprecated: Use [PageErrors].
	Faults = PageErrors
	// Deprecated: Use [InterceptedRequest].
	HeldRequest = InterceptedRequest
	// Deprecated: Use [RequestOverrides].
	Alteration = RequestOverrides
	// Deprecated: Use [Fulfillment].
	Answer = Fulfillment
	// Deprecated: Use [Subscription].
	Watcher = Subscription
	// Deprecated: Use [PageEvent].
	Happening = PageEvent
	// Deprecated: Use [ScreenshotOptions].
	Shot = ScreenshotOptions
	// Deprecated: Use [PDFOptions].
	Printing = PDFOptions
	// Deprecated: Use [TypeOptions].
	Typing = TypeOptions
)

// NewLedger is the former name of NewSessionState.
//
// Deprecated: Use [Config.NewSessionState].
func (c Config) NewLedger() *SessionState { return c.NewSessionState() }

// Ledger is the former name of SessionState.
//
// Deprecated: Use [Context.SessionState].
func (c *Context) Ledger() *SessionState { return c.SessionState() }

// TakeJournal is the former name of TakeActivity.
//
// Deprecated: Use [Context.TakeActivity].
func (c *Context) TakeJournal() ActivityLog { return c.TakeActivity() }

// NewWatcher is the former name of Subscribe.
//
// Deprecated: Use [Context.Subscribe].
func (c *Context) NewWatcher() *Subscription { return c.Subscribe() }

// Nudge does to the target what how says: focus, blur, scroll or select.
//
// Deprecated: Use [Page.Focus], [Page.Blur], [Page.ScrollIntoView] or [Page.SelectText].
func (p *Page) Nudge(ctx context.Context, target, how string) (Outcome, error) {
	return p.nudge(ctx, target, how)
}
