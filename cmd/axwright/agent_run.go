package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/axwright/axwright/internal/app/agent"
	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/textfile"
	"github.com/axwright/axwright/internal/wholefile"
)

type agentRunCommand struct {
	Steps []string `arg:"" optional:"" name:"step" help:"Each in quotes."`
	File  string   `short:"f" placeholder:"FILE" help:"One step a line, numbered or not; - for standard input."`
	List  bool     `help:"List the steps, each as an action or a check, and run nothing."`
}

func (r *agentRunCommand) Run(ctx context.Context, s *setup) error {
	steps, err := r.steps()
	if err != nil {
		return usageError{err}
	}
	c := &s.cli.Agent
	if r.List {
		for i, step := range steps {
			kind := "action"
			if c.VerifyEveryStep || !agent.IsAction(step.Text) {
				kind = "check"
			}
			fmt.Printf("%d. %s: %s\n", i+1, kind, step.Text)
		}
		return nil
	}
	c.ReportDir, c.isTest = cmp.Or(c.ReportDir, "axwright-report"), true
	if r.File == "-" {
		r.File = ""
	}
	return c.runSteps(ctx, s, r.File, steps)
}

const maxStepsInput = 1 << 20

func (r *agentRunCommand) steps() ([]agent.Step, error) {
	switch {
	case (r.File == "") == (len(r.Steps) == 0):
		return nil, errors.New(`give either steps, such as "Open http://localhost:3000", or -f FILE`)
	case r.File == "":
		if info, err := os.Stat(r.Steps[0]); err == nil && info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is a file. Put -f before it", r.Steps[0])
		}
		return agent.ParseSteps("the command line", strings.Join(r.Steps, "\n"))
	case r.File != "-":
		return agent.ReadSteps(r.File)
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, maxStepsInput+1))
	if err != nil || len(data) > maxStepsInput {
		return nil, cmp.Or(err, errors.New("standard input holds more than 1 MB. Give one step a line"))
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	return agent.ParseSteps("standard input", text)
}

type agentStepCommand struct {
	Words []string `arg:"" name:"step" help:"With or without quotes."`
}

func (r *agentStepCommand) Run(ctx context.Context, s *setup) error {
	steps, err := agent.ParseSteps("the command line", strings.ReplaceAll(strings.Join(r.Words, " "), "\n", " "))
	if err != nil {
		return usageError{err}
	}
	return s.cli.Agent.runSteps(ctx, s, "", steps)
}

