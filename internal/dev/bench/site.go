package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"
)

var (
	//go:embed pages/small.html
	smallPage string
	//go:embed pages/busy.html
	endlessWork string
	//go:embed pages/table.html
	tableFrame string
)

const (
	tableRows   = 1_000
	scaledRows  = 10_000
	hugeNodes   = 200_000
	nodesPerRow = 10 // six elements and four texts
	hugeRows    = hugeNodes / nodesPerRow
)

// site serves the pages on loopback.
type site struct {
	*httptest.Server
	cdn  *httptest.Server // another origin
	busy chan struct{}    // the never-quiet page has started all its work
}

func newSite(manualDir string) *site {
	s := &site{cdn: httptest.NewServer(http.HandlerFunc(serveKit)), busy: make(chan struct{}, 1)}
	mux := http.NewServeMux()
	mux.Handle("GET /small", page(smallPage))
	mux.Handle("GET /busy", page(smallPage+endlessWork))
	for _, rows := range []int{tableRows, scaledRows, hugeRows} {
		mux.Handle("GET "+tablePath(rows), page(tablePage(rows)))
	}
	for _, p := range costPages {
		mux.Handle("GET "+p.path, page(p.html(p.rows, s.cdn.URL+"/kit.css")))
	}
	mux.Handle("GET /manual/", http.StripPrefix("/manual/", http.FileServer(http.Dir(manualDir))))
	mux.HandleFunc("GET /busy/poll", servePoll)
	mux.HandleFunc("GET /busy/stream", serveStream)
	mux.HandleFunc("POST /busy/running", func(http.ResponseWriter, *http.Request) {
		select {
		case s.busy <- struct{}{}:
		default:
		}
	})
	s.Server = httptest.NewServer(mux)
	return s
}

func (s *site) close() {
	s.CloseClientConnections()
	s.Close()
	s.cdn.Close()
}

func (s *site) awaitBusy(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	select {
	case <-s.busy:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the never-quiet page did not start all its work: %w", ctx.Err())
	}
}

type page string

func (p page) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, string(p))
}

// servePoll is slow on purpose, so that a request is often in flight during a click.
func servePoll(w http.ResponseWriter, r *http.Request) {
	select {
	case now := <-time.After(50 * time.Millisecond):
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, now.UnixMilli())
	case <-r.Context().Done():
	}
}

func serveStream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	ticks := time.Tick(100 * time.Millisecond)
	for n := 1; ; n++ {
		fmt.Fprintf(w, "data: %d\n\n", n)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-ticks:
		case <-r.Context().Done():
			return
		}
	}
}

func tablePath(rows int) string { return fmt.Sprintf("/table/%d", rows) }

// Order numbers have one width, so that none is the start of another.
func shipButton(row int) string { return fmt.Sprintf("Ship %05d", row) }
func shipped(row int) string    { return fmt.Sprintf("Shipped %05d", row) }

func tablePage(rows int) string {
	var body strings.Builder
	for row := 1; row <= rows; row++ {
		fmt.Fprintf(&body, "<tr><td>%05d<td>Customer %d<td>Open<td><button>%s</button>", row, row, shipButton(row))
	}
	return strings.Replace(tableFrame, "<!-- rows -->", body.String(), 1)
}
