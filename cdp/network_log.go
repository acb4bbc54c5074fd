package cdp

import (
	"net/http"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/ring"
	"github.com/axwright/axwright/internal/remedy"
)

// Request is one entry of a tab's network log.
type Request struct {
	Index       int // from 1, for the life of the tab
	Method, URL string
	Type        string // document, fetch, xhr, script, image…
	Status      int    // 0 until there is a response
	StatusText  string
	MIME        string
	Failure     string
	HasBody     bool
	Done        bool
	Private     bool // it began while a person had the session, so no file gets its content
	Began       time.Time
	Duration    time.Duration

	Headers, ResponseHeaders map[string]string

	Frame          string // a FrameInfo's ID, or "" for the top frame
	RedirectedFrom int    // an Index, or 0
	Protocol       string // http/1.1, h2…
	Size           int    // of the response's body so far, decoded
	Timing         *network.ResourceTiming
}

// Failed reports whether the request broke off or got an error status.
func (r Request) Failed() bool { return r.Failure != "" || r.Status >= 400 }

// networkLog is a tab's requests. Its methods need b.mu.
type networkLog struct {
	page     *Page
	requests ring.Log[*request]
	inflight map[network.RequestID]*request
}

type request struct {
	Request
	id      network.RequestID
	session *session
	frame   proto.FrameID
	loader  proto.LoaderID
	began   int64 // by b.clock
	sent    float64
	beacon  bool     // it is meant to outlive its page
	paired  bool     // it is listed for a relayed request's other half too
	byGuest bool     // it is a service worker's or shared worker's
	next    *request // where it was redirected to

	smallBody string // what it sent, if that is text within inlinePostData

	archived *archived // if a HAR file is recorded
}

// networkEvent is what the log needs of all four request events.
type networkEvent struct {
	ID        network.RequestID `json:"requestId"`
	Loader    proto.LoaderID    `json:"loaderId"`
	Frame     proto.FrameID     `json:"frameId"`
	Timestamp float64           `json:"timestamp"`
	Type      string            `json:"type"`
	Request   struct {
		URL     string            `json:"url"`
		Method  string            `json:"method"`
		Headers map[string]string `json:"headers"`
		HasBody bool              `json:"hasPostData"`
		Body    string            `json:"postData"`
	} `json:"request"`
	Initiator struct {
		Stack struct {
			Frames []struct {
				Function string `json:"functionName"`
			} `json:"callFrames"`
		} `json:"stack"`
	} `json:"initiator"`
	Redirect  *response `json:"redirectResponse"`
	Response  *response `json:"response"`
	ErrorText string    `json:"errorText"`
	Canceled  bool      `json:"canceled"`
	Blocked   string    `json:"blockedReason"`
	CORS      *struct{} `json:"corsErrorStatus"`
}

// isBeacon reports whether a request outlives its page. The protocol does not say
// so of a fetch, so the hook makes those from a function of a known name.
func (e *networkEvent) isBeacon() bool {
	frames := e.Initiator.Stack.Frames
	return e.Type == "Ping" || e.Type == "CSPViolationReport" || len(frames) > 0 && frames[0].Function == "keepaliveFetch"
}

// corsFailure marks an answer that the page may not read. A gateway's error page
// is usually one, and its status is then not reported.
const corsFailure = " (CORS)"

type response struct {
	Status     int                     `json:"status"`
	StatusText string                  `json:"statusText"`
	Headers    map[string]string       `json:"headers"`
	MIME       string                  `json:"mimeType"`
	Protocol   string                  `json:"protocol"`
	Timing     *network.ResourceTiming `json:"timing"`
}

func headerBytes(headers map[string]string) (n int) {
	for name, value := range headers {
		n += len(name) + len(value) + 48
	}
	return n
}

func isFavicon(url string) bool { return strings.HasSuffix(url, "/favicon.ico") }

// blocksScripts reports whether the page's code may be waiting for r. A
// worker's script has no loader, and no end event if the worker is stopped early.
func (r *request) blocksScripts() bool {
	return r.loader != "" && (r.Type == "script" || r.Type == "stylesheet")
}

