package suite

import (
	"fmt"
	"strings"
	"time"
)

// Outcome is the short result of a run.
type Outcome struct {
	// OK is set when something passed and nothing went wrong.
	OK         bool      `json:"ok"`
	Passed     int       `json:"passed"`
	Failed     int       `json:"failed"`
	Skipped    int       `json:"skipped"`
	DurationMS int64     `json:"duration_ms"`
	Failures   []Failure `json:"failures,omitempty"`
	// Problem says why the run as a whole has no verdict.
	Problem string `json:"problem,omitempty"`
	Output  string `json:"output,omitempty"`
}

// Failure is one test that failed.
type Failure struct {
	Test    string `json:"test"`
	Where   string `json:"where,omitempty"`
	Message string `json:"message"`
}

const (
	maxFailures = 10
	maxMessage  = 600
)

// Fail counts a failure, and lists it if it is among the first.
func (o *Outcome) Fail(f Failure) {
	o.Failed++
	if len(o.Failures) < maxFailures {
		o.Failures = append(o.Failures, f)
	}
}

// Finish gives the verdict of a run that began then. It masks text before it
// cuts it, as half a secret would not be recognised.
func (o *Outcome) Finish(began time.Time, mask func(string) string) {
	o.DurationMS = time.Since(began).Milliseconds()
	if o.Passed+o.Failed == 0 && o.Problem == "" {
		o.Problem = "no test ran"
	}
	o.OK = o.Failed == 0 && o.Problem == ""
	for i, f := range o.Failures {
		o.Failures[i].Test = fmt.Sprintf("%.200s", mask(f.Test))
		o.Failures[i].Message = fmt.Sprintf("%.*s", maxMessage, strings.TrimSpace(mask(f.Message)))
	}
	o.Output = strings.TrimSpace(mask(o.Output))
	o.Output = strings.ToValidUTF8(o.Output[max(0, len(o.Output)-maxOutput):], "")
}

// maxOutput is how much of the end of a program's output is shown.
const maxOutput = 1500

// tail keeps the end of what is written to it.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 16 * maxOutput
	if t.data = append(t.data, p...); len(t.data) > 2*keep {
		t.data = append(t.data[:0], t.data[len(t.data)-keep:]...)
	}
	return len(p), nil
}
