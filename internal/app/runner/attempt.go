package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/tools"
)

// maxShots bounds the screenshots of a test in which every step goes wrong.
const maxShots = 3

// attempt is one run of one scenario.
type attempt struct {
	Options
	executor *tools.Executor
	plan     *scenario.Plan
	index    int // among the run's scenarios

	session tools.Request
	judge   *Judge
	test    report.Test
	shots   int
}

// run works on a copy of a, so each attempt starts afresh.
func (a attempt) run(ctx context.Context, failures int) report.Test {
	stopped := report.Test{Name: a.plan.Name, File: a.plan.File, Status: report.Skipped, Error: "The run was interrupted.", Steps: []report.Step{}}
	if ctx.Err() != nil {
		return stopped
	}
	a.session = tools.Request{Caller: a.Caller, Session: "test-" + strings.ToLower(rand.Text())}
	defer a.executor.EndSession(a.session)
	a.judge = NewJudge(a.plan.Allow, append([]string{a.plan.BaseURL}, a.plan.API...)...)
	a.test = report.Test{Name: a.plan.Name, File: a.plan.File, Started: time.Now()}

	recordings := a.startRecording(ctx, failures)
	failure := a.steps(ctx)
	if failure == nil {
		a.drain(ctx)
	}
	a.judge.Verdict(&a.test)
	a.test.Duration = report.Since(a.test.Started)
	if ctx.Err() != nil {
		return stopped
	}
	if a.test.Status == report.Failed && a.shots == 0 {
		a.shoot(ctx, &a.test.Steps[len(a.test.Steps)-1])
	}
	a.stopRecording(ctx, recordings)
	if failure != nil && a.OnFailure != nil && failures == a.Retries {
		advice := a.OnFailure(ctx, *failure)
		a.test.Notes, a.test.Files = append(a.test.Notes, advice.Notes...), append(a.test.Files, advice.Files...)
	}
	return a.test
}

func (a *attempt) call(ctx context.Context, tool string, arguments json.RawMessage) tools.Result {
	req := a.session
	req.Tool, req.Arguments, req.Detail = tool, arguments, true
	return a.executor.Call(ctx, req)
}

// steps stops at a failed call. It goes on after an error of the page or its
// server, so that the verdict tells whether the rest held.
func (a *attempt) steps(ctx context.Context) (failure *Failure) {
	for i, s := range a.plan.Steps {
		where := s.At.String()
		if failure != nil {
			a.test.Steps = append(a.test.Steps, report.Step{Tool: s.Tool, Source: where, Status: report.Skipped})
			continue
		}
		a.Progress.step(a.index, a.plan, i)
		began := time.Now()
		result := a.call(ctx, s.Tool, s.Arguments)
		step := result.Step(s.Tool, time.Since(began))
		step.Source = where
		a.judge.Call(where, s.Tool, s.Verifies, result)
		if result.IsError {
			failure = &Failure{Plan: a.plan, Index: i, Step: s, Result: result, Call: a.call}
		}
		a.add(ctx, step, a.judge.Watch(where, result.Detail))
	}
	return failure
}

func (a *attempt) add(ctx context.Context, step report.Step, faults []string) {
	if len(faults) > 0 {
		step.Status, step.Error = report.Failed, strings.TrimSpace(step.Error+"\n"+strings.Join(faults, "\n"))
	}
	if step.Status == report.Failed && (a.shots < maxShots || len(faults) == 0) {
		a.shoot(ctx, &step)
	}
	a.test.Steps = append(a.test.Steps, step)
}

func (a *attempt) shoot(ctx context.Context, step *report.Step) {
	a.shots++
	step.Screenshot = a.executor.Screenshot(ctx, a.session)
}

// drain catches the answers that come after the last step.
func (a *attempt) drain(ctx context.Context) {
	began, where := time.Now(), a.plan.File+", after the last step"
	detail, unanswered, err := a.executor.Drain(ctx, a.session, func(url string) bool {
		return a.judge.Owns(url) && !a.plan.Allow.ServerErrors.Covers(url)
	})
	if err != nil {
		detail = &tools.Detail{Gap: tools.Advise(err).Error()}
	}
	for _, r := range unanswered {
		a.test.Notes = addLine(a.test.Notes, fmt.Sprintf("%s %s had no answer by the end, so it was not judged.", r.Method, r.URL))
	}
	faults := a.judge.Watch(where, detail)
	if len(faults)+len(detail.Requests)+len(detail.Console) > 0 {
		step := tools.Result{Detail: detail}.Step("", time.Since(began))
		step.Title, step.Arguments = "After the last step", nil
		a.add(ctx, step, faults)
	}
}

// recording is a trace or a video in the making.
type recording struct {
	title, tool, extension string
	namedAtStart           bool
	// companion is the extension of a second file that the tool writes.
	companion string
	name      string // without an extension
}

func (a *attempt) startRecording(ctx context.Context, failures int) (started []recording) {
	var wanted []recording
	if a.Trace {
		wanted = append(wanted, recording{title: "Trace", tool: "tracing", extension: ".html", companion: ".har"})
	}
	if a.Video {
		wanted = append(wanted, recording{title: "Video", tool: "video", extension: ".mp4", namedAtStart: true})
	}
	for _, r := range wanted {
		r.name = fmt.Sprintf("%s-%d-%d", strings.ToLower(r.title), a.index+1, failures+1)
		if a.control(ctx, "start", r, r.namedAtStart) {
			started = append(started, r)
		}
	}
	return started
}

func (a *attempt) stopRecording(ctx context.Context, recordings []recording) {
	for _, r := range slices.Backward(recordings) {
		switch {
		case !a.control(ctx, "stop", r, !r.namedAtStart):
		case a.test.Status == report.Failed:
			a.test.Files = append(a.test.Files, report.File{Title: r.title, Path: r.name + r.extension})
		default:
			for _, extension := range []string{r.extension, cmp.Or(r.companion, r.extension)} {
				_ = os.Remove(filepath.Join(a.ReportDir, r.name+extension)) // at worst, one file too many
			}
		}
	}
}

// control starts or stops a recording. Trouble with it is no verdict on the app.
func (a *attempt) control(ctx context.Context, verb string, r recording, named bool) bool {
	var arguments json.RawMessage
	if named {
		arguments, _ = json.Marshal(map[string]string{"filename": absolute(filepath.Join(a.ReportDir, r.name+r.extension))}) // strings
	}
	req := a.session
	req.Tool, req.Arguments = "browser_"+verb+"_"+r.tool, arguments
	req.Replace = true
	req.Roots = func(context.Context) []string { return []string{absolute(a.ReportDir)} }
	result := a.executor.Call(ctx, req)
	if result.IsError {
		a.test.Notes = append(a.test.Notes, "No "+strings.ToLower(r.title)+": "+result.Error)
	}
	return !result.IsError
}
