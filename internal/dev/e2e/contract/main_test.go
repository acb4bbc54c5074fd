// Package contract_test checks, through the built binary, what a client may rely on.
package contract_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type (
	args  = browsertest.Args
	agent = browsertest.Agent
	reply = browsertest.Reply
)

const codeSection = "Ran Playwright code"

func step(tool string, arguments args) args {
	return args{"tool": "browser_" + tool, "arguments": arguments}
}

func batch(steps ...args) args { return args{"steps": steps} }

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// file returns a file's content as a reply, for its assertions.
func file(a *agent, r reply, path string) reply {
	a.T.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(a.Dir, path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		a.T.Fatal(err)
	}
	r.Text = string(content)
	return r
}

// linked returns the content of the file that a reply links to.
func linked(a *agent, r reply) reply {
	a.T.Helper()
	return file(a, r, capture(a.T, r.Text, `(?m)^- \[[^\]]+\]\((.+)\)$`))
}

func capture(t *testing.T, text, pattern string) string {
	t.Helper()
	m := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if m == nil {
		t.Fatalf("nothing matches %s in:\n%.4000s", pattern, text)
	}
	return m[1]
}

// refNumbers returns the numbers of a reply's refs, in order.
func refNumbers(r reply) []int {
	var numbers []int
	for _, m := range regexp.MustCompile(`\[ref=e(\d+)\]`).FindAllStringSubmatch(r.Text, -1) {
		n, _ := strconv.Atoi(m[1])
		numbers = append(numbers, n)
	}
	return numbers
}

// requestIndex returns the number of the newest request whose URL matches.
func requestIndex(a *agent, filter string) string {
	a.T.Helper()
	list := a.Do("network_requests", args{"filter": filter, "static": true, "all": true})
	return capture(a.T, list.Text, `(?s).*\n(\d+)\. \[`)
}

func names(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var list []string
	for _, e := range entries {
		list = append(list, e.Name())
	}
	return list
}
