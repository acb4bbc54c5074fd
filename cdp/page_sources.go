package cdp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	protoio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/sourcemap"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/origin"
)

// Source is a place in code: in the original file, if a source map tells.
type Source struct {
	Function     string
	File         string
	Line, Column int // from 1; 0 when unknown
	Mapped       bool
	// Library is set for code that is not the application's own.
	Library bool
}

// String returns the file and line, and the column too where the line may be a whole bundle.
func (s Source) String() string {
	switch {
	case s.Line == 0:
		return s.File
	case !s.Mapped && s.Column > 200:
		return fmt.Sprintf("%s:%d:%d", s.File, s.Line, s.Column)
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

const (
	// maxMapBytes is what one document may have in source maps.
	maxMapBytes = 2 * sourcemap.MaxBytes
	maxScripts  = 20_000
	// mapTimeout ends the load of a map that nobody waits for any more.
	mapTimeout = 30 * time.Second
)

// sources is what a session knows of its scripts, until it loads another document.
// It learns of them only when asked. It is guarded by b.mu.
type sources struct {
	epoch   int
	byID    map[string]*asset
	byURL   map[string]*asset // the latest
	sheets  map[string]*sheet // nil unless the CSS domain is on
	bytes   int
	listed  int64 // when the scripts last were, by b.clock
	listing int   // how many need the debugger
}

// asset is a script or style sheet.
type asset struct {
	url, mapURL  string
	frame        proto.FrameID
	line, column int // where it starts in its HTML
	// loaded is closed when parsed is final. Nobody waits for that after due.
	loaded chan struct{}
	due    time.Time
	parsed *sourcemap.Map
}

type scriptParsed struct {
	ID     string `json:"scriptId"`
	URL    string `json:"url"`
	MapURL string `json:"sourceMapURL"`
	Line   int    `json:"startLine"`
	Column int    `json:"startColumn"`
	Named  bool   `json:"hasSourceURL"`
	World  struct {
		Frame proto.FrameID `json:"frameId"`
	} `json:"executionContextAuxData"`
}

func init() {
	listen(sessionEvents, debugger.ScriptParsed.Method, func(s *session, e *scriptParsed) { s.sources.add(e) })
	listen(sessionEvents, runtime.ExecutionContextsCleared.Method, func(s *session, _ *struct{}) {
		s.sources = sources{epoch: s.sources.epoch + 1, listing: s.sources.listing}
	})
}

func (t *sources) add(e *scriptParsed) {
	if e.URL == "" || t.byID[e.ID] != nil || len(t.byID) >= maxScripts {
		return
	}
	if t.byID == nil {
		t.byID, t.byURL = map[string]*asset{}, map[string]*asset{}
	}
	a := &asset{url: e.URL, frame: e.World.Frame}
	if !e.Named {
		a.line, a.column = e.Line, e.Column
	}
	if !sourcemap.IsLibrary(e.URL) && t.spend(len(e.MapURL)) {
		a.mapURL = e.MapURL
	}
	t.byID[e.ID] = a
	if a.mapURL != "" || a.line+a.column == 0 || t.byURL[e.URL] == nil { // a page's scripts share its address
		t.byURL[e.URL] = a
	}
}

func (t *sources) spend(bytes int) bool {
	if t.bytes+bytes > maxMapBytes {
		return false
	}
	t.bytes += bytes
	return true
}

func (t *sources) script(f sourcemap.Frame) *asset {
	if f.ScriptID != "" {
		return t.byID[f.ScriptID]
	}
	return t.byURL[f.URL]
}

// withDebugger runs work while Chrome tells of all scripts. The debugger slows
// a page, so it is on for no longer.
func (s *session) withDebugger(ctx context.Context, work func()) {
	b := s.b
	var enabled rpc.Pending[debugger.EnableResult]
	b.update(func() {
		s.sources.listing++
		s.sources.listed = b.clock
		rpc.Send(s.Session, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true})
		enabled = rpc.Send(s.Session, debugger.Enable, debugger.EnableParams{})
	})
	defer b.update(func() {
		s.sources.listing--
		if s.sources.listing == 0 {
			rpc.Send(s.Session, debugger.Disable, proto.Empty{})
		}
	})
	if enabled.Err(ctx) == nil {
		work()
	}
}

// locate maps places that the session named at a time by b.clock. What cannot
// be mapped stays as it is. With defining, they are where functions begin.
func (s *session) locate(ctx context.Context, frames []sourcemap.Frame, at int64, defining bool) []Source {
	b := s.b
	unknown := func(f sourcemap.Frame) bool {
		// A hot update gives another script the same made-up address.
		_, fetched := origin.Of(f.URL)
		return f.ScriptID+f.URL != "" && !sourcemap.IsLibrary(f.URL) && (s.sources.script(f) == nil || f.ScriptID == "" && !fetched)
	}
	if read(b, func() bool {
		return s.sources.listed < at && s.page.blocked() == nil && slices.ContainsFunc(frames, unknown)
	}) {
		s.withDebugger(ctx, func() {})
	}
	assets := make([]*asset, len(frames))
	b.update(func() {
		for i, f := range frames {
			assets[i] = s.sources.script(f)
			s.startMap(assets[i])
		}
	})
	found := make([]Source, len(frames))
	for i, f := range frames {
		found[i] = assets[i].locate(ctx, f, defining)
	}
	return found
}

// locate needs startMap to have been called. a may be nil.
func (a *asset) locate(ctx context.Context, f sourcemap.Frame, defining bool) Source {
	if f.URL == "" && a != nil {
		f.URL = a.url
	}
	generated := Source{Function: f.Function, File: f.URL, Line: f.Line + 1, Column: f.Column + 1, Library: f.URL == "" || sourcemap.IsLibrary(f.URL)}
	m := a.await(ctx)
	if m == nil {
		return generated
	}
	if f.Line == a.line {
		f.Column -= a.column
	}
	o, ok := m.Find(f.Line-a.line, f.Column)
	if !ok {
		generated.Library = generated.Library || a.line == 0 // what a bundler has added
		return generated
	}
	name := o.Within
	if defining {
		name = o.Defined
	}
	return Source{Function: name(f.Function), File: axtree.Clip(o.File, 300), Line: o.Line, Column: o.Column, Mapped: true, Library: o.Library}
}

func (a *asset) await(ctx context.Context) *sourcemap.Map {
	if a == nil || a.loaded == nil {
		return nil
	}
	select {
	case <-a.loaded:
	case <-ctx.Done():
	case <-time.After(time.Until(a.due)):
	}
	select {
	case <-a.loaded:
		return a.parsed
	default:
		return nil
	}
}

// mapPatience is how long a reply waits for source maps.
func (b *Browser) mapPatience() time.Duration {
	return min(max(b.cfg.ActionTimeout, 3*time.Second), 5*time.Second)
}

// startMap begins to load a's map, once. It needs b.mu; a may be nil.
func (s *session) startMap(a *asset) {
	if a == nil || a.mapURL == "" || a.loaded != nil {
		return
	}
	b := s.b
	a.loaded, a.due = make(chan struct{}), time.Now().Add(b.mapPatience())
	go func() {
		defer close(a.loaded)
		ctx, cancel := context.WithTimeout(context.Background(), mapTimeout)
		defer cancel()
		if address, data, err := s.fetchMap(ctx, a); err == nil && read(b, func() bool { return s.sources.spend(len(data)) }) {
			a.parsed, _ = sourcemap.Parse(address, data) // a bad map costs only the mapping
		}
	}()
}

var errNoMap = errors.New("the source map cannot be loaded")

// fetchMap returns a's map, and the address that its sources are relative to.
func (s *session) fetchMap(ctx context.Context, a *asset) (address string, data []byte, err error) {
	if strings.HasPrefix(a.mapURL, "data:") {
		data, err = sourcemap.Inline(a.mapURL)
		return a.url, data, err
	}
	base, err := url.Parse(a.url)
	if err == nil {
		base, err = base.Parse(a.mapURL)
	}
	if err != nil {
		return "", nil, err
	}
	address = base.String()
	b := s.b
	// Only the proxy sees where this kind of load is redirected to.
	to, known := origin.Of(address)
	if g := b.cfg.Guard; !known || g.Origins.Refusal(to) != "" || g.restricts() && b.guard.proxy == nil {
		return "", nil, errNoMap
	}
	reply, err := rpc.Call(ctx, s.Session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: a.frame, URL: address, Options: &network.LoadNetworkResourceOptions{DisableCache: true, IncludeCredentials: true},
	})
	if err != nil || !reply.Resource.Success || reply.Resource.HTTPStatusCode >= http.StatusBadRequest {
		return "", nil, errNoMap
	}
	data, err = readStream(ctx, s.Session, reply.Resource.Stream, sourcemap.MaxBytes)
	return address, data, err
}

// readStream reads and closes one of Chrome's streams.
func readStream(ctx context.Context, s *rpc.Session, stream protoio.StreamHandle, limit int) (data []byte, err error) {
	defer rpc.Send(s, protoio.Close, protoio.CloseParams{Handle: stream})
	for {
		chunk, err := rpc.Call(ctx, s, protoio.Read, protoio.ReadParams{Handle: stream, Size: 1 << 20})
		data = append(data, chunk.Data...)
		if len(data) > limit {
			return nil, fmt.Errorf("it is over the limit of %d MB", limit>>20)
		}
		if err != nil || chunk.EOF {
			return data, err
		}
	}
}
