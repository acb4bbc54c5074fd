// Code generated from the first release. DO NOT EDIT.

package released

import (
	"context"
	"encoding/json"
	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
	"io"
	"regexp"
	"time"
)

func _() {
	var _ func(string) error = cdp.CheckKey
	var _ func(string) error = cdp.CheckTarget
	const _ cdp.EventKind = cdp.ConsoleError
	const _ cdp.EventKind = cdp.ConsoleNote
	const _ cdp.EventKind = cdp.DialogAnswered
	const _ cdp.EventKind = cdp.DownloadFailed
	const _ cdp.EventKind = cdp.DownloadFinished
	var _ *error = &cdp.ErrCrashed
	var _ *error = &cdp.ErrCutOff
	var _ *error = &cdp.ErrDenied
	var _ *error = &cdp.ErrDialog
	var _ *error = &cdp.ErrLost
	var _ *error = &cdp.ErrNavigating
	var _ *error = &cdp.ErrNoMatch
	var _ *error = &cdp.ErrTabClosed
	var _ *error = &cdp.ErrTimeout
	var _ *error = &cdp.ErrUnresponsive
	var _ func(string) (cdp.Device, error) = cdp.FindDevice
	const _ string = cdp.GenericMobile
	const _ cdp.Level = cdp.LevelDebug
	const _ cdp.Level = cdp.LevelError
	const _ cdp.Level = cdp.LevelInfo
	const _ cdp.Level = cdp.LevelWarning
	const _ string = cdp.LocalStorage
	const _ cdp.EventKind = cdp.MessagePassed
	var _ func([]string) cdp.URLParams = cdp.NewURLParams
	const _ cdp.EventKind = cdp.Notice
	var _ func(string, string) (cdp.Proxy, error) = cdp.ParseProxy
	var _ func(string) (cdp.StorageState, error) = cdp.ParseStorageState
	var _ func() []string = cdp.Permissions
	var _ func(string) (cdp.StorageState, error) = cdp.ReadStorageState
	const _ string = cdp.Redacted
	const _ cdp.EventKind = cdp.RequestFailed
	var _ func() []string = cdp.ResourceKinds
	const _ string = cdp.SessionStorage
	var _ func(context.Context, cdp.Config, *cdp.Ledger) (*cdp.Browser, error) = cdp.Start
	const _ cdp.EventKind = cdp.StillPending
	const _ cdp.EventKind = cdp.TabClosed
	const _ cdp.EventKind = cdp.TabCrashed
	const _ cdp.EventKind = cdp.TabOpened
	var _ func(context.Context, time.Duration) context.Context = cdp.WithTargetTimeout
}

func _(v *cdp.Alteration) {
	var _ *string = &v.Method
	var _ *map[string]string = &v.Headers
	var _ *[]byte = &v.PostData
}

func _(v *cdp.Answer) {
	var _ *int = &v.Status
	var _ *map[string]string = &v.Headers
	var _ *[]byte = &v.Body
}

func _(v *cdp.Application) {
	var _ *string = &v.Source
	var _ *[]string = &v.Targets
	var _ *bool = &v.All
	var _ *bool = &v.Peek
}

func _(v *cdp.Assertion) {
	var _ *cdp.Outcome = &v.Outcome
	var _ *string = &v.Matcher
	var _ *[]string = &v.Arguments
}

func _(v *cdp.Browser) {
	var _ func() error = v.Close
	var _ func() *cdp.Context = v.Context
	var _ func() <-chan struct{} = v.Done
	var _ func() bool = v.Lost
	var _ func(context.Context, *cdp.Ledger) (*cdp.Context, error) = v.NewContext
	var _ func() int = v.PID
	var _ func(context.Context) error = v.Ping
	var _ func(context.Context, time.Time) error = v.Probe
}

func _(v *cdp.Checkpoint) {
}

func _(v *cdp.Click) {
	var _ *string = &v.Button
	var _ *bool = &v.Double
	var _ *[]string = &v.Modifiers
}

