//go:build widgets

package widgets

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/outline"
	"github.com/axwright/axwright/internal/dev/peers"
)

const callTimeout = 30 * time.Second

// agent works on a page through snapshot text alone, and reads no more of it
// than it must. After its first failure, kept in err, its methods do nothing.
type agent struct {
	t      *testing.T
	client *mcpclient.Client
	dir    string // the server's working folder
	peer   bool   // may take detours

	memory outline.Memory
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

type (
	query     = outline.Query
	arguments = peers.Arguments
	field     = peers.Field
)

var role, text, attr, named, holding = outline.Role, outline.Text, outline.Attr, outline.Named, outline.Holding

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

// do runs a tool as a step of the task. An inline snapshot is read and counted
// at once, a linked one only if the task comes to need it.
func (a *agent) do(tool string, args arguments) {
	if a.err != nil {
		return
	}
	a.calls++
	snapshot := a.call(tool, args).Section("Snapshot")
	a.unread, a.behind = "", true
	if file := peers.LinkedFile(snapshot); file != "" {
		a.unread = file
	} else if snapshot != "" {
		a.read(snapshot)
	}
}

func (a *agent) read(snapshot string) {
	a.bytes += len(snapshot)
	a.memory.Learn(snapshot)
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
func (a *agent) findAll(q query) []*outline.Node {
	for _, consult := range []func(){func() {}, a.look, func() { a.do("browser_snapshot", arguments{}) }} {
		consult()
		if a.err != nil {
			return nil
		}
		if found := a.memory.Search(q); found != nil {
			return found
		}
	}
	a.err = fmt.Errorf("the snapshot shows no %s", q.About)
	return nil
}

// ref returns the ref of the first line that matches.
func (a *agent) ref(q query) string {
	found := a.findAll(q)
	if found == nil {
		return ""
	}
	ref := found[0].Target()
	if ref == "" {
		a.err = fmt.Errorf("the snapshot gives no ref for %s", q.About)
	}
	return ref
}

// pinned matches the element that q matches now, whatever its line says later.
func (a *agent) pinned(q query) query {
	return q.Pinned(a.ref(q))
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
		a.err = fmt.Errorf("the snapshot still shows %s", q.About)
	}
}

// sees reports whether the page as it is now has a match.
func (a *agent) sees(q query) bool {
	a.look()
	return a.memory.Search(q) != nil
}

// either takes the direct way. If that fails the peer may take the detour, at
// the price of both; axwright may not.
func (a *agent) either(direct func(), why string, detour func()) {
	if a.err != nil {
		return
	}
	direct()
	if a.err != nil && a.peer {
		a.detours = append(a.detours, fmt.Sprintf("%s (after %s)", why, firstLine(a.err)))
		a.err = nil
		detour()
	}
}

// control returns wanted if the snapshot gives it a ref of its own. If not, the
// peer may aim at substitute, which costs it nothing; axwright may not.
func (a *agent) control(wanted, substitute query) query {
	wanted = wanted.And(attr("ref="))
	if !a.peer || a.findAll(wanted.Or(substitute)) == nil || a.memory.Search(wanted) != nil {
		return wanted
	}
	a.detours = append(a.detours, fmt.Sprintf("no %s, so aimed at %s", wanted.About, substitute.About))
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
