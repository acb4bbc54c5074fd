package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"time"

	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/tools"
)

const (
	// A viewer that has vanished is found out by a write, and then hands back.
	viewerBeat = 10 * time.Second
	// statusPause is how often a stream looks at its token and its session's status.
	statusPause = 200 * time.Millisecond
)

var errRevoked = errors.New("the token has been revoked")

// liveStatus says who has a session, and what is wanted of the person.
type liveStatus struct {
	Driving   bool       `json:"driving"`
	TakenOver bool       `json:"takenOver"`
	Recording bool       `json:"recording"`
	Ask       *tools.Ask `json:"ask"`
}

func statusOf(v *tools.Viewer) liveStatus {
	return liveStatus{Driving: v.Drives(), TakenOver: tools.TakenOver(v.Session), Recording: tools.Recording(v.Session), Ask: tools.Asked(v.Session)}
}

type liveFrame struct {
	JPEG   string  `json:"jpeg"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

type liveCall struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	State string `json:"state"` // running, ok or failed
	MS    int64  `json:"ms"`
	Reply string `json:"reply"`
}

// stream sends server-sent events for as long as its request's token is valid.
type stream struct {
	w     http.ResponseWriter
	valid func() bool
	// What was sent last.
	scene  *tools.Scene
	status *liveStatus
}

// watch streams a session's picture, status and calls. server/ui/types.d.ts has the events.
func (l *liveView) watch(w http.ResponseWriter, r *http.Request) {
	caller := callerOf(r)
	key, err := l.executor.SessionKey(caller, r.URL.Query().Get("session"))
	session := l.pool.Find(key)
	if err != nil || session == nil {
		refuse(w, http.StatusNotFound, "You have no session of that name.")
		return
	}
	// After a change of network, the old connection can seem alive for minutes, and keep control.
	if old := l.seatOf(r, r.Header.Get("X-Replaces-Viewer")); old != nil {
		old.end()
		old.Close()
	}
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	id, viewer := rand.Text(), &seat{l.executor.Watch(session), make(chan struct{}, 1), stop}
	defer viewer.Close()
	if !l.sit(caller, id, viewer) {
		refuse(w, http.StatusTooManyRequests, fmt.Sprintf("You have %d live views open. Close one.", maxViewersEach))
		return
	}
	defer l.leave(caller, id)

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	token := sha256.Sum256([]byte(presentedToken(r)))
	out := &stream{w: w, valid: func() bool { return l.tokens == nil || l.tokens.get()[token] == caller }}
	scenes := make(chan tools.Scene)
	go viewer.Follow(ctx, scenes)
	beat, look := time.NewTicker(viewerBeat), time.NewTicker(statusPause)
	defer beat.Stop()
	defer look.Stop()
	for err = errors.Join(out.send("viewer", id), out.sendStatus(viewer.Viewer)); err == nil; {
		select {
		case <-ctx.Done():
			return
		case <-session.Done():
			_ = out.send("ended", true) // the last word either way
			return
		case <-beat.C:
			err = out.send("beat", true)
		case <-look.C:
			err = out.sendStatus(viewer.Viewer)
		case <-viewer.acted:
			err = out.sendStatus(viewer.Viewer)
		case call := <-viewer.Calls:
			err = out.send("call", showCall(call, session.Redact))
		case scene := <-scenes:
			err = out.sendScene(scene)
		}
	}
	if errors.Is(err, errRevoked) {
		_ = out.write("revoked", true) // as above
	}
}

func (s *stream) send(event string, data any) error {
	if !s.valid() {
		return errRevoked
	}
	return s.write(event, data)
}

func (s *stream) write(event string, data any) error {
	text, err := json.Marshal(data)
	if err == nil {
		_, err = fmt.Fprintf(s.w, "event: %s\ndata: %s\n\n", event, text)
	}
	return errors.Join(err, http.NewResponseController(s.w).Flush())
}

func (s *stream) sendStatus(v *tools.Viewer) error {
	now := statusOf(v)
	if reflect.DeepEqual(&now, s.status) && s.valid() {
		return nil
	}
	s.status = &now
	return s.send("status", now)
}

// sendScene sends the picture apart from the rest, which seldom changes with it.
func (s *stream) sendScene(scene tools.Scene) (err error) {
	frame := liveFrame{scene.JPEG, scene.Width, scene.Height}
	scene.JPEG, scene.Width, scene.Height = "", 0, 0
	if s.scene == nil || scene != *s.scene {
		s.scene, err = &scene, s.send("scene", scene)
	}
	if err == nil && frame.JPEG != "" {
		err = s.send("frame", frame)
	}
	return err
}

// showCall redacts again, as the session may have learnt a password since the call.
func showCall(e tools.CallEvent, redact func(string) string) liveCall {
	// A running call's arguments may hold a password that is not yet known for one.
	step, shown := report.Step{Tool: e.Tool}, liveCall{State: "running"}
	if r := e.Done; r != nil {
		step.Arguments, shown = []byte(redact(string(r.Arguments))), liveCall{State: "ok", MS: r.Duration.Milliseconds(), Reply: redact(r.Result.Text)}
		if r.Result.IsError {
			shown.State = "failed"
		}
	}
	shown.ID, shown.Label = strconv.FormatInt(e.Start.UnixNano(), 36), step.Label()
	return shown
}