func _(v *cdp.Clip) {
	_ = *v == cdp.Clip{}
	var _ *float64 = &v.X
	var _ *float64 = &v.Y
	var _ *float64 = &v.Width
	var _ *float64 = &v.Height
}

func _(v *cdp.Config) {
	var _ *launch.Options = &v.Launch
	var _ *time.Duration = &v.ActionTimeout
	var _ *time.Duration = &v.NavigationTimeout
	var _ *time.Duration = &v.SettleLimit
	var _ *cdp.Size = &v.Viewport
	var _ *string = &v.UserAgent
	var _ *bool = &v.IgnoreHTTPSErrors
	var _ *cdp.Proxy = &v.Proxy
	var _ *string = &v.TestIDAttribute
	var _ *bool = &v.Locators
	var _ *int64 = &v.DownloadLimit
	var _ *cdp.Emulation = &v.Emulation
	var _ *cdp.Guard = &v.Guard
	var _ *cdp.Storage = &v.Storage
	var _ *time.Duration = &v.ConnectTimeout
	var _ func() *cdp.Ledger = value(v).NewLedger
}

func _(v *cdp.ConsoleMessage) {
	_ = *v == cdp.ConsoleMessage{}
	var _ *cdp.Level = &v.Level
	var _ *string = &v.Type
	var _ *string = &v.Text
	var _ *string = &v.URL
	var _ *int = &v.Line
	var _ *bool = &v.Uncaught
}

func _(v *cdp.Context) {
	var _ func(context.Context, cdp.Route) error = v.AddRoute
	var _ func(context.Context, func(cdp.Request) bool) ([]cdp.Request, error) = v.AwaitAnswers
	var _ func() func(context.Context) *cdp.Checkpoint = v.BeginCheckpoint
	var _ func() bool = v.Borrowed
	var _ func() = v.Close
	var _ func(context.Context, *cdp.Page) error = v.CloseTab
	var _ func(context.Context) ([]cdp.Cookie, error) = v.Cookies
	var _ func() *cdp.Page = v.Current
	var _ func(context.Context, func(cdp.Cookie) bool) (int, error) = v.DeleteCookies
	var _ func(*cdp.Page) string = v.Isolation
	var _ func() *cdp.Ledger = v.Ledger
	var _ func() bool = v.Lost
	var _ func(cdp.StorageState) ([]string, []string) = v.MaskState
	var _ func(context.Context, string) (*cdp.Page, error) = v.NewTab
	var _ func() *cdp.Watcher = v.NewWatcher
	var _ func(context.Context) (*cdp.Page, error) = v.Page
	var _ func(context.Context) = v.RefreshTitles
	var _ func(context.Context, *cdp.Checkpoint, bool) (cdp.Restored, error) = v.Restore
	var _ func() []cdp.Route = v.Routes
	var _ func(*cdp.Page) = v.Select
	var _ func(context.Context, []cdp.Cookie) error = v.SetCookies
	var _ func(context.Context, bool) error = v.SetOffline
	var _ func(context.Context, []cdp.Route) error = v.SetRoutes
	var _ func(context.Context, cdp.StorageState) error = v.SetStorageState
	var _ func(context.Context, cdp.Input) error = v.Steer
	var _ func(context.Context) (cdp.StorageState, error) = v.StorageState
	var _ func() []*cdp.Page = v.Tabs
	var _ func() ([]cdp.Event, int) = v.TakeEvents
	var _ func() cdp.Journal = v.TakeJournal
	var _ func() (time.Duration, time.Duration) = v.Timeouts
	var _ func(context.Context, func(cdp.Scene) error) error = v.Watch
	var _ func(context.Context, cdp.Fetch, func([]cdp.Exchange) bool) (time.Duration, error) = v.WatchFetch
	var _ func(context.Context, time.Time, func([]cdp.Exchange) bool) (time.Duration, error) = v.WatchRequests
}

