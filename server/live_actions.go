package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/axwright/axwright/internal/wholefile"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

// maxChosenFiles is how many files a person may give one chooser.
const maxChosenFiles = 100

type liveAnswer struct {
	Done bool   `json:"done"`
	Note string `json:"note"`
}

type livePoint struct {
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Note string  `json:"note"`
}

func (l *liveView) mountActions(r chi.Router) {
	for name, handler := range map[string]func(http.ResponseWriter, *http.Request, *tools.Viewer){
		"take":   withJSON(l, func(ctx context.Context, v *tools.Viewer, _ struct{}) error { return v.TakeOver(ctx) }),
		"return": withJSON(l, func(_ context.Context, v *tools.Viewer, _ struct{}) error { v.HandBack(); return nil }),
		"input":  withJSON(l, steer),
		"answer": withJSON(l, func(_ context.Context, v *tools.Viewer, a liveAnswer) error { return v.Answer(a.Done, a.Note) }),
		"point": withJSON(l, func(ctx context.Context, v *tools.Viewer, at livePoint) error {
			_, err := v.Point(ctx, at.X, at.Y, at.Note) // the status lists the notes
			return err
		}),
		"verify": l.verify,
		"files":  l.chooseFiles,
	} {
		r.Post("/ui/viewers/{id}/"+name, l.viewing(handler))
	}
}

// viewing answers a request that is made for one of the caller's open views.
func (l *liveView) viewing(handler func(http.ResponseWriter, *http.Request, *tools.Viewer)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		viewer := l.seatOf(r, chi.URLParam(r, "id"))
		if viewer == nil {
			refuse(w, http.StatusNotFound, "This view has been closed. Load the page again.")
			return
		}
		handler(w, r, viewer.Viewer)
		select {
		case viewer.acted <- struct{}{}:
		default:
		}
	}
}

// withJSON takes a JSON body of type T, or none.
func withJSON[T any](l *liveView, do func(context.Context, *tools.Viewer, T) error) func(http.ResponseWriter, *http.Request, *tools.Viewer) {
	return func(w http.ResponseWriter, r *http.Request, v *tools.Viewer) {
		var given T
		if l.decode(w, r, &given) {
			conclude(w, v, do(r.Context(), v, given))
		}
	}
}

// decode has answered if it fails.
func (l *liveView) decode(w http.ResponseWriter, r *http.Request, into any) bool {
	body, ok := l.readBody(w, r)
	if ok && len(body) > 0 && json.Unmarshal(body, into) != nil {
		refuse(w, http.StatusBadRequest, "The body is not the JSON that this address takes.")
		return false
	}
	return ok
}

// verify adds a verification to the recording, and answers with what it checks.
func (l *liveView) verify(w http.ResponseWriter, r *http.Request, v *tools.Viewer) {
	var at livePoint
	if !l.decode(w, r, &at) {
		return
	}
	what, err := v.Verify(r.Context(), at.X, at.Y)
	if err != nil {
		conclude(w, v, err)
		return
	}
	writeJSON(w, http.StatusOK, map[string]string{"what": what})
}

// conclude leaves out the advice that an agent would get: a person has no tools.
func conclude(w http.ResponseWriter, v *tools.Viewer, err error) {
	if err != nil {
		refuse(w, http.StatusConflict, v.Session.Redact(sentence(err)))
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func steer(ctx context.Context, v *tools.Viewer, inputs []tools.Input) error {
	for _, in := range inputs {
		if err := v.Steer(ctx, in); err != nil {
			return err
		}
	}
	return nil
}

// chooseFiles answers a file chooser with the files of a form. They stay among the
// session's own, and within its limits, as the page may read them at any time.
func (l *liveView) chooseFiles(w http.ResponseWriter, r *http.Request, v *tools.Viewer) {
	if !v.Drives() {
		conclude(w, v, errors.New("take over first"))
		return
	}
	limit := cmp.Or(l.cfg.HTTP.MaxUploadBytes, DefaultConfig().HTTP.MaxUploadBytes)
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(uploadTimeout)) // every connection of ours has deadlines
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	folder, paths, err := l.storeChosen(r, v.Session, limit)
	if err == nil {
		_ = control.SetReadDeadline(time.Time{}) // as above
		err = v.ChooseFiles(r.Context(), paths)
	}
	if folder != "" && (err != nil || len(paths) == 0) {
		_ = os.RemoveAll(folder) // it goes with the session at the latest
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuseBody(w, err, "--max-upload-bytes")
		return
	}
	conclude(w, v, err)
}

// storeChosen writes the files to a new folder, so that they keep their names.
func (l *liveView) storeChosen(r *http.Request, session *pool.Session, limit int64) (folder string, paths []string, err error) {
	form, err := r.MultipartReader()
	if err != nil {
		return "", nil, err
	}
	turn := pool.State[uploads](session)
	turn.Lock()
	defer turn.Unlock()
	dir, err := session.Dir()
	if err != nil {
		return "", nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", nil, err
	}
	defer root.Close()
	full := l.checkRoom(r, root, limit)
	if folder, err = os.MkdirTemp(dir, "chosen-"); err != nil {
		return "", nil, err
	}
	for {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF):
			return folder, paths, nil
		case err != nil:
			return folder, nil, err
		case full != nil:
			return folder, nil, full
		case len(paths) == maxChosenFiles:
			return folder, nil, fmt.Errorf("choose at most %d files", maxChosenFiles)
		case !validFileName(part.FileName()):
			return folder, nil, fmt.Errorf("%.100q cannot be a file's name here. Rename it", part.FileName())
		}
		content := func(into io.Writer) error { _, err := io.Copy(into, part); return err }
		stored, err := wholefile.Write(folder, part.FileName(), content, func(n int) string { return fmt.Sprint(n, "-", part.FileName()) })
		if err != nil {
			return folder, nil, err
		}
		paths = append(paths, stored)
	}
}
