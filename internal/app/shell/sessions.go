package shell

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/app/shell/wire"
	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/server"
)

const (
	infoRoute   = "/session"
	infoTimeout = 5 * time.Second
)

// Info describes a running session.
type Info struct {
	wire.Session
	PID     int    `json:"pid"`
	Version string `json:"version"`
	Log     string `json:"log"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Tabs    int    `json:"tabs"`
	IdleMS  int64  `json:"idleMs"`
	// Current marks the session that the caller's commands would use.
	Current bool `json:"current"`
}

// Label is the session's name, or else its folder.
func (i Info) Label() string { return cmp.Or(i.Name, i.Folder) }

func (k *Keeper) serveInfo(w http.ResponseWriter, _ *http.Request) {
	info := Info{Session: k.Session, PID: os.Getpid(), Version: k.Server.Version, Log: k.Session.Path(wire.Log)}
	if session := k.Pool.Find(pool.Key{}); session != nil {
		info.IdleMS = time.Since(session.Info().LastUsed).Milliseconds()
		if tabs := session.Running(); tabs != nil {
			info.Tabs = len(tabs.Tabs())
			if p := tabs.Current(); p != nil {
				page := p.Info()
				info.URL, info.Title = session.Redact(page.URL), session.Redact(page.Title)
			}
		}
	}
	_ = plainjson.Write(w, info, "") // the caller may have gone
}

func transport(socket string) http.RoundTripper {
	return &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
}

// Sessions returns this user's sessions that answer, by label.
func Sessions(ctx context.Context, current wire.Session) []Info {
	found := []Info{}
	if wire.CheckDir() != nil {
		return found
	}
	entries, _ := os.ReadDir(wire.Dir()) // it was there an instant ago
	var mu sync.Mutex
	var asking sync.WaitGroup
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), wire.Socket) {
			continue
		}
		asking.Go(func() {
			if info, err := ask(ctx, filepath.Join(wire.Dir(), entry.Name())); err == nil {
				info.Current = info.Path(wire.Socket) == current.Path(wire.Socket)
				mu.Lock()
				defer mu.Unlock()
				found = append(found, info)
			}
		})
	}
	asking.Wait()
	slices.SortFunc(found, func(a, b Info) int { return cmp.Compare(a.Label(), b.Label()) })
	return found
}

func ask(ctx context.Context, socket string) (info Info, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+infoRoute, nil)
	if err != nil {
		return info, err
	}
	response, err := (&http.Client{Transport: transport(socket), Timeout: infoTimeout}).Do(request)
	if err != nil {
		return info, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&info)
	return info, err
}

// PrintSessions writes a table, with a star before the current session.
func PrintSessions(out io.Writer, sessions []Info) error {
	if len(sessions) == 0 {
		_, err := fmt.Fprintln(out, "No session is running. Start one with axwright open URL.")
		return err
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "  SESSION\tPID\tIDLE\tTABS\tPAGE")
	for _, s := range sessions {
		mark := " "
		if s.Current {
			mark = "*"
		}
		idle := (time.Duration(s.IdleMS) * time.Millisecond).Round(time.Second)
		fmt.Fprintf(w, "%s %s\t%d\t%v\t%d\t%s\n", mark, axtree.Inline(s.Label()), s.PID, idle, s.Tabs, axtree.Inline(axtree.Clip(s.URL, 200)))
	}
	return w.Flush()
}

// Views returns the sessions as the live view reaches them.
func Views(ctx context.Context) (views []server.SocketView) {
	for _, s := range Sessions(ctx, wire.Session{}) {
		views = append(views, server.SocketView{Name: s.Label(), Transport: transport(s.Path(wire.Socket))})
	}
	return views
}
