package server

import (
	"context"
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

//go:embed ui/index.html ui/*.js ui/*.css
var uiFiles embed.FS

const (
	uiPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

	maxViewersEach = 20 // for one caller
)

// liveView serves /ui.
type liveView struct {
	*service
	// run tells this process from the one that had its address before.
	run string

	mu      sync.Mutex
	viewers map[string]map[string]*seat // by caller, then by an unguessable id
}

// seat is one open view.
type seat struct {
	*tools.Viewer
	// acted has its stream look at the session's status at once.
	acted chan struct{}
	// end ends its stream.
	end context.CancelFunc
}

func mountLiveFiles(r chi.Router) {
	serve := func(path, file string) {
		r.Get(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", uiPolicy)
			http.ServeFileFS(w, r, uiFiles, file)
		})
	}
	serve("/ui", "ui/index.html")
	files, _ := fs.Glob(uiFiles, "ui/*s") // scripts and styles; the pattern is valid
	for _, file := range files {
		serve("/"+file, file)
	}
}

func (s *service) mountLiveView(r chi.Router) {
	l := &liveView{service: s, run: rand.Text(), viewers: map[string]map[string]*seat{}}
	mountLiveFiles(r)
	r.Get("/ui/state", l.state)
	r.Get("/ui/watch", l.watch)
	l.mountActions(r)
}

type liveSession struct {
	Name      string `json:"name"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	Tabs      int    `json:"tabs"`
	Busy      bool   `json:"busy"`
	TakenOver bool   `json:"takenOver"`
	Asking    bool   `json:"asking"`
	IdleMS    int64  `json:"idleMs"`
}

type liveState struct {
	Run      string        `json:"run"`
	Pool     pool.Stats    `json:"pool"`
	Healthy  bool          `json:"healthy"`
	Sessions []liveSession `json:"sessions"`
}

func (l *liveView) state(w http.ResponseWriter, r *http.Request) {
	state := liveState{l.run, l.pool.Stats(), l.pool.Health().Err == nil, []liveSession{}}
	sessions := l.pool.Sessions(callerOf(r))
	if key, _ := l.executor.SessionKey(callerOf(r), "any"); key == (pool.Key{}) { // one session for all
		sessions = l.pool.Sessions("")
	}
	for _, s := range sessions {
		tabs := s.Running()
		if tabs == nil {
			continue
		}
		info := s.Info()
		shown := liveSession{
			Name: s.Key().Name, Tabs: len(tabs.Tabs()), Busy: info.Busy, TakenOver: tools.TakenOver(s), Asking: tools.Asked(s) != nil,
			IdleMS: time.Since(info.LastUsed).Milliseconds(),
		}
		if p := tabs.Current(); p != nil {
			page := p.Info()
			shown.URL, shown.Title = axtree.Clip(s.Redact(page.URL), 500), axtree.Clip(s.Redact(page.Title), 200)
		}
		state.Sessions = append(state.Sessions, shown)
	}
	writeJSON(w, http.StatusOK, state)
}

func (l *liveView) sit(caller, id string, v *seat) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.viewers[caller] == nil {
		l.viewers[caller] = map[string]*seat{}
	}
	room := len(l.viewers[caller]) < maxViewersEach
	if room {
		l.viewers[caller][id] = v
	}
	return room
}

// seatOf returns nil if the request's caller has no such view.
func (l *liveView) seatOf(r *http.Request, id string) *seat {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.viewers[callerOf(r)][id]
}

func (l *liveView) leave(caller, id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.viewers[caller], id)
}