func _(v *cdp.Cookie) {
	_ = *v == cdp.Cookie{}
	var _ *string = &v.Name
	var _ *string = &v.Value
	var _ *string = &v.URL
	var _ *string = &v.Domain
	var _ *string = &v.Path
	var _ *float64 = &v.Expires
	var _ *bool = &v.HTTPOnly
	var _ *bool = &v.Secure
	var _ *string = &v.SameSite
	var _ *string = &v.PartitionKey
	var _ **bool = &v.CrossSiteAncestor
	var _ func() bool = value(v).Expired
	var _ func(string) bool = value(v).SentTo
}

func _(v *cdp.Device) {
	_ = *v == cdp.Device{}
	var _ *string = &v.Name
	var _ *string = &v.UserAgent
	var _ *cdp.Size = &v.Viewport
	var _ *cdp.Size = &v.Screen
	var _ *float64 = &v.Scale
	var _ *bool = &v.Mobile
}

func _(v *cdp.Dialog) {
	_ = *v == cdp.Dialog{}
	var _ *string = &v.Type
	var _ *string = &v.Message
	var _ func() string = v.DefaultText
}

func _(v *cdp.Download) {
	_ = *v == cdp.Download{}
	var _ *string = &v.ID
	var _ *string = &v.Name
	var _ *string = &v.Path
}

func _(v *cdp.Emulation) {
	var _ *cdp.Size = &v.Screen
	var _ *float64 = &v.Scale
	var _ *bool = &v.Mobile
	var _ *bool = &v.Touch
	var _ *bool = &v.WindowViewport
	var _ *string = &v.DeviceAgent
	var _ *string = &v.Locale
	var _ *string = &v.Timezone
	var _ **cdp.Position = &v.Position
	var _ *cdp.Media = &v.Media
	var _ *[]string = &v.Permissions
	var _ *map[string]string = &v.Headers
	var _ *[]cdp.Login = &v.Logins
	var _ *bool = &v.Offline
	var _ *[]string = &v.InitScripts
	var _ *bool = &v.BypassCSP
	var _ *bool = &v.NoScripts
	var _ *bool = &v.NoServiceWorkers
	var _ *bool = &v.NoDownloads
	var _ *cdp.Level = &v.ConsoleEvents
	var _ *cdp.URLParams = &v.Redact
}

func _(v *cdp.Evaluation) {
	var _ *cdp.Outcome = &v.Outcome
	var _ *[]byte = &v.JSON
	var _ *bool = &v.Finished
}

func _(v *cdp.Event) {
	var _ *cdp.EventKind = &v.Kind
	var _ **cdp.Page = &v.Page
	var _ *string = &v.Role
	var _ *string = &v.Text
	var _ *string = &v.URL
	var _ *string = &v.Path
	var _ *cdp.Request = &v.Request
	var _ *[]string = &v.Items
	var _ *bool = &v.Uncaught
}

func _(v *cdp.EventKind) {
	*v = cdp.EventKind((int)(*v))
}

func _(v *cdp.Exchange) {
	var _ *cdp.Request = &v.Request
	var _ *string = &v.FinalURL
	var _ *func(context.Context) ([]byte, error) = &v.Body
	var _ func() bool = value(v).Failed
}

func _(v *cdp.Faults) {
	var _ *[]cdp.Request = &v.ServerErrors
	var _ *[]string = &v.Thrown
	var _ *bool = &v.Overflowed
}

func _(v *cdp.Fetch) {
	_ = *v == cdp.Fetch{}
	var _ *string = &v.Method
	var _ *string = &v.URL
	var _ *bool = &v.WantBody
}

func _(v *cdp.Frame) {
	_ = *v == cdp.Frame{}
	var _ *string = &v.JPEG
	var _ *float64 = &v.Width
	var _ *float64 = &v.Height
}

func _(v *cdp.FrameInfo) {
	_ = *v == cdp.FrameInfo{}
	var _ *string = &v.ID
	var _ *string = &v.Parent
	var _ *string = &v.Name
	var _ *string = &v.URL
}

