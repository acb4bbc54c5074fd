package cdp

import (
	"context"
	"errors"
	"fmt"
	"os"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// chooser is a file chooser that the page has opened.
type chooser struct {
	doc   *document
	input axtree.BackendID
}

func init() {
	onSetUp(func(s *session) {
		rpc.Send(s.Session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	})
	listen(sessionEvents, page.FileChooserOpened.Method, func(s *session, e *page.EventFileChooserOpened) { s.page.modal.onFileChooser(s, e) })
}

func (m *modalState) onFileChooser(s *session, e *page.EventFileChooserOpened) {
	f := m.page.frames.byID[e.FrameID]
	if f == nil || f.current() == nil || e.BackendNodeID == 0 {
		m.page.c.emit(Event{Kind: Notice, Text: "The page opened a File System Access picker, which cannot be answered.", Remedy: remedy.Drop})
		return
	}
	m.chooser = &chooser{doc: f.doc, input: axtree.BackendID(e.BackendNodeID)}
	// A handle keeps a detached input from being collected meanwhile.
	rpc.Send(s.Session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: e.BackendNodeID, ExecutionContextID: f.world.id})
}

// ChoosingFile reports whether a file chooser is open.
func (p *Page) ChoosingFile() bool {
	return read(p.b, func() bool { return p.modal.chooser != nil && p.modal.chooser.doc.frame.doc == p.modal.chooser.doc })
}

// Upload answers the file chooser; with no files it cancels it.
func (p *Page) Upload(ctx context.Context, files []string) (Outcome, error) {
	if !p.ChoosingFile() {
		return Outcome{}, errors.New("no file chooser is open. Click the file input or upload button first")
	}
	c := read(p.b, func() *chooser { return p.modal.chooser })
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		ids, err := c.doc.script.Adopt(ctx, c.input)
		if err != nil {
			return err
		}
		el := &element{doc: c.doc, id: ids[0]}
		if err := el.accepts(ctx, files, ". It is still open"); err != nil {
			return err
		}
		a.frame = c.doc.frame
		if err := a.armed(ctx, c.doc); err != nil {
			return err
		}
		p.b.update(func() { p.modal.chooser = nil })
		return a.sendLast(ctx, func() error {
			if len(files) == 0 {
				return el.doc.script.CancelChooser(el.id).Run(ctx)
			}
			return a.wait(ctx, sequence{rpc.Send(c.doc.rpc(), dom.SetFileInputFiles, dom.SetFileInputFilesParams{
				Files: files, BackendNodeID: proto.BackendNodeID(c.input),
			}).Err})
		})
	})
}

// accepts checks files against a file input. outlook ends a refusal.
func (e *element) accepts(ctx context.Context, files []string, outlook string) error {
	takes, err := e.doc.script.FileInput(e.id).Do(ctx)
	if err != nil {
		return err
	}
	if len(files) > 1 && !takes.Multiple {
		return fmt.Errorf("this file chooser takes one file, not %d%s", len(files), outlook)
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.IsDir() != takes.Folder {
			kind := map[bool]string{true: "a folder", false: "files, not a folder"}[takes.Folder]
			return fmt.Errorf("this file chooser takes %s%s", kind, outlook)
		}
	}
	return nil
}
