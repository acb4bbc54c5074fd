package server

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

func TestAllowedHosts(t *testing.T) {
	for _, c := range []struct {
		bound, listed, host string
		want                bool
	}{
		{"localhost", "", "LOCALHOST.:1", true},
		{"localhost", "", "127.0.0.2", true},
		{"localhost", "", "localhost.example", false},
		{"localhost", "", "", false},
		{"0.0.0.0", "", "0.0.0.0:1", false},
		{"browser.example", "", "browser.example:1", true},
		{"localhost", "a.example", "a.example:1", true},
		{"localhost", "a.example", "localhost", false},
		{"localhost", "a.example:1", "a.example:1", true},
		{"localhost", "a.example:1", "a.example:2", false},
		{"localhost", "::1", "[::1]:1", true},
		{"localhost", "*", "any.example", true},
	} {
		if got := (&HTTPConfig{Host: c.bound, AllowedHosts: strings.Fields(c.listed)}).allowsHost(c.host); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOnlyLoopbackIsOpenByDefault(t *testing.T) {
	for want, configs := range map[bool][]HTTPConfig{
		true:  {{Host: "::1"}, {Host: "0.0.0.0", Token: "a"}, {Host: "0.0.0.0", AllowUnauthenticated: true}},
		false: {{Host: "::"}, {Host: ""}, {Host: "browser.example"}, {Host: "0.0.0.0", Token: " "}},
	} {
		for _, c := range configs {
			if _, err := NewListener(Config{HTTP: c}); (err == nil) != want {
				t.Errorf("%+v: %v", c, err)
			}
		}
	}
}

func TestTokenLines(t *testing.T) {
	for _, line := range []string{"ada:s3:c=", " ada : s3:c= ", "ada=s3:c=", "ada\ts3:c=", `ada: "s3:c=" # CI`, "ada\u00a0s3:c="} {
		if got, err := parseTokens(line); err != nil || got[sha256.Sum256([]byte("s3:c="))] != "ada" {
			t.Errorf("%q: %v", line, err)
		}
	}
	for _, text := range []string{"s3c", "s3c==", "ada:", `ada:""`, "ada: s3c more", "ada: s3c\nbob: s3c", "ada: s3cé"} {
		if _, err := parseTokens(text); err == nil || strings.Contains(err.Error(), "s3c") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestLimiter(t *testing.T) {
	l, now := limiter{perMinute: 6, buckets: map[string]*rate.Limiter{}}, time.Now()
	for i := range 20 {
		if wait := l.take("ada", now); (wait == 0) != (i < 6) || wait > 10*time.Second {
			t.Fatalf("request %d waits %v", i, wait)
		}
	}
	if l.take("ada", now.Add(10*time.Second)) != 0 {
		t.Error("refused requests were counted")
	}
	l.take("bob", now.Add(time.Hour))
	if len(l.buckets) != 1 {
		t.Error("a quiet caller is still remembered")
	}
}

func TestQueuesKeepOrderWhenSomeGiveUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	var l keyedQueue[int]
	var last [3]int // each is guarded by its lane alone
	var all sync.WaitGroup
	for i := range 500 {
		lane, quits := random.IntN(len(last)), random.IntN(3) == 0
		turn := l.join(lane)
		all.Go(func() {
			defer turn.leave()
			if quits {
				_ = turn.wait(gone)
				return
			}
			if err := turn.wait(t.Context()); err != nil || last[lane] > i {
				t.Errorf("%d ran after %d: %v", i, last[lane], err)
			}
			last[lane] = i
		})
	}
	all.Wait()
}

// FuzzScript checks that what is accepted can be run, and that no frame is lost.
func FuzzScript(f *testing.F) {
	pieces := []string{"iframe:", " ", ".a", "[b=", `"`, "'", "]", "(", ")", `\`, ">>", "nth-child(2)", "é"}
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		selector := ""
		for range random.IntN(8) {
			selector += pieces[random.IntN(len(pieces))]
		}
		f.Add(`{"actions":[{"action":"select_option","value":1,"selector":` + string(encode(selector)) + `}]}`)
	}
	f.Fuzz(func(t *testing.T, body string) {
		sc, err := parseScript([]byte(body), nil)
		if err != nil {
			return
		}
		for _, a := range sc.actions {
			var target string
			_ = json.Unmarshal(a.arguments["target"], &target)
			rest, framed := strings.CutPrefix(strings.TrimSpace(target), framePrefix)
			if a.tool == "" || !json.Valid(encode(a.arguments)) || framed && !pseudoClass.MatchString(rest) && !strings.Contains(rest, "enter-frame") {
				t.Errorf("%s became %s %s", body, a.tool, encode(a.arguments))
			}
		}
	})
}

func TestServiceWithNothingSet(t *testing.T) {
	sessions := pool.New(pool.Config{})
	defer sessions.Close()
	executor := tools.New(tools.Config{}, sessions)
	l, err := NewListener(Config{HTTP: HTTPConfig{Host: "127.0.0.1"}})
	if err != nil || l.Serve(t.Context(), executor, sessions) == nil || l.Listen() != nil {
		t.Fatalf("it should serve only once it listens: %v", err)
	}
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- l.Serve(ctx, executor, sessions) }()
	for _, c := range []struct{ method, path, body, want string }{
		{http.MethodPost, "/v1/execute", `{"actions": [{"action": "route_list"}]}`, "--caps network"},
		{http.MethodPut, "/v1/files/a.txt?session=a", "abc", `"size":3`},
		{http.MethodGet, "/metrics", "", `mcp_errors_total{kind="denied"} 1`},
	} {
		req, _ := http.NewRequest(c.method, l.URL()+c.path, strings.NewReader(c.body))
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		if !strings.Contains(string(body), c.want) {
			t.Errorf("%s lacks %s: %s", c.path, c.want, body)
		}
	}
	stop()
	if err := <-served; err != nil {
		t.Error(err)
	}
}