func _(v *cdp.Guard) {
	_ = v.Origins
	_ = v.Origins.Block
	_ = v.Origins.Narrow
	var _ func() bool = v.Origins.Open
	_ = v.Origins.Refusal
	_ = v.Secrets
	var _ func(io.Writer) io.Writer = v.Secrets.LogWriter
	var _ func() []string = v.Secrets.Names
	var _ func(string) string = v.Secrets.Redact
	var _ func(string) (string, string) = v.Secrets.Resolve
	_ = v.Secrets.WithPassword
	var _ *[]string = &v.Skipped
	var _ func(int) = v.ProtectPort
}

func _(v *cdp.Happening) {
	var _ *string = &v.Kind
	var _ **cdp.Page = &v.Page
	var _ **cdp.Page = &v.Opener
	var _ *cdp.Request = &v.Request
	var _ *cdp.ConsoleMessage = &v.Console
	var _ **cdp.Dialog = &v.Dialog
	var _ *cdp.Download = &v.Download
	var _ **cdp.HeldRequest = &v.Held
}

func _(v *cdp.HeldRequest) {
	var _ *int = &v.Route
	var _ *string = &v.URL
	var _ *string = &v.Method
	var _ *string = &v.Type
	var _ *map[string]string = &v.Headers
	var _ *string = &v.PostData
	var _ func(string) error = v.Abort
	var _ func(context.Context, cdp.Alteration) error = v.Continue
	var _ func() error = v.Fallback
	var _ func(context.Context, cdp.Alteration) (cdp.Answer, error) = v.Fetch
	var _ func(context.Context, cdp.Answer) error = v.Fulfil
}

func _(v *cdp.Info) {
	_ = *v == cdp.Info{}
	var _ *string = &v.URL
	var _ *string = &v.Title
	var _ *int = &v.Status
	var _ *int = &v.Errors
	var _ *int = &v.Warnings
	var _ *bool = &v.Crashed
}

func _(v *cdp.Input) {
	_ = *v == cdp.Input{}
	var _ *string = &v.Kind
	var _ *float64 = &v.X
	var _ *float64 = &v.Y
	var _ *float64 = &v.DeltaX
	var _ *float64 = &v.DeltaY
	var _ *string = &v.Button
	var _ *int64 = &v.Buttons
	var _ *int64 = &v.Clicks
	var _ *int64 = &v.Modifiers
	var _ *string = &v.Text
}

func _(v *cdp.Inspection) {
	_ = *v == cdp.Inspection{}
	var _ *string = &v.Target
	var _ *string = &v.Property
	var _ *string = &v.Name
	var _ *bool = &v.All
	var _ *bool = &v.Wait
}

func _(v *cdp.Journal) {
	var _ *[]cdp.Request = &v.Requests
	var _ *[]cdp.ConsoleMessage = &v.Console
	var _ *int = &v.Forgotten
	var _ *cdp.Faults = &v.Faults
}

func _(v *cdp.Ledger) {
	var _ func(string) string = v.Redact
}

func _(v *cdp.Level) {
	*v = cdp.Level((int)(*v))
}

func _(v *cdp.Located) {
	_ = *v == cdp.Located{}
	var _ *string = &v.Locator
	var _ *string = &v.Label
}

func _(v *cdp.Login) {
	_ = *v == cdp.Login{}
	var _ *string = &v.Origin
	var _ *string = &v.User
	var _ *string = &v.Password
}

func _(v *cdp.Media) {
	_ = *v == cdp.Media{}
	var _ *string = &v.Type
	var _ *string = &v.ColorScheme
	var _ *string = &v.ReducedMotion
	var _ *string = &v.ForcedColors
	var _ *string = &v.Contrast
}

func _(v *cdp.MouseClick) {
	_ = *v == cdp.MouseClick{}
	var _ *string = &v.Button
	var _ *int = &v.Count
	var _ *time.Duration = &v.Delay
}

func _(v *cdp.NoMatchError) {
	var _ *[]string = &v.Nearest
	var _ *[]string = &v.Selectors
	var _ func() string = v.Error
	var _ func() error = v.Unwrap
}

