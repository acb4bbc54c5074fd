package tools

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

const logOverflowed = "The log is full, so older entries are no longer kept."

// deliverLog is deliver for a list, of which the newest lines matter most.
func deliverLog(ctx context.Context, c *call, title, filename string, lines []string) error {
	first, size := len(lines), 0
	for first > 0 && (filename != "" || size+len(lines[first-1]) < usable(maxText)) {
		first--
		size += len(lines[first]) + 1
	}
	if first > 0 {
		c.resultf("The oldest %d are left out. Narrow the list, or pass filename to save all.", first)
	}
	if len(lines) == 0 && filename == "" {
		return nil
	}
	return c.deliver(ctx, title, filename, strings.Join(lines[first:], "\n"), nil)
}

type consoleArgs struct {
	Level string `arg:"level" enum:"error,warning,info,debug" default:"info" help:"Least severe to list"`
	All   bool   `arg:"all" help:"Include earlier pages"`
	toFile
}

var consoleLevels = map[string]cdp.Level{"error": cdp.LevelError, "warning": cdp.LevelWarning, "info": cdp.LevelInfo, "debug": cdp.LevelDebug}

var consoleTool = define(spec{
	name: "browser_console_messages", title: "Console messages", effect: reads,
	description: "List the page's console messages and uncaught errors.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *consoleArgs) error {
	p.NotePasswords(ctx)
	messages, lost := p.Console(a.All)
	counts := map[cdp.Level]int{}
	var listed []*cdp.ConsoleMessage
	for i, m := range messages {
		counts[m.Level]++
		if m.Level <= consoleLevels[a.Level] {
			listed = append(listed, &messages[i])
		}
	}
	cdp.MapSources(ctx, listed...)
	var lines []string
	for _, m := range listed {
		line := "[" + strings.ToUpper(m.Type) + "] " + axtree.Inline(c.session.Redact(m.Text))
		if a.Filename == "" {
			line = axtree.Clip(line, 4000)
		}
		if m.URL != "" {
			line += fmt.Sprintf(" @ %s:%d", inline(m.URL, 200), m.Line)
		}
		lines = append(lines, strings.TrimSuffix(line, ":0"))
	}
	c.resultf("Total messages: %d (Errors: %d, Warnings: %d)", len(messages), counts[cdp.LevelError], counts[cdp.LevelWarning])
	if lost {
		c.resultf(logOverflowed)
	}
	return deliverLog(ctx, c, "Console", a.Filename, lines)
}))

type requestsArgs struct {
	Static bool   `arg:"static" help:"Include documents, scripts and images"`
	Filter string `arg:"filter" help:"Regex for the URL"`
	All    bool   `arg:"all" help:"Include earlier pages"`
	toFile

	pattern pattern
}

func (a *requestsArgs) check(*Executor) (err error) {
	a.pattern, err = compilePattern("filter", a.Filter)
	return err
}

func status(r cdp.Request) string {
	switch {
	case r.Failure != "":
		return "[FAILED] " + inline(r.Failure, 100)
	case r.Status == 0: // a skipped load says so in its StatusText
		return "[" + cmp.Or(r.StatusText, "pending") + "]"
	}
	return strings.TrimSpace(fmt.Sprintf("[%d] %s", r.Status, inline(r.StatusText, 100)))
}

var requestsTool = define(spec{
	name: "browser_network_requests", title: "Network requests", effect: reads,
	description: "List the page's requests, numbered.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *requestsArgs) error {
	p.NotePasswords(ctx)
	var lines []string
	static := 0
	requests, lost := p.Requests(a.All)
	if lost {
		c.resultf(logOverflowed)
	}
	for _, r := range requests {
		switch {
		case !a.pattern.MatchString(r.URL):
		case !a.Static && !r.Failed() && (r.Status != 0 || r.Done) && r.Method == http.MethodGet && !slices.Contains([]string{"fetch", "xhr", "eventsource", "websocket"}, r.Type):
			static++
		default:
			lines = append(lines, fmt.Sprintf("%d. [%s] %s => %s", r.Index, inline(r.Method, 20), inline(c.session.Redact(r.URL), 500), status(r)))
		}
	}
	if err := a.pattern.err(); err != nil {
		return err
	}
	if len(lines)+static == 0 {
		c.resultf("No requests.")
	}
	if err := deliverLog(ctx, c, "Requests", a.Filename, lines); err != nil || static == 0 {
		return err
	}
	c.resultf("Static requests left out: %d. Pass static=true to list them.", static)
	return nil
}))

type requestArgs struct {
	Index int    `arg:"index,required" min:"1" help:"Its number in browser_network_requests"`
	Part  string `arg:"part" enum:"request-headers,request-body,response-headers,response-body" help:"Default: status and headers"`
	toFile
}

var requestTool = define(spec{
	name: "browser_network_request", title: "Network request", effect: reads,
	description: "Show one request and its response.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *requestArgs) error {
	r, err := p.Request(a.Index)
	if err != nil {
		return err
	}
	p.NotePasswords(ctx)
	var text string
	switch a.Part {
	case "request-body", "response-body":
		body, err := p.Body(ctx, a.Index, a.Part == "response-body")
		if err != nil {
			return err
		}
		return deliverBody(ctx, c, a.Filename, body)
	case "request-headers":
		text = headerLines("", r.Headers)
	case "response-headers":
		text = headerLines("", r.ResponseHeaders)
	default:
		text = describeRequest(r)
	}
	return c.deliver(ctx, "Request", a.Filename, text, nil)
}))

func deliverBody(ctx context.Context, c *call, filename string, body []byte) error {
	switch {
	case len(body) == 0 && filename == "":
		c.resultf("The body is empty.")
		return nil
	case utf8.Valid(body):
		return c.deliver(ctx, "Body", filename, string(body), func(s string) string { return fence("", s) })
	}
	return c.attach(ctx, fmt.Sprintf("Binary body, %d bytes", len(body)), filename, "bin", []byte(c.session.RedactFile(string(body))))
}

func headerLines(indent string, headers map[string]string) string {
	if len(headers) == 0 {
		return indent + "(none)"
	}
	var lines []string
	for name, value := range headers {
		lines = append(lines, indent+axtree.Inline(strings.ToLower(name))+": "+axtree.Inline(value))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func describeRequest(r cdp.Request) string {
	general := map[string]string{"status": status(r), "type": r.Type}
	if r.Done {
		general["duration"] = r.Duration.Round(time.Millisecond).String()
	}
	if r.MIME != "" {
		general["mime-type"] = r.MIME
	}
	text := fmt.Sprintf("#%d [%s] %s\n\n  General\n%s\n\n  Request headers\n%s\n\n  Response headers\n%s\n\n",
		r.Index, inline(r.Method, 20), axtree.Inline(r.URL), headerLines("    ", general), headerLines("    ", r.Headers), headerLines("    ", r.ResponseHeaders))
	if r.HasBody {
		return text + "Pass part=request-body or part=response-body for a body."
	}
	return text + "Pass part=response-body for the body."
}
