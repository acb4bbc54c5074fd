package tools

import (
	"errors"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/remedy"
)

// remedies words each code. Here and below, %s stands for the error's own text.
var remedies = [remedy.Count]string{
	remedy.None: "%s",

	remedy.Snapshot:            "%s. Take a browser_snapshot",
	remedy.SnapshotAftermath:   "%s. Take a browser_snapshot to see what became of it",
	remedy.SnapshotOrWait:      "%s. Take a browser_snapshot, or wait longer with time",
	remedy.SnapshotOrRead:      "%s. Use browser_snapshot or browser_read",
	remedy.UseRef:              "%s. Use a ref from browser_snapshot",
	remedy.Navigate:            "%s. Use browser_navigate",
	remedy.OpenSite:            "%s. Use browser_navigate to open a page of the site first",
	remedy.GoElsewhere:         "%s. Try again, or use browser_navigate to go elsewhere",
	remedy.Leave:               "%s. Try again, or use browser_navigate to leave it",
	remedy.Reload:              "%s. Use browser_navigate to load it again",
	remedy.AnswerDialog:        "%s. Answer it with browser_handle_dialog",
	remedy.AnswerDialogAndLook: "%s. Answer it with browser_handle_dialog, then check the page before you repeat the action",
	remedy.DismissPrompt:       "%s. " + promptAdvice,
	remedy.ListTabs:            "%s. Use browser_tabs to see the open ones",
	remedy.ListUserTabs:        "%s. List the user's tabs with browser_tabs and list_user",
	remedy.SelectTab:           "%s. Select that tab with browser_tabs",
	remedy.UseWindow:           "%s. Select one with browser_tabs, and navigate in it",
	remedy.DropSession:         "%s. Leave out session and isolatedContext; with --port, pass --shared-browser-context",
	remedy.CloseTab:            "%s. Close the tab with browser_tabs",
	remedy.CloseBrowser:        "%s. Use browser_close to end the browser",
	remedy.ListRequests:        "%s. List them with browser_network_requests",
	remedy.Unroute:             "%s. Remove some with browser_unroute",
	remedy.VerifyText:          "%s. Check its text with browser_verify_text_visible",
	remedy.Trace:               "%s. Update Chrome, or use browser_start_tracing",
	remedy.Screenshot:          "%s. Use browser_take_screenshot with fullPage",
	remedy.Resize:              "%s. Use browser_resize, or start without --device",
	remedy.UseSelect:           "%s. Use browser_select_option on the select",
	remedy.CopyOrType:          "%s. Copy again, or enter the text with browser_type",
	remedy.ReadAndType:         "%s. Get text with browser_read, and enter it with browser_type",
	remedy.SelectOption:        "%s. Use browser_select_option",
	remedy.Upload:              "%s. Click it, then use browser_file_upload",
	remedy.Click:               "%s. Use browser_click",
	remedy.PressKeys:           "%s. Use the ref of a textbox, or click the element and use browser_press_key",
	remedy.Find:                "%s. browser_find shows where",
	remedy.Drop:                "%s Try browser_drop.",
	remedy.StorageStateForm:    "%s, as browser_storage_state and Playwright write it",

	remedy.RaiseDownloads:         "%s Start a new one, or raise --session-max-downloads.",
	remedy.RaiseNavigationTimeout: "%s. Try again, or raise --timeout-navigation",
	remedy.TrustCertificate:       "%s. If you trust the site, start axwright with --ignore-https-errors",
	remedy.ClientCertificate:      "%s. Give it as browser.contextOptions.clientCertificates in the --config file",
	remedy.ProxyLogin:             "%s. Check the user and password in --proxy-server",
	remedy.GrantPermission:        "%s --grant-permissions grants it.",
	remedy.Attach:                 "%s. That takes --attach, and the default session",
	remedy.AllowProfile:           "%s. Use a tab with an isolatedContext, or ask the user for --allow-profile-access",
	remedy.DropPermission:         "%s. Leave it out of --grant-permissions",
	remedy.DropProxyArgument:      "%s or --port, where axwright makes the browser's connections. Remove it; for a proxy, use --proxy-server",

	remedy.FreeProfile:       "%s. Close the browser that uses it, choose another --user-data-dir, or pass --isolated",
	remedy.OneProfile:        "--isolated and --user-data-dir exclude each other: pass one of them",
	remedy.OwnProfileOption:  "%s: use axwright's own --user-data-dir",
	remedy.CheckExecutable:   "%s; check --executable-path",
	remedy.CorrectExecutable: "%s; correct --executable-path, or leave it out to use an installed browser",
	remedy.NameExecutable:    "%s, or pass --executable-path",
	remedy.UseChromium:       "%s: use --browser chrome, chromium or msedge",
	remedy.EndpointForm:      "--cdp-endpoint must be an http, https, ws or wss address, such as http://localhost:9222",
	remedy.AllowDebugging:    `%s. In that browser, open chrome://inspect/#remote-debugging (in Edge, edge://inspect/#remote-debugging), tick "Allow remote debugging for this browser instance", and try again. Before version 144, start it with --remote-debugging-port=0 and a --user-data-dir of its own, and pass that as --attach=DIR`,
	remedy.CheckConnection:   "%s; allow debugging at chrome://inspect/#remote-debugging, or start it with --remote-debugging-port and a --user-data-dir of its own, and check --cdp-endpoint",
	remedy.CheckAccess:       "%s; check --cdp-endpoint and --cdp-header",
	remedy.CheckEndpoint:     "%s; check --cdp-endpoint",
	remedy.NoSandbox:         "%s; in a container that you trust, pass --no-sandbox",
	remedy.Headless:          "%s. Pass --headless, or set DISPLAY to a running X server",
	remedy.OtherProfile:      "%s. Choose another --user-data-dir",
	remedy.OtherBrowser:      "%s. Choose another with --browser or --executable-path",
	remedy.CheckBrowser:      "%s, or choose another with --browser or --executable-path",
}