func _(v *cdp.OriginState) {
	var _ *string = &v.Origin
	var _ *[]cdp.StorageItem = &v.LocalStorage
}

func _(v *cdp.Outcome) {
	var _ *[]string = &v.Locators
	var _ *[]string = &v.Notes
	var _ *bool = &v.Secret
	var _ *string = &v.SecretName
	var _ *string = &v.Method
}

func _(v *cdp.Page) {
	var _ func(context.Context, string) error = v.AddInitScript
	var _ func(context.Context, cdp.Application) (cdp.Evaluation, error) = v.Apply
	var _ func() error = v.Blocked
	var _ func(context.Context, int, bool) ([]byte, error) = v.Body
	var _ func(context.Context) (*cdp.View, error) = v.Capture
	var _ func(context.Context, string, cdp.StorageChange) error = v.ChangeWebStorage
	var _ func(context.Context, string, bool) (cdp.Outcome, error) = v.Check
	var _ func() bool = v.ChoosingFile
	var _ func(context.Context, string, cdp.Click) (cdp.Outcome, error) = v.Click
	var _ func(bool) ([]cdp.ConsoleMessage, bool) = v.Console
	var _ func(context.Context, string) ([]cdp.Located, error) = v.Describe
	var _ func() *cdp.Dialog = v.Dialog
	var _ func(context.Context, string, string) (cdp.Outcome, error) = v.Drag
	var _ func(context.Context, string, []string, map[string]string) (cdp.Outcome, error) = v.Drop
	var _ func(context.Context, cdp.Media) error = v.EmulateMedia
	var _ func(context.Context, string, string) (cdp.Evaluation, error) = v.Evaluate
	var _ func(context.Context, string) (string, error) = v.FrameLocator
	var _ func(context.Context) []cdp.FrameInfo = v.Frames
	var _ func(context.Context) ([]byte, error) = v.Glance
	var _ func(context.Context, int) error = v.Go
	var _ func(context.Context) (string, error) = v.HTML
	var _ func(context.Context, bool, *string) (cdp.Outcome, error) = v.HandleDialog
	var _ func(context.Context, string) (int, error) = v.HideHighlight
	var _ func(context.Context, string, string) (string, error) = v.Highlight
	var _ func(context.Context, string) (cdp.Outcome, error) = v.Hover
	var _ func() cdp.Info = v.Info
	var _ func(context.Context, cdp.Inspection) ([]json.RawMessage, error) = v.Inspect
	var _ func(context.Context, string) (cdp.Located, error) = v.Locate
	var _ func(context.Context, string) (string, error) = v.Markdown
	var _ func(context.Context, string) (bool, error) = v.Matches
	var _ func() cdp.Media = v.Media
	var _ func(context.Context, float64, float64, cdp.MouseClick) (cdp.Outcome, error) = v.MouseClick
	var _ func(context.Context, string) (cdp.Outcome, error) = v.MouseDown
	var _ func(context.Context, float64, float64, float64, float64) (cdp.Outcome, error) = v.MouseDrag
	var _ func(context.Context, float64, float64, int) (cdp.Outcome, error) = v.MouseMove
	var _ func(context.Context, string) (cdp.Outcome, error) = v.MouseUp
	var _ func(context.Context, float64, float64) (cdp.Outcome, error) = v.MouseWheel
	var _ func(context.Context, string, bool, []string) (cdp.Outcome, error) = v.MoveKey
	var _ func(context.Context, string) error = v.Navigate
	var _ func(context.Context) = v.NotePasswords
	var _ func(context.Context, string, string) (cdp.Outcome, error) = v.Nudge
	var _ func(context.Context, cdp.Printing) ([]byte, error) = v.PDF
	var _ func(context.Context, string) (cdp.Outcome, error) = v.Press
	var _ func() cdp.Progress = v.Progress
	var _ func(context.Context, []cdp.Outcome) (cdp.Outcome, error) = v.Recheck
	var _ func(context.Context) error = v.Reload
	var _ func(int) (cdp.Request, error) = v.Request
	var _ func(bool) ([]cdp.Request, bool) = v.Requests
	var _ func(context.Context, cdp.Size) error = v.Resize
	var _ func(context.Context, cdp.Shot) (cdp.Screenshot, error) = v.Screenshot
	var _ func(context.Context, string, []string) (cdp.Outcome, error) = v.Select
	var _ func(context.Context, string, string) (cdp.Outcome, error) = v.Set
	var _ func(context.Context, string, []string) (cdp.Outcome, error) = v.SetFiles
	var _ func(context.Context, string, string, time.Duration) error = v.ShowCard
	var _ func(context.Context, cdp.Size, int) error = v.StartVideo
	var _ func(context.Context, io.Writer) error = v.StopVideo
	var _ func(context.Context, string) (string, error) = v.Text
	var _ func(context.Context) (string, error) = v.Title
	var _ func(context.Context, string, string, cdp.Typing) (cdp.Outcome, error) = v.Type
	var _ func(context.Context, string, bool, time.Duration) (cdp.Outcome, error) = v.TypeAtFocus
	var _ func(context.Context, []string) (cdp.Outcome, error) = v.Upload
	var _ func(context.Context, string) (cdp.Outcome, error) = v.VerifyAbsent
	var _ func(context.Context, string, []string) (cdp.Outcome, error) = v.VerifyContent
	var _ func(context.Context, string, string) (cdp.Outcome, error) = v.VerifyRole
	var _ func(context.Context, string, string) (cdp.Outcome, error) = v.VerifyRoleAbsent
	var _ func(context.Context, string) (cdp.Outcome, error) = v.VerifyText
	var _ func(context.Context, string, string) (cdp.Outcome, error) = v.VerifyTextAbsent
	var _ func(context.Context, string, string) (cdp.Assertion, error) = v.VerifyValue
	var _ func(context.Context, string) (cdp.Outcome, error) = v.VerifyVisible
	var _ func(context.Context, time.Duration) error = v.Wait
	var _ func(context.Context, string, string) error = v.WaitForSelector
	var _ func(context.Context, string, bool, time.Duration) error = v.WaitForText
	var _ func(context.Context, string) ([]cdp.StorageItem, error) = v.WebStorage
}

