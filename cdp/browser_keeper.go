package cdp

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
)

// keeper hands downloads over as they end, whether or not anyone takes events.
type keeper struct {
	busy sync.WaitGroup

	// Guarded by b.mu.
	keep   func(Download) string
	timer  *time.Timer
	closed bool
	// strays are the files that the last sweep found, and of which Chrome had said nothing.
	strays map[string]bool
	// left are those that keep could not take.
	left map[string]bool
}

// sweepEvery is how often the download folder is searched. Chrome sends no event
// for a download whose frame has gone before the server answers.
const sweepEvery = 500 * time.Millisecond

// KeepDownloads has keep called once for each download that ends, on any goroutine,
// at the latest while the context closes. It returns where the file is then: a
// copy's path has the original removed.
func (c *Context) KeepDownloads(keep func(Download) (path string)) {
	c.b.mu.Lock()
	defer c.b.mu.Unlock()
	k := &c.keeper
	k.keep = keep
	if k.timer != nil {
		return
	}
	k.left = map[string]bool{}
	k.timer = time.AfterFunc(sweepEvery, func() {
		names := c.finishedFiles()
		c.b.mu.Lock()
		defer c.b.mu.Unlock()
		if !k.closed {
			c.sweep(names)
			k.timer.Reset(sweepEvery)
		}
	})
}

// finishedFiles returns the sizes of the complete files in the download folder, by GUID.
func (c *Context) finishedFiles() map[string]int64 {
	entries, _ := os.ReadDir(c.downloadDir) // it exists only after a download
	sizes := map[string]int64{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == "" { // and not .crdownload
			sizes[entry.Name()] = info.Size()
		}
	}
	return sizes
}

// sweep ends the downloads whose files are complete, and whose events will never
// come. It needs b.mu.
func (c *Context) sweep(sizes map[string]int64) {
	k, strays := &c.keeper, map[string]bool{}
	for guid, size := range sizes {
		switch known := c.downloads[guid] != nil; {
		case k.left[guid], known && !k.closed:
			continue
		case !known && !k.closed && !k.strays[guid]: // its events may be on their way
			strays[guid] = true
			continue
		case !known:
			c.downloads[guid] = &download{name: "download"}
		}
		c.onDownloadProgress(&browser.EventDownloadProgress{GUID: guid, ReceivedBytes: float64(size), State: "completed"})
	}
	k.strays = strays
}

// endDownload tells of a download that is at path or, with none, has failed. It
// stays among the running ones until its file has been kept. It needs b.mu.
func (c *Context) endDownload(guid, path string) {
	k, d := &c.keeper, c.downloads[guid]
	tell := func(path string) {
		delete(c.downloads, guid)
		kind := DownloadFinished
		if path == "" {
			kind = DownloadFailed
		}
		c.emit(Event{Kind: kind, Text: d.name, Path: path, guid: guid})
	}
	keep := k.keep
	if keep == nil {
		tell(path)
		return
	}
	d.ended = true
	k.busy.Go(func() {
		kept := keep(Download{ID: guid, Name: d.name, Path: path})
		stays := path != "" && (kept == path || d.theirs || os.Remove(path) != nil)
		c.b.update(func() {
			tell(kept)
			if stays {
				k.left[guid] = true
			}
			if len(c.downloads) == 0 {
				_ = os.Remove(c.downloadDir) // once it is empty, so that a killed server leaves nothing
			}
		})
	})
}

// closeDownloads keeps what is complete, fails the rest, and removes the folder.
func (c *Context) closeDownloads() {
	k := &c.keeper
	c.b.update(func() {
		k.closed = true
		if k.timer == nil {
			return
		}
		k.timer.Stop()
		c.sweep(c.finishedFiles())
		for guid, d := range c.downloads {
			if !d.ended {
				c.endDownload(guid, "")
			}
		}
	})
	k.busy.Wait()
	_ = os.RemoveAll(c.downloadDir) // it exists only after a download
}
