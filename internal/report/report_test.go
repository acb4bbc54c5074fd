package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"
	"time"
)

const hostile = "</pre><script>alert(1)</script>]]>&\"\x00\x1b"

func sample() *Run {
	step := Step{
		Tool: "browser_click", Arguments: json.RawMessage(`{"target":"<script>"}`), Status: Failed, Error: hostile, Result: hostile, URL: hostile,
		Diff: "```diff\n+ " + hostile + "\n```", Requests: []Request{{Method: "GET", URL: hostile}}, Console: []Message{{Level: hostile, Text: hostile}},
		Screenshot: []byte("<script>alert(1)</script>"),
	}
	failed := Test{Name: hostile, File: hostile, Status: Failed, Error: hostile + "\nmore", Layers: Layers{Passed, Passed, Failed}, Notes: []string{hostile},
		Steps: []Step{{Title: hostile, Status: Failed, Steps: []Step{step}}}, Files: []File{{Title: hostile, Path: "javascript:alert(1)"}}}
	return &Run{Name: "run", Duration: Duration(1500 * time.Millisecond), Tests: []Test{
		{Name: "green", Status: Passed}, failed, {Name: "shaky", Status: Flaky, Earlier: []Test{failed}}, {Name: "late", Status: Skipped},
	}}
}

func TestJUnit(t *testing.T) {
	var out bytes.Buffer
	var got junitSuites
	if err := sample().WriteJUnit(&out); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(out.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	cases := got.Suite.Cases
	if got.Tests != 4 || got.Failures != 1 || got.Suite.Skipped != 1 || got.Time != "1.500" || cases[0].Failure != nil ||
		cases[1].Failure.Type != "backend" || !strings.HasPrefix(cases[1].Failure.Message, "</pre><script>") ||
		cases[2].Failure != nil || len(cases[2].Flaky) != 1 || cases[2].Flaky[0].StackTrace == nil || cases[3].Skipped == nil {
		t.Errorf("wrong report:\n%s", &out)
	}
}

func TestPageTextStaysText(t *testing.T) {
	var page, timeline bytes.Buffer
	run := sample()
	if err := run.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	if err := (&Timeline{Title: hostile, Steps: run.Tests[1].Steps}).WriteHTML(&timeline); err != nil {
		t.Fatal(err)
	}
	for _, html := range []string{page.String(), timeline.String()} {
		if strings.Contains(html, "<script") || strings.Contains(html, `="javascript:`) || !strings.Contains(html, `<span class="added">&#43; &lt;/pre&gt;&lt;script&gt;`) {
			t.Errorf("text became markup, or is missing:\n%s", html)
		}
	}
}

func TestOK(t *testing.T) {
	for status, want := range map[Status]bool{Passed: true, Flaky: true, Failed: false, Skipped: false} {
		if run := (Run{Tests: []Test{{Status: Passed}, {Status: status}}}); run.OK() != want {
			t.Errorf("with a test that is %s, OK is %v", status, !want)
		}
	}
	if new(Run).OK() {
		t.Error("a run of no tests is OK")
	}
}