func _(v *cdp.Position) {
	_ = *v == cdp.Position{}
	var _ *float64 = &v.Latitude
	var _ *float64 = &v.Longitude
	var _ *float64 = &v.Accuracy
}

func _(v *cdp.Printing) {
	_ = *v == cdp.Printing{}
	var _ *float64 = &v.Width
	var _ *float64 = &v.Height
	var _ **float64 = &v.Top
	var _ **float64 = &v.Right
	var _ **float64 = &v.Bottom
	var _ **float64 = &v.Left
	var _ *bool = &v.Landscape
	var _ *bool = &v.Background
	var _ *float64 = &v.Scale
	var _ *string = &v.Pages
	var _ *bool = &v.CSSPaper
}

func _(v *cdp.Progress) {
	_ = *v == cdp.Progress{}
	var _ *string = &v.URL
	var _ *bool = &v.Navigating
	var _ *bool = &v.Parsed
	var _ *bool = &v.Loaded
	var _ *bool = &v.Closed
	var _ *int = &v.Requests
	var _ *int = &v.Pending
	var _ *int = &v.Width
	var _ *int = &v.Height
}

func _(v *cdp.Proxy) {
	_ = *v == cdp.Proxy{}
}

func _(v *cdp.Request) {
	var _ *int = &v.Index
	var _ *string = &v.Method
	var _ *string = &v.URL
	var _ *string = &v.Type
	var _ *int = &v.Status
	var _ *string = &v.StatusText
	var _ *string = &v.MIME
	var _ *string = &v.Failure
	var _ *bool = &v.HasBody
	var _ *bool = &v.Done
	var _ *time.Time = &v.Began
	var _ *time.Duration = &v.Duration
	var _ *map[string]string = &v.Headers
	var _ *map[string]string = &v.ResponseHeaders
	var _ func() bool = value(v).Failed
}

