package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/internal/skill"
	"github.com/axwright/axwright/internal/suite"
)

// Suite is the skills and existing tests that are offered as tools.
type Suite struct {
	Skills SkillSet
	Tests  *TestFolder // nil for none
	// Timeout bounds one run of tests; 0 for the default.
	Timeout time.Duration
	// Capabilities are those that scenarios have, whatever the caller has.
	Capabilities []string
	// Replay runs the scenarios at a path. Without it, run_scenario is not offered.
	Replay func(ctx context.Context, e *Executor, caller, path string, in ScenarioInputs) (*TestRun, error)

	// replaying is set for the scenarios of run_scenario, which get none of the above.
	replaying bool
}

type (
	// Skill is the instructions for a kind of task.
	Skill = skill.Skill
	// SkillSet is the skills of a folder.
	SkillSet = skill.Set
	// TestFolder is a folder of scenarios and pytest files.
	TestFolder = suite.Folder
	// ScenarioInputs are the base URL and variables that scenarios run with.
	ScenarioInputs = scenario.Inputs
	// TestRun is the report of a run of scenarios.
	TestRun = report.Run
)

// LoadSkills reads each NAME/SKILL.md and NAME.md in dir.
func LoadSkills(dir string) (SkillSet, error) { return skill.Load(dir) }

// OpenTestFolder checks that dir is a folder, for Suite.Tests.
func OpenTestFolder(dir string) (*TestFolder, error) { return suite.Open(dir) }

// permitOutputs keeps a caller from writing code for run_pytest to run.
func permitOutputs(_ context.Context, c *call, st boundCall) error {
	s := c.cfg.Suite
	i := slices.IndexFunc(st.outputs, suite.Loads)
	if i < 0 || s.Tests == nil && !s.replaying || st.tool.mayWriteCode {
		return nil
	}
	return withKind(KindDenied, fmt.Errorf("cannot write %s: pytest could run it, as axwright has --tests-dir. Choose another extension", quote(st.outputs[i], 100)))
}

// Skills returns the skills that are on offer.
func (e *Executor) Skills() skill.Set { return e.cfg.Suite.Skills }

func suiteTools(cfg Config) (list []*tool) {
	if len(cfg.Suite.Skills) > 0 {
		list = append(list, skillTool(cfg.Suite.Skills))
	}
	if cfg.Suite.Tests != nil {
		// One run at a time: they are heavy, and most suites expect to be alone.
		turn := make(chan struct{}, 1)
		list = append(list, listTestsTool())
		if cfg.Suite.Replay != nil {
			list = append(list, scenarioTool(turn))
		}
		list = append(list, pytestTool(turn))
	}
	return list
}

type skillArgs struct {
	Name string `arg:"name" help:"Leave out to list them all"`

	skill skill.Skill
}

func (a *skillArgs) check(e *Executor) (err error) {
	if a.Name != "" {
		a.skill, err = e.Skills().Find(a.Name)
	}
	return err
}

func skillTool(skills skill.Set) *tool {
	var names, lines []string
	for _, s := range skills {
		names, lines = append(names, s.Name), append(lines, "- "+inline(s.Name, 100)+": "+inline(s.Description, 200))
	}
	return define(spec{
		name: "read_skill", title: "Read a skill", effect: reads, pageless: true, quiet: true, notInScenarios: true,
		description: "Read the instructions for a kind of task, before you start on it. Skills: " + inline(strings.Join(names, ", "), 500),
	}, func(_ context.Context, c *call, a *skillArgs) error {
		if a.Name == "" {
			c.Results = append(c.Results, lines...)
		} else {
			c.Results = append(c.Results, fence("markdown", a.skill.Body))
		}
		return nil
	})
}

// inTests is the argument that names a place in the tests folder.
type inTests struct {
	Target string `arg:"target" help:"A file or folder in the tests folder. Default: all of it"`

	path string
}

func (a *inTests) check(e *Executor) (err error) {
	a.path, err = e.cfg.Suite.Tests.Resolve(a.Target)
	return err
}

const maxTestsListed = 200

func listTestsTool() *tool {
	return define(spec{
		name: "list_test_files", title: "List tests", effect: reads, pageless: true, quiet: true, notInScenarios: true,
		description: "List the project's scenarios and pytest files.",
	}, func(_ context.Context, c *call, a *inTests) error {
		files, err := c.cfg.Suite.Tests.List(a.path)
		if err != nil {
			return err
		}
		list := func(title string, paths []string) {
			if len(paths) > 0 {
				c.resultf("%s:", title)
			}
			for _, path := range paths[:min(len(paths), maxTestsListed)] {
				c.resultf("- %s", inline(path, 300))
			}
			if len(paths) > maxTestsListed {
				c.resultf("And %d more. Pass a folder as target.", len(paths)-maxTestsListed)
			}
		}
		list("For run_scenario", files.Scenarios)
		list("For run_pytest", files.Pytest)
		if len(files.Scenarios)+len(files.Pytest) == 0 {
			c.resultf("No *.yaml, *.yml, test_*.py or *_test.py file is there.")
		}
		return nil
	})
}

