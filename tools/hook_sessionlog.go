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
	"github.com/axwright/axwright/internal/wholefile"
	"github.com/axwright/axwright/pool"
)

// sessionLog is the Markdown file that --save-session keeps for a session.
type sessionLog struct {
	path   string
	failed bool
}

// logSession adds the call to its session's log, whose path it returns.
func logSession(ctx context.Context, c *call, result *Result) string {
	log, now := pool.State[sessionLog](c.session), time.Now().UTC()
	entry := fmt.Sprintf("## %s %s\n\n%s\n\n%s\n\n", now.Format(time.RFC3339), inline(c.req.Tool, 100),
		fence("json", string(c.redactedArguments())), result.Text)
	// A remote session's own folder goes when the session does.
	policy := files.Policy{OutputDir: c.cfg.OutputDir}
	if !c.req.Remote {
		policy = c.files(ctx)
	}
	err := log.add(policy, now, c.session.RedactFile(entry))
	if c.req.Remote && c.cfg.OutputMaxSize > 0 {
		policy.Trim(c.cfg.OutputMaxSize, func(name string) bool { return name == filepath.Base(log.path) })
	}
	if err != nil && !log.failed {
		log.failed = true
		if c.req.Remote {
			err = errors.New("ask the server's operator to check --output-dir")
		}
		result.Reply.Events = append(result.Reply.Events, Event{Kind: "session", Text: "The session log could not be written: " + inline(err.Error(), 300)})
		result.render()
	}
	return log.path
}

func (l *sessionLog) add(policy files.Policy, now time.Time, entry string) error {
	if _, err := os.Stat(l.path); err == nil {
		return wholefile.Append(l.path, []byte(entry))
	}
	var err error // there is none yet, or it has been removed
	l.path, err = policy.Create("session-"+fileStamp(now)+".md", wholefile.Bytes([]byte(entry)))
	return err
}

// shape logs the finished reply, trims the output folder, and applies ImagesOnly.
func shape(ctx context.Context, c *call, _ boundCall, result *Result) {
	var log string
	if c.cfg.SaveSession {
		log = logSession(ctx, c, result)
	}
	if c.cfg.OutputMaxSize > 0 {
		c.files(ctx).Trim(c.cfg.OutputMaxSize, func(name string) bool {
			return name == filepath.Base(log) || strings.Contains(result.Text, name)
		})
	}
	// A caller must not miss an error, or the name of its new session.
	if c.cfg.ImagesOnly && len(result.Images) > 0 && !result.IsError && !c.madeUp {
		result.Text = ""
	}
}
