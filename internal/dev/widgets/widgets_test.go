//go:build widgets

package widgets

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/axwright/axwright/internal/app/mcpclient"
)

// server is an MCP server under test, and how its tasks went.
type server struct {
	name     string
	command  string
	peer     bool // its failures are reported, and do not fail the test
	outcomes map[string]outcome
}

func TestWidgets(t *testing.T) {
	repo, err := filepath.Abs(filepath.Join("..", "..", ".."))
	must(t, err)
	browser, err := exec.LookPath(cmp.Or(os.Getenv("AXWRIGHT_TEST_BROWSER"), "chromium-headless-shell"))
	if err != nil {
		t.Fatalf("%v: install it, or name another browser in AXWRIGHT_TEST_BROWSER", err)
	}
	cache := filepath.Join(repo, ".cache", "widgets")
	build(t, cache)
	site := serve(t, filepath.Join(cache, "dist"))

	binary := cmp.Or(os.Getenv("AXWRIGHT_TEST_BINARY"), filepath.Join("bin", "axwright"))
	if !filepath.IsAbs(binary) {
		binary = filepath.Join(repo, binary)
	}
	ours := &server{name: "axwright", command: binary}
	peer := &server{name: "playwright", command: filepath.Join(cache, "node_modules", ".bin", "playwright-mcp"), peer: true}
	for _, s := range []*server{ours, peer} {
		t.Run(s.name, func(t *testing.T) { s.runTasks(t, browser, site) })
	}

	ourBytes, peerBytes, shared := totals(ours, peer)
	report(t, ours, peer)
	switch {
	case shared > 0:
		t.Logf("over the %d tasks that both completed: axwright %d bytes, playwright %d", shared, ourBytes, peerBytes)
		// A run narrowed by -run says nothing about the total.
		if len(ours.outcomes) == len(tasks) && ourBytes >= peerBytes {
			t.Error("axwright must need fewer snapshot bytes than Playwright MCP")
		}
	case len(ours.outcomes) == len(tasks) && len(peer.outcomes) == len(tasks):
		t.Error("no task was completed by both servers, so there is nothing to compare")
	}
}

func (s *server) runTasks(t *testing.T, browser, site string) {
	dir := t.TempDir()
	args := []string{"--headless", "--isolated", "--executable-path", browser}
	if s.peer && os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), callTimeout)
	defer cancel()
	client, err := mcpclient.Start(ctx, mcpclient.Options{Command: s.command, Args: args, Dir: dir, Stderr: os.Stderr})
	must(t, err)
	defer func() { must(t, client.Close()) }()

	s.outcomes = map[string]outcome{}
	for _, task := range tasks {
		t.Run(task.name, func(t *testing.T) {
			a := &agent{t: t, client: client, dir: dir, peer: s.peer}
			a.do("browser_navigate", arguments{URL: site + "/" + task.name})
			// Not even the peer is excused from opening the page.
			must(t, a.err)
			task.steps(a)
			a.checkState(task.want)
			s.outcomes[task.name] = a.outcome
			if a.err == nil {
				return
			}
			if s.peer {
				t.Log(a.err)
			} else {
				t.Error(a.err)
			}
			// A chooser left open or a button left down must not reach the next task.
			a.err = nil
			a.call("browser_close", arguments{})
		})
	}
}

// checkState compares the library's own state with want, which is JSON.
func (a *agent) checkState(want string) {
	result := a.call("browser_evaluate", arguments{Function: "() => window.state()"}).Section("Result")
	if a.err != nil {
		return
	}
	var got, wanted any
	must(a.t, json.Unmarshal([]byte(want), &wanted))
	if err := json.Unmarshal([]byte(result), &got); err != nil {
		a.t.Fatalf("the page's state is not JSON: %v\n%s", err, result)
	}
	if !reflect.DeepEqual(got, wanted) {
		compact, _ := json.Marshal(got)
		a.err = fmt.Errorf("every step succeeded, but the state is %s, want %s", compact, want)
	}
}

// totals sums snapshot bytes over the tasks that both servers completed.
func totals(ours, peer *server) (ourBytes, peerBytes, shared int) {
	for name, our := range ours.outcomes {
		if their, ran := peer.outcomes[name]; ran && our.err == nil && their.err == nil {
			ourBytes += our.bytes
			peerBytes += their.bytes
			shared++
		}
	}
	return ourBytes, peerBytes, shared
}

func report(t *testing.T, servers ...*server) {
	rows := []string{"task"}
	var notes []string
	for _, s := range servers {
		rows[0] += "\t" + s.name + "\tcalls\tbytes"
	}
	for _, task := range tasks {
		row, anyRan := task.name, false
		for _, s := range servers {
			o, ran := s.outcomes[task.name]
			if !ran {
				row += "\t-\t-\t-"
				continue
			}
			anyRan = true
			verdict := "pass"
			for _, why := range o.detours {
				verdict = "detour"
				notes = append(notes, fmt.Sprintf("%s/%s: %s", s.name, task.name, why))
			}
			if o.err != nil {
				verdict = "FAIL"
				notes = append(notes, fmt.Sprintf("%s/%s failed: %s", s.name, task.name, firstLine(o.err)))
			}
			row += fmt.Sprintf("\t%s\t%d\t%d", verdict, o.calls, o.bytes)
		}
		if anyRan {
			rows = append(rows, row)
		}
	}
	table := tabwriter.NewWriter(t.Output(), 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintf(table, "%s\n\n%s\n", strings.Join(rows, "\n"), strings.Join(notes, "\n"))
	must(t, cmp.Or(err, table.Flush()))
}
