package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/agent"
	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/app/runner"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/internal/secret"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

// modelFlags are shared by agent and test --heal.
type modelFlags struct {
	LLMModel    string `name:"llm-model" group:"Model" placeholder:"NAME" help:"Default: gpt-5.4-mini, or claude-sonnet-4-6 with Anthropic."`
	LLMProvider string `name:"llm-provider" group:"Model" placeholder:"NAME" help:"openai, also for compatible endpoints, or anthropic. Default: by the model's name and the keys that are set."`
	StepTimeout span   `group:"Model" default:"30s" placeholder:"TIME" help:"The longest that a step may take, without waits for a rate limit. Default: ${default}."`
	MaxTurns    int    `group:"Model" default:"15" placeholder:"N" help:"Replies that the model may give in one step. Default: ${default}."`
}

// open returns what any work with a model needs. It makes no request.
func (f *modelFlags) open(s *setup) (agent.Config, model.Config, error) {
	switch limit := time.Duration(f.StepTimeout); {
	case limit < time.Second:
		return agent.Config{}, model.Config{}, fmt.Errorf("--step-timeout is %v. Give a second or more, with its unit, such as 90s", limit)
	case f.MaxTurns < 1:
		return agent.Config{}, model.Config{}, errors.New("--max-turns must be 1 or more")
	}
	chosen, err := model.Resolve(strings.ToLower(f.LLMProvider), f.LLMModel, os.Getenv)
	if err != nil {
		return agent.Config{}, chosen, err
	}
	secrets := s.pool.Browser.Guard.Secrets
	keys, err := credentials()
	return agent.Config{
		Model: chosen.Open(), StepTimeout: time.Duration(f.StepTimeout), MaxTurns: f.MaxTurns, Secrets: secrets.Names(),
		Redact: func(text string) string { return keys.Redact(secrets.Redact(text)) },
	}, chosen, err
}

// credentials are this program's own, which are masked but can never be typed.
func credentials() (*secret.Set, error) {
	values := map[string]string{}
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AXWRIGHT_AUTH_TOKEN"} {
		// A local model's key is often a plain word, which must not vanish from pages.
		if value := strings.TrimSpace(os.Getenv(name)); len(value) >= 16 {
			values[name] = value
		}
	}
	return secret.New(values)
}

type healFlags struct {
	Heal bool `group:"Model" help:"Where an element is not found, have a model look for it and propose a patch. The run still fails."`
	modelFlags
}

// hook returns what the runner calls at a failure, or nil without --heal.
func (f *healFlags) hook(s *setup, executor *tools.Executor, reportDir string) (func(context.Context, runner.Failure) runner.Advice, error) {
	if !f.Heal {
		return nil, nil
	}
	cfg, _, err := f.open(s)
	if err != nil {
		return nil, fmt.Errorf("--heal: %w", err)
	}
	return agent.NewHealer(cfg, executor, reportDir).Advise, nil
}

type agentCommand struct {
	modelFlags
	MCPServerURL      string   `name:"mcp-server-url" placeholder:"URL" help:"Use this server's browser, such as http://localhost:8931/mcp, with the token in AXWRIGHT_AUTH_TOKEN."`
	Session           string   `placeholder:"NAME" help:"A session on that server, which outlives the command."`
	BaseURL           string   `name:"base-url" placeholder:"URL" help:"Where the app is, so that steps can name paths."`
	MaxSteps          int      `default:"50" placeholder:"N" help:"Steps that a run may have. Default: ${default}."`
	VerifyEveryStep   bool     `help:"Let no step pass without a verification, not even a plain action."`
	API               []string `name:"api" placeholder:"HOST" help:"Hosts of the app's back end that are on other sites."`
	AllowServerErrors []string `sep:"none" placeholder:"URL" help:"A part of an address that may answer 5xx. May be repeated."`
	AllowPageErrors   []string `sep:"none" placeholder:"TEXT" help:"A part of an error that the page may throw. May be repeated."`
	Save              string   `placeholder:"FILE" help:"Write a run that passes as a scenario."`
	ReportFile        string   `placeholder:"FILE" help:"Write the JSON report here; or JUnit for .xml, HTML for .html."`
	ReportDir         string   `placeholder:"DIR" help:"Write junit.xml, report.json and report.html here. Default for run: axwright-report."`
	Headed            bool     `help:"Show the browser, as interactive does by default."`
	Verbose           bool     `short:"v" help:"Print each call and each wait."`

	Run         agentRunCommand         `cmd:"" help:"Carry out steps, given as arguments or in a file."`
	Step        agentStepCommand        `cmd:"" help:"Carry out one step."`
	Interactive agentInteractiveCommand `cmd:"" help:"Carry out steps as they are typed."`
	Check       agentCheckCommand       `cmd:"" help:"Say whether the browser and the model can be reached."`

	// isTest is set by run, which must verify something and stands alone. The others may only act, and go on from earlier steps.
	isTest bool
}

func (c *agentCommand) validate(s *setup) error {
	if err := scenario.CheckBaseURL(c.BaseURL); err != nil && c.BaseURL != "" {
		return fmt.Errorf("--base-url: %w", err)
	}
	g, k := s.cli.guardFlags, s.cli.enforced
	limits := len(g.AllowedOrigins) + len(g.BlockedOrigins) + len(g.AllowTools) + len(g.DenyTools) +
		len(k.AllowedOrigins) + len(k.BlockedOrigins) + len(k.AllowedTools) + len(k.DeniedTools)
	switch {
	case c.MaxSteps < 1:
		return errors.New("--max-steps must be 1 or more")
	case c.Session != "" && c.MCPServerURL == "":
		return errors.New("--session names a session on a server. Add --mcp-server-url")
	case c.MCPServerURL != "" && (limits > 0 || g.ReadOnly || g.AuditLog != ""):
		return errors.New("guard rails and a skill's limits hold only in the process that has the browser. Give those flags to the server")
	}
	return nil
}

