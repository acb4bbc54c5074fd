//go:build deploy && linux

package deploytest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/axwright/axwright/internal/app/mcpclient"
)

// containerVariable tells the test binary to turn into a container's first process.
const containerVariable = "DEPLOYTEST_CONTAINER"

// container is what a container engine would be told.
type container struct {
	Root, Dir   string
	User        int
	Env         []string
	Entrypoint  []string
	Healthcheck []string
	// Pivot enters the root as engines do. Under chroot, the kernel refuses the
	// user namespaces of Chrome's sandbox, as an engine's default seccomp profile does.
	Pivot bool
}

// fromDockerfile reads the settings of the base stage and of the given one.
func fromDockerfile(t *testing.T, target, root string) container {
	c := container{Root: root}
	var stage string
	for line := range strings.Lines(read(t, "Dockerfile")) {
		instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if instruction == "FROM" {
			_, stage, _ = strings.Cut(rest, " AS ")
		}
		if stage != "base" && stage != target {
			continue
		}
		switch instruction {
		case "ENV":
			c.Env = append(c.Env, strings.Fields(rest)...)
		case "WORKDIR":
			c.Dir = rest
		case "USER":
			user, _, _ := strings.Cut(rest, ":")
			c.User = must(strconv.Atoi(user))(t)
		case "ENTRYPOINT":
			check(t, json.Unmarshal([]byte(rest), &c.Entrypoint))
		case "HEALTHCHECK":
			_, list, _ := strings.Cut(rest, " CMD ")
			check(t, json.Unmarshal([]byte(list), &c.Healthcheck))
		}
	}
	if c.User == 0 {
		t.Fatal("the image runs as root")
	}
	return c
}

// with returns the container with more environment variables, as -e gives them.
func (c container) with(env ...string) container {
	c.Env = (&exec.Cmd{Env: append(c.Env[:len(c.Env):len(c.Env)], env...)}).Environ() // The last of a name wins.
	return c
}

// run is docker run --read-only --tmpfs /tmp --cap-drop ALL --network host.
func (c container) run(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable())(t), append(c.Entrypoint[:len(c.Entrypoint):len(c.Entrypoint)], args...)...)
	cmd.Env = []string{containerVariable + "=" + string(must(json.Marshal(c))(t))}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWPID | syscall.CLONE_NEWIPC}
	return cmd
}

// commandLine is run for a client that starts its server itself.
func (c container) commandLine(t *testing.T) mcpclient.Options {
	cmd := c.run(t)
	return mcpclient.Options{Command: "unshare", Args: append([]string{"--mount", "--pid", "--ipc", "--kill-child"}, cmd.Args...), Env: cmd.Env}
}

func (c container) healthcheck(t *testing.T) *exec.Cmd {
	c.Entrypoint = c.Healthcheck
	return c.run(t)
}

func enterContainer(spec string) {
	var c container
	err := json.Unmarshal([]byte(spec), &c)
	if err == nil {
		err = c.enter()
	}
	fmt.Fprintln(os.Stderr, "entering the container:", err)
	os.Exit(125)
}

func (c container) enter() error {
	if os.Getpid() != 1 {
		return errors.New("this is not a new namespace")
	}
	runtime.LockOSThread()
	// From here on, no mount is seen outside.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	at := func(path string) string { return filepath.Join(c.Root, path) }
	const locked = unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
	err := errors.Join(
		unix.Mount(c.Root, c.Root, "", unix.MS_BIND, ""),
		unix.Mount("", c.Root, "", unix.MS_BIND|unix.MS_REMOUNT|unix.MS_RDONLY, ""),
		unix.Mount("proc", at("proc"), "proc", locked, ""),
		unix.Mount("tmpfs", at("tmp"), "tmpfs", locked, "size=1g,mode=1777"),
		unix.Mount("tmpfs", at("dev"), "tmpfs", unix.MS_NOSUID, "mode=755"),
		os.Mkdir(at("dev/shm"), 0o755),
		unix.Mount("tmpfs", at("dev/shm"), "tmpfs", locked, "size=64m,mode=1777"),
	)
	for _, device := range []string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"} {
		err = errors.Join(err, os.WriteFile(at(device), nil, 0o644), unix.Mount(device, at(device), "", unix.MS_BIND, ""))
	}
	if err = errors.Join(err, os.Chdir(c.Root)); err != nil {
		return err
	}
	if !c.Pivot {
		err = unix.Chroot(".")
	} else if err = unix.PivotRoot(".", "."); err == nil {
		err = unix.Unmount(".", unix.MNT_DETACH)
	}
	err = errors.Join(err, os.Chdir(c.Dir), unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		syscall.Setgroups(nil), syscall.Setgid(c.User), syscall.Setuid(c.User))
	if err != nil {
		return err
	}
	return syscall.Exec(os.Args[1], os.Args[1:], c.Env)
}

// process is a line of ps.
type process struct {
	pid, parent int
	state, name string
}

// descendants lists the processes below one, as seen from outside.
func descendants(t *testing.T, pid int) []process {
	children := map[int][]process{}
	for _, path := range must(filepath.Glob("/proc/[0-9]*/stat"))(t) {
		stat, _ := os.ReadFile(path) // It may have ended.
		var p process
		if _, err := fmt.Sscan(string(stat), &p.pid, &p.name, &p.state, &p.parent); err == nil {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	found := children[pid]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}
