package cdp

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

type download struct {
	name  string // as the server suggested it: untrusted
	began int64  // by b.clock
	home  proto.BrowserContextID
	size  int64 // so far
	// inProfile is set when the person's settings say where it goes, and theirs when it stays there.
	inProfile, theirs bool
	ended             bool // and is being handed over
}

// newDownloadDir names a folder that Chrome creates with the first download.
func (b *Browser) newDownloadDir() string {
	return filepath.Join(cmp.Or(b.process.SharedDir, os.TempDir()), "axwright-download-"+rand.Text())
}

// allowDownloads has Chrome save files under names of its own making.
func (c *Context) allowDownloads(in proto.BrowserContextID) {
	params := browser.SetDownloadBehaviorParams{Behavior: "allowAndName", BrowserContextID: in, DownloadPath: c.downloadDir, EventsEnabled: new(true)}
	if c.inProfile(in) { // the setting would hold for the person's tabs too
		params.Behavior, params.DownloadPath = "default", ""
	}
	rpc.Send(c.b.root, browser.SetDownloadBehavior, params)
}

func init() {
	listen(browserEvents, browser.DownloadWillBegin.Method, (*Browser).onDownloadBegan)
	listen(browserEvents, browser.DownloadProgress.Method, (*Browser).onDownloadProgress)
	awaitAlso(func(a *action) ([]string, bool) {
		var names []string
		for _, d := range a.page.c.downloads {
			if d.began > a.since {
				names = append(names, "the download of "+d.name)
			}
		}
		return awaited(names)
	})
}

func (b *Browser) onDownloadBegan(e *browser.EventDownloadWillBegin) {
	for _, s := range b.sessions {
		if s.page.frames.byID[e.FrameID] != nil {
			s.page.c.onDownloadBegan(e)
			return
		}
	}
	if b.context != nil && b.process.Owned { // its tab has closed, but it can be nobody else's
		b.context.onDownloadBegan(e)
	}
}

func (b *Browser) onDownloadProgress(e *browser.EventDownloadProgress) {
	for _, c := range b.allContexts() {
		c.onDownloadProgress(e)
	}
}

func (c *Context) onDownloadBegan(e *browser.EventDownloadWillBegin) {
	if c.keeper.closed {
		return
	}
	c.downloads[e.GUID] = &download{name: e.SuggestedFilename, began: c.b.clock}
	for _, p := range c.pages {
		if f := p.frames.byID[e.FrameID]; f != nil {
			f.navigation, p.activity, p.downloaded = navigation{}, c.b.clock, c.b.clock
			d := c.downloads[e.GUID]
			d.home, d.inProfile, d.theirs = c.homes[p], c.b.attached() && c.b.contexts[c.homes[p]] == nil, p.adopted()
			if d.inProfile && !d.theirs && c.b.cfg.Emulation.NoDownloads {
				rpc.Send(c.b.root, browser.CancelDownload, browser.CancelDownloadParams{GUID: e.GUID})
			}
			if f == p.frames.main && p.opener != nil && f.committed == 0 {
				p.closeUnused()
			}
		}
	}
}

// closeUnused closes a popup that was opened only for a download, as Chrome does
// and its headless shell does not. It needs b.mu.
func (p *Page) closeUnused() {
	p.closing, p.opener.downloaded = true, p.downloaded
	p.c.unannounce(p)
	rpc.Send(p.b.root, target.CloseTarget, target.CloseTargetParams{TargetID: p.id})
}

func (c *Context) onDownloadProgress(e *browser.EventDownloadProgress) {
	d := c.downloads[e.GUID]
	if d == nil || d.ended {
		return
	}
	path := filepath.Join(c.downloadDir, filepath.Base(e.GUID))
	if d.inProfile {
		path = e.FilePath
	}
	c.downloadedBytes, d.size = c.downloadedBytes-d.size+int64(e.ReceivedBytes), int64(e.ReceivedBytes)
	// The default context's files are its user's own. The others share a disk.
	switch limit := c.b.cfg.DownloadLimit; {
	case c.id != "" && limit > 0 && c.downloadedBytes > limit:
		rpc.Send(c.b.root, browser.CancelDownload, browser.CancelDownloadParams{GUID: e.GUID, BrowserContextID: d.home})
		_ = os.Remove(path) // it is there only if it was complete
		c.downloadedBytes -= d.size
		c.endDownload(e.GUID, "")
		c.emit(Event{Kind: Notice, Text: fmt.Sprintf("A session may download %d MB in all.", limit>>20), Remedy: remedy.RaiseDownloads})
	case e.State == "completed" && c.b.process.Owned && missing(path):
		c.endDownload(e.GUID, "")
		c.emit(Event{Kind: Notice, Text: "The browser saved the file where axwright cannot see it: its temporary folder may be private, as a snap's is. Point TMPDIR at a folder that both can use, or run `axwright install`."})
	case e.State == "completed" && path == "":
		delete(c.downloads, e.GUID)
		c.emit(Event{Kind: Notice, Text: "Downloaded file " + quoted(d.name) + " to the user's own download folder."})
	case e.State == "completed":
		c.endDownload(e.GUID, path)
	case e.State == "canceled":
		c.downloadedBytes -= d.size
		c.endDownload(e.GUID, "")
	}
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return os.IsNotExist(err)
}