func init() {
	listen(sessionEvents, network.RequestWillBeSent.Method, func(s *session, e *networkEvent) { s.onRequest(e) })
	listen(sessionEvents, network.ResponseReceived.Method, func(s *session, e *networkEvent) { s.page.network.onResponse(s, e) })
	listen(sessionEvents, network.LoadingFinished.Method, func(s *session, e *networkEvent) { s.page.network.onEnded(s, e) })
	listen(sessionEvents, network.LoadingFailed.Method, func(s *session, e *networkEvent) { s.page.network.onEnded(s, e) })
	listen(sessionEvents, network.DataReceived.Method, func(s *session, e *network.EventDataReceived) {
		if r := s.page.network.inflight[e.RequestID]; r != nil {
			r.Size += int(e.DataLength)
		}
	})
	awaitAlso(func(a *action) ([]string, bool) { return awaited(a.requests((*request).blocksScripts)) })
}

func (s *session) onRequest(e *networkEvent) {
	if s.guest != nil {
		s.guest.used = time.Now()
		s.findHost()
	}
	p, l := s.page, &s.page.network
	earlier := l.inflight[e.ID]
	if earlier != nil && e.Redirect != nil {
		l.respond(earlier, e.Redirect)
		earlier.finish(e)
		earlier.id = "" // Chrome reuses the id, and keeps no body for a redirect
	}
	if strings.HasPrefix(e.Request.URL, "data:") || ofPDFViewer(e.Request.URL) || isFavicon(e.Request.URL) && e.Type == "Other" {
		return
	}
	r := &request{
		Request: Request{
			Index: l.requests.Total() + 1, Method: e.Request.Method, URL: strings.Clone(axtree.Clip(e.Request.URL, 8<<10)),
			Type: strings.ToLower(e.Type), Headers: e.Request.Headers, HasBody: e.Request.HasBody, Began: time.Now(),
			Private: p.c.state.private.Load(),
		},
		smallBody: e.Request.Body,
		id:        e.ID, session: s, frame: e.Frame, loader: e.Loader, began: p.b.clock, sent: e.Timestamp, beacon: e.isBeacon(), byGuest: s.guest != nil,
	}
	if earlier != nil {
		earlier.next = r
	}
	if earlier != nil && e.Redirect != nil {
		r.RedirectedFrom = earlier.Index
	}
	if e.Frame != p.frames.main.id {
		r.Frame = string(e.Frame)
	}
	if original := l.relayed(r); original != nil {
		r.Index = original.Index // the log has it once
	} else {
		p.archiveRequest(r)
		l.requests.Add(r, p.b.clock, len(r.URL)+headerBytes(r.Headers))
	}
	if len(l.inflight) < ring.MaxEntries {
		l.inflight[e.ID] = r
	}
	if r.blocksScripts() {
		p.activity = p.b.clock
	}
}

func (l *networkLog) respond(r *request, with *response) {
	r.Status, r.StatusText, r.MIME, r.ResponseHeaders = with.Status, with.StatusText, with.MIME, with.Headers
	r.Protocol, r.Timing = with.Protocol, with.Timing
	l.requests.Grow(r.Index, headerBytes(with.Headers))
}

func (l *networkLog) onResponse(s *session, e *networkEvent) {
	p := l.page
	if r := l.inflight[e.ID]; r != nil && e.Response != nil {
		l.respond(r, e.Response)
		if r.Type == "document" {
			p.c.storage.visit(r.URL)
		}
		r.session = s
		if r.Failed() {
			p.c.emit(Event{Kind: RequestFailed, Page: p, Request: r.Request})
		}
	}
}

func (r *request) finish(e *networkEvent) {
	r.Done, r.Duration = true, time.Duration((e.Timestamp-r.sent)*float64(time.Second))
}