const promptAdvice = "A person can answer it in the browser's window, or browser_navigate dismisses it"

var obstructions = map[cdp.Reason]string{
	cdp.ReasonHidden:      "%s. Open or reveal what holds it first",
	cdp.ReasonDisabled:    "%s. Do what the page needs to enable it first",
	cdp.ReasonMoving:      "%s. Wait for it to stop, or use the keyboard",
	cdp.ReasonInert:       "%s. Close any open dialog or menu first",
	cdp.ReasonUntouchable: "%s. Close any open dialog or menu, or use the element around it",
	cdp.ReasonCovered:     "%s. Dismiss that first",
	cdp.ReasonOutside:     "%s. Open what holds it, or use browser_resize",
}

// adviceFor returns the cause of err for which there is advice, or else err.
func adviceFor(err error) (advice string, cause error) {
	if e, ok := errors.AsType[*remedy.Error](err); ok {
		return remedies[e.Code], e
	}
	if e, ok := errors.AsType[*cdp.NoMatchError](err); ok && len(e.Nearest) == 0 {
		return "%s. Take a browser_snapshot to see what is there", e
	}
	if e, ok := errors.AsType[*cdp.ActionabilityError](err); ok {
		advice = obstructions[e.Reason]
		if len(e.Controls) > 0 {
			advice += "; it has " + strings.Join(e.Controls, ", ")
		}
		return advice, e
	}
	switch e, ok := errors.AsType[*axtree.StaleRefError](err); {
	case !ok:
		return "%s", err
	case e.Unknown:
		return "%s. Take a browser_snapshot and use a ref from it", e
	case e.Changed:
		return "%s. Repeat the call if that is what you want, or take a browser_snapshot", e
	default:
		return "%s. Use a ref from a new browser_snapshot", e
	}
}

func fill(advice, text string) string { return strings.Replace(advice, "%s", text, 1) }

type advisedError struct {
	error
	text string
}

func (e advisedError) Error() string { return e.text }
func (e advisedError) Unwrap() error { return e.error }

// Advise adds the tool or flag that helps to an error of pool, cdp or axtree.
// An error that has its advice already, such as Result.Err, is returned as it is.
func Advise(err error) error {
	if _, done := errors.AsType[advisedError](err); done || err == nil {
		return err
	}
	advice, cause := adviceFor(err)
	// The advice goes beside its cause, which a wrapper may have put words after.
	return advisedError{err, strings.Replace(err.Error(), cause.Error(), fill(advice, cause.Error()), 1)}
}

const clipHint = ": use browser_read"

// renderTree is axtree.Render, with advice on texts that it cuts.
func renderTree(root *axtree.Node, o axtree.Options) axtree.Output {
	o.ClipHint = clipHint
	return axtree.Render(root, o)
}
