package tools

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

// maxUntoldDownloads bounds the lines that wait for a reply. The files are saved all the same.
const maxUntoldDownloads = 1000

// untoldDownloads are the lines about downloads for a session's next reply. They
// are added between calls too, and outlive the browser.
type untoldDownloads struct {
	mu     sync.Mutex
	events []cdp.Event
}

// keepDownloads has downloads saved as they finish, where this request could save a file.
func (rq request) keepDownloads(ctx context.Context, tabs *cdp.Context) {
	ctx = context.WithoutCancel(ctx)
	tabs.KeepDownloads(func(d cdp.Download) string {
		told := cdp.Event{Kind: cdp.DownloadFailed, Text: "Download failed: " + inline(rq.redact(d.Name), 200)}
		switch {
		case d.Path != "":
			told.Kind = cdp.DownloadFinished
			d.Path, told.Text = rq.saveDownload(ctx, d)
		case tabs.Lost() || rq.session.Running() != tabs:
			told.Text += ". It was cancelled, as the browser closed."
		}
		untold := pool.State[untoldDownloads](rq.session)
		untold.mu.Lock()
		defer untold.mu.Unlock()
		if len(untold.events) < maxUntoldDownloads {
			untold.events = append(untold.events, told)
		}
		return d.Path
	})
}

// saveDownload copies a download into the output folder, and returns where it is now.
func (rq *request) saveDownload(ctx context.Context, d cdp.Download) (path, line string) {
	name := inline(rq.redact(d.Name), 200)
	source, err := os.Open(d.Path)
	if err != nil {
		return d.Path, fmt.Sprintf("Downloaded file %s on the browser's machine, to %s", name, quote(d.Path, 500))
	}
	defer source.Close()
	policy := rq.files(ctx)
	path, err = policy.Create(d.Name, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
	if err != nil {
		return d.Path, fmt.Sprintf("Downloaded file %s, but could not save it (%s). It is at %s until the browser closes.", name, inline(err.Error(), 300), quote(d.Path, 500))
	}
	return path, fmt.Sprintf("Downloaded file %s to %s", name, quote(policy.Display(path), 500))
}

// takeDownloads returns the downloads that have ended since the last reply, with their lines as Text.
func (rq *request) takeDownloads() []cdp.Event {
	untold := pool.Existing[untoldDownloads](rq.session)
	if untold == nil {
		return nil
	}
	if rq.session.Running() == nil { // no more can come
		pool.Forget[untoldDownloads](rq.session)
	}
	untold.mu.Lock()
	defer untold.mu.Unlock()
	events := untold.events
	untold.events = nil
	return events
}
