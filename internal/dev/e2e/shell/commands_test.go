//go:build unix

package shell_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/skill"
	"github.com/axwright/axwright/tools"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	sh, page := newTerminal(t).with("AXWRIGHT_SESSION=work"), browsertest.NewSite(t).Page("/", todoPage)
	macro := "version: 1\nname: Add task\nparameters: {title: What}\nsteps:\n  - type: {target: '#task', text: '${title}', submit: true}\n"
	if err := os.WriteFile(filepath.Join(sh.dir, "add.yaml"), []byte(macro), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := []string{"--headless", "--caps", "storage,pdf", "--timeout-action=1000", "--macros", "."}
	sh.run(0, append([]string{"open", page}, flags...)...).prints(`textbox "New task" [ref=e3]`).lacks("Playwright", "axwright:")

	sh.run(0, "type", "--submit", "e3", "--", "--Milk & 'é'").prints("```diff", `checkbox "--Milk & 'é'"`).lacks("Playwright")
	sh.run(0, "--code", "click", "#more").prints("await page.locator('#more').click();")
	sh.run(0, "add-task", "Tea")
	sh.run(0, "add-task", "Jam", "--headless", "--caps=pdf")
	sh.expect("[[...tasks.children].map(item => item.textContent).join(), more.dataset.clicks]", `["--Milk & 'é',Tea,Jam","1"]`)
	sh.run(0, "snapshot").prints(`checkbox "Tea"`)
	sh.run(0, "run-code-unsafe", "--code", "async page => page.title()", "--json").prints(`{"ok":true`, "Tasks")
	sh.run(0, "cookie-set", "a", "b")
	sh.expect("document.cookie", `"a=b"`)

	// Only what os needs, and a few tables, are initialised first.
	sh.with("GODEBUG=inittrace=1").run(0, "click", "#more").warns("init os @").lacks("init unicode ", "init reflect ", "init regexp ", "init net ")

	sh.run(1, "click", "e999").prints("### Error", "e999")
	sh.run(1, "click", "#absent", "--json").prints(`{"ok":false,"kind":"not_found"`)
	sh.run(2, "click").warns("needs <target>", "Usage: axwright click")
	sh.run(2, "click", "#more", "--button", "up", "--json").prints(`"kind":"invalid"`, "left, right")
	sh.run(2, "click", "#more", "--port", "1").warns("--port")
	sh.run(2, "click", "#more", "--viewport-size", "500x500").warns("--viewport-size", `axwright close --session "work"`)
	sh.with("AXWRIGHT_READ_ONLY=1").run(2, "click", "#more").warns("--read-only")
	sh.run(2, "route-list").warns("--caps storage,pdf,network")
	sh.expect("more.dataset.clicks", `"2"`)

	other := sh.elsewhere()
	other.run(2, "click", "#more", "--macros", ".").warns("--macros")
	for range 2 {
		other.run(0, "take-screenshot", "--filename", "a.png").prints("(a.png)")
	}
	if picture, err := os.ReadFile(filepath.Join(other.dir, "a.png")); err != nil || !strings.HasPrefix(string(picture), "\x89PNG") {
		t.Errorf("no picture in the caller's folder: %v", err)
	}
	sh.with("AXWRIGHT_READ_ONLY=1").run(0, "close")
	if left := sh.files("*.sock"); len(left) > 0 {
		t.Errorf("close left %v", left)
	}
}

func TestHelpAndCompletionCoverEveryTool(t *testing.T) {
	t.Parallel()
	sh := newTerminal(t)
	complete := func(line string) output { return sh.with("COMP_LINE=axwright "+line).run(0, "completion", "bash") }
	overview, words := sh.run(0, "commands"), complete("").lacks("keep-session")
	for _, tool := range tools.New(tools.Config{}, nil).Signatures() {
		name := strings.ReplaceAll(strings.TrimPrefix(tool.Name, "browser_"), "_", "-")
		words.prints(name + "\n")
		if name != "install" {
			overview.prints("\n  " + name + " ")
		}
	}
	complete("take-screenshot --").prints("--full-page\n", "--json\n", "--session\n", "--headless\n")
	complete("click e1 --button ").prints("middle\n").lacks("--json")
	complete("tabs ").prints("select\n")
	sh.run(0, "type", "--help").prints("Usage: axwright type <target> <text>", "--submit")
	sh.run(0, "install", "--help").prints("Chrome for Testing", "--mirror")
	sh.run(2, "open", "localhost", "--timeout-action", "soon").warns("--timeout-action")
	if started := sh.files("*"); len(started) > 0 {
		t.Errorf("no session was needed, but there is %v", started)
	}
}

func TestTheSkillsExamplesRun(t *testing.T) {
	t.Parallel()
	sh, page := newTerminal(t), browsertest.NewSite(t).Page("/", todoPage)
	sh.run(0, "skill", "--install", "skills").prints(filepath.Join("skills", "axwright", "SKILL.md"))
	installed, err := skill.Load(filepath.Join(sh.dir, "skills"))
	if err != nil || len(installed) != 1 || installed[0].Name != "axwright" || installed[0].Description == "" {
		t.Fatalf("the installed skill reads as %+v, %v", installed, err)
	}
	guide := sh.run(0, "skill").prints(installed[0].Body).stdout

	// The script would not end if the session kept descriptor 7, a copy of its output.
	script := `exec 7>&1; axwright() { "$PROGRAM" "$@"; }` + "\n"
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		script += strings.ReplaceAll(block[1], "localhost:3000", page)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-exc", script)
	cmd.Dir, cmd.Env = sh.dir, sh.with("PROGRAM="+sh.program).env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	output{t: t, stdout: string(out)}.prints(`textbox "New task" [ref=e3]`, `checkbox "Milk" [checked]`, `checkbox "Bread"`, `"value":"Tasks"`, "(page.png)")
}
