//go:build apps

package apps

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/dev/peers"
	"github.com/axwright/axwright/internal/procgroup"
)

// application is a third party's web application, and the jobs to do in it.
type application struct {
	name   string
	conda  []string        // packages from conda-forge, as NAME=VERSION
	npm    []peers.Package // packages from npm
	debian []string        // packages of Debian 12, unpacked in s.debianRoot()
	// prepare, if set, fills s.data, which starts as a copy of testdata/NAME. It may
	// call s.start. Its result is kept until the application's files change.
	prepare func(s *site)
	// command serves s.data on 127.0.0.1 at s.port. Make it with s.command.
	command func(s *site) *exec.Cmd
	// warm lists paths to fetch before the jobs. The first tells that the server is up.
	warm []string
	jobs []job
}

// job is a piece of work that a user would give an agent.
type job struct {
	name  string
	steps func(a *agent)
	// check judges by the application's database, files or API. It is tried for a few seconds.
	check func(s *site) error
}

// site is one instance of an application. Its methods without an error result end the test on failure.
type site struct {
	t        *testing.T
	app      *application
	programs string // where the packages are installed
	data     string // the working folder and the home of its commands
	port     string
	url      string // without a slash at the end
}

func newSite(t *testing.T, app *application, cache, data string) *site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	must(t, listener.Close())
	return &site{t, app, filepath.Join(cache, app.name), data, port, "http://127.0.0.1:" + port}
}

// instance is an application that jobs share. It starts when the first of them needs it.
type instance struct {
	t     *testing.T // it ends with this test at the latest
	app   *application
	cache string

	site *site
	end  func()
}

// get returns the site for a subtest.
func (in *instance) get(t *testing.T) *site {
	if in.site == nil {
		// The test's own folder has a # in a repeated run, which ends a path in SQLite's addresses.
		s := newSite(t, in.app, in.cache, browsertest.ShortTempDir(in.t))
		s.install()
		template := filepath.Join(s.programs, "data-"+in.app.fingerprint(t))
		if !exists(template) {
			newSite(t, in.app, in.cache, t.TempDir()).prepare(template)
		}
		must(t, os.CopyFS(s.data, os.DirFS(template)))
		in.end = s.startFor(in.t)
		for _, path := range in.app.warm {
			_, err := s.get(path)
			must(t, err)
		}
		in.site = s
	}
	s := *in.site
	s.t = t
	return &s
}

func (in *instance) stop() {
	if in.end != nil {
		in.end()
	}
}

func (s *site) install() {
	must(s.t, os.MkdirAll(s.programs, 0o750))
	must(s.t, peers.Install(s.t.Context(), s.programs, s.app.npm...))
	s.unpackDebian()
	prefix, wanted := filepath.Join(s.programs, "conda"), strings.Join(s.app.conda, " ")
	stamp := filepath.Join(prefix, "installed")
	if have, _ := os.ReadFile(stamp); string(have) == wanted {
		return
	}
	s.t.Logf("installing %s", wanted)
	args := append([]string{"create", "-q", "-y", "-p", prefix, "-c", "conda-forge"}, s.app.conda...)
	if out, err := exec.CommandContext(s.t.Context(), "micromamba", args...).CombinedOutput(); err != nil {
		s.t.Fatalf("micromamba: %v\n%s", err, out)
	}
	must(s.t, os.WriteFile(stamp, []byte(wanted), 0o600))
}

// prepare makes the data that every instance starts with.
func (s *site) prepare(template string) {
	if files := filepath.Join("testdata", s.app.name); exists(files) {
		must(s.t, os.CopyFS(s.data, os.DirFS(files)))
	}
	if s.app.prepare != nil {
		s.app.prepare(s)
	}
	// An interrupted copy must not pass for a template.
	draft, err := os.MkdirTemp(s.programs, "draft-")
	must(s.t, err)
	defer os.RemoveAll(draft)
	must(s.t, os.CopyFS(draft, os.DirFS(s.data)))
	err = os.Rename(draft, template)
	if !exists(template) {
		must(s.t, err)
	}
}

// fingerprint changes with the application's source file and test data, and with the other files named.
func (app *application) fingerprint(t *testing.T, others ...string) string {
	hash := sha256.New()
	for _, root := range append(others, app.name+"_test.go", filepath.Join("testdata", app.name)) {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(path)
			hash.Write(append([]byte(path), content...))
			return err
		})
		if !errors.Is(err, fs.ErrNotExist) {
			must(t, err)
		}
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}

// command makes a command that runs in s.data. The application's own programs are found first.
func (s *site) command(program string, args ...string) *exec.Cmd {
	path := os.Getenv("PATH")
	for _, dir := range []string{filepath.Join(s.programs, "conda", "bin"), filepath.Join(s.programs, "node_modules", ".bin")} {
		path = dir + string(os.PathListSeparator) + path
		if !filepath.IsAbs(program) && exists(filepath.Join(dir, program)) {
			program = filepath.Join(dir, program)
		}
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = s.data
	cmd.Env = []string{"PATH=" + path, "HOME=" + s.data, "LANG=C.UTF-8", "TZ=UTC"}
	return cmd
}

// run runs a command to its end.
func (s *site) run(program string, args ...string) {
	if out, err := s.command(program, args...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
}

// start runs the server until stop is called or the test ends.
func (s *site) start() (stop func()) { return s.startFor(s.t) }

func (s *site) startFor(owner *testing.T) (stop func()) {
	log, err := os.Create(filepath.Join(owner.TempDir(), "server.log"))
	must(s.t, err)
	defer log.Close()
	cmd := s.app.command(s)
	cmd.Stdout, cmd.Stderr = log, log
	group, err := procgroup.Start(cmd)
	must(s.t, err)
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it is killed
		close(ended)
	}()
	stop = sync.OnceFunc(func() {
		// An orderly end takes along the children that have groups of their own.
		_ = cmd.Process.Signal(syscall.SIGTERM)
		select {
		case <-ended:
		case <-time.After(3 * time.Second):
		}
		_ = group.Kill() // it may be empty
		<-ended
	})
	owner.Cleanup(stop)
	browsertest.Eventually(s.t, s.app.name+" answers", func() bool {
		select {
		case <-ended:
			output, _ := os.ReadFile(log.Name())
			s.t.Fatalf("%s ended:\n%s", cmd, output)
		default:
		}
		_, err := s.get(s.app.warm[0])
		return err == nil
	})
	return stop
}

func (s *site) get(path string) (string, error) { return s.request(http.MethodGet, path, "", nil) }

// request returns the body of a successful answer. A body that is sent is JSON.
func (s *site) request(method, path, body string, header http.Header) (string, error) {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	for name, values := range header {
		request.Header[name] = values
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return "", fmt.Errorf("%s %s: %s: %.300s", method, path, response.Status, answer)
	}
	return string(answer), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := cmp.Or(errs...); err != nil {
		t.Fatal(err)
	}
}
