package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/axwright/axwright/cdp/pipe"
	"github.com/axwright/axwright/internal/procgroup"
)

const (
	// pipeSize keeps a reply of many megabytes to a few system calls.
	pipeSize = 1 << 20
	// quitTimeout is how long a browser gets to write its profile and exit.
	quitTimeout = 5 * time.Second
	// killTimeout is how long killed processes get to disappear.
	killTimeout = 2 * time.Second
)

// process is a browser and all that it starts. Chrome exits when its end of
// the pipe closes, so it cannot outlive this program, however that ends and
// whatever wrapper script stands between the two.
type process struct {
	cmd    *exec.Cmd
	conn   *pipe.Conn
	group  procgroup.Group
	output *tail
	// exited is closed when cmd has been waited for.
	exited chan struct{}
}

func spawn(path string, args, env []string) (*process, error) {
	var ours, theirs []*os.File
	defer func() { closeAll(theirs) }()
	fail := func(err error) (*process, error) {
		closeAll(ours)
		return nil, err
	}
	commandsR, commandsW, err := os.Pipe()
	if err != nil {
		return fail(err)
	}
	ours, theirs = append(ours, commandsW), append(theirs, commandsR)
	repliesR, repliesW, err := os.Pipe()
	if err != nil {
		return fail(err)
	}
	ours, theirs = append(ours, repliesR), append(theirs, repliesW)
	outputR, outputW, err := os.Pipe()
	if err != nil {
		return fail(err)
	}
	ours, theirs = append(ours, outputR), append(theirs, outputW)
	growPipe(repliesW)

	// No context: a request must never own the browser.
	cmd := exec.Command(path, args...)
	cmd.Env = env
	cmd.Stdout, cmd.Stderr = outputW, outputW
	grp, err := startGroup(cmd, commandsR, repliesW)
	if err != nil {
		return fail(err)
	}
	p := &process{
		cmd:    cmd,
		conn:   pipe.New(repliesR, commandsW),
		group:  grp,
		output: follow(outputR),
		exited: make(chan struct{}),
	}
	go func() {
		_ = cmd.Wait() // The outcome is in cmd.ProcessState.
		close(p.exited)
	}()
	return p, nil
}

// quit asks the browser to exit and gives it time to write its profile.
func (p *process) quit() {
	_ = p.conn.Close()
	p.wait(quitTimeout)
}

// wait reports whether the browser exited within d.
func (p *process) wait(d time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(d):
		return false
	}
}

// kill ends every process of the browser and releases the pipes.
func (p *process) kill() error {
	err := p.group.Kill()
	_ = p.conn.Close() // The transport's user may have closed it already.
	if !p.wait(killTimeout) {
		err = errors.Join(err, fmt.Errorf("browser process %d did not exit", p.cmd.Process.Pid))
	}
	p.output.stop(killTimeout)
	return err
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
