//go:build apps

package apps

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var gitea = application{
	name:    "gitea",
	conda:   []string{"gitea=1.25.5"},
	prepare: seedGitea,
	command: func(s *site) *exec.Cmd {
		// Its settings and its Git hooks name folders, which differ in each copy of the data.
		settings, err := os.ReadFile(filepath.Join("testdata", "gitea", "app.ini"))
		must(s.t, err, os.WriteFile(filepath.Join(s.data, "app.ini"), settings, 0o600))
		s.run("gitea", giteaArgs(s, "admin", "regenerate", "hooks")...)
		return s.command("gitea", giteaArgs(s, "web", "--port", s.port)...)
	},
	warm: []string{"/user/login", "/tester/garden", "/tester/garden/issues", "/tester/garden/issues/1", "/tester/garden/src/branch/main/README.md"},
	jobs: []job{
		{"report", reportIssue, issueIs(13, "Fix the gate: open [{bug} {urgent}] [{gate.txt}] milestone= comments=0")},
		{"triage", closeIssue, issueIs(7, "Prune the hedge: closed [] [] milestone=Spring comments=1")},
		{"commit", commitFile, func(s *site) error {
			content, err := giteaAPI(s, http.MethodGet, garden+"/raw/plans/beds.md", "")
			return same(strings.ReplaceAll(content, "\r", ""), beds, err)
		}},
	},
}

func giteaArgs(s *site, args ...string) []string {
	return append([]string{"--work-path", s.data, "--config", filepath.Join(s.data, "app.ini")}, args...)
}

func giteaAPI(s *site, method, path, body string) (string, error) {
	account := base64.StdEncoding.EncodeToString([]byte("tester:" + password))
	return s.request(method, "/api/v1"+path, body, http.Header{"Authorization": {"Basic " + account}})
}

const garden = "/repos/tester/garden"

func seedGitea(s *site) {
	s.run("gitea", giteaArgs(s, "migrate")...)
	s.run("gitea", giteaArgs(s, "admin", "user", "create", "--admin", "--username", "tester", "--password", password,
		"--email", "tester@example.com", "--must-change-password=false")...)
	stop := s.start()
	defer stop()
	post := func(path, body string, args ...any) {
		_, err := giteaAPI(s, http.MethodPost, path, fmt.Sprintf(body, args...))
		must(s.t, err)
	}
	post("/user/repos", `{"name": "garden", "description": "Plans for the garden", "auto_init": true, "readme": "Default"}`)
	for _, label := range []string{"bug", "chore", "idea", "urgent"} {
		post(garden+"/labels", `{"name": %q, "color": "#336699"}`, label)
	}
	for _, season := range []string{"Spring", "Autumn"} {
		post(garden+"/milestones", `{"title": %q}`, season)
	}
	for _, work := range []string{"Water", "Prune", "Feed"} {
		for _, plant := range []string{"roses", "apple tree", "hedge", "vines"} {
			post(garden+"/issues", `{"title": "%s the %s", "body": "Before the weekend."}`, work, plant)
		}
	}
}

func issueIs(number int, want string) func(*site) error {
	return func(s *site) error {
		body, err := giteaAPI(s, http.MethodGet, fmt.Sprintf("%s/issues/%d", garden, number), "")
		if err != nil {
			return err
		}
		var issue struct {
			Title, State   string
			Labels, Assets []struct{ Name string }
			Milestone      struct{ Title string }
			Comments       int
		}
		err = json.Unmarshal([]byte(body), &issue)
		got := fmt.Sprintf("%s: %s %v %v milestone=%s comments=%d", issue.Title, issue.State, issue.Labels, issue.Assets, issue.Milestone.Title, issue.Comments)
		return same(got, want, err)
	}
}

func signInToGitea(a *agent, path string, then ...effect) {
	a.open("/user/login?redirect_to="+path, shows("Remember This Device"))
	a.signIn("tester", "Sign In", then...)
}

func reportIssue(a *agent) {
	repository := called("link", "tester/garden")
	signInToGitea(a, "/", shows("contributions in the last 12 months"), showsLine(repository.Within(role("list")), ".repo-list-link"))
	a.click(repository, shows("Plans for the garden"))
	a.click(named("link", "Issues 12"), shows("Feed the vines"))
	a.click(named("link", "New Issue"), shows("Drop files or click here"))
	a.fillForm([]entry{
		{named("textbox", "Title"), "textbox", "Fix the gate"},
		{named("textbox", "Leave a comment"), "textbox", "The **latch** is loose."},
	})
	a.click(named("combobox", "Labels"), shows("Clear labels"))
	for _, label := range []string{"bug", "urgent"} {
		item := named("link", label)
		if a.peer {
			a.click(item) // its snapshots never show the tick
			continue
		}
		a.click(item, showsLine(item.And(attr("checked").Or(attr("looks"))), ".item.checked").saying(label))
	}
	a.click(named("button", "Drop files"), opensModal)
	a.upload("gate.txt", "A drawing of the latch.", shows("Copy link"))
	a.click(named("button", "Create Issue"), shows("Fix the gate #13"), shows("Lock conversation"))
}

func closeIssue(a *agent) {
	signInToGitea(a, "/tester/garden/issues", shows("Feed the vines"))
	a.submit(named("searchbox", "Search"), "hedge", shows("Prune the hedge"), gone(shows("Feed the vines")))
	a.click(named("link", "Prune the hedge"), shows("Before the weekend."))
	milestone, chosen := named("combobox", "Milestone"), gone(shows("No Milestone"))
	a.either(func() { a.choose(milestone, "Spring", chosen, shows("added this to the")) }, "opened the list and clicked", func() {
		a.click(milestone, shows("Spring"))
		a.click(named("link", "Spring"), chosen, shows("added this to the"))
	})
	a.fill(named("textbox", "Leave a comment"), "Done on Saturday.", shows("Close with Comment"))
	a.click(named("button", "Close with Comment"), shows("closed this issue"))
}

const beds = "# Beds\nBeans by the fence."

func commitFile(a *agent) {
	signInToGitea(a, "/tester/garden", shows("Plans for the garden"))
	a.click(text("Add File"), shows("Upload File"))
	editor := named("textbox", "Editor content")
	a.click(named("menuitem", "New File"), showsLine(editor, ".monaco-editor .view-line"))
	a.fill(named("textbox", "Name your file"), "plans/beds.md", showsLine(called("link", "plans"), ".breadcrumb a").saying("plans"))
	a.fill(editor, beds)
	a.click(text("Preview"), showsLine(named("heading", "Beds"), ".markup h1"))
	a.click(named("button", "Commit Changes"), shows("Add plans/beds.md"), shows("Permalink"), showsLine(named("link", "README.md"), ".view-file-tree-items a").saying("README.md"))
}
