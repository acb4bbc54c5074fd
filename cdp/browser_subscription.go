package cdp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
)

// Subscription tells a script what happens in a context, while actions run or
// between calls. Its methods are safe for any goroutine.
type Subscription struct {
	c *Context

	// Guarded by b.mu.
	news      []PageEvent
	pages     map[*Page]*cursor
	downloads map[string]bool  // by GUID: whether it has ended
	saved     []Download       // those that have finished since the last look
	dialogs   map[*Page]bool   // the tabs whose dialogs the script answers
	offered   map[*Dialog]bool // the dialogs that wait for it
	held      map[*InterceptedRequest]bool
	fetching  map[fetch.RequestID]chan *pausedRequest
	attached  []*ProtocolSession
	sockets   bool
	closed    bool
}

// PageEvent is one event, under Playwright's name for it.
type PageEvent struct {
	// Kind is page, close, crash, framenavigated, domcontentloaded, load, request,
	// response, requestfinished, requestfailed, console, dialog, filechooser,
	// download, downloaded, route, call or protocol. With Frame it may also be
	// frameattached or framedetached, and with Socket it is about that.
	Kind     string
	Page     *Page // nil for a download
	Opener   *Page
	Request  Request
	Console  ConsoleMessage
	Dialog   *Dialog
	Download Download
	Held     *InterceptedRequest
	Frame    FrameInfo // an iframe, if its ID is set
	Socket   *SocketEvent
	Call     *ExposedCall
	Protocol *ProtocolEvent
}

// Download is a file that the browser saves.
type Download struct {
	ID, Name string
	Path     string // once it has ended; "" if it failed
}

// cursor is what has been told of a tab.
type cursor struct {
	announced, crashed bool
	console, requests  int
	open               []*openRequest
	url                string
	committed          int64
	parsed, loaded     bool
	chooser            *chooser
	frames             map[*frame]frameMark
}

type openRequest struct {
	*request
	answered bool
}

// Subscribe starts to watch from now on. A context may have several subscriptions.
// A dialog goes to the oldest that answers those of its tab.
func (c *Context) Subscribe() *Subscription {
	w := &Subscription{
		c: c, pages: map[*Page]*cursor{}, downloads: map[string]bool{}, dialogs: map[*Page]bool{}, offered: map[*Dialog]bool{},
		held: map[*InterceptedRequest]bool{}, fetching: map[fetch.RequestID]chan *pausedRequest{},
	}
	c.b.update(func() {
		w.collect()
		w.news, c.subscribers = nil, append(c.subscribers, w)
	})
	return w
}

// Close fails the requests that the subscription holds, and removes its routes.
func (w *Subscription) Close(ctx context.Context) {
	var held []*InterceptedRequest
	w.c.b.update(func() {
		w.closed, held = true, slices.Collect(maps.Keys(w.held))
		w.c.subscribers = slices.DeleteFunc(w.c.subscribers, func(s subscriber) bool { return s == w })
		for d := range w.offered {
			d.session.page.modal.dialog = d // the script left it unanswered
		}
		clear(w.offered)
	})
	for _, s := range read(w.c.b, func() []*ProtocolSession { return slices.Clone(w.attached) }) {
		s.Detach()
	}
	for _, h := range held {
		_ = h.Abort("failed") // it fails only if it has been answered since
	}
	_ = w.c.changeInterception(ctx, func() { // the change is made even if ctx has ended
		w.c.routes = slices.DeleteFunc(slices.Clone(w.c.routes), func(r Route) bool { return r.holder == w })
	})
}

// subscriptions returns them oldest first. It needs b.mu.
func (c *Context) subscriptions() (found []*Subscription) {
	for _, s := range c.subscribers {
		if w, ok := s.(*Subscription); ok {
			found = append(found, w)
		}
	}
	return found
}

// tell adds an event, after those that came before it. It needs b.mu.
func (w *Subscription) tell(e PageEvent) {
	w.collect()
	w.news = append(w.news, e)
}

// Notify adds a line to the events of the next reply.
func (w *Subscription) Notify(text string) {
	w.c.b.update(func() { w.c.emit(Event{Kind: Notice, Text: text}) })
}

// Wait returns once Take has something to give.
func (w *Subscription) Wait(ctx context.Context) error {
	return w.c.b.wait(ctx, func() bool { w.collect(); return len(w.news) > 0 })
}

// Take returns what has happened since the last call.
func (w *Subscription) Take() []PageEvent {
	return read(w.c.b, func() (news []PageEvent) {
		w.collect()
		news, w.news = w.news, nil
		return news
	})
}

func (w *Subscription) note(e Event) {
	if e.Kind == DownloadFinished {
		w.saved = append(w.saved, Download{ID: e.guid, Name: e.Text, Path: e.Path})
	}
}