func (l *networkLog) onEnded(s *session, e *networkEvent) {
	p := l.page
	r := l.inflight[e.ID]
	if r == nil {
		return
	}
	delete(l.inflight, e.ID)
	if f := p.frames.byID[r.frame]; e.Canceled && r.Status == 0 && (p.frames.main.navigating() || f != nil && f.navigating()) {
		p.c.activity.abandon(r)
		l.reportCutOff(r)
	}
	r.finish(e)
	r.session = s
	if r.archived != nil && r.Status != 0 {
		p.archiveBody(r, true, &r.archived.received)
	}
	if r.blocksScripts() {
		p.activity = p.b.clock
	}
	// Chrome also calls a response cancelled when nobody reads it to its end.
	if e.ErrorText == "" && e.Blocked == "" || e.Canceled && r.Status != 0 {
		return
	}
	reported := r.Failed()
	r.Failure = e.ErrorText
	if e.Blocked != "" {
		r.Failure = "blocked: " + e.Blocked
	} else if e.CORS != nil {
		r.Failure += corsFailure
	}
	p.explainRequest(&r.Request)
	if !reported && !e.Canceled {
		p.c.emit(Event{Kind: RequestFailed, Page: p, Request: r.Request})
	}
}

// documentStart returns when a document was first asked for, and its status.
func (l *networkLog) documentStart(loader proto.LoaderID) (at int64, status int) {
	at = l.page.b.clock
	for _, r := range l.requests.All() {
		if r.loader == loader && r.Type == "document" {
			at, status = min(at, r.began), r.Status
		}
	}
	return at, status
}

// abandon ends the requests of the document that f has just replaced,
// of which Chrome will say no more.
func (l *networkLog) abandon(f *frame) {
	var ended []*request
	for _, r := range l.inflight {
		if !r.byGuest && r.loader != f.loader && (f == l.page.frames.main || r.frame == f.id) {
			ended = append(ended, r)
		}
	}
	slices.SortFunc(ended, func(a, b *request) int { return a.Index - b.Index })
	for _, r := range ended {
		delete(l.inflight, r.id)
		l.page.c.activity.abandon(r)
		if r.Status == 0 {
			r.StatusText = "no answer before the page was left"
			l.reportCutOff(r)
		}
	}
}

// fetching reports whether a script waits for a server's answer. It needs b.mu.
func (l *networkLog) fetching() bool {
	for _, r := range l.inflight {
		if !r.answered() && (r.Type == "fetch" || r.Type == "xhr") {
			return true
		}
	}
	return false
}

// writes reports whether r is meant to change something that its page waits for.
func (r *request) writes() bool {
	return !r.beacon && !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method)
}

// wrote reports whether the page has sent a write since the action began.
func (a *action) wrote() bool {
	p := a.page
	return read(p.b, func() bool { return slices.ContainsFunc(p.network.requests.Since(a.since), (*request).writes) })
}

// reportCutOff tells of a write that a navigation has left without an answer.
func (l *networkLog) reportCutOff(r *request) {
	if r.writes() {
		l.page.c.emit(Event{Kind: RequestCutOff, Page: l.page, Request: r.Request})
	}
}

// Requests returns the log since the last navigation, or all that is kept, and
// whether older entries have been forgotten.
func (p *Page) Requests(all bool) (list []Request, lost bool) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	for _, r := range p.network.requests.Since(p.frames.logStart(all)) {
		list = append(list, r.Request)
	}
	return list, p.network.requests.LostSince(p.frames.logStart(all))
}

func (p *Page) request(index int) (request, error) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	if r, kept := p.network.requests.At(index); kept {
		return *r, nil
	}
	return request{}, remedy.ListRequests.Errorf("this tab's log has no request %d", index)
}

// Request returns one entry of the log.
func (p *Page) Request(index int) (Request, error) {
	r, err := p.request(index)
	return r.Request, err
}

// pendingSince names a load that may yet add to the page and was already under
// way at a time by b.clock, which leaves out polling. It needs b.mu.
func (l *networkLog) pendingSince(then int64) string {
	var oldest *request
	for _, r := range l.inflight {
		// An answered fetch that stays open is a stream.
		adds := r.Type == "document" || r.blocksScripts() || (r.Type == "fetch" || r.Type == "xhr") && r.Status == 0
		if adds && r.began <= then && l.page.frames.byID[r.frame] != nil && (oldest == nil || r.Index < oldest.Index) {
			oldest = r
		}
	}
	if oldest == nil {
		return ""
	}
	return oldest.Method + " " + oldest.URL
}
