package cdp

import (
	"archive/zip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/internal/har"
	"github.com/axwright/axwright/internal/wholefile"
)

// Recording says what every context records from its start, and writes when it closes.
type Recording struct {
	// HAR is the first context's file. Later ones add -2, -3 and so on.
	HAR        string
	OmitBodies bool
	URLs       *regexp.Regexp // nil for all

	// VideoDir gets an MP4 file for each tab that has loaded a page.
	VideoDir  string
	VideoSize Size // default: the viewport

	// Failed hears of each file that was not written. It may be nil.
	Failed func(error)

	archives atomic.Int32
}

// Limits on one context's HAR file. Its comment says what was left out.
const (
	maxArchived     = 50_000
	maxArchiveBytes = 256 << 20
	recordingFPS    = 25
	// recordingGrace is how long the end of a recording waits for the browser.
	recordingGrace = 10 * time.Second
)

// archive is the requests of a context's HAR file. It is guarded by b.mu.
type archive struct {
	entries []*archived
	bytes   int
	reading int // the bodies that have been asked for and have not come
	full    bool
}

type archived struct {
	*request
	sent, received []byte
}

// filming is kept for a tab whose video has begun.
type filming struct{ begun, saved bool }

// recording returns what is recorded of the tab, or nil. It needs b.mu.
func (p *Page) recording() *Recording {
	if p == p.c.storage.originTab {
		return nil
	}
	return p.b.cfg.Recording
}

func init() {
	listen(sessionEvents, page.DomContentEventFired.Method, func(s *session, _ *struct{}) { s.page.beginFilming() })
}

// beginFilming needs b.mu.
func (p *Page) beginFilming() {
	to := p.recording()
	if to == nil || to.VideoDir == "" || kept[filming](p).begun || p.frames.main.url == "about:blank" {
		return
	}
	kept[filming](p).begun = true
	go func() {
		if err := p.startVideo(context.Background(), to.VideoSize, recordingFPS); err != nil { // it has a time limit of its own
			p.b.update(func() {
				kept[filming](p).saved = true
				p.c.emit(Event{Kind: Notice, Text: fmt.Sprintf("The tab is not being recorded: %v.", err)})
			})
		}
	}()
}

// archiveRequest keeps a request that has just been logged. It needs b.mu.
func (p *Page) archiveRequest(r *request) {
	to, a := p.recording(), &p.c.archive
	if to == nil || to.HAR == "" || to.URLs != nil && !to.URLs.MatchString(r.URL) {
		return
	}
	if len(a.entries) >= maxArchived {
		a.full = true
		return
	}
	r.archived = &archived{request: r}
	a.entries = append(a.entries, r.archived)
	if r.HasBody {
		p.archiveBody(r, false, &r.archived.sent)
	}
}

// archiveBody asks for a body at once, as it goes with its page. It needs b.mu.
func (p *Page) archiveBody(r *request, received bool, into *[]byte) {
	a := &p.c.archive
	if a.bytes >= maxArchiveBytes {
		a.full = true
		return
	}
	if p.b.cfg.Recording.OmitBodies || r.Private {
		return
	}
	wait := r.askBody(received)
	a.reading++
	go func() {
		body, _ := wait(context.Background()) // it ends with the session, and an entry can do without its body
		p.b.update(func() { *into, a.bytes, a.reading = body, a.bytes+len(body), a.reading-1 })
	}()
}

// Archived returns the request as an entry of a HAR file, without its bodies.
func (r Request) Archived() har.Exchange {
	comment := ""
	if r.Private {
		r.Headers, r.ResponseHeaders, comment = nil, nil, "A person had the session, so the query, headers and bodies are left out."
	}
	return har.Exchange{
		Comment: comment, Began: r.Began, Duration: r.Duration, Method: r.Method, URL: r.StoredURL(), Type: r.Type, Protocol: r.Protocol,
		Status: r.Status, StatusText: r.StatusText, MIME: r.MIME, Failure: r.Failure, Size: r.Size,
		Headers: r.Headers, ResponseHeaders: r.ResponseHeaders, Phases: phases(r.Timing),
	}
}

func phases(t *network.ResourceTiming) har.Phases {
	if t == nil {
		return har.Phases{}
	}
	return har.Phases{DNS: t.DNSEnd - t.DNSStart, Connect: t.ConnectEnd - t.ConnectStart, Send: t.SendEnd - t.SendStart, Wait: t.ReceiveHeadersEnd - t.SendEnd}
}

// saveRecordings runs while the context's tabs are still there, unless the browser has died.
func (c *Context) saveRecordings() {
	to := c.b.cfg.Recording
	if to == nil {
		return
	}
	var videos sync.WaitGroup
	for _, p := range c.Tabs() {
		videos.Go(p.saveVideo)
	}
	videos.Wait()
	_ = c.b.waitUntil(context.Background(), time.Now().Add(recordingGrace), func() bool { return c.archive.reading == 0 }) // what has come is saved
	var log har.Log
	c.b.update(func() {
		for _, e := range c.archive.entries {
			x := e.Archived()
			x.Sent, x.Received = string(e.sent), string(e.received)
			log.Exchanges = append(log.Exchanges, x)
		}
		if c.archive.full {
			log.Comment = fmt.Sprintf("Requests beyond %d, and bodies beyond %d MB, were left out.", maxArchived, maxArchiveBytes>>20)
		}
		c.archive.entries = nil
	})
	if len(log.Exchanges) > 0 {
		to.report(to.writeHAR(log.Redacted(c.state.RedactFile)))
	}
}

func (r *Recording) report(err error) {
	if err != nil && r.Failed != nil {
		r.Failed(err)
	}
}

func (r *Recording) writeHAR(log har.Log) error {
	path, extension := r.HAR, filepath.Ext(r.HAR)
	if n := r.archives.Add(1); n > 1 {
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), n, extension)
	}
	write := log.Write
	if strings.EqualFold(extension, ".zip") {
		write = func(w io.Writer) error {
			zipped := zip.NewWriter(w)
			inner, err := zipped.Create("har.har")
			if err != nil {
				return err
			}
			return errors.Join(log.Write(inner), zipped.Close())
		}
	}
	return wholefile.Replace(path, write)
}

// saveVideo runs before a tab closes, which would take its video with it.
func (p *Page) saveVideo() {
	to := p.b.cfg.Recording
	if to == nil || !read(p.b, func() (due bool) {
		f := kept[filming](p)
		due, f.saved = f.begun && !f.saved, true
		return due
	}) {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), recordingGrace)
	defer cancel()
	name := fmt.Sprintf("page-%s-%s.mp4", time.Now().UTC().Format("2006-01-02T15-04-05"), strings.ToLower(rand.Text()[:6]))
	err := wholefile.Replace(filepath.Join(to.VideoDir, name), func(w io.Writer) error { return p.StopVideo(ctx, w) })
	if err != nil {
		to.report(fmt.Errorf("the video of a tab: %w", err))
	}
}
