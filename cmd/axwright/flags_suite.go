package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/axwright/axwright/internal/app/runner"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/internal/skill"
	"github.com/axwright/axwright/internal/suite"
	"github.com/axwright/axwright/tools"
)

type suiteFlags struct {
	Skills       string `group:"Testing" placeholder:"DIR" help:"Offer each NAME/SKILL.md or NAME.md in this folder as a prompt, and through read_skill."`
	Skill        string `group:"Testing" placeholder:"NAME" help:"Enforce the origins and tools that this skill allows."`
	TestsDir     string `group:"Testing" placeholder:"DIR" help:"Offer list_test_files, run_scenario and run_pytest for the tests in this folder."`
	TestsTimeout span   `group:"Testing" default:"${testsTimeout}" placeholder:"TIME" help:"When one run of those is stopped. Default: ${default}."`

	// enforced is the skill that --skill names.
	enforced skill.Skill
}

func (f *suiteFlags) configure(s *setup) (err error) {
	offer := &s.tools.Suite
	if f.Skills != "" {
		if offer.Skills, err = skill.Load(f.Skills); err != nil {
			return fmt.Errorf("--skills: %w", err)
		}
		// Prompts do not pass through the executor, which masks everything else.
		for i, k := range offer.Skills {
			redact := s.pool.Browser.Guard.Secrets.Redact
			offer.Skills[i].Description, offer.Skills[i].Body = redact(k.Description), redact(k.Body)
		}
	}
	if f.TestsDir != "" {
		if offer.Tests, err = suite.Open(f.TestsDir); err != nil {
			return fmt.Errorf("--tests-dir: %w", err)
		}
		if offer.Tests.Collects(s.tools.OutputDir) {
			return errors.New("--output-dir is in --tests-dir, where pytest would run what pages download. Move it out")
		}
		if f.TestsTimeout <= 0 {
			return errors.New("--tests-timeout must be more than 0, such as 5m")
		}
		offer.Timeout, offer.Capabilities, offer.Replay = time.Duration(f.TestsTimeout), runner.Capabilities, replayIn(offer.Tests)
	}
	if f.Skill != "" {
		if err := f.enforce(s); err != nil {
			return fmt.Errorf("--skill: %w", err)
		}
	}
	return nil
}

// enforce only ever narrows what the other flags allow.
func (f *suiteFlags) enforce(s *setup) (err error) {
	if f.Skills == "" {
		return errors.New("name the folder that holds it with --skills")
	}
	if f.enforced, err = s.tools.Suite.Skills.Find(f.Skill); err != nil {
		return err
	}
	k, guard := f.enforced, &s.pool.Browser.Guard
	name := "the skill " + k.Name
	if guard.Origins, err = guard.Origins.Block(name, k.BlockedOrigins); err != nil {
		return err
	}
	if guard.Origins, err = guard.Origins.Narrow(name, k.AllowedOrigins); err != nil {
		return err
	}
	if len(k.AllowedTools) > 0 {
		s.tools.Policy = s.tools.Policy.Narrow(name, append(k.AllowedTools, "read_skill"))
	}
	s.tools.Policy = s.tools.Policy.Deny(name+", as denied", k.DeniedTools)
	return s.tools.CheckPolicy()
}

func replayIn(tests *suite.Folder) func(context.Context, *tools.Executor, string, string, scenario.Inputs) (*report.Run, error) {
	return func(ctx context.Context, executor *tools.Executor, caller, path string, in scenario.Inputs) (*report.Run, error) {
		plans, _, err := runner.Load(executor.Checker(), runner.Selection{Paths: []string{path}, Root: tests.Path(), Inputs: in})
		if err != nil {
			return nil, err
		}
		return runner.Run(ctx, executor, plans, runner.Options{Caller: caller}), nil
	}
}
