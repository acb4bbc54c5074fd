//go:build apps

package apps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/outline"
	"github.com/axwright/axwright/internal/dev/peers"
)

const (
	callTimeout  = 90 * time.Second
	patience     = 20 * time.Second
	pollInterval = 100 * time.Millisecond
)

// agent does a job through one server's replies, and reads no more than it must.
// After its first failure, kept in err, its methods do nothing.
type agent struct {
	site       *site
	server     func(ctx context.Context, tool string, args any) (mcpclient.Reply, error)
	dir        string        // the server's working folder
	peer       bool          // may take detours
	patience   time.Duration // for an effect or a target
	transcript io.Writer

	memory outline.Memory
	unread string // a snapshot file that the last action linked
	last   mcpclient.Reply
	spent  cost // since the last step
	aside  bool // on a detour

	noting bool // for the floor
	moves  []move

	outcome
}

type cost struct {
	time  time.Duration
	bytes int
}

// step is what one action came to.
type step struct {
	name  string        // the same for every driver, and unique in its job
	cost                // of all its calls
	reply time.Duration // from the action until its effects were known
	fault fault
	done  bool // by the job's own way
}

type fault string

const (
	missingEffect fault = "missing effect"
	falseError    fault = "false error"
	falseSuccess  fault = "false success"
)

// outcome is how a job went.
type outcome struct {
	steps []step
	notes []string // on faults and detours
	err   error
}

// call runs a tool, and reads and pays for its reply. It returns the tool's own error.
func (a *agent) call(tool string, args peers.Arguments) (refusal error) {
	if a.err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(a.site.t.Context(), callTimeout)
	defer cancel()
	start := time.Now()
	reply, err := a.server(ctx, tool, args)
	took := time.Since(start)
	a.err = err
	a.spent.time += took
	a.spent.bytes += len(reply.Text)
	sent, _ := json.Marshal(args)
	_, _ = fmt.Fprintf(a.transcript, ">>> %s %s (%d ms, %d bytes)\n%s\n\n", tool, sent, took.Milliseconds(), len(reply.Text), reply.Text)

	a.last = reply
	snapshot := reply.Section("Snapshot")
	switch file := peers.LinkedFile(snapshot); {
	case file != "":
		a.unread = file
	case tool == "browser_find":
		a.memory.LearnPart(reply.Text)
	case snapshot != "":
		a.unread = ""
		a.memory.Learn(snapshot)
	}
	if reply.IsError {
		return fmt.Errorf("%s: %s", tool, firstLine(reply.Section("Error")))
	}
	return nil
}

// readLinked reads the snapshot file of the last action, if there is one.
func (a *agent) readLinked() {
	if a.unread == "" || a.err != nil {
		return
	}
	var snapshot []byte
	snapshot, a.err = os.ReadFile(filepath.Join(a.dir, a.unread))
	_, _ = fmt.Fprintf(a.transcript, ">>> read %s (%d bytes)\n%s\n\n", a.unread, len(snapshot), snapshot)
	a.spent.bytes += len(snapshot)
	a.memory.Learn(string(snapshot))
	a.unread = ""
}

// lookUntil asks for the page until the condition holds. In a folded page it searches for words.
// Only the last look costs bytes, since the number of the others depends on how fast we poll.
func (a *agent) lookUntil(holds func() bool, words string, limit time.Duration) bool {
	search := func() bool {
		if words != "" && a.memory.Folded() {
			_ = a.call("browser_find", peers.Arguments{Text: words}) // a refusal shows nothing
		}
		return holds()
	}
	if search() {
		return true
	}
	paid := a.spent.bytes
	for deadline := time.Now().Add(limit); a.err == nil && time.Now().Before(deadline); {
		a.spent.bytes = paid
		_ = a.call("browser_snapshot", peers.Arguments{}) // likewise
		if holds() || search() {
			return true
		}
		time.Sleep(pollInterval)
		a.spent.time += pollInterval
	}
	return false
}

