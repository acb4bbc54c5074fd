//go:build unix

package suite

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder makes a tests folder beside one that must stay out of reach.
func folder(t *testing.T, files map[string]string) *Folder {
	root := t.TempDir()
	files["../outside/test_outside.py"] = "def test_outside(): assert False"
	for name, text := range files {
		path := filepath.Join(root, "tests", name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	must(t, os.Symlink("../outside", filepath.Join(root, "tests/linked")))
	must(t, os.Symlink("../outside/test_outside.py", filepath.Join(root, "tests/test_link.py")))
	f, err := Open(filepath.Join(root, "tests"))
	must(t, err)
	return f
}

func TestConfinement(t *testing.T) {
	f := folder(t, map[string]string{"test_a.py": "", "ui/b_test.py": "", "ui/add.YAML": "", "wipe.py": "", ".venv/test_x.py": "", "node_modules/c.yml": ""})
	files, err := f.List(f.Path())
	if want := (Files{Scenarios: []string{"ui/add.YAML"}, Pytest: []string{"test_a.py", "ui/b_test.py"}, Links: []string{"linked", "test_link.py"}}); err != nil || !reflect.DeepEqual(files, want) {
		t.Errorf("%+v, %v", files, err)
	}
	for _, target := range []string{"", ".", "ui", "ui/../test_a.py::test_x[a-1]", filepath.Join(f.Path(), "test_a.py")} {
		if _, err := f.Select(target, ""); err != nil {
			t.Errorf("%q: %v", target, err)
		}
	}
	for _, target := range []string{
		"..", "../outside/test_outside.py", filepath.Join(f.Path(), "../outside"), "linked", "linked/test_outside.py", "test_link.py",
		"--version", "-p", "@test_a.py", "test_a.py --version", "test_a.py; true", "test_a.py\n", "test_a.py::a\x00", "wipe.py", ".venv", ".venv/test_x.py",
	} {
		if _, err := f.Select(target, ""); err == nil {
			t.Errorf("%q was accepted", target)
		}
	}
}

func run(ctx context.Context, t *testing.T, f *Folder, target, keyword string) Outcome {
	t.Helper()
	selection, err := f.Select(target, keyword)
	must(t, err)
	o, err := selection.Pytest(ctx)
	must(t, err)
	o.Finish(time.Now(), f.Relative)
	return o
}

func TestPytest(t *testing.T) {
	t.Parallel()
	f := folder(t, map[string]string{"cart/test_cart.py": `import pytest
def test_adds(): pass
@pytest.mark.skip
def test_later(): pass
class TestTotal:
    def test_sum(self): assert 1 + 1 == 3
`, "broken/conftest.py": ""})
	o := run(t.Context(), t, f, "", "")
	want := []Failure{{Test: "cart/test_cart.py::TestTotal::test_sum", Where: "cart/test_cart.py:6", Message: "assert (1 + 1) == 3"}}
	if o.OK || o.Passed != 1 || o.Failed != 1 || o.Skipped != 1 || !reflect.DeepEqual(o.Failures, want) {
		t.Errorf("%+v", o)
	}
	if o := run(t.Context(), t, f, "cart/test_cart.py::test_adds", ""); !o.OK || o.Passed != 1 {
		t.Errorf("%+v", o)
	}
	if o := run(t.Context(), t, f, "cart", "--version"); o.OK || o.Problem != "no test ran" {
		t.Errorf("a keyword that looks like an option: %+v", o)
	}
	must(t, os.WriteFile(filepath.Join(f.Path(), "broken/test_b.py"), []byte("import no_such_module"), 0o600))
	if o := run(t.Context(), t, f, "broken", ""); o.OK || len(o.Failures) != 1 || o.Failures[0].Test != "broken/test_b.py" || !strings.Contains(o.Failures[0].Message, "no_such_module") {
		t.Errorf("%+v", o)
	}
}

func TestStoppingKillsTheChildrenToo(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	f := folder(t, map[string]string{"test_hang.py": `import subprocess, sys
def test_hang():
    subprocess.run([sys.executable, "-c", "import socket; socket.create_connection(('127.0.0.1', ` + port + `)).recv(1)"])
`})
	ctx, stop := context.WithCancelCause(t.Context())
	child := make(chan net.Conn, 1)
	go func() {
		if conn, err := listener.Accept(); err == nil {
			child <- conn
		}
		stop(errors.New("time is up"))
	}()
	if o := run(ctx, t, f, "", ""); o.OK || o.Problem != "stopped: time is up" || !strings.Contains(o.Output, "test_hang.py::test_hang") {
		t.Fatalf("%+v", o)
	}
	conn := <-child
	defer conn.Close()
	must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the test's child lives on: %v", err)
	}
}
