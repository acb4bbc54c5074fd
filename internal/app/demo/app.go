package demo

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

//go:embed todo.html
var page []byte

// Limits on what the app keeps in memory.
const (
	maxLists     = 1000
	maxTasks     = 200
	maxTaskBytes = 2000
)

const listCookie = "todo"

// App is a to-do page and its JSON API. Each browser profile has a list of its
// own. The page shows a change, and a toast, without waiting for the API.
type App struct {
	// Broken makes the API answer every write with 500, which the page ignores.
	Broken atomic.Bool

	mux    *http.ServeMux
	mu     sync.Mutex
	lists  map[string][]task
	owners []string // oldest first
}

type task struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
	Done  bool   `json:"done"`
}

// NewApp returns the app with no tasks.
func NewApp() *App {
	a := &App{mux: http.NewServeMux(), lists: map[string][]task{}}
	a.mux.HandleFunc("GET /{$}", servePage)
	a.mux.HandleFunc("GET /todo", servePage)
	a.mux.HandleFunc("GET /api/tasks", a.api(func(owner string, _ *http.Request, _ task) (int, any) {
		return http.StatusOK, append([]task{}, a.lists[owner]...)
	}))
	a.mux.HandleFunc("POST /api/tasks", a.api(a.add))
	a.mux.HandleFunc("PATCH /api/tasks/{id}", a.api(a.tick))
	return a
}

func (a *App) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.mux.ServeHTTP(w, r) }

func servePage(w http.ResponseWriter, r *http.Request) {
	if _, err := r.Cookie(listCookie); err != nil {
		http.SetCookie(w, &http.Cookie{Name: listCookie, Value: rand.Text(), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(page)
}

type problem struct {
	Error string `json:"error"`
}

func (a *App) api(handle func(owner string, r *http.Request, sent task) (status int, answer any)) http.HandlerFunc {
	answer := func(r *http.Request) (int, any) {
		var sent task
		writes := r.Method == http.MethodPost || r.Method == http.MethodPatch
		owner, err := r.Cookie(listCookie)
		switch {
		case err != nil || len(owner.Value) > 64:
			return http.StatusUnauthorized, problem{"open /todo first"}
		case writes && a.Broken.Load():
			return http.StatusInternalServerError, problem{"the database is down"}
		case writes && json.NewDecoder(io.LimitReader(r.Body, maxTaskBytes)).Decode(&sent) != nil:
			return http.StatusBadRequest, problem{"send a short task as JSON"}
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		return handle(owner.Value, r, sent)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		status, body := answer(r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // the browser may have gone
	}
}

func (a *App) add(owner string, _ *http.Request, sent task) (int, any) {
	list := a.lists[owner]
	if strings.TrimSpace(sent.Title) == "" || len(list) >= maxTasks {
		return http.StatusBadRequest, problem{"the title is empty, or the list is full"}
	}
	if list == nil {
		if a.owners = append(a.owners, owner); len(a.owners) > maxLists {
			delete(a.lists, a.owners[0])
			a.owners = a.owners[1:]
		}
	}
	sent.ID = len(list) + 1
	a.lists[owner] = append(list, sent)
	return http.StatusCreated, sent
}

func (a *App) tick(owner string, r *http.Request, sent task) (int, any) {
	list := a.lists[owner]
	id, _ := strconv.Atoi(r.PathValue("id"))
	if id < 1 || id > len(list) {
		return http.StatusNotFound, problem{"no such task"}
	}
	list[id-1].Done = sent.Done
	return http.StatusOK, list[id-1]
}

// Serve serves the app on a loopback port, any free one for 0, until ctx ends.
func Serve(ctx context.Context, out io.Writer, port int, broken bool) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return fmt.Errorf("serve the to-do app: %w", err)
	}
	app := NewApp()
	app.Broken.Store(broken)
	site := &http.Server{Handler: app, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = site.Close() })()
	fmt.Fprintf(out, "The to-do app is at http://%s/todo. Stop it with Ctrl+C.\n", listener.Addr())
	if err := site.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
