package runner

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/tools"
)

// maxReasons keeps a page that fails without end from filling a verdict.
const maxReasons = 10

// Judge reaches the verdict on one test, from the calls that it is shown.
type Judge struct {
	allow    scenario.Allowances
	sites    map[string]bool
	layers   report.Layers
	verified bool
	reasons  []string
	notes    []string
}

// NewJudge returns a judge for the app at the given addresses or hosts. The
// site of each page that the test stops on counts as the app's too.
func NewJudge(allow scenario.Allowances, app ...string) *Judge {
	j := &Judge{allow: allow, sites: map[string]bool{}, layers: report.Layers{Tool: report.Passed, Page: report.Unchecked, Backend: report.Unchecked}}
	for _, address := range app {
		if !strings.Contains(address, "://") {
			address = "//" + strings.TrimPrefix(address, "*.")
		}
		j.sites[siteOf(address)] = true
	}
	return j
}

// siteOf returns the registrable domain, so that api.example.com goes with
// www.example.com, and one port of a host with another.
func siteOf(address string) string {
	// Browsers send paths that Go would not parse.
	if scheme, rest, found := strings.Cut(address, "//"); found {
		address = scheme + "//" + rest[:strings.IndexAny(rest+"/", "/?#")]
	}
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.ToLower(u.Hostname())
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	return host
}

// Owns reports whether a URL is the app's own.
func (j *Judge) Owns(address string) bool {
	site := siteOf(address)
	return site != "" && j.sites[site]
}

func addLine(lines []string, line string) []string {
	switch {
	case slices.Contains(lines, line) || len(lines) > maxReasons:
		return lines
	case len(lines) == maxReasons:
		return append(lines, "And more: see the steps.")
	}
	return append(lines, line)
}

// Call takes in a call that the test depends on. where names it in the verdict.
func (j *Judge) Call(where, tool string, verifies bool, r tools.Result) {
	layer := &j.layers.Tool
	switch {
	case !verifies || r.Kind.Class() == "fatal" || r.Kind == tools.KindTransient:
	case strings.HasSuffix(tool, "verify_request"):
		layer = &j.layers.Backend
	default:
		layer = &j.layers.Page
	}
	if r.IsError {
		*layer, j.reasons = report.Failed, append(j.reasons, fmt.Sprintf("%s: %s: %s", where, strings.TrimPrefix(tool, "browser_"), r.Error))
		return
	}
	j.verified = j.verified || verifies
	if *layer == report.Unchecked {
		*layer = report.Passed
	}
}

// Watch takes in what the pages did, and returns what of it fails the test.
func (j *Judge) Watch(where string, d *tools.Detail) (faults []string) {
	if d == nil {
		return nil
	}
	fail := func(layer *report.Status, format string, args ...any) {
		fault := fmt.Sprintf(format, args...)
		*layer, faults, j.reasons = report.Failed, addLine(faults, fault), addLine(j.reasons, where+": "+fault)
	}
	j.sites[siteOf(d.URL)] = true
	for _, r := range d.ServerErrors {
		what := axtree.Inline(fmt.Sprintf("%s %s => %s", r.Method, axtree.Clip(r.URL, 300), r.Outcome()))
		switch {
		case j.allow.ServerErrors.Covers(r.URL):
		case j.Owns(r.URL):
			fail(&j.layers.Backend, "The app's server failed: %s. If that is expected, add the URL to allow.serverErrors.", what)
		default:
			j.notes = addLine(j.notes, "Another site failed: "+what+". If it is the app's own, add its host to api.")
		}
	}
	for _, text := range d.Thrown {
		first, stack, _ := strings.Cut(text, "\n    at ")
		what := axtree.Quote(axtree.Clip(first, 300))
		if frame, _, _ := strings.Cut(stack, "\n"); frame != "" {
			what += " at " + axtree.Inline(axtree.Clip(frame, 300))
		}
		if !j.allow.PageErrors.Covers(text) {
			fail(&j.layers.Page, "The page threw %s. If that is expected, add it to allow.pageErrors.", what)
		}
	}
	if d.Gap != "" {
		fail(&j.layers.Tool, "Errors may have been missed, as %s.", d.Gap)
	}
	return faults
}

// Verdict sets the test's status, layers and reasons.
func (j *Judge) Verdict(t *report.Test) {
	reasons := j.reasons
	if len(reasons) == 0 && !j.verified && !j.allow.NoVerification {
		reasons = []string{"The scenario verifies nothing. Add a verify_ step, or set allow.noVerification."}
	}
	t.Status, t.Layers, t.Error, t.Notes = report.Passed, j.layers, strings.Join(reasons, "\n"), append(t.Notes, j.notes...)
	if len(reasons) > 0 {
		t.Status = report.Failed
	}
}
