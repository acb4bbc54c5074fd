package shell

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/axwright/axwright/internal/app/shell/wire"
	"github.com/axwright/axwright/tools"
)

const (
	startTimeout = time.Minute
	startPoll    = 4 * time.Millisecond
	// maxAttempts is for a session that ends each time just as the request arrives.
	maxAttempts = 20
)

// Run sends a resolved request to its session. If that is not running, this
// program is first started in the background with the arguments in start.
func (inv Invocation) Run(session wire.Session, request wire.Request, start []string) wire.Response {
	response, started := session.Send(request), false
	for attempt := 0; response.Code == wire.Declined; attempt++ {
		ours, err := ensure(session, start)
		if err == nil && attempt == maxAttempts {
			err = errors.New("it ends as soon as it has started")
		}
		if err != nil {
			return inv.respond(tools.Refusal(tools.KindFatal, "The session could not be started: "+err.Error()))
		}
		response, started = session.Send(request), started || ours
	}
	if started && !inv.Tool.Navigates && !inv.Tool.Closes && response.Code != ExitUsage {
		response.Stderr += note(title(session) + " was not running, so it had no page. Begin with axwright open URL, or see axwright sessions")
	}
	return response
}

// title names a session in a sentence.
func title(s wire.Session) string {
	if s.Name == "" {
		return "this folder's session"
	}
	return fmt.Sprintf("the session %q", s.Name)
}

func running(s wire.Session) bool {
	conn, err := s.Dial()
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// ensure starts the session's process, unless another caller has done so.
func ensure(session wire.Session, args []string) (started bool, err error) {
	if err := os.Mkdir(wire.Dir(), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return false, fmt.Errorf("%w. Point TMPDIR at a writable folder", err)
	}
	if err := wire.CheckDir(); err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(wire.Dir(), "start.lock"))
	if _, err := lock.TryLockContext(ctx, startPoll); err != nil {
		return false, fmt.Errorf("waiting for %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	if running(session) {
		return false, nil
	}
	_ = os.Remove(session.Path(wire.Socket)) // a dead one, if any; listening reports what is in the way
	return true, spawn(ctx, session, args)
}

func spawn(ctx context.Context, session wire.Session, args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.Create(session.Path(wire.Log))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(self, args...)
	cmd.Stderr, cmd.SysProcAttr = log, detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for !running(session) {
		select {
		case err := <-exited:
			if err == nil { // it has served another caller already
				return nil
			}
			said, _ := os.ReadFile(log.Name()) // the status is worth telling alone
			return fmt.Errorf("%w\n%s", err, strings.TrimSpace(string(said)))
		case <-ctx.Done():
			return errors.Join(fmt.Errorf("its process did not listen within %v", startTimeout), cmd.Process.Kill())
		case <-time.After(startPoll):
		}
	}
	return nil
}
