package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp"
)

// maxEventLines is how many lines each kind of event gets in one reply.
const maxEventLines = 10

// reportEvents adds what happened since the last reply, and reports whether
// the set of tabs changed. tabs is nil once the browser has closed.
func (c *call) reportEvents(ctx context.Context, tabs *cdp.Context) (tabsChanged bool) {
	var events []cdp.Event
	var omitted int
	if tabs != nil {
		events, omitted = tabs.TakeEvents()
	}
	events = append(c.takeDownloads(), slices.DeleteFunc(events, isDownload)...)
	messages := make([]*cdp.ConsoleMessage, len(events))
	for i := range events {
		messages[i] = &events[i].Message
	}
	cdp.MapSources(ctx, messages...)
	at := map[string]int{} // in c.Events
	perKind := map[cdp.EventKind]int{}
	for _, e := range events {
		tabsChanged = tabsChanged || e.Kind == cdp.TabOpened || e.Kind == cdp.TabClosed
		c.heard(e)
		line := c.describeEvent(tabs, e)
		switch i, seen := at[line]; {
		case seen && e.Kind == cdp.StillPending: // the same work, not more of it
		case seen:
			c.Events[i].Repeats++
		case perKind[e.Kind] >= maxEventLines && e.Kind != cdp.DownloadFinished:
			omitted++
		default:
			at[line] = len(c.Events)
			c.Events = append(c.Events, Event{Kind: cmp.Or(eventKinds[e.Kind], "notice"), Text: line})
			perKind[e.Kind]++
		}
	}
	if omitted > 0 {
		c.Events = append(c.Events, Event{Kind: "omitted", Text: fmt.Sprintf("And %d more. See browser_console_messages and browser_network_requests.", omitted)})
	}
	return tabsChanged
}

// mappedPlace names a message's line of the original source. One of a bundle would tell nothing.
func mappedPlace(m cdp.ConsoleMessage) string {
	if !m.Mapped {
		return ""
	}
	return fmt.Sprintf(" @ %s:%d", inline(m.URL, 200), m.Line)
}

func isDownload(e cdp.Event) bool {
	return e.Kind == cdp.DownloadFinished || e.Kind == cdp.DownloadFailed
}

// eventKinds are the values of Event.Kind, beside notice, omitted and session.
var eventKinds = map[cdp.EventKind]string{
	cdp.RequestFailed: "request_failed", cdp.ConsoleError: "console_error", cdp.ConsoleNote: "console_message", cdp.MessagePassed: "message_passed",
	cdp.TabOpened: "tab_opened", cdp.TabClosed: "tab_closed", cdp.TabCrashed: "tab_crashed", cdp.DialogAnswered: "dialog_answered",
	cdp.DownloadFinished: "download_finished", cdp.DownloadFailed: "download_failed", cdp.StillPending: "still_pending",
	cdp.PromptAsked: "prompt", cdp.Issue: "issue",
}

func (c *call) describeEvent(tabs *cdp.Context, e cdp.Event) string {
	switch e.Kind {
	case cdp.RequestFailed:
		return fmt.Sprintf("Request failed: %s %s => %s", inline(e.Request.Method, 20), inline(e.Request.URL, 300), status(e.Request))
	case cdp.RequestCutOff:
		return fmt.Sprintf("Request cut off: %s %s had no answer when the page was left. Check that it took effect.", inline(e.Request.Method, 20), inline(c.session.Redact(e.Request.URL), 300))
	case cdp.ConsoleError:
		first, _, _ := strings.Cut(e.Text, "\n    at ")
		return "Console error: " + inline(c.session.Redact(first), 400) + mappedPlace(e.Message)
	case cdp.Issue:
		return "Issue: " + inline(c.session.Redact(e.Text), 500) + mappedPlace(e.Message)
	case cdp.ConsoleNote:
		return "Console " + e.Role + ": " + inline(c.session.Redact(e.Message.Text), 400) + mappedPlace(e.Message)
	case cdp.MessagePassed:
		return fmt.Sprintf("Came and went: %s %s", e.Role, quote(e.Text, 300))
	case cdp.TabOpened:
		if i := slices.Index(tabs.Tabs(), e.Page); i >= 0 {
			return fmt.Sprintf("Tab %d opened: %s. Select it with browser_tabs.", i, inline(e.Page.Info().URL, 300))
		}
		return "A tab opened: " + inline(e.Page.Info().URL, 300)
	case cdp.TabClosed:
		return "A tab closed: " + inline(e.URL, 300)
	case cdp.TabCrashed:
		return "The page crashed: " + inline(e.Page.Info().URL, 300) + ". Use browser_navigate to load it again."
	case cdp.DialogAnswered:
		if e.Role == "beforeunload" {
			return "The page asked for confirmation before leaving (beforeunload), and was left."
		}
		return fmt.Sprintf("Dismissed the %s dialog %s to leave the page.", e.Role, quote(e.Text, 200))
	case cdp.DownloadFinished, cdp.DownloadFailed:
		return e.Text
	case cdp.StillPending:
		var items []string
		for _, item := range e.Items[:min(len(e.Items), 5)] {
			items = append(items, inline(item, 200))
		}
		if more := len(e.Items) - len(items); more > 0 {
			items = append(items, fmt.Sprintf("and %d more", more))
		}
		return "Still pending: " + strings.Join(items, "; ")
	default:
		return fill(remedies[e.Remedy], e.Text)
	}
}
