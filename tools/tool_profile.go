package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/cdp"
)

const profileName = "browser_profile"

type profileArgs struct {
	batchStep
	Filename string `arg:"filename" help:"Save a trace for Chrome's Performance panel"`
	Limit    int    `arg:"limit" min:"1" max:"200" help:"Lines in each list. Default: what fits in 4 KB"`

	prepared boundCall
}

func (a *profileArgs) check(e *Executor) (err error) {
	if a.Tool == profileName || "browser_"+a.Tool == profileName {
		return errors.New("a profile cannot hold another")
	}
	a.prepared, err = e.prepare(a.Tool, a.Arguments)
	return err
}

func (a *profileArgs) outputs() []string {
	return append(toFile{a.Filename}.outputs(), a.prepared.outputs...)
}

// profiling is in the context of a call that is being profiled, which may be a batch.
type profiling struct{}

var profileTool = define(spec{
	name: profileName, title: "Profile", effect: changes, capability: capDevtools, composite: true, notInScenarios: true,
	description: "Run a tool call and say what it ran: the app's functions by time and each request's origin, with file and line; long tasks; layout shifts.",
}, func(ctx context.Context, c *call, a *profileArgs) error {
	if ctx.Value(profiling{}) != nil {
		return errors.New("a profile cannot hold another")
	}
	c.tool = a.prepared.tool // which decides whether the tab will do
	p, err := c.page(ctx)
	if err != nil {
		return err
	}
	var failed error
	found, err := p.Profile(ctx, a.Filename != "", func() { failed = c.run(context.WithValue(ctx, profiling{}, true), a.prepared) })
	if err != nil {
		return err
	}
	c.Results = append(c.Results, placesOn(p).profile(found, a.Limit, c.session.Redact)...)
	if found.Trace != nil {
		err = c.attach(ctx, "Trace", a.Filename, "", []byte(c.session.RedactFile(string(found.Trace))))
	}
	return cmp.Or(failed, err)
})

func milliseconds(d time.Duration) string {
	if d < time.Millisecond {
		return "<1 ms"
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

func (w places) profile(found cdp.Profile, limit int, redact func(string) string) []string {
	var functions, requests, tasks, shifts []string
	for _, f := range found.Functions {
		f.Function = cmp.Or(f.Function, "(anonymous)")
		line := "- " + milliseconds(f.Total)
		if f.Total >= time.Millisecond {
			line += " (self " + milliseconds(f.Self) + ")"
		}
		functions = append(functions, line+" "+w.function(f.Source))
	}
	// What scripts ask for comes before what the markup does.
	for _, scripted := range []bool{true, false} {
		for _, r := range found.Requests {
			line := fmt.Sprintf("- %s %s => %s", inline(r.Method, 20), w.address(redact(r.URL)), status(r.Request))
			if r.Done {
				line += " in " + milliseconds(r.Duration)
			}
			if scripted {
				line += ", from " + w.function(r.By)
			}
			if scripted == (r.By.File != "") {
				requests = append(requests, line)
			}
		}
	}
	slices.SortStableFunc(found.LongTasks, func(a, b cdp.LongTask) int { return cmp.Compare(b.Duration, a.Duration) })
	for _, t := range found.LongTasks {
		tasks = append(tasks, fmt.Sprintf("- %s, after %s", milliseconds(t.Duration), milliseconds(t.At)))
	}
	for _, s := range found.Shifts {
		line := fmt.Sprintf("- %.4f", s.Score)
		if s.AfterInput {
			line += " (just after input, so not in CLS)"
		}
		shifts = append(shifts, line+": "+cmp.Or(strings.Join(s.Moved, ", "), "what moved is gone"))
	}
	// share is in twelfths of the reply, which has the call's own result too.
	list := func(title string, items []string, most, share int) []string {
		if limit > 0 {
			return listed(title, items, limit, maxText*share/12)
		}
		return listed(title, items, most, maxExplanation*share/12)
	}
	if found.Incomplete != nil {
		return append([]string{"The profile has only requests: " + sentence(Advise(found.Incomplete))}, list("Requests", requests, 20, 10)...)
	}
	return slices.Concat(
		[]string{fmt.Sprintf("Took %s, of which %s in scripts.", milliseconds(found.Duration), milliseconds(found.Script))},
		list("Functions", functions, 20, 4), list("Requests", requests, 10, 3), list("Long tasks", tasks, 5, 1), list("Layout shifts", shifts, 5, 2),
	)
}
