package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/files"
	"github.com/axwright/axwright/pool"
)

// sessionLog is the Markdown file that --save-session keeps for a session.
type sessionLog struct {
	path   string
	failed bool
}

// logSession adds the call to its session's log, whose path it returns.
func (c *call) logSession(ctx context.Context, result *Result) string {
	log, now := pool.State[sessionLog](c.session), time.Now().UTC()
	entry := fmt.Sprintf("## %s %s\n\n%s\n\n%s\n\n", now.Format(time.RFC3339), inline(c.req.Tool, 100),
		fence("json", string(c.redactedArguments())), result.Text)
	// A remote session's own folder goes when the session does.
	policy := files.Policy{OutputDir: c.cfg.OutputDir}
	if !c.req.Remote {
		policy = c.files(ctx)
	}
	err := log.add(policy, now, entry)
	if c.req.Remote && c.cfg.OutputMaxSize > 0 {
		policy.Trim(c.cfg.OutputMaxSize, func(name string) bool { return name == filepath.Base(log.path) })
	}
	if err != nil && !log.failed {
		if log.failed = true; c.req.Remote {
			err = errors.New("ask the server's operator to check --output-dir")
		}
		line := "- The session log could not be written: " + inline(err.Error(), 300)
		if result.Events == "" {
			result.Text += "\n### Events"
		}
		result.Text, result.Events = result.Text+"\n"+line, strings.TrimPrefix(result.Events+"\n"+line, "\n")
	}
	return log.path
}

func (l *sessionLog) add(policy files.Policy, now time.Time, entry string) error {
	f, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil { // there is none yet, or it has been removed
		if f, err = policy.Create("session-" + fileStamp(now) + ".md"); err != nil {
			return err
		}
		l.path = f.Name()
	}
	_, err = f.WriteString(entry)
	return errors.Join(err, f.Close())
}
