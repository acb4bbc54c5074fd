// Package report holds the results of a test run, and writes them as JUnit
// XML, JSON and one-file HTML. It also writes a timeline of steps by itself.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/internal/secret"
	"github.com/axwright/axwright/internal/wholefile"
)

// Status is the outcome of a test, a step or a layer.
type Status string

// The statuses.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	// Flaky is a test that passed after it had failed.
	Flaky Status = "flaky"
	// Skipped is a test or step that did not run.
	Skipped Status = "skipped"
	// Unchecked is a layer of which a test verified nothing.
	Unchecked Status = "unchecked"
)

// Duration is written to JSON as milliseconds.
type Duration time.Duration

// Since returns the time that has passed since t.
func Since(t time.Time) Duration { return Duration(time.Since(t)) }

// MarshalJSON implements json.Marshaler.
func (d Duration) MarshalJSON() ([]byte, error) {
	return strconv.AppendInt(nil, time.Duration(d).Milliseconds(), 10), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (d *Duration) UnmarshalJSON(raw []byte) error {
	var ms int64
	err := json.Unmarshal(raw, &ms)
	*d = Duration(time.Duration(ms) * time.Millisecond)
	return err
}

func (d Duration) String() string {
	if t := time.Duration(d); t < time.Second {
		return fmt.Sprintf("%d ms", t.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", time.Duration(d).Seconds())
}

// Run is the result of one command.
type Run struct {
	Name     string    `json:"name"`
	Started  time.Time `json:"started"`
	Duration Duration  `json:"duration_ms"`
	Tests    []Test    `json:"tests"`
}

// Test is the last attempt at one scenario.
type Test struct {
	Name   string `json:"name"`
	File   string `json:"file,omitempty"`
	Status Status `json:"status"`
	// Error says why it failed or was skipped, a line for each reason.
	Error    string    `json:"error,omitempty"`
	Layers   Layers    `json:"layers,omitzero"`
	Notes    []string  `json:"notes,omitempty"`
	Started  time.Time `json:"started,omitzero"`
	Duration Duration  `json:"duration_ms"`
	Steps    []Step    `json:"steps"`
	// Files are traces, videos and patches.
	Files []File `json:"files,omitempty"`
	// Earlier are the failed attempts before this one.
	Earlier []Test `json:"earlier_attempts,omitempty"`
}

// Layers are the three parts of a verdict.
type Layers struct {
	Tool    Status `json:"tool"`    // every action worked
	Page    Status `json:"page"`    // the page showed what it should, and did not throw
	Backend Status `json:"backend"` // the requests were as expected, and none met a server error
}

// File is an artefact beside the report.
type File struct {
	Title string `json:"title"`
	// Path is relative to the report's folder, with forward slashes.
	Path string `json:"path"`
}

// Step is one tool call, or a plain-language step with its calls in Steps.
type Step struct {
	// Title is a step in words. A tool call needs none.
	Title     string          `json:"title,omitempty"`
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Source    string          `json:"source,omitempty"` // file:line
	Status    Status          `json:"status"`
	Error     string          `json:"error,omitempty"`
	Result    string          `json:"result,omitempty"`
	Dialog    string          `json:"dialog,omitempty"` // the type and text of one that is open afterwards
	URL       string          `json:"url,omitempty"`    // of the page afterwards
	Duration  Duration        `json:"duration_ms"`
	// Diff is what changed in the page's snapshot, or a new page's snapshot.
	Diff     string    `json:"diff,omitempty"`
	Requests []Request `json:"requests,omitempty"`
	Console  []Message `json:"console,omitempty"`
	// Omitted counts the requests and messages that there was no room for.
	Omitted int `json:"omitted,omitempty"`
	// Screenshot is a PNG, JPEG or WebP image. Only the HTML holds it.
	Screenshot []byte `json:"-"`
	Steps      []Step `json:"steps,omitempty"`
}

// Request is one that a page made.
type Request struct {
	Method   string   `json:"method"`
	URL      string   `json:"url"`
	Type     string   `json:"type,omitempty"`   // document, fetch, xhr, script…
	Status   int      `json:"status,omitempty"` // 0 without an answer
	Failure  string   `json:"failure,omitempty"`
	Duration Duration `json:"duration_ms"`
}

// Outcome returns the status, the failure, or that there is none yet.
func (r Request) Outcome() string {
	switch {
	case r.Status != 0 && r.Status < 400 && r.Failure != "": // its body broke off
		return strconv.Itoa(r.Status) + ", then " + r.Failure
	case r.Status != 0:
		return strconv.Itoa(r.Status)
	case r.Failure != "":
		return r.Failure
	}
	return "pending"
}

// Message is a console message or an uncaught error.
type Message struct {
	Level  string `json:"level"` // error, warning, log…
	Text   string `json:"text"`
	Source string `json:"source,omitempty"` // url:line
}

// Summary counts a run's tests by status.
type Summary struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Flaky   int `json:"flaky"`
	Skipped int `json:"skipped"`
}

// Summary counts the tests.
func (r *Run) Summary() Summary {
	counts := map[Status]int{}
	for _, t := range r.Tests {
		counts[t.Status]++
	}
	return Summary{counts[Passed], counts[Failed], counts[Flaky], counts[Skipped]}
}

// OK reports whether every test ran and passed, at once or on a retry.
func (r *Run) OK() bool {
	s := r.Summary()
	return len(r.Tests) > 0 && s.Passed+s.Flaky == len(r.Tests)
}

func (s Summary) String() string {
	text := fmt.Sprintf("%d passed, %d failed", s.Passed, s.Failed)
	if s.Flaky > 0 {
		text += fmt.Sprintf(", %d flaky", s.Flaky)
	}
	if s.Skipped > 0 {
		text += fmt.Sprintf(", %d not run", s.Skipped)
	}
	return text
}

// WriteJSON writes the run with its summary.
func (r *Run) WriteJSON(w io.Writer) error {
	return plainjson.Write(w, struct {
		Version int     `json:"version"`
		OK      bool    `json:"ok"`
		Summary Summary `json:"summary"`
		*Run
	}{1, r.OK(), r.Summary(), r}, "  ")
}

// The files that WriteDir writes.
const (
	JUnitFile = "junit.xml"
	JSONFile  = "report.json"
	HTMLFile  = "report.html"
)

// WriteDir writes all three reports into dir, which it makes if need be.
func (r *Run) WriteDir(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	save := func(name string, content wholefile.Content) error {
		return wholefile.Replace(filepath.Join(dir, name), content)
	}
	return errors.Join(save(JUnitFile, r.WriteJUnit), save(JSONFile, r.WriteJSON), save(HTMLFile, r.WriteHTML))
}

// Texts returns the strings of a step that come from a page or a caller.
func (s *Step) Texts() []*string {
	all := []*string{&s.Error, &s.Result, &s.Dialog, &s.URL, &s.Diff}
	for i := range s.Requests {
		all = append(all, &s.Requests[i].URL)
	}
	for i := range s.Console {
		all = append(all, &s.Console[i].Text, &s.Console[i].Source)
	}
	return all
}

// Redact masks what was not known for a secret when the step was made.
func (s *Step) Redact(redact func(string) string) {
	s.Arguments = secret.RedactJSON(s.Arguments, redact)
	for _, text := range s.Texts() {
		*text = redact(*text)
	}
}
