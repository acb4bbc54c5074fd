package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped   int         `xml:"skipped,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

// junitCase tells of retries as Maven Surefire does, which CI servers read.
type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitReason  `xml:"failure"`
	Reruns  []junitReason `xml:"rerunFailure"`
	Flaky   []junitReason `xml:"flakyFailure"`
	Skipped *junitReason  `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitReason struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
	// StackTrace takes the place of Text in an earlier attempt.
	StackTrace *string `xml:"stackTrace"`
}

func seconds(d Duration) string { return fmt.Sprintf("%.3f", time.Duration(d).Seconds()) }

func reasonOf(t Test) junitReason {
	r := junitReason{Type: "failure", Text: t.Error}
	r.Message, _, _ = strings.Cut(t.Error, "\n")
	switch Failed {
	case t.Layers.Tool:
		r.Type = "tool"
	case t.Layers.Page:
		r.Type = "page"
	case t.Layers.Backend:
		r.Type = "backend"
	}
	return r
}

// WriteJUnit writes the run as one suite, with a case for each test.
func (r *Run) WriteJUnit(w io.Writer) error {
	summary := r.Summary()
	counts := junitCounts{Name: r.Name, Tests: len(r.Tests), Failures: summary.Failed, Time: seconds(r.Duration)}
	suite := junitSuite{junitCounts: counts, Skipped: summary.Skipped, Timestamp: r.Started.UTC().Format("2006-01-02T15:04:05")}
	for _, t := range r.Tests {
		c := junitCase{Name: t.Name, Class: cmp.Or(t.File, r.Name), Time: seconds(t.Duration), Output: transcript(t)}
		var earlier []junitReason
		for _, attempt := range t.Earlier {
			reason := reasonOf(attempt)
			reason.Text, reason.StackTrace = "", new(reason.Text)
			earlier = append(earlier, reason)
		}
		switch t.Status {
		case Failed:
			c.Failure, c.Reruns = new(reasonOf(t)), earlier
		case Flaky:
			c.Flaky = earlier
		case Skipped:
			c.Skipped = new(reasonOf(t))
			c.Skipped.Type = "" // which Surefire does not have here
		}
		suite.Cases = append(suite.Cases, c)
	}
	text, err := xml.MarshalIndent(junitSuites{junitCounts: counts, Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func transcript(t Test) string {
	var lines []string
	for i, s := range t.Steps {
		lines = append(lines, fmt.Sprintf("%d. %s: %s", i+1, s.Status, s.Label()))
	}
	return strings.Join(append(lines, t.Notes...), "\n")
}