// browser connects to the server, or readies a browser that starts at the first call.
// redact masks what has been typed into password fields.
func (c *agentCommand) browser(ctx context.Context, s *setup, headed bool) (_ agent.Browser, redact func(string) string, _ error) {
	if c.MCPServerURL == "" {
		launch := &s.pool.Browser.Launch
		launch.Headless, launch.Isolated = !headed, launch.UserDataDir == ""
		s.pool.Service, s.tools.SnapshotMode = false, "diff"
		s.pool.Browser.Locators = true
		s.tools.Capabilities, s.tools.Codegen = append(s.tools.Capabilities, "testing"), "typescript"
		executor, sessions := s.start()
		return agent.Local{Executor: executor}, func(text string) string {
			if session := sessions.Find(pool.Key{}); session != nil {
				return session.Redact(text)
			}
			return text
		}, nil
	}
	if unused := s.cli.sources.OnCommandLine("Browser", "Pages", "Waiting"); len(unused) > 0 {
		fmt.Fprintln(os.Stderr, "The browser is the server's, so these have no effect here:", strings.Join(unused, ", "))
	}
	address := mcpclient.Remote{URL: c.MCPServerURL, Token: strings.TrimSpace(os.Getenv("AXWRIGHT_AUTH_TOKEN"))}
	if c.Session != "" {
		address.Headers = map[string]string{"X-Browser-Session": c.Session}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(c.StepTimeout))
	defer cancel()
	remote, err := agent.Dial(ctx, address)
	if err != nil {
		return nil, nil, fmt.Errorf("%s. Check --mcp-server-url and AXWRIGHT_AUTH_TOKEN", agent.Line(err.Error(), 400))
	}
	s.onClose(func() { _ = remote.Close() }) // the session also ends by itself
	return remote, func(text string) string { return text }, nil
}

// start returns an agent, and a usage error for whatever the command line can mend.
func (c *agentCommand) start(ctx context.Context, s *setup, headed bool) (*agentRun, error) {
	if err := c.validate(s); err != nil {
		return nil, usageError{err}
	}
	cfg, chosen, err := c.open(s)
	if err != nil {
		return nil, usageError{err}
	}
	if err := c.clearOutputs(); err != nil {
		return nil, usageError{err}
	}
	browser, passwords, err := c.browser(ctx, s, headed)
	if err != nil {
		return nil, err
	}
	known := cfg.Redact
	cfg.Redact = func(text string) string { return passwords(known(text)) }
	cfg.VerifyAll, cfg.API, cfg.Skill = c.VerifyEveryStep, c.API, s.cli.enforced.Body
	cfg.MustVerify = c.isTest
	cfg.BaseURL = cmp.Or(c.BaseURL, s.tools.BaseURL)
	cfg.Allow = scenario.Allowances{ServerErrors: c.AllowServerErrors, PageErrors: c.AllowPageErrors}
	if c.Verbose {
		cfg.Trace = os.Stdout
	}
	a, err := agent.New(cfg, browser)
	if err == nil && c.Save != "" {
		err = a.CanSave()
	}
	if err != nil {
		return nil, usageError{err}
	}
	if c.isTest && c.Save != "" && c.MCPServerURL != "" {
		a.SkipEarlier(ctx)
	}
	return &agentRun{agentCommand: c, agent: a, model: chosen, redact: cfg.Redact}, nil
}

type agentCheckCommand struct{}

// Run tries both, so that one command shows all that is wrong.
func (agentCheckCommand) Run(ctx context.Context, s *setup) error {
	c := &s.cli.Agent
	if err := c.validate(s); err != nil {
		return usageError{err}
	}
	var failed error
	for _, check := range []struct {
		name string
		run  func(context.Context, *setup) (string, error)
	}{{"browser", c.checkBrowser}, {"model", c.checkModel}} {
		ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(c.StepTimeout), errors.New("there was no answer within --step-timeout"))
		began, mark := time.Now(), "ok  "
		text, err := check.run(ctx, s)
		cancel()
		text = fmt.Sprintf("%s, in %v", text, time.Since(began).Round(time.Millisecond))
		if err != nil {
			mark, text, failed = "FAIL", err.Error(), errReported
		}
		fmt.Printf("%s %s: %s\n", mark, check.name, agent.Line(text, 1000))
	}
	return failed
}

func (c *agentCommand) checkBrowser(ctx context.Context, s *setup) (string, error) {
	browser, _, err := c.browser(ctx, s, c.Headed)
	if err != nil {
		return "", err
	}
	if _, err := agent.New(agent.Config{}, browser); err != nil {
		return "", err
	}
	if result := browser.Call(ctx, "browser_snapshot", []byte("{}"), false); result.IsError {
		return "", errors.New(result.Error)
	}
	if c.MCPServerURL != "" {
		return "the server opened a page", nil
	}
	return "it opened a page", nil
}

func (c *agentCommand) checkModel(ctx context.Context, s *setup) (string, error) {
	cfg, chosen, err := c.open(s)
	if err == nil {
		err = agent.Probe(ctx, cfg.Model)
	}
	return fmt.Sprintf("%s at %s called a tool", chosen.Name, chosen.Endpoint()), err
}
