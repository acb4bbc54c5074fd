//go:build widgets

package widgets

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
)

const callTimeout = 30 * time.Second

// agent works on a page through snapshot text alone, and reads no more of it
// than it must. After its first failure, kept in err, its methods do nothing.
type agent struct {
	t      *testing.T
	client *mcpclient.Client
	dir    string // the server's working folder
	peer   bool   // may take detours

	memory memory
	unread string // a snapshot file linked by the last action
	behind bool   // the last action's effect is not in memory

	outcome
}

// outcome is how a task went and what it cost.
type outcome struct {
	err     error
	detours []string
	calls   int
	bytes   int // of snapshots read
}

// arguments holds those of every tool that the tasks use.
type arguments struct {
	URL         string   `json:"url,omitempty"`
	Target      string   `json:"target,omitempty"`
	StartTarget string   `json:"startTarget,omitempty"`
	EndTarget   string   `json:"endTarget,omitempty"`
	Text        string   `json:"text,omitempty"`
	Key         string   `json:"key,omitempty"`
	Function    string   `json:"function,omitempty"`
	Values      []string `json:"values,omitempty"`
	Paths       []string `json:"paths,omitempty"`
	Fields      []field  `json:"fields,omitempty"`
	Slowly      bool     `json:"slowly,omitempty"`
	Submit      bool     `json:"submit,omitempty"`
	DoubleClick bool     `json:"doubleClick,omitempty"`
}

type field struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Target string `json:"target"`
	Value  string `json:"value"`
}

func (a *agent) trace(format string, args ...any) {
	if os.Getenv("AXWRIGHT_TEST_TRACE") != "" {
		_, _ = fmt.Fprintf(a.t.Output(), format+"\n", args...)
	}
}

// call runs a tool without reading or counting its reply.
func (a *agent) call(tool string, args arguments) mcpclient.Reply {
	if a.err != nil {
		return mcpclient.Reply{}
	}
	ctx, cancel := context.WithTimeout(a.t.Context(), callTimeout)
	defer cancel()
	reply, err := a.client.Call(ctx, tool, args)
	sent, _ := json.Marshal(args)
	a.trace(">>> %s %s\n%s", tool, sent, reply.Text)
	if err == nil && reply.IsError {
		err = fmt.Errorf("%s %s: %s", tool, sent, reply.Section("Error"))
	}
	a.err = err
	return reply
}

var snapshotLink = regexp.MustCompile(`^- \[Snapshot\]\((.+)\)$`)

// do runs a tool as a step of the task. An inline snapshot is read and counted
// at once, a linked one only if the task comes to need it.
func (a *agent) do(tool string, args arguments) {
	if a.err != nil {
		return
	}
	a.calls++
	snapshot := a.call(tool, args).Section("Snapshot")
	a.unread, a.behind = "", true
	if link := snapshotLink.FindStringSubmatch(snapshot); link != nil {
		a.unread = link[1]
	} else if snapshot != "" {
		a.read(snapshot)
	}
}

func (a *agent) read(snapshot string) {
	a.bytes += len(snapshot)
	a.memory.learn(snapshot)
	a.unread, a.behind = "", false
}

// look brings memory up to date with the last action.
func (a *agent) look() {
	switch {
	case a.err != nil || !a.behind:
	case a.unread == "":
		a.do("browser_snapshot", arguments{})
	default:
		var snapshot []byte
		snapshot, a.err = os.ReadFile(filepath.Join(a.dir, a.unread))
		a.trace(">>> read %s\n%s", a.unread, snapshot)
		a.read(string(snapshot))
	}
}

// findAll tries the cheapest source first: what has been read, then the last
// action's snapshot, then a new one. It returns nil only after a failure.
func (a *agent) findAll(q query) []*node {
	for _, consult := range []func(){func() {}, a.look, func() { a.do("browser_snapshot", arguments{}) }} {
		if consult(); a.err != nil {
			return nil
		}
		if found := a.memory.search(q); found != nil {
			return found
		}
	}
	a.err = fmt.Errorf("the snapshot shows no %s", q.about)
	return nil
}

// ref returns the ref of the first line that matches.
func (a *agent) ref(q query) string {
	found := a.findAll(q)
	if found == nil {
		return ""
	}
	ref := found[0].target()
	if ref == "" {
		a.err = fmt.Errorf("the snapshot gives no ref for %s", q.about)
	}
	return ref
}

// pinned matches the element that q matches now, whatever its line says later.
func (a *agent) pinned(q query) query {
	ref := a.ref(q)
	return query{q.about, func(n *node) bool { return n.ref == ref }}
}

// see requires a match on the page as it is now.
func (a *agent) see(q query) {
	a.look()
	a.findAll(q)
}

// seeNo requires that nothing on the page, as it is now, matches.
func (a *agent) seeNo(q query) {
	if a.sees(q) {
		a.do("browser_snapshot", arguments{})
	}
	if a.sees(q) && a.err == nil {
		a.err = fmt.Errorf("the snapshot still shows %s", q.about)
	}
}

// sees reports whether the page as it is now has a match.
func (a *agent) sees(q query) bool {
	a.look()
	return a.memory.search(q) != nil
}

// either takes the direct way. If that fails the peer may take the detour, at
// the price of both; axwright may not.
func (a *agent) either(direct func(), why string, detour func()) {
	if a.err != nil {
		return
	}
	if direct(); a.err != nil && a.peer {
		a.detours = append(a.detours, fmt.Sprintf("%s (after %s)", why, firstLine(a.err)))
		a.err = nil
		detour()
	}
}

// control returns wanted if the snapshot gives it a ref of its own. If not, the
// peer may aim at substitute, which costs it nothing; axwright may not.
func (a *agent) control(wanted, substitute query) query {
	wanted = wanted.and(query{"with a ref", func(n *node) bool { return n.ref != "" }})
	if !a.peer || a.findAll(wanted.or(substitute)) == nil || a.memory.search(wanted) != nil {
		return wanted
	}
	a.detours = append(a.detours, fmt.Sprintf("no %s, so aimed at %s", wanted.about, substitute.about))
	return substitute
}

// repeatUntil takes a step until the page shows a match, at most limit times.
func (a *agent) repeatUntil(q query, limit int, step func()) {
	for range limit {
		if a.sees(q) {
			return
		}
		step()
	}
	a.see(q)
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
