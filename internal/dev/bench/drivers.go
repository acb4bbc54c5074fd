package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
)

// driver is one server's cheapest way to act and then see the page. A view is
// all the text that a model would be given for it.
type driver interface {
	open(ctx context.Context, url string) (view string, err error)
	click(ctx context.Context, ref string) (view string, err error)
	// snapshot views the page at default settings, whole without a size budget.
	snapshot(ctx context.Context) (view string, err error)
	whole(ctx context.Context) (view string, err error)
	// locate returns a view that has refs for the named buttons.
	locate(ctx context.Context, buttons []string) (view string, err error)
	// pids lists the server's own processes, without the browser's.
	pids() ([]int, error)
	close(ctx context.Context) error
}

const callTimeout = 2 * time.Minute

// arguments holds those of every tool that the benchmark calls.
type arguments struct {
	URL             string `json:"url,omitempty"`
	Target          string `json:"target,omitempty"`
	Text            string `json:"text,omitempty"`
	MaxBytes        *int   `json:"maxBytes,omitempty"`
	UID             string `json:"uid,omitempty"`
	IncludeSnapshot bool   `json:"includeSnapshot,omitempty"`
	Selector        string `json:"selector,omitempty"`
	Interactive     *bool  `json:"interactive,omitempty"`
	Delta           bool   `json:"delta,omitempty"`
}

// conn is what the drivers share.
type conn struct {
	client *mcpclient.Client
	dir    string
}

func (c conn) call(ctx context.Context, tool string, args arguments) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := c.client.Call(ctx, tool, args)
	if err == nil && reply.IsError {
		err = fmt.Errorf("%s: %.400s", tool, reply.Text)
	}
	return reply.Text, err
}

// callThen is for servers that need a second call to show the page.
func (c conn) callThen(ctx context.Context, tool string, args arguments, look func(context.Context) (string, error)) (string, error) {
	reply, err := c.call(ctx, tool, args)
	if err != nil {
		return "", err
	}
	view, err := look(ctx)
	return reply + "\n" + view, err
}

func (c conn) pids() ([]int, error)        { return []int{c.client.PID()}, nil }
func (c conn) close(context.Context) error { return c.client.Close() }

// buttonRef reads a button's ref from a view in any of the servers' formats.
func buttonRef(view, name string) (string, error) {
	button := regexp.QuoteMeta(`button "` + name + `"`)
	m := regexp.MustCompile(`- '?` + button + `.*?\bref=(\w+)|uid=(\w+) ` + button).FindStringSubmatch(view)
	if m == nil {
		return "", fmt.Errorf("no ref for button %q in the view: %.400s", name, view)
	}
	return m[1] + m[2], nil
}

type playwrightDriver struct{ conn }

var snapshotLink = regexp.MustCompile(`(?m)^- \[Snapshot\]\((.+)\)$`)

func (d playwrightDriver) act(ctx context.Context, tool string, args arguments) (string, error) {
	reply, err := d.call(ctx, tool, args)
	if err != nil {
		return "", err
	}
	return withLinkedSnapshot(d.dir, reply)
}

// withLinkedSnapshot reads the snapshot file that a reply links, which spares a second snapshot.
func withLinkedSnapshot(dir, reply string) (string, error) {
	link := snapshotLink.FindStringSubmatch(reply)
	if link == nil {
		return reply, nil
	}
	path := link[1]
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	file, err := os.ReadFile(path)
	return reply + "\n" + string(file), err
}

func (d playwrightDriver) open(ctx context.Context, url string) (string, error) {
	return d.act(ctx, "browser_navigate", arguments{URL: url})
}

func (d playwrightDriver) click(ctx context.Context, ref string) (string, error) {
	return d.act(ctx, "browser_click", arguments{Target: ref})
}

func (d playwrightDriver) snapshot(ctx context.Context) (string, error) {
	return d.call(ctx, "browser_snapshot", arguments{})
}

func (d playwrightDriver) whole(ctx context.Context) (string, error) { return d.snapshot(ctx) }

func (d playwrightDriver) locate(ctx context.Context, _ []string) (string, error) {
	return d.snapshot(ctx)
}

// axwrightDriver differs from Playwright MCP's only where large pages are folded.
type axwrightDriver struct{ playwrightDriver }

func (d axwrightDriver) whole(ctx context.Context) (string, error) {
	return d.call(ctx, "browser_snapshot", arguments{MaxBytes: new(0)})
}

func (d axwrightDriver) locate(ctx context.Context, buttons []string) (string, error) {
	var found []string
	for _, name := range buttons {
		reply, err := d.call(ctx, "browser_find", arguments{Text: name})
		if err != nil {
			return "", err
		}
		found = append(found, reply)
	}
	return strings.Join(found, "\n"), nil
}

type devtoolsDriver struct{ conn }

func (d devtoolsDriver) open(ctx context.Context, url string) (string, error) {
	return d.callThen(ctx, "navigate_page", arguments{URL: url}, d.snapshot)
}

func (d devtoolsDriver) click(ctx context.Context, ref string) (string, error) {
	return d.call(ctx, "click", arguments{UID: ref, IncludeSnapshot: true})
}

func (d devtoolsDriver) snapshot(ctx context.Context) (string, error) {
	return d.call(ctx, "take_snapshot", arguments{})
}

func (d devtoolsDriver) whole(ctx context.Context) (string, error) { return d.snapshot(ctx) }

func (d devtoolsDriver) locate(ctx context.Context, _ []string) (string, error) {
	return d.snapshot(ctx)
}

// agentBrowserDriver views a click as a delta once locate has set a baseline.
// The first delta of a page is three times the size of a plain snapshot.
type agentBrowserDriver struct {
	conn
	hasBaseline bool
}

func (d *agentBrowserDriver) open(ctx context.Context, url string) (string, error) {
	d.hasBaseline = false
	return d.callThen(ctx, "agent_browser_open", arguments{URL: url}, d.snapshot)
}

func (d *agentBrowserDriver) click(ctx context.Context, ref string) (string, error) {
	look := d.snapshot
	if d.hasBaseline {
		look = d.delta
	}
	return d.callThen(ctx, "agent_browser_click", arguments{Selector: "@" + ref}, look)
}

// Its default, interactive elements only, would not show a click's effect.
func (d *agentBrowserDriver) snapshot(ctx context.Context) (string, error) {
	return d.call(ctx, "agent_browser_snapshot", arguments{Interactive: new(false)})
}

func (d *agentBrowserDriver) delta(ctx context.Context) (string, error) {
	return d.call(ctx, "agent_browser_snapshot", arguments{Interactive: new(false), Delta: true})
}

func (d *agentBrowserDriver) whole(ctx context.Context) (string, error) { return d.snapshot(ctx) }

func (d *agentBrowserDriver) locate(ctx context.Context, _ []string) (string, error) {
	view, err := d.snapshot(ctx)
	if err != nil {
		return "", err
	}
	_, err = d.delta(ctx)
	d.hasBaseline = err == nil
	return view, err
}

func (d *agentBrowserDriver) pids() ([]int, error) {
	data, err := os.ReadFile(filepath.Join(d.dir, "default.pid"))
	if err != nil {
		return nil, fmt.Errorf("find the daemon: %w", err)
	}
	daemon, err := strconv.Atoi(strings.TrimSpace(string(data)))
	return []int{d.client.PID(), daemon}, err
}

// The daemon and its browser would outlive the MCP process.
func (d *agentBrowserDriver) close(ctx context.Context) error {
	_, err := d.call(ctx, "agent_browser_close", arguments{})
	return errors.Join(err, d.client.Close())
}
