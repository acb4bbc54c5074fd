package suite

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/axwright/axwright/internal/procgroup"
)

// Loads reports whether Python or pytest might take code or settings from a file of that name.
func Loads(name string) bool {
	// Windows drops dots and spaces from the end of a name.
	name = strings.ToLower(strings.TrimRight(filepath.Base(name), ". "))
	doctest, _ := filepath.Match("test*.txt", name)
	return doctest || slices.Contains([]string{".py", ".pyw", ".pyc", ".pyd", ".pth", ".so", ".ini", ".cfg", ".toml"}, filepath.Ext(name))
}

// Selection is a checked choice of pytest tests.
type Selection struct {
	folder *Folder
	args   []string
}

// Select checks a target (a path, with or without ::node) and a -k expression.
func (f *Folder) Select(target, keyword string) (Selection, error) {
	file, node, hasNode := strings.Cut(target, "::")
	path, err := f.Resolve(file)
	if err != nil {
		return Selection{}, err
	}
	if len(node+keyword) > 2000 || strings.ContainsFunc(node+keyword, unicode.IsControl) {
		return Selection{}, errors.New("a test's name and keyword must be one short line")
	}
	// Downloads go to a hidden folder, which may be in this one.
	if f.hides(path) {
		return Selection{}, fmt.Errorf("target %.200q is hidden. Give a path from list_test_files", file)
	}
	found, err := f.List(path)
	if err != nil {
		return Selection{}, err
	}
	// Each value is one argument that starts with its option or with a root.
	args := []string{path}
	if hasNode {
		args[0] += "::" + node
	}
	if keyword != "" {
		args = append(args, "-k="+keyword)
	}
	for _, link := range found.Links {
		args = append(args, "--ignore="+filepath.Join(f.path, link))
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() && len(found.Pytest) == 0 {
		// pytest would import any script that it is pointed at.
		return Selection{}, fmt.Errorf("target %.200q is not named test_*.py or *_test.py. Give a pytest file from list_test_files", file)
	}
	return Selection{f, args}, nil
}

// Pytest runs the selection until it or ctx ends, and then kills all that it
// has started. The outcome is yet to be finished.
func (s Selection) Pytest(ctx context.Context) (Outcome, error) {
	command, err := findPytest()
	if err != nil {
		return Outcome{}, err
	}
	scratch, err := os.MkdirTemp("", "axwright-pytest-")
	if err != nil {
		return Outcome{}, err
	}
	defer os.RemoveAll(scratch)
	results := filepath.Join(scratch, "junit.xml")
	cmd := exec.Command(command[0], slices.Concat(command[1:], []string{
		"-v", "--tb=short", "--color=no", "-p", "no:cacheprovider", "--rootdir=" + s.folder.path,
		"--junitxml=" + results, "-o", "junit_family=xunit1", // this family has files and lines
	}, s.args)...)
	var output tail
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.folder.path, &output, &output
	cmd.Env = append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1")
	cmd.WaitDelay = time.Second // a child may hold the output open
	stopped, err := runGroup(ctx, cmd)
	if err != nil {
		return Outcome{}, fmt.Errorf("could not run pytest: %w", err)
	}
	var o Outcome
	const noTests = 5
	readErr := o.readJUnit(results)
	switch code := cmd.ProcessState.ExitCode(); {
	case stopped:
		o.Problem = "stopped: " + context.Cause(ctx).Error()
	case readErr != nil || code != 0 && code != noTests && o.Failed == 0:
		o.Problem = fmt.Sprintf("pytest ended with code %d and no verdict", code)
	}
	if o.Problem != "" {
		o.Output = string(output.data)
	}
	return o, nil
}

// runGroup runs cmd, and reports whether ctx ended first.
func runGroup(ctx context.Context, cmd *exec.Cmd) (stopped bool, err error) {
	group, err := procgroup.Start(cmd)
	if err != nil {
		return false, err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the exit code tells more
		close(exited)
	}()
	select {
	case <-exited:
	case <-ctx.Done():
		stopped = true
	}
	err = group.Kill()
	<-exited
	return stopped, err
}

func findPytest() ([]string, error) {
	for _, command := range [][]string{{"pytest"}, {"python3", "-m", "pytest"}, {"python", "-m", "pytest"}} {
		// Windows runs a batch file through a shell.
		if path, err := exec.LookPath(command[0]); err == nil && !slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(path))) {
			return append([]string{path}, command[1:]...), nil
		}
	}
	return nil, errors.New("there is no pytest or python3 on the server's PATH. Install pytest there")
}

type junitCase struct {
	Name     string         `xml:"name,attr"`
	File     string         `xml:"file,attr"`
	Class    string         `xml:"classname,attr"`
	Line     *int           `xml:"line,attr"`
	Skipped  *struct{}      `xml:"skipped"`
	Failures []junitProblem `xml:"failure"`
	Errors   []junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Trace   string `xml:",chardata"`
}

const maxResults = 64 << 20

func (o *Outcome) readJUnit(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var results struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	if err := xml.NewDecoder(io.LimitReader(file, maxResults)).Decode(&results); err != nil {
		return err
	}
	for _, c := range results.Cases {
		switch problems := slices.Concat(c.Failures, c.Errors); {
		case len(problems) > 0:
			o.Fail(c.failure(problems[0]))
		case c.Skipped != nil:
			o.Skipped++
		case c.Name != "": // pytest leaves a nameless case when it is interrupted
			o.Passed++
		}
	}
	return nil
}

// failure names the test as a target that runs it again.
func (c junitCase) failure(p junitProblem) Failure {
	file := filepath.ToSlash(c.File)
	var explanation []string
	for line := range strings.Lines(p.Trace) {
		if text, ok := strings.CutPrefix(line, "E   "); ok {
			explanation = append(explanation, text)
		}
	}
	f := Failure{Test: cmp.Or(file, c.Name), Message: cmp.Or(strings.Join(explanation, ""), p.Message)}
	if c.Line != nil { // else the file itself could not be loaded
		classes := strings.TrimPrefix(c.Class, strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", "."))
		f.Test = file + strings.ReplaceAll(classes, ".", "::") + "::" + c.Name
		f.Where = fmt.Sprintf("%s:%d", file, *c.Line+1)
	}
	return f
}