type runScenarioArgs struct {
	inTests
	BaseURL   string            `arg:"baseUrl" strict:"true" help:"Instead of the file's own"`
	Variables map[string]string `arg:"variables"`
}

func scenarioTool(turn chan struct{}) *tool {
	return define(spec{
		name: "run_scenario", title: "Run scenarios", effect: changes, quiet: true, untimed: true, notInScenarios: true,
		description: "Replay YAML scenarios, each in a fresh session, and say which failed and why.",
	}, func(ctx context.Context, c *call, a *runScenarioArgs) error {
		// A scenario may read the server's files, so a remote caller must not steer it.
		if c.req.Remote && (a.BaseURL != "" || len(a.Variables) > 0) {
			return withKind(KindDenied, errors.New("a remote caller runs scenarios as they are written. Leave out baseUrl and variables"))
		}
		if err := scenario.CheckBaseURL(a.BaseURL); err != nil && a.BaseURL != "" {
			return withKind(KindInvalid, fmt.Errorf("baseUrl: %w", err))
		}
		cfg, tests := c.executor.cfg, c.cfg.Suite.Tests
		cfg.Capabilities = slices.Concat(cfg.Capabilities, cfg.Suite.Capabilities)
		cfg.SharedSession, cfg.Suite = false, Suite{replaying: true}
		return runTests(ctx, c, turn, func(ctx context.Context) (o suite.Outcome, err error) {
			run, err := c.cfg.Suite.Replay(ctx, New(cfg, c.executor.pool), c.req.Caller, a.path, scenario.Inputs{BaseURL: a.BaseURL, Values: a.Variables})
			if err != nil {
				return o, withKind(KindInvalid, errors.New("nothing was run:\n"+tests.Relative(err.Error())))
			}
			for _, t := range run.Tests {
				switch t.Status {
				case report.Failed:
					o.Fail(suite.Failure{Test: t.File, Message: t.Error})
				case report.Skipped:
					o.Skipped, o.Problem = o.Skipped+1, fmt.Sprint("stopped: ", context.Cause(ctx))
				default:
					o.Passed++
				}
			}
			return o, nil
		})
	})
}

type runPytestArgs struct {
	Target  string `arg:"target" help:"A file, folder or file::test in the tests folder. Default: all of it"`
	Keyword string `arg:"keyword" help:"As pytest's -k"`

	selection suite.Selection
}

func (a *runPytestArgs) check(e *Executor) (err error) {
	a.selection, err = e.cfg.Suite.Tests.Select(a.Target, a.Keyword)
	return err
}

func pytestTool(turn chan struct{}) *tool {
	return define(spec{
		name: "run_pytest", title: "Run pytest", effect: changes, quiet: true, untimed: true, notInScenarios: true,
		description: "Run the project's pytest tests, and say which failed and why.",
	}, func(ctx context.Context, c *call, a *runPytestArgs) error {
		return runTests(ctx, c, turn, a.selection.Pytest)
	})
}

// runTests gives a run its turn and its time limit. Tests that fail make the
// call fail, so that a batch or a scenario stops there.
func runTests(ctx context.Context, c *call, turn chan struct{}, run func(context.Context) (suite.Outcome, error)) error {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	default:
		return withKind(KindBusy, errors.New("the tests are being run for another call. Try again when that has ended"))
	}
	limit, began := cmp.Or(c.cfg.Suite.Timeout, DefaultConfig().Suite.Timeout), time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the time limit of %v passed. Run fewer tests, or raise --tests-timeout", limit))
	defer cancel()
	outcome, err := run(ctx)
	if err != nil {
		return err
	}
	outcome.Finish(began, func(text string) string { return c.cfg.Suite.Tests.Relative(c.redact(text)) })
	c.Results = append(c.Results, plainjson.Line(outcome))
	switch {
	case outcome.OK:
		return nil
	case ctx.Err() != nil:
		return withKind(KindTimeout, fmt.Errorf("the tests were stopped: %w", context.Cause(ctx)))
	case outcome.Failed > 0:
		return fmt.Errorf("%s failed", plural(outcome.Failed, "test"))
	}
	return errors.New(outcome.Problem)
}