// collect compares the state with what has been told. It needs b.mu.
func (w *Subscription) collect() {
	for _, p := range w.c.pages {
		if w.pages[p] == nil {
			w.pages[p] = &cursor{frames: map[*frame]frameMark{}}
		}
	}
	for p, at := range w.pages {
		if !at.announced && (p.closed || p.session.ready && !p.frames.main.navigating() && (p.frames.main.committed != 0 || p.frames.main.url == "about:blank")) {
			at.announced, w.news = true, append(w.news, PageEvent{Kind: "page", Page: p, Opener: p.opener})
		}
		w.collectFrames(p, at)
		w.collectLogs(p, at)
		w.collectStates(p, at)
	}
	w.collectDownloads()
}

func (w *Subscription) collectLogs(p *Page, at *cursor) {
	messages, _ := p.console.messages.Unread(&at.console)
	for _, m := range messages {
		w.news = append(w.news, PageEvent{Kind: "console", Page: p, Console: m})
	}
	tell := func(kind string, r *request) {
		w.news = append(w.news, PageEvent{Kind: kind, Page: p, Request: r.Request})
	}
	requests, _ := p.network.requests.Unread(&at.requests)
	for _, r := range requests {
		tell("request", r)
		at.open = append(at.open, &openRequest{request: r})
	}
	at.open = slices.DeleteFunc(at.open, func(r *openRequest) bool {
		if r.Status != 0 && !r.answered {
			r.answered = true
			tell("response", r.request)
		}
		switch {
		case !r.Done && p.network.inflight[r.id] == r.request:
			return false
		case r.Failure != "" || r.Status == 0:
			tell("requestfailed", r.request)
		default:
			tell("requestfinished", r.request)
		}
		return true
	})
}

func (w *Subscription) collectStates(p *Page, at *cursor) {
	tell := func(kind string, happened bool) {
		if happened {
			w.news = append(w.news, PageEvent{Kind: kind, Page: p})
		}
	}
	f := p.frames.main
	if f.committed != at.committed {
		at.parsed, at.loaded = false, false
	}
	tell("framenavigated", f.committed != at.committed || f.url != at.url && at.url != "")
	tell("domcontentloaded", !f.parsed.IsZero() && !at.parsed)
	tell("load", f.loaded && !at.loaded)
	tell("filechooser", p.modal.chooser != nil && p.modal.chooser != at.chooser)
	tell("crash", p.crashed && !at.crashed)
	tell("close", p.closed)
	at.committed, at.url, at.parsed, at.loaded, at.chooser, at.crashed = f.committed, f.url, !f.parsed.IsZero(), f.loaded, p.modal.chooser, p.crashed
	if p.closed {
		delete(w.pages, p)
		delete(w.dialogs, p)
	}
}

func (w *Subscription) collectDownloads() {
	begin := func(d Download) {
		if _, known := w.downloads[d.ID]; !known {
			w.downloads[d.ID], w.news = false, append(w.news, PageEvent{Kind: "download", Download: d})
		}
	}
	end := func(d Download) {
		if !w.downloads[d.ID] {
			w.downloads[d.ID], w.news = true, append(w.news, PageEvent{Kind: "downloaded", Download: d})
		}
	}
	for id, d := range w.c.downloads {
		begin(Download{ID: id, Name: d.name})
	}
	for _, d := range w.saved {
		begin(d)
		end(d)
	}
	w.saved = nil
	for id := range w.downloads {
		if w.c.downloads[id] == nil {
			end(Download{ID: id})
		}
	}
}

// dialogGrace is how long a script has to answer a dialog before it blocks the tab like any other.
const dialogGrace = 2 * time.Second

// offerDialog hands a new dialog to the script that listens for it. The action
// that opened it then goes on once it has been answered. It needs b.mu.
func (w *Subscription) offerDialog(p *Page) {
	d := p.modal.dialog
	if d == nil || !w.dialogs[p] {
		return
	}
	p.modal.dialog, w.offered[d] = nil, true
	w.tell(PageEvent{Kind: "dialog", Page: p, Dialog: d})
	opened := p.b.clock
	time.AfterFunc(dialogGrace, func() {
		p.b.update(func() {
			if w.offered[d] && !p.closed && !p.crashed && (d.frame == nil || d.frame.committed <= opened) {
				p.modal.dialog = d
			}
			delete(w.offered, d)
		})
	})
}

// AnswersDialogs says whether the script listens for the dialogs of a tab.
func (w *Subscription) AnswersDialogs(p *Page, on bool) { w.c.b.update(func() { w.dialogs[p] = on }) }

// DefaultText is what a prompt offers.
func (d *Dialog) DefaultText() string { return d.defaultText }

// Answer answers a dialog, without waiting for what the page does next. A nil
// text leaves a prompt's default in place.
func (w *Subscription) Answer(ctx context.Context, d *Dialog, accept bool, text *string) error {
	p := d.session.page
	open := false
	p.b.update(func() {
		if open = p.modal.dialog == d || w.offered[d]; open {
			p.modal.dialog = nil
			delete(w.offered, d)
			if d.Type == "beforeunload" && !accept {
				p.frames.main.navigation = navigation{}
			}
		}
	})
	if !open {
		return errors.New("the dialog has been answered already")
	}
	return d.answer(accept, text).Err(ctx)
}
