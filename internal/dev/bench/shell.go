package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/dev/peers"
)

// commandLine is a contestant's shell command. A step is timed from the start
// of its first process to the exit of its last.
type commandLine struct {
	program, env []string
	// open and click return the commands of a step, which end with a view of the page.
	open, click func(urlOrRef string) [][]string
}

func oneCommand(words ...string) func(string) [][]string {
	return func(last string) [][]string { return [][]string{append(slices.Clip(words), last)} }
}

func axwrightCommand(c *config, dir string) commandLine {
	open := append([]string{"open", "--idle-timeout=3m"}, axwrightOptions(c, dir).Args...)
	return commandLine{program: []string{c.Binary}, open: oneCommand(open...), click: oneCommand("click")}
}

// Its native program is run directly, without the launcher that npm installs.
func agentBrowserCommand(c *config, dir string) commandLine {
	options := agentBrowserOptions(c, dir)
	return commandLine{
		program: []string{options.Command}, env: options.Env,
		open:  func(url string) [][]string { return [][]string{{"open", url}, {"snapshot"}} },
		click: func(ref string) [][]string { return [][]string{{"click", "@" + ref}, {"snapshot"}} },
	}
}

func playwrightCommand(c *config, dir string) commandLine {
	env := []string{"PLAYWRIGHT_MCP_BROWSER=chromium", "PLAYWRIGHT_MCP_EXECUTABLE_PATH=" + c.Browser, "XDG_CACHE_HOME=" + dir, "NO_UPDATE_NOTIFIER=1", "CI=1"}
	return commandLine{
		program: []string{"node", filepath.Join(playwrightCLIPackage.Dir(c.Cache), "playwright-cli.js")},
		env:     append(env, peers.AsRoot("PLAYWRIGHT_MCP_SANDBOX=false")...),
		open:    oneCommand("open", "--idle-timeout=180000"), click: oneCommand("click"),
	}
}

func (l commandLine) run(ctx context.Context, dir string, commands [][]string) (view string, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for _, args := range commands {
		cmd := exec.CommandContext(ctx, l.program[0], slices.Concat(l.program[1:], args)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), l.env...)
		out, err := cmd.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%s: %w: %.400s", strings.Join(args, " "), err, out)
		}
		view += string(out)
	}
	return withLinkedSnapshot(dir, view)
}

func (t *trial) shell(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "axbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	l := t.server.command(t.config, dir)
	defer func() {
		if _, err := l.run(context.WithoutCancel(ctx), dir, [][]string{{"close"}}); err != nil {
			progress("%s did not stop cleanly: %v", t.server.name, err)
		}
	}()
	view, err := l.run(ctx, dir, l.open(t.site.URL+"/small"))
	if err != nil {
		return err
	}
	ref, err := buttonRef(view, "Add one")
	for i := 0; i < t.rounds*clicksPerRound && err == nil; i++ {
		_, err = t.measure(shellStep, func() (string, error) { return l.run(ctx, dir, l.click(ref)) }, fmt.Sprintf("Total %d items", i+1))
	}
	return err
}
