package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/axwright/axwright/internal/app/runner"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/internal/wholefile"
	"github.com/axwright/axwright/tools"
)

type macroFlags struct {
	Macros string `group:"Testing" placeholder:"DIR" help:"Offer each scenario in this folder that declares parameters as a tool."`
}

func (f *macroFlags) configure(s *setup) (err error) {
	s.tools.Macros.Secrets = s.pool.Browser.Guard.Secrets.Names()
	if f.Macros == "" {
		return nil
	}
	if s.tools.Macros, err = tools.LoadMacros(s.tools, f.Macros); err != nil {
		return fmt.Errorf("--macros: %w", err)
	}
	return nil
}

// Limits on a run.
const (
	maxWorkers = 100
	maxRetries = 10
)

type testCommand struct {
	Paths     []string          `arg:"" optional:"" name:"path" help:"Scenario files, and folders to search for them."`
	BaseURL   string            `name:"base-url" placeholder:"URL" help:"Goes before each url that is a path; beats a file's baseUrl."`
	Var       map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"Set a variable or parameter. May be repeated."`
	Filter    string            `short:"g" aliases:"grep" placeholder:"REGEX" help:"Run only the scenarios whose name or path matches, in any letter case."`
	Shard     string            `placeholder:"I/N" help:"Run share I of N."`
	Workers   *int              `placeholder:"N" help:"Scenarios to run at once. Default: the number of processors, up to 4."`
	Retries   int               `placeholder:"N" help:"Run a failed scenario again, up to N times. One that then passes is shown as flaky."`
	ReportDir string            `default:"axwright-report" placeholder:"DIR" help:"Where to write junit.xml, report.json and report.html. Default: ${default}."`
	Trace     bool              `help:"Keep a trace of each failed attempt."`
	Video     bool              `help:"Keep a video of each failed attempt."`
	Headed    bool              `help:"Show the browser."`
	List      bool              `env:"-" help:"Check the scenarios and list them, without a browser."`
	Schema    bool              `env:"-" help:"Print the JSON Schema of scenario files."`
	healFlags
}

// Run exits with 2 for whatever is wrong before the first scenario starts.
func (c *testCommand) Run(ctx context.Context, s *setup) error {
	options := runner.Options{Workers: min(runtime.NumCPU(), 4), Retries: c.Retries, Trace: c.Trace, Video: c.Video, ReportDir: c.ReportDir}
	if c.Workers != nil {
		options.Workers = *c.Workers
	}
	s.tools.Capabilities = slices.Concat(s.tools.Capabilities, runner.Capabilities)
	checker := tools.New(s.tools, nil).Checker()
	if c.Schema {
		schema, err := scenario.Schema(checker.Tools)
		if err == nil {
			_, err = os.Stdout.Write(schema)
		}
		return err
	}
	c.BaseURL = cmp.Or(c.BaseURL, s.tools.BaseURL)
	if err := c.clearReports(); err != nil {
		return usageError{fmt.Errorf("--report-dir: %w", err)}
	}
	plans, err := c.plans(checker, options)
	if err != nil {
		return usageError{err}
	}
	if c.List {
		for _, p := range plans {
			fmt.Printf("%s: %s\n", p.File, p.Name)
		}
		return nil
	}
	if err := wholefile.CanReplace(filepath.Join(c.ReportDir, report.JSONFile)); err != nil {
		return usageError{fmt.Errorf("--report-dir: %w", err)}
	}

	s.pool.Service, s.pool.MinBrowsers, s.pool.MaxSessions = true, 0, max(s.pool.MaxSessions, options.Workers)
	s.pool.Browser.Launch.Headless, s.pool.Browser.Locators = !c.Headed, true
	s.tools.SharedSession, s.tools.SnapshotMode = false, "diff"
	executor, _ := s.start()
	if options.OnFailure, err = c.hook(s, executor, c.ReportDir); err != nil {
		return usageError{err}
	}
	options.Progress = &runner.Progress{Out: os.Stdout, Total: len(plans)}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && os.Getenv("TERM") != "dumb" {
		options.Progress.Width, options.Progress.Color = width, os.Getenv("NO_COLOR") == ""
	}
	run := runner.Run(ctx, executor, plans, options)
	fmt.Printf("\n%s in %s.\n", run.Summary(), run.Duration)
	if err := run.WriteDir(c.ReportDir); err != nil {
		return fmt.Errorf("writing the reports: %w", err)
	}
	fmt.Println("Report:", filepath.Join(c.ReportDir, report.HTMLFile))
	if len(plans) > 0 && !run.OK() { // with more shards than scenarios, some are empty
		return errReported
	}
	return nil
}

func (c *testCommand) plans(checker scenario.Checker, o runner.Options) ([]*scenario.Plan, error) {
	share, of, _ := strings.Cut(cmp.Or(strings.ReplaceAll(c.Shard, " ", ""), "1/1"), "/")
	i, _ := strconv.Atoi(share)
	n, _ := strconv.ParseInt(of, 10, 16)
	filter, err := regexp.Compile("(?i)" + c.Filter)
	switch {
	case len(c.Paths) == 0:
		return nil, errors.New("name a scenario file, or a folder of them")
	case o.Workers < 1 || o.Workers > maxWorkers:
		return nil, fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
	case o.Retries < 0 || o.Retries > maxRetries:
		return nil, fmt.Errorf("--retries must be from 0 to %d", maxRetries)
	case i < 1 || int64(i) > n:
		return nil, fmt.Errorf("--shard must be I/N with I from 1 to N, such as 2/4, not %q", c.Shard)
	case err != nil:
		return nil, fmt.Errorf("--filter: %w", err)
	}
	if err := scenario.CheckBaseURL(c.BaseURL); err != nil && c.BaseURL != "" {
		return nil, fmt.Errorf("--base-url: %w", err)
	}
	plans, parts, err := runner.Load(checker, runner.Selection{Paths: c.Paths, Filter: filter, Inputs: scenario.Inputs{BaseURL: c.BaseURL, Values: c.Var}})
	if err != nil {
		return nil, fmt.Errorf("nothing was run:\n%w", err)
	}
	if len(parts) > 0 {
		fmt.Fprintln(os.Stderr, "Not run alone, as they are included or need parameters:", strings.Join(parts, ", "))
	}
	return runner.Shard(plans, i, int(n)), nil
}

// evidenceFile matches what a run leaves beside its reports.
var evidenceFile = regexp.MustCompile(`^(trace-\d+-\d+\.(html|har)|video-\d+-\d+\.mp4|heal-\d+\.patch)$`)

// clearReports keeps an old green report from outliving a run that is refused or killed.
func (c *testCommand) clearReports() error {
	if c.List {
		return nil
	}
	entries, _ := os.ReadDir(c.ReportDir) // it may not exist yet
	for _, entry := range entries {
		if name := entry.Name(); evidenceFile.MatchString(name) || slices.Contains([]string{report.JUnitFile, report.JSONFile, report.HTMLFile}, name) {
			if err := os.Remove(filepath.Join(c.ReportDir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}
