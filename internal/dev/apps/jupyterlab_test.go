//go:build apps

package apps

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var jupyterlab = application{
	name:  "jupyterlab",
	conda: []string{"python=3.12", "jupyterlab=4.6.4"},
	command: func(s *site) *exec.Cmd {
		cmd := s.command("jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port="+s.port,
			"--ServerApp.port_retries=0", "--IdentityProvider.token="+password,
			"--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
			"--LabApp.extension_manager=readonly", `--ServerApp.terminado_settings={"shell_command": ["bash", "--norc"]}`)
		cmd.Env = append(cmd.Env, `PS1=\[\e]0;\W (\#)\a\]\$ `, "JUPYTERLAB_SETTINGS_DIR="+filepath.Join(s.data, "settings"))
		cmd.Dir = filepath.Join(s.data, "files")
		return cmd
	},
	warm: []string{"/api", "/lab?token=" + password, "/lab/api/settings?token=" + password},
	jobs: []job{
		{"notebook", runNotebook, notebookRan},
		{"terminal", useTerminal, fileHas("files/reports/salt.csv", "salt,12")},
		{"files", tidyFiles, filesTidied},
	},
}

// signInToJupyter opens a workspace of the job's own, so that no other job's tabs are restored.
func signInToJupyter(a *agent, workspace string) {
	a.open("/lab/workspaces/"+workspace, shows("Password or token"))
	a.submit(role("textbox"), password, shows("Markdown File"), shows("stock.csv"))
}

// jupyterFile is a name in the file browser.
func jupyterFile(name string) query {
	return exactly(name).Within(named("region", "File Browser Section"))
}

func runNotebook(a *agent) {
	signInToJupyter(a, "notebook")
	a.click(named("button", "Python 3"), shows("Python 3 (ipykernel) | Idle"))
	a.fill(role("textbox").Within(role("main")), "total = 6 * 7\nprint('Total:', total)")
	a.press("Shift+Enter", shows("Total: 42"))
	a.fill(role("textbox").And(attr("active")), "print('Twice:', 2 * total)")
	a.click(named("button", "Run this cell and advance"), shows("Twice: 84"))
	a.click(named("button", "Save and create checkpoint"), shows("Rename file"))
	a.fill(role("textbox").Within(role("dialog")), "sums.ipynb")
	a.click(named("button", "Rename and Save"), shows("Saving completed"))
}

func notebookRan(s *site) error {
	content, err := os.ReadFile(filepath.Join(s.data, "files", "sums.ipynb"))
	if err != nil {
		return err
	}
	var notebook struct {
		Cells []struct{ Outputs []struct{ Text []string } }
	}
	err = json.Unmarshal(content, &notebook)
	var printed []string
	for _, cell := range notebook.Cells {
		for _, output := range cell.Outputs {
			printed = append(printed, output.Text...)
		}
	}
	return same(strings.Join(printed, ""), "Total: 42\nTwice: 84", err)
}

func useTerminal(a *agent) {
	signInToJupyter(a, "terminal")
	terminal := named("textbox", "Terminal input")
	// The terminal draws on a canvas. Only its title, which each prompt sets, tells that a command has ended.
	prompt := func(title string) effect { return showsLine(named("tab", title), "[role=tab]").saying(title) }
	run := func(command string, done effect) {
		a.either(func() { a.submit(terminal, command, done) }, "the terminal's field has no ref", func() {
			a.typeKeys(terminal, command)
			a.press("Enter", done)
		})
	}
	a.click(named("button", "Terminal"), prompt("files (1)"))
	run("mkdir reports && cd reports", prompt("reports (2)"))
	run("grep salt ../stock.csv >> salt.csv", prompt("reports (3)"))
	a.click(named("button", "Refresh the file browser"))
	a.doubleClick(jupyterFile("reports"), showsLine(jupyterFile("salt.csv"), ".jp-DirListing-item").saying("salt.csv"))
}

func tidyFiles(a *agent) {
	signInToJupyter(a, "files")
	a.doubleClick(jupyterFile("todo.txt"), shows("Buy rice."))
	a.fill(role("textbox").Within(role("main")), "Buy flour.\nBuy salt.")
	a.click(called("menuitem", "File"), shows("Save Text"))
	a.click(named("menuitem", "Save Text"), shows("Saving completed"))
	a.click(named("button", "Upload Files"), opensModal)
	a.upload("prices.txt", "Rice: 4 EUR", shows("prices.txt"))
	a.rightClick(jupyterFile("scratch.txt"), shows("Move to Trash"))
	a.click(named("menuitem", "Move to Trash"), shows("Are you sure"))
	a.click(named("button", "Move to Trash"), gone(shows("scratch.txt")))
}

func filesTidied(s *site) error {
	if exists(filepath.Join(s.data, "files", "scratch.txt")) {
		return errors.New("scratch.txt is still there")
	}
	return cmp.Or(fileHas("files/todo.txt", "Buy flour.\nBuy salt.")(s), fileHas("files/prices.txt", "Rice: 4 EUR")(s))
}