// ref returns the ref of the first line that matches. It tries the cheapest source first.
func (a *agent) ref(q query) string {
	known := func() bool { return a.memory.Search(q) != nil }
	if !known() {
		a.readLinked()
	}
	found := known() || a.lookUntil(known, q.Words, a.patience/4)
	switch {
	case a.err != nil:
		return ""
	case !found:
		a.err = fmt.Errorf("the snapshot shows no %s", q.About)
		return ""
	}
	ref := a.memory.Search(q)[0].Target()
	if ref == "" {
		a.err = fmt.Errorf("the snapshot gives no ref for %s", q.About)
	}
	return ref
}

// lacking returns the effects that the replies so far do not show.
func (a *agent) lacking(effects []effect) []effect {
	return slices.DeleteFunc(slices.Clone(effects), func(e effect) bool {
		if e.Modal {
			return a.last.Section("Modal state") != ""
		}
		return (a.memory.Search(e.line) == nil) == e.Absent
	})
}

// act takes one step, and judges its reply by its effects.
func (a *agent) act(tool, about string, args peers.Arguments, effects []effect) {
	if a.err != nil {
		return
	}
	s := step{name: a.nameStep(strings.TrimPrefix(tool, "browser_") + " " + about)}
	if !a.peer && len(effects) > 0 && len(a.lacking(effects)) == 0 {
		a.err = fmt.Errorf("%s: its effects show before it, so they prove nothing", s.name)
		return
	}
	_, _ = fmt.Fprintf(a.transcript, "# %s\n\n", s.name)
	if a.noting {
		a.noteMove(s.name, tool, args, effects)
	}
	before := a.spent.time
	refusal := a.call(tool, args)
	s.fault = a.verify(s.name, refusal, effects)
	s.cost, s.reply, s.done = a.spent, a.spent.time-before, a.err == nil && !a.aside
	a.steps, a.spent = append(a.steps, s), cost{}
}

func (a *agent) verify(name string, refusal error, effects []effect) fault {
	if len(effects) == 0 {
		a.err = errors.Join(a.err, refusal)
		return ""
	}
	a.readLinked()
	lacking := a.lacking(effects)
	limit := a.patience
	// axwright has failed by now, and the wait only tells how.
	if refusal != nil || !a.peer && !a.noting {
		limit /= 4
	}
	came := len(lacking) == 0 || a.lookUntil(func() bool { return len(a.lacking(effects)) == 0 }, lacking[0].line.Words, limit)
	switch {
	case a.err != nil:
	case refusal != nil && came:
		a.notes = append(a.notes, fmt.Sprintf("%s: %s: %v", name, falseError, refusal))
		return falseError
	case refusal != nil:
		a.err = fmt.Errorf("%s: %w", name, refusal)
	case !came:
		a.err = fmt.Errorf("%s: %s: %v never came", name, falseSuccess, a.lacking(effects))
		return falseSuccess
	case len(lacking) > 0:
		a.notes = append(a.notes, fmt.Sprintf("%s: %s: %v", name, missingEffect, lacking))
		return missingEffect
	}
	return ""
}

// nameStep numbers the steps that would have the same name.
func (a *agent) nameStep(base string) string {
	if a.aside {
		base = "(detour) " + base
	}
	name := base
	for n := 2; slices.ContainsFunc(a.steps, func(s step) bool { return s.name == name }); n++ {
		name = fmt.Sprintf("%s #%d", base, n)
	}
	return name
}

// either takes the direct way. If that fails the peer may take the detour, whose
// steps are not compared; axwright may not.
func (a *agent) either(direct func(), why string, detour func()) {
	if a.err != nil {
		return
	}
	direct()
	if a.err == nil || !a.peer {
		return
	}
	a.notes = append(a.notes, fmt.Sprintf("detour: %s (after %s)", why, firstLine(a.err.Error())))
	a.err, a.spent, a.aside = nil, cost{}, true
	detour()
	a.aside = false
}

// orForPeer matches wanted. The peer, whose snapshot may have no such line, aims at substitute.
func (a *agent) orForPeer(wanted, substitute query) query {
	if !a.peer {
		return wanted
	}
	substitute.About = wanted.About
	return substitute
}

// pinned matches the element that q matches now, whatever its line says later.
func (a *agent) pinned(q query) query { return q.Pinned(a.ref(q)) }

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}
