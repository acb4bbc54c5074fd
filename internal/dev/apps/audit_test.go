//go:build apps

package apps

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/peers"
)

var (
	axeCore   = peers.Package{Name: "axe-core", Version: "4.14.1"}
	webVitals = peers.Package{Name: "web-vitals", Version: "6.2.3"}
)

// tours say how to enter each application, and which other pages to audit there.
var tours = map[string]struct {
	enter func(*agent)
	paths []string
}{
	"django": {func(a *agent) { signInToDjango(a, "/admin/", shows("Recent actions")) },
		[]string{"/admin/shop/product/?q=vase", "/admin/shop/product/1/change/", "/admin/auth/user/1/change/"}},
	"gitea": {func(a *agent) { signInToGitea(a, "/", shows("contributions in the last 12 months")) },
		[]string{"/tester/garden", "/tester/garden/issues", "/tester/garden/issues/1", "/user/settings"}},
	"tiddlywiki": {enter: openWiki},
	"streamlit":  {enter: openOrderDesk},
	"jupyterlab": {enter: func(a *agent) { signInToJupyter(a, "audit") }},
	"nodered":    {enter: openFlows},
	"wordpress":  {signInToWordPress, []string{"/", "/wp-admin/options-general.php"}},
	"mlflow":     {enter: openRuns},
}

// inspector is an agent that has the devtools capability.
type inspector struct {
	*agent
	t *testing.T
}

func (s *suite) libraries() string { return filepath.Join(s.Cache, "audit") }

func (s *suite) newInspector(t *testing.T, site *site, flags ...string) inspector {
	must(t, peers.Install(t.Context(), s.libraries(), axeCore, webVitals))
	a := &agent{site: site, dir: t.TempDir(), patience: patience, transcript: io.Discard}
	client, err := mcpclient.Start(t.Context(), mcpclient.Options{Command: s.Binary, Dir: a.dir, Args: append([]string{
		"--headless", "--isolated", "--executable-path", s.Browser, "--caps", "devtools",
	}, flags...)})
	must(t, err)
	t.Cleanup(func() { must(t, client.Close()) })
	a.server = client.Call
	return inspector{a, t}
}

// must returns the result of a call.
func (in inspector) must(tool string, args map[string]any) string {
	in.t.Helper()
	reply, err := in.server(in.t.Context(), "browser_"+tool, args)
	if err != nil || reply.IsError {
		in.t.Fatalf("%s: %v\n%s", tool, err, reply.Text)
	}
	return reply.Section("Result")
}

func (in inspector) evaluate(function string, into any) {
	in.t.Helper()
	in.must("evaluate", map[string]any{"function": function, "filename": "value.json"})
	must(in.t, json.Unmarshal(in.read("value.json"), into))
}

func (in inspector) read(name string) []byte {
	data, err := os.ReadFile(filepath.Join(in.dir, name))
	must(in.t, err)
	return data
}

// runAxe lists "rule element" for each violation and each case that axe-core cannot decide.
// It is given the rules by name, and knows all but those about the keyboard. It finds neighbours
// and backgrounds only within the root's box, which a page of positioned parts leaves 8 px high.
const runAxe = `async () => {
	for (const root of [document.documentElement, document.body]) root.style.minHeight = '100vh';
	const ids = new Map();
	window.nameOf = (el) => (ids.has(el) || ids.set(el, ids.size + ' ' + el.cloneNode().outerHTML.slice(0, 140) + el.textContent.trim().slice(0, 30)), ids.get(el));
	const rules = axe.getRules().map((rule) => rule.ruleId).filter((id) => %s.includes(id));
	const results = await axe.run(document, { runOnly: rules, iframes: false, elementRef: true, preload: false });
	const list = (found) => found.flatMap((rule) => rule.nodes.map((node) => rule.id + ' ' + nameOf(node.element)));
	return { rules, violations: list(results.violations), undecided: list(results.incomplete) };
}`

var auditLine = regexp.MustCompile(`(?m)^- ([a-z-]+) ×|^  - .*?\[ref=(e\d+)\]`)

// agreement counts pairs of a rule and an element.
type agreement struct{ theirs, found, ours, undecided, unconfirmed int }

func (g agreement) String() string {
	return fmt.Sprintf("%d of axe-core's %d violations found; of %d findings, it cannot decide %d and does not share %d",
		g.found, g.theirs, g.ours, g.undecided, g.unconfirmed)
}

// compare audits the open page both ways. Frames are left out, as axe-core is not run in them.
func (in inspector) compare(rules string, total *agreement) {
	var axe struct{ Rules, Violations, Undecided []string }
	in.evaluate(fmt.Sprintf(runAxe, rules), &axe)
	in.must("audit", map[string]any{"keyboard": false, "filename": "audit.md"})
	rule, ours, names := "", map[string]bool{}, map[string]string{}
	for _, m := range auditLine.FindAllStringSubmatch(string(in.read("audit.md")), -1) {
		if m[1] != "" {
			rule = m[1]
			continue
		}
		if !slices.Contains(axe.Rules, rule) {
			continue
		}
		name, known := names[m[2]]
		if !known {
			must(in.t, json.Unmarshal([]byte(in.must("evaluate", map[string]any{"target": m[2], "function": "(el) => window.nameOf?.(el) ?? ''"})), &name))
			names[m[2]] = name
		}
		if name != "" {
			ours[rule+" "+name] = true
		}
	}
	total.theirs += len(axe.Violations)
	total.ours += len(ours)
	for _, violation := range axe.Violations {
		if ours[violation] {
			total.found++
		} else {
			in.t.Logf("missed: %q", violation)
		}
		delete(ours, violation)
	}
	for _, finding := range slices.Sorted(maps.Keys(ours)) {
		if slices.Contains(axe.Undecided, finding) {
			total.undecided++
			continue
		}
		total.unconfirmed++
		in.t.Logf("unconfirmed: %q", finding)
	}
}

// ruleNames returns the audit's rules as JSON.
func ruleNames(t *testing.T) string {
	source, err := os.ReadFile("../../../tools/tool_audit_rules.go")
	must(t, err)
	return "[" + strings.Join(regexp.MustCompile(`(?m)"[a-z][a-z-]+",`).FindAllString(string(source), -1), "") + "]"
}

func TestAudit(t *testing.T) {
	s, rules := newSuite(t), ruleNames(t)
	var total agreement
	for _, app := range applications {
		t.Run(app.name, func(t *testing.T) {
			in := s.newInspector(t, (&instance{t: t, app: app, cache: s.Cache}).get(t), "--init-script", filepath.Join(axeCore.Dir(s.libraries()), "axe.min.js"))
			tour := tours[app.name]
			tour.enter(in.agent)
			must(t, in.err)
			in.compare(rules, &total)
			for _, path := range tour.paths {
				in.must("navigate", map[string]any{"url": in.site.url + path})
				in.compare(rules, &total)
			}
			reply := in.must("audit", nil)
			t.Logf("so far, %v. The last page, with the keyboard:\n%s", total, reply)
			if len(reply) > 4000 {
				t.Errorf("the result has %d bytes", len(reply))
			}
		})
	}
	t.Log(total)
	if total.theirs == 0 || total.found*100 < total.theirs*95 || total.unconfirmed*100 > total.ours*5 {
		t.Error("the audit must find 95%, with at most 5% unconfirmed")
	}
}
