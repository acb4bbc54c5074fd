// Package remedy lets the packages below tools say what helps with an error,
// without knowing the tools and flags that do it. tools/advice.go has the words.
package remedy

import "fmt"

// Code is a next step for whoever gets an error.
type Code int

// The remedies.
const (
	None Code = iota

	// Another tool helps.
	Snapshot
	SnapshotAftermath
	SnapshotOrWait
	SnapshotOrRead
	UseRef
	Navigate
	OpenSite
	GoElsewhere
	Leave
	Reload
	AnswerDialog
	AnswerDialogAndLook
	DismissPrompt
	ListTabs
	ListUserTabs
	SelectTab
	UseWindow
	DropSession
	CloseTab
	CloseBrowser
	ListRequests
	Unroute
	VerifyText
	Trace
	Screenshot
	Resize
	UseSelect
	CopyOrType
	ReadAndType
	SelectOption
	Upload
	Click
	PressKeys
	Find
	Drop
	StorageStateForm

	// The server has to be started otherwise.
	RaiseDownloads
	RaiseNavigationTimeout
	TrustCertificate
	ClientCertificate
	ProxyLogin
	GrantPermission
	Attach
	AllowProfile
	DropPermission
	DropProxyArgument

	// The browser does not start.
	FreeProfile
	OneProfile
	OwnProfileOption
	CheckExecutable
	CorrectExecutable
	NameExecutable
	UseChromium
	EndpointForm
	AllowDebugging
	CheckConnection
	CheckAccess
	CheckEndpoint
	NoSandbox
	Headless
	OtherProfile
	OtherBrowser
	CheckBrowser

	Count // of the codes
)

// Error is an error with its remedy.
type Error struct {
	error
	Code Code
}

func (e *Error) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error that c helps with.
func (c Code) Errorf(format string, args ...any) error { return &Error{fmt.Errorf(format, args...), c} }
