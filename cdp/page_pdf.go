package cdp

import (
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/internal/injected"
)

// The hook puts a PDF's text in the viewer's frame. This file waits for that,
// if the PDF is the tab's own document.

// pdfDue is until when the text is waited for; zero once it has come.
type pdfDue struct{ time.Time }

// pdfPatience is how long the viewer gets to start and to read a document.
const pdfPatience = 15 * time.Second

func init() {
	listen(sessionEvents, page.FrameNavigated.Method, func(s *session, e *page.EventFrameNavigated) {
		switch due := kept[pdfDue](s.page); {
		case e.Frame.ParentID != "":
		case e.Frame.MimeType == "application/pdf":
			due.Time = time.Now().Add(pdfPatience)
		default:
			due.Time = time.Time{}
		}
	})
	onSetUp(func(s *session) {
		if s.target != s.page.id && !s.page.b.process.Shell {
			s.addBinding(injected.PDFBinding)
		}
	})
	onBinding(injected.PDFBinding, func(s *session, _ string) { kept[pdfDue](s.page).Time = time.Time{} })
}

// awaitPDF returns once the tab's PDF, if it shows one, can be read.
func (p *Page) awaitPDF(ctx context.Context) error {
	due := read(p.b, func() time.Time { return kept[pdfDue](p).Time })
	if due.IsZero() {
		return nil
	}
	return p.b.waitUntil(ctx, due, func() bool { return kept[pdfDue](p).IsZero() })
}

// pdfViewer returns the document of the viewer in the top frame, whose own DOM
// does not lead to it, or nil. It needs b.mu.
func (p *Page) pdfViewer() *document {
	for _, f := range p.frames.main.children {
		if ofPDFViewer(f.url) {
			return f.current()
		}
	}
	return nil
}

// ofPDFViewer reports whether an address is one of the viewer's own files.
func ofPDFViewer(address string) bool {
	return strings.HasPrefix(address, injected.PDFViewer) || strings.HasPrefix(address, "chrome://resources/")
}