// runSteps stops at the first failure, as later steps count on the earlier ones.
func (c *agentCommand) runSteps(ctx context.Context, s *setup, file string, steps []agent.Step) error {
	if len(steps) > c.MaxSteps && c.MaxSteps > 0 {
		return usageError{fmt.Errorf("there are %d steps, so none was run. Split the test, or raise --max-steps from %d", len(steps), c.MaxSteps)}
	}
	for flag, output := range map[string]string{"--save": c.Save, "--report-file": c.ReportFile} {
		if sameFile(output, file) {
			return usageError{fmt.Errorf("%s would overwrite the steps. Name another file", flag)}
		}
	}
	r, err := c.start(ctx, s, c.Headed)
	if err != nil {
		return err
	}
	for ok := true; ok && len(steps) > 0 && ctx.Err() == nil; steps = steps[1:] {
		ok = r.do(ctx, steps[0])
	}
	return r.finish(ctx, file, steps)
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

type agentInteractiveCommand struct{}

// Run goes on after a failed step, since a person is there to decide.
func (agentInteractiveCommand) Run(ctx context.Context, s *setup) error {
	c, typed := &s.cli.Agent, term.IsTerminal(int(os.Stdin.Fd()))
	r, err := c.start(ctx, s, c.Headed || typed && !s.cli.Headless)
	if err != nil {
		return err
	}
	lines, input := make(chan string), bufio.NewScanner(os.Stdin)
	go func() { // a read cannot be cancelled, so this may outlast the command
		defer close(lines)
		for input.Scan() {
			lines <- input.Text()
		}
	}()
	if typed {
		fmt.Println("Type a step and press Enter. End with exit or Ctrl-D.")
	}
	for r.count < c.MaxSteps {
		if typed {
			fmt.Print("> ")
		}
		line, more := "", false
		select {
		case line, more = <-lines:
			if !more && input.Err() != nil {
				return errors.Join(r.finish(ctx, "", nil), fmt.Errorf("standard input: %w", input.Err()))
			}
		case <-ctx.Done():
		}
		switch text, err := agent.ParseStep(line); {
		case !more || strings.EqualFold(text, "exit") || strings.EqualFold(text, "quit"):
			return r.finish(ctx, "", nil)
		case err != nil:
			fmt.Println("Not run:", err)
		case text != "":
			r.do(ctx, agent.Step{Text: text})
		}
	}
	return cmp.Or(r.finish(ctx, "", nil), fmt.Errorf("stopped after %d steps. Raise --max-steps for more", r.count))
}

// agentRun shows an agent's work, and writes its reports.
type agentRun struct {
	*agentCommand
	agent  *agent.Agent
	model  model.Config
	redact func(string) string
	count  int
}

func (r *agentRun) say(format string, args ...any) {
	indent, text := "", r.redact(fmt.Sprintf(format, args...))
	if strings.HasPrefix(text, " ") {
		indent = "    "
	}
	for line := range strings.Lines(text) {
		fmt.Println(indent + agent.Line(line, 1000))
	}
}

func (r *agentRun) do(ctx context.Context, step agent.Step) bool {
	r.count++
	r.say("%d. %s", r.count, step.Text)
	result := r.agent.Do(ctx, step)
	mark := "FAIL"
	if result.Status == report.Passed {
		mark = "ok"
	}
	r.say(" %s (%s) %s", mark, report.Duration(time.Duration(result.DurationMS)*time.Millisecond), result.Reason)
	return result.Status == report.Passed
}

func (r *agentRun) finish(ctx context.Context, file string, rest []agent.Step) error {
	if r.count+len(rest) == 0 {
		return nil
	}
	name := "Plain-language steps"
	if path := cmp.Or(file, r.Save); path != "" {
		name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	result := r.agent.Report(ctx, name, file, rest)
	result.Model.Provider, result.Model.Name, result.Model.Endpoint = r.model.Provider, r.model.Name, r.model.Endpoint()
	test, counts := result.Tests[0], map[report.Status]int{}
	for _, s := range result.Steps {
		counts[s.Status]++
	}
	fmt.Println()
	verdict := "Passed"
	if !result.OK {
		verdict = "Failed"
		if counts[report.Failed] == 0 {
			r.say("%s", test.Error)
		}
	}
	r.say("%s. Steps: %s, in %s. Tokens: %d in, %d out.", verdict,
		report.Summary{Passed: counts[report.Passed], Failed: counts[report.Failed], Skipped: counts[report.Skipped]}, result.Duration, result.Tokens.Input, result.Tokens.Output)
	r.say("%s", strings.Join(test.Notes, "\n"))
	err := errors.Join(r.writeReports(result), r.save(context.WithoutCancel(ctx), name, result.OK))
	if err == nil && !result.OK {
		return errReported
	}
	return err
}

func (r *agentRun) save(ctx context.Context, name string, passed bool) error {
	if r.Save == "" {
		return nil
	}
	if !passed {
		r.say("Not saved, as the run failed.")
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(r.StepTimeout))
	defer cancel()
	text, err := r.agent.Scenario(ctx, name)
	if err == nil {
		err = wholefile.Replace(r.Save, wholefile.Bytes([]byte(text)))
	}
	if err != nil {
		return fmt.Errorf("%s was not saved: %w", r.Save, err)
	}
	r.say("Saved. Replay it with: axwright test %s", r.Save)
	return nil
}

// reportPaths are the reports to write. The last is the one to point a person to.
func (c *agentCommand) reportPaths() (paths []string) {
	if c.ReportDir != "" {
		for _, name := range []string{report.JUnitFile, report.JSONFile, report.HTMLFile} {
			paths = append(paths, filepath.Join(c.ReportDir, name))
		}
	}
	if c.ReportFile != "" {
		paths = append(paths, c.ReportFile)
	}
	return paths
}

// clearOutputs finds a path that cannot be written before any token is spent,
// and keeps an old green report from outliving a run that is killed.
func (c *agentCommand) clearOutputs() error {
	for _, path := range c.reportPaths() {
		if err := wholefile.Empty(path); err != nil {
			return fmt.Errorf("the report cannot be written: %w", err)
		}
	}
	if c.Save == "" {
		return nil
	}
	if extension := strings.ToLower(filepath.Ext(c.Save)); extension != ".yaml" && extension != ".yml" {
		return errors.New("--save writes a scenario. Give a name that ends in .yaml")
	}
	if err := wholefile.CanReplace(c.Save); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	return nil
}

func (r *agentRun) writeReports(result *agent.Report) error {
	paths := r.reportPaths()
	for _, path := range paths {
		write := result.WriteJSON
		switch strings.ToLower(filepath.Ext(path)) {
		case ".xml":
			write = result.WriteJUnit
		case ".html", ".htm":
			write = result.WriteHTML
		}
		if err := wholefile.Replace(path, write); err != nil {
			return fmt.Errorf("writing the report: %w", err)
		}
	}
	if len(paths) > 0 {
		r.say("Report: %s", paths[len(paths)-1])
	}
	return nil
}
