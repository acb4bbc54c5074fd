package cdp

import (
	"context"

	"github.com/axwright/axwright/cdp/devices"
	"github.com/axwright/axwright/cdp/storagestate"
)

type (
	// Ledger is a former name.
	//
	// Deprecated: Use [SessionState].
	Ledger = SessionState
	// Journal is a former name.
	//
	// Deprecated: Use [ActivityLog].
	Journal = ActivityLog
	// Faults is a former name.
	//
	// Deprecated: Use [PageErrors].
	Faults = PageErrors
	// HeldRequest is a former name.
	//
	// Deprecated: Use [InterceptedRequest].
	HeldRequest = InterceptedRequest
	// Alteration is a former name.
	//
	// Deprecated: Use [RequestOverrides].
	Alteration = RequestOverrides
	// Answer is a former name.
	//
	// Deprecated: Use [Fulfillment].
	Answer = Fulfillment
	// Watcher is a former name.
	//
	// Deprecated: Use [Subscription].
	Watcher = Subscription
	// Happening is a former name.
	//
	// Deprecated: Use [PageEvent].
	Happening = PageEvent
	// Shot is a former name.
	//
	// Deprecated: Use [ScreenshotOptions].
	Shot = ScreenshotOptions
	// Printing is a former name.
	//
	// Deprecated: Use [PDFOptions].
	Printing = PDFOptions
	// Typing is a former name.
	//
	// Deprecated: Use [TypeOptions].
	Typing = TypeOptions
	// Device is a former name.
	//
	// Deprecated: Use [devices.Device].
	Device = devices.Device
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

// GenericMobile has moved.
//
// Deprecated: Use [devices.GenericMobile].
const GenericMobile = devices.GenericMobile

// FindDevice has moved.
//
// Deprecated: Use [devices.Find].
func FindDevice(name string) (devices.Device, error) { return devices.Find(name) }

// ReadStorageState has moved.
//
// Deprecated: Use [storagestate.Read].
func ReadStorageState(path string) (StorageState, error) { return storagestate.Read(path) }

// ParseStorageState has moved.
//
// Deprecated: Use [storagestate.Parse].
func ParseStorageState(text string) (StorageState, error) { return storagestate.Parse(text) }
