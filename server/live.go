package server

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

//go:embed ui/index.html ui/app.js ui/app.css
var uiFiles embed.FS

const (
	uiPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

	maxViewersEach = 20 // for one caller
	maxShownReply  = 8000
	// A viewer that has vanished is found out by a write, and then hands back.
	viewerBeat = 10 * time.Second
)

// liveView serves /ui.
type liveView struct {
	*service

	mu      sync.Mutex
	viewers map[string]map[string]*tools.Viewer // by caller, then by an unguessable id
}

func mountLiveFiles(r chi.Router) {
	for path, file := range map[string]string{"/ui": "ui/index.html", "/ui/app.js": "ui/app.js", "/ui/app.css": "ui/app.css"} {
		r.Get(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", uiPolicy)
			http.ServeFileFS(w, r, uiFiles, file)
		})
	}
}

func (s *service) mountLiveView(r chi.Router) {
	l := &liveView{service: s, viewers: map[string]map[string]*tools.Viewer{}}
	mountLiveFiles(r)
	r.Get("/ui/state", l.state)
	r.Get("/ui/watch", l.watch)
	r.Post("/ui/viewers/{id}/take", l.viewing(func(r *http.Request, v *tools.Viewer, _ []byte) error { return v.TakeOver(r.Context()) }))
	r.Post("/ui/viewers/{id}/return", l.viewing(func(_ *http.Request, v *tools.Viewer, _ []byte) error { v.HandBack(); return nil }))
	r.Post("/ui/viewers/{id}/input", l.viewing(steer))
}

type liveSession struct {
	Name      string `json:"name"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	Tabs      int    `json:"tabs"`
	Busy      bool   `json:"busy"`
	TakenOver bool   `json:"takenOver"`
	IdleMS    int64  `json:"idleMs"`
}

type liveState struct {
	Pool     pool.Stats    `json:"pool"`
	Healthy  bool          `json:"healthy"`
	Sessions []liveSession `json:"sessions"`
}

func (l *liveView) state(w http.ResponseWriter, r *http.Request) {
	state := liveState{l.pool.Stats(), l.pool.Health().Err == nil, []liveSession{}}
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
		shown := liveSession{Name: s.Key().Name, Tabs: len(tabs.Tabs()), Busy: info.Busy, TakenOver: tools.TakenOver(s), IdleMS: time.Since(info.LastUsed).Milliseconds()}
		if p := tabs.Current(); p != nil {
			page := p.Info()
			shown.URL, shown.Title = axtree.Clip(s.Redact(page.URL), 500), axtree.Clip(s.Redact(page.Title), 200)
		}
		state.Sessions = append(state.Sessions, shown)
	}
	writeJSON(w, http.StatusOK, state)
}

// watch streams a session's picture and calls as server-sent events.
func (l *liveView) watch(w http.ResponseWriter, r *http.Request) {
	caller := callerOf(r)
	key, err := l.executor.SessionKey(caller, r.URL.Query().Get("session"))
	session := l.pool.Find(key)
	if err != nil || session == nil {
		refuse(w, http.StatusNotFound, "You have no session of that name.")
		return
	}
	id, viewer := rand.Text(), l.executor.Watch(session)
	defer viewer.Close()
	if !l.seat(caller, id, viewer) {
		refuse(w, http.StatusTooManyRequests, fmt.Sprintf("You have %d live views open. Close one.", maxViewersEach))
		return
	}
	defer l.unseat(caller, id)

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	control := http.NewResponseController(w)
	send := func(event string, data any) error {
		text, err := json.Marshal(data)
		if err == nil {
			_, err = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, text)
		}
		return errors.Join(err, control.Flush())
	}

	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	scenes := make(chan tools.Scene)
	go viewer.Follow(ctx, scenes)
	beat := time.NewTicker(viewerBeat)
	defer beat.Stop()
	for err = send("viewer", id); err == nil; {
		select {
		case <-ctx.Done():
			return
		case <-session.Done():
			_ = send("ended", true) // the last word either way
			return
		case <-beat.C:
			err = send("beat", true)
		case call := <-viewer.Calls:
			err = send("call", showCall(call))
		case scene := <-scenes:
			err = send("scene", scene)
		}
	}
}

func (l *liveView) seat(caller, id string, v *tools.Viewer) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.viewers[caller] == nil {
		l.viewers[caller] = map[string]*tools.Viewer{}
	}
	room := len(l.viewers[caller]) < maxViewersEach
	if room {
		l.viewers[caller][id] = v
	}
	return room
}

func (l *liveView) unseat(caller, id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.viewers[caller], id)
}

type liveCall struct {
	Label string `json:"label"`
	State string `json:"state"` // running, ok or failed
	MS    int64  `json:"ms"`
	Reply string `json:"reply"`
}

func showCall(e tools.CallEvent) liveCall {
	// A running call's arguments may hold a password that is not yet known for one.
	step, shown := report.Step{Tool: e.Tool}, liveCall{State: "running"}
	if r := e.Done; r != nil {
		step.Arguments, shown = r.Arguments, liveCall{State: "ok", MS: r.Duration.Milliseconds(), Reply: axtree.Clip(r.Result.Text, maxShownReply)}
		if r.Result.IsError {
			shown.State = "failed"
		}
	}
	shown.Label = step.Label()
	return shown
}

// viewing answers a request that is made for one of the caller's open views.
func (l *liveView) viewing(do func(*http.Request, *tools.Viewer, []byte) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		viewer := l.viewers[callerOf(r)][chi.URLParam(r, "id")]
		l.mu.Unlock()
		if viewer == nil {
			refuse(w, http.StatusNotFound, "This view has been closed. Load the page again.")
			return
		}
		body, ok := l.readBody(w, r)
		if !ok {
			return
		}
		if err := do(r, viewer, body); err != nil {
			refuse(w, http.StatusConflict, viewer.Session.Redact(tools.Advise(err).Error()))
			return
		}
		w.WriteHeader(http.StatusNoContent)
	}
}

func steer(r *http.Request, v *tools.Viewer, body []byte) error {
	var inputs []tools.Input
	if err := json.Unmarshal(body, &inputs); err != nil {
		return errors.New("the body must be a JSON list of inputs")
	}
	for _, in := range inputs {
		if err := v.Steer(r.Context(), in); err != nil {
			return err
		}
	}
	return nil
}