func _(v *cdp.Restored) {
	_ = *v == cdp.Restored{}
	var _ *int = &v.Cookies
	var _ *int = &v.Tabs
	var _ *int = &v.FailedTabs
}

func _(v *cdp.Route) {
	var _ *string = &v.Pattern
	var _ **regexp.Regexp = &v.Match
	var _ *int = &v.Status
	var _ *string = &v.Body
	var _ *string = &v.ContentType
	var _ *[][2]string = &v.Headers
	var _ *[]string = &v.Remove
	var _ func() bool = value(v).Scripted
}

func _(v *cdp.Scene) {
	_ = *v == cdp.Scene{}
	var _ **cdp.Frame = &v.Frame
	var _ *string = &v.URL
	var _ **cdp.Dialog = &v.Dialog
}

func _(v *cdp.Screenshot) {
	var _ *cdp.Outcome = &v.Outcome
	var _ *[]byte = &v.Image
	var _ *[]byte = &v.Preview
	var _ *cdp.Size = &v.Size
	var _ *cdp.Size = &v.PreviewSize
}

func _(v *cdp.Shot) {
	_ = *v == cdp.Shot{}
	var _ *string = &v.Target
	var _ *bool = &v.FullPage
	var _ **cdp.Clip = &v.Clip
	var _ *string = &v.Format
	var _ **int = &v.Quality
	var _ *bool = &v.Device
	var _ *int = &v.Preview
}

func _(v *cdp.Size) {
	_ = *v == cdp.Size{}
	var _ *int = &v.Width
	var _ *int = &v.Height
}

func _(v *cdp.Storage) {
	_ = *v == cdp.Storage{}
	var _ **cdp.StorageState = &v.State
	var _ *bool = &v.KeepBodies
}

func _(v *cdp.StorageChange) {
	var _ *bool = &v.Clear
	var _ *[]string = &v.Remove
	var _ *[]cdp.StorageItem = &v.Set
}

func _(v *cdp.StorageItem) {
	_ = *v == cdp.StorageItem{}
	var _ *string = &v.Name
	var _ *string = &v.Value
}

func _(v *cdp.StorageState) {
	var _ *[]cdp.Cookie = &v.Cookies
	var _ *[]cdp.OriginState = &v.Origins
	var _ *[]string = &v.Notes
}

func _(v *cdp.Typing) {
	_ = *v == cdp.Typing{}
	var _ *bool = &v.Slowly
	var _ *bool = &v.Submit
	var _ *time.Duration = &v.Delay
}

func _(v *cdp.URLParams) {
	_ = *v == cdp.URLParams{}
}

func _(v *cdp.View) {
	_ = *v == cdp.View{}
	var _ **axtree.Node = &v.Root
	var _ func(context.Context, *axtree.Node) (map[axtree.Key]axtree.Box, error) = v.Boxes
	var _ func() (axtree.Output, bool) = v.Changes
	var _ func(context.Context) error = v.Complete
	var _ func(context.Context, bool) (int, func(), error) = v.Label
	var _ func() = v.Reported
	var _ func(axtree.Output) = v.Shown
	var _ func(context.Context, string) (*axtree.Node, error) = v.Subtree
	var _ func(context.Context, int) (map[axtree.Key]bool, error) = v.Viewport
}

func _(v *cdp.Watcher) {
	var _ func(context.Context, *cdp.Dialog, bool, *string) error = v.Answer
	var _ func(*cdp.Page, bool) = v.AnswersDialogs
	var _ func(context.Context) = v.Close
	var _ func(string) = v.Notify
	var _ func(int, *cdp.Page, string, *regexp.Regexp) cdp.Route = v.Route
	var _ func() []cdp.Happening = v.Take
	var _ func(context.Context) error = v.Wait
}
