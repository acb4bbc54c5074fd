// Package evidence_test checks traces, videos and annotated screenshots.
package evidence_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type args = browsertest.Args

func read(a *browsertest.Agent, name string) []byte {
	a.T.Helper()
	data, err := os.ReadFile(filepath.Join(a.Dir, name))
	if err != nil {
		a.T.Fatal(err)
	}
	return data
}

func TestTrace(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--caps", "devtools", "--timeout-action", "3000")
	a.HandleFunc("POST /login", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"down"}`, http.StatusServiceUnavailable)
	})
	a.Fail("stop_tracing", nil, "No trace", "browser_start_tracing")
	a.Open(`<script>console.log('before the trace')</script>`)
	a.Do("start_tracing", nil)
	a.Fail("start_tracing", nil, "already running")
	a.Open(`<input type=password aria-label=Password><button>Sign in</button><p></p><script>
		document.querySelector('button').onclick = async () => {
			const reply = await fetch('/login?via=form', { method: 'POST', body: 'password=' + document.querySelector('input').value });
			console.warn('<b>refused</b>');
			document.querySelector('p').textContent = 'Status ' + reply.status;
		};</script>`)
	a.Fail("type", args{"target": "e999", "text": "correct-horse-9"})
	a.Do("type", args{"target": "input", "text": "correct-horse-9"})
	a.Click("button")
	a.Fail("batch", args{"steps": []args{{"tool": "stop_tracing"}}}, "Call it alone")
	a.Do("stop_tracing", args{"filename": "run.html"}).Has("Trace of 6 calls](run.html)", "HAR of 2 requests](run.har)")

	page, log := read(a, "run.html"), read(a, "run.har")
	if all := string(page) + string(log); strings.Contains(all, "correct-horse-9") || strings.Contains(all, "before the trace") {
		t.Error("the files hold the password, or what came before the trace")
	}
	var archive struct {
		Log struct {
			Version string
			Entries []struct {
				Request struct {
					Method      string
					QueryString []struct{ Name, Value string }
					PostData    struct{ Text string }
				}
				Response struct {
					Status  int
					Content struct{ Text string }
				}
			}
		}
	}
	if err := json.Unmarshal(log, &archive); err != nil || len(archive.Log.Entries) != 2 {
		t.Fatalf("%v in:\n%s", err, log)
	}
	if got, want := fmt.Sprint(archive.Log.Version, archive.Log.Entries[1]), "1.2{{POST [{via form}] {password=<secret>}} {503 {{\"error\":\"down\"}\n}}}"; got != want {
		t.Errorf("the HAR has %q, want %q", got, want)
	}

	a.Do("navigate", args{"url": a.Serve("/trace", "text/html", string(page))})
	a.Expect("document.images.length", 6)
	a.Expect("Promise.all([...document.images].map((i) => (i.loading = 'eager', i.decode()))).then(() => performance.getEntriesByType('resource').length)", 0)
	a.Do("evaluate", args{"function": "() => document.body.innerText"}).Has("Status 503", "/login?via=form", "refused</b>", "already running")
}

func TestVideo(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--caps", "devtools")
	// The corner keeps changing, so that frames keep coming.
	filled := func(colour string) string {
		return a.Page("/"+colour, `<body style="background: `+colour+`"><p></p><script>setInterval(() => document.querySelector('p').textContent++, 50)</script>`)
	}
	a.Fail("stop_video", nil, "browser_start_video")
	a.Do("navigate", args{"url": filled("red")})
	a.Do("start_video", args{"filename": "run.webm", "size": args{"width": 320, "height": 180}}).Has(`"run.mp4"`)
	a.Do("video_chapter", args{"title": "<b>One</b>", "duration": 300})
	a.Expect("document.documentElement.children.length", 2)
	a.Do("wait_for", args{"time": 0.5})
	a.Do("tabs", args{"action": "new", "url": filled("blue")})
	a.Do("wait_for", args{"time": 0.5})
	a.Do("tabs", args{"action": "close", "index": 0})
	a.Do("close", nil)
	a.Do("stop_video", nil).Has("[Video](run.mp4)", "[Video](run-1.mp4)")

	a.Open("<video muted></video><canvas></canvas>")
	for name, want := range map[string][]any{"run.mp4": {true, false, 320}, "run-1.mp4": {false, true, 320}} {
		address := a.Serve("/"+name, "video/mp4", string(read(a, name)))
		a.Expect(`(async () => {
			const video = document.querySelector('video'), pen = document.querySelector('canvas').getContext('2d');
			video.src = '`+address+`';
			await new Promise((ended, failed) => Object.assign(video, { onended: ended, onerror: failed }).play().catch(failed));
			pen.drawImage(video, 0, 0, 100, 100);
			const [red, , blue] = pen.getImageData(50, 50, 1, 1).data;
			return [red > 200, blue > 200, video.videoWidth];
		})()`, want)
	}
}

func TestAnnotatedScreenshot(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Open(`<style>button { all: unset; position: absolute; left: 100px; width: 80px; height: 40px }</style>
		<main style="height: 300px"><button style="top: 100px" aria-label=Near></button></main><button style="top: 1500px" aria-label=Far></button>`)
	// A label stands on its element's top left corner.
	labelled := func(options args, top int) bool {
		options["filename"] = "shot.png"
		reply := a.Do("take_screenshot", options)
		picture, err := png.Decode(bytes.NewReader(read(a, "shot.png")))
		if err != nil {
			t.Fatal(err)
		}
		r, g, b, _ := picture.At(99, top-7).RGBA()
		if options["annotate"] == true {
			reply.In("Snapshot").Has(`button "Near" [ref=`)
		}
		return min(r, g, b) < 0x8000
	}
	if !labelled(args{"annotate": true}, 100) || !labelled(args{"annotate": true, "fullPage": true}, 1500) || labelled(args{}, 100) {
		t.Error("a label is missing, or stayed on the page")
	}
	a.Expect("document.documentElement.children.length", 2)
}
