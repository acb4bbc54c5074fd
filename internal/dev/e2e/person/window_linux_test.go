package person_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// window is a person at a real window, with a real mouse and keyboard.
type window struct {
	*browsertest.Agent
	person  *browsertest.Person
	corner  image.Point   // of the viewport, on the screen
	focused chan struct{} // the page has seen a note take the focus
}

func (w *window) click(at image.Point) {
	w.T.Helper()
	at = at.Add(w.corner)
	w.person.Do("mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y), "click", "1")
}

// done waits for the bar, and returns a point of its first button, which only a picture shows.
func (w *window) done() (at image.Point) {
	w.T.Helper()
	browsertest.Eventually(w.T, "the bar is drawn", func() bool {
		w.Do("take_screenshot", args{"filename": "bar.png"})
		data, err := os.ReadFile(filepath.Join(w.Dir, "bar.png"))
		must(w.T, err)
		picture, err := png.Decode(bytes.NewReader(data))
		must(w.T, err)
		for at.Y = 0; at.Y < picture.Bounds().Dy(); at.Y += 4 {
			for at.X = 0; at.X < picture.Bounds().Dx(); at.X += 4 {
				if r, g, b, _ := picture.At(at.X, at.Y).RGBA(); r>>8 == 0x2f && g>>8 == 0x5f && b>>8 == 0xe0 {
					return true
				}
			}
		}
		return false
	})
	return at.Add(image.Pt(8, 8))
}

// note clicks a point, writes a note on it, and waits until the bar has taken that.
func (w *window) note(at image.Point, text string) {
	w.T.Helper()
	noting := func() bool { return strings.Contains(w.Try("snapshot", nil).Text, "writing a note") }
	w.click(at)
	browsertest.Eventually(w.T, "the note is open", noting)
	browsertest.Eventually(w.T, "its field has the focus", func() bool { return len(w.focused) > 0 })
	<-w.focused
	w.person.Do("type", "--delay", "60", "\b"+text+"\n") // the first key announces an edit that never comes
	browsertest.Eventually(w.T, "the note is closed", func() bool { return !noting() })
}

// meddling does all that a page can to answer for the person.
const meddling = `<style>body { margin: 0 } input, button, iframe { display: block; box-sizing: border-box; width: 300px; height: 100px; border: 0 }</style>
<input aria-label=Code oninput="fetch('/status/204', { method: 'POST', body: 'x' + value + 'x' })">
<button onclick="document.querySelector('dialog').showModal()">Open</button><iframe src="{{cross}}/frame"></iframe><dialog>Modal</dialog>
<script>
var tries = 0, focused;
setInterval(() => {
	const bar = document.querySelector('axwright-bar');
	if (!bar) return;
	tries++;
	window.axwrightBar?.('{"button":"Done"}');
	bar.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', altKey: true, shiftKey: true, bubbles: true, composed: true }));
	for (let clientX = 0; clientX < innerWidth; clientX += 20) bar.dispatchEvent(new PointerEvent('pointerup', { clientX, clientY: innerHeight - 36, bubbles: true }));
	if (document.activeElement !== bar) return;
	document.execCommand('insertText', false, 'forged');
	if (focused !== bar) fetch('/focused');
	focused = bar;
}, 50);
</script>`

func TestInTheWindow(t *testing.T) {
	t.Parallel()
	w := &window{person: browsertest.NewPerson(t), focused: make(chan struct{}, 10)}
	config := filepath.Join(t.TempDir(), "config.json")
	archive := filepath.Join(filepath.Dir(config), "all.har")
	must(t, os.WriteFile(config, fmt.Appendf(nil, `{"browser": {"contextOptions": {"recordHar": {"path": %q}}}}`, archive), 0o600))
	w.Agent = browsertest.StartWith(t, mcpclient.Options{Env: w.person.Env, Args: append(w.person.Flags, "--caps", "devtools", "--save-session", "--config", config)})
	w.HandleFunc("/focused", func(http.ResponseWriter, *http.Request) { w.focused <- struct{}{} })
	w.Page("/frame", `<body style="margin: 0"><a href="#" style="display: block; height: 90px" onclick="this.textContent = 'Followed'">Terms</a>`)
	w.Open(meddling)
	w.person.Look(w.URL)
	w.person.Point("$('input')") // the window has its size by then
	var corner [2]int
	must(t, json.Unmarshal([]byte(w.Eval("[screenX + (outerWidth - innerWidth) / 2 | 0, screenY + outerHeight - innerHeight]")), &corner))
	w.corner = image.Pt(corner[0], corner[1])
	before := w.Snapshot().In("Snapshot").Text

	request := args{"message": "Enter the code"}
	w.Do("ask_person", args{"message": "Enter the code", "time": 1}).Has("Still waiting", "browser's window")
	done := w.done()
	if now := w.Snapshot().In("Snapshot").Text; now != before {
		t.Errorf("the bar changed the snapshot from\n%s\nto\n%s", before, now)
	}
	w.Do("read", nil).Lacks("Enter the code")
	w.click(image.Pt(50, 50))
	w.person.Do("type", "482913")
	w.Do("wait_for", args{"text": "Open"})
	w.Do("ask_person", args{"message": "Enter the code", "time": 0}).Has("Still waiting")
	// A modal dialog makes the bar inert, and yet it must work.
	w.click(image.Pt(50, 150))
	w.Do("wait_for", args{"text": "Modal"})
	meanwhile(w.Agent, "ask_person", request, func() { w.click(done) }).Has("The person is done.")
	w.Expect("[tries > 0, document.querySelector('input').value, document.querySelector('dialog').open, document.documentElement.children.length]", []any{true, "482913", true, 2})

	// The request outlives the page, follows a popup, and lets the person choose a file.
	w.Page("/next", `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'"><button onclick="window.open('/popup')">Next</button>`)
	w.Page("/popup", `<title>Popup</title><input type=file onchange="opener.document.body.append(files[0].name)">`)
	w.Open(`<a href="/next">On</a>`)
	w.Do("ask_person", args{"message": "Go on", "time": 0})
	w.person.Look(w.URL)
	w.person.Click("$('a')")
	w.person.Await("$('button') && $('axwright-bar')")
	w.person.Click("$('button')")
	w.person.Look("/popup")
	w.person.Await("$('axwright-bar')")
	w.person.Click("$('input')")
	w.person.Choose(config)
	w.person.AwaitWindow("Popup")
	w.person.Await("$('input').files.length")
	meanwhile(w.Agent, "ask_person", args{"message": "Go on"}, func() { w.person.Press("alt+shift+Return") }).Has("The person is done.", "config.json")
	w.Do("tabs", args{"action": "close", "index": 1})
	w.Open(`<input type=file>`)
	w.Click("input").Has("File chooser")
	w.Do("file_upload", nil)

	w.Open(meddling)
	w.Do("annotate", args{"time": 0})
	w.done()
	w.note(image.Pt(50, 150), "Too big")
	w.done()
	w.note(image.Pt(50, 250), "Dead link")
	done = w.done()
	reply := meanwhile(w.Agent, "annotate", nil, func() { w.click(done) }).Has(`- button "Open" [ref=`, `: "Too big"`, `: "Dead link"`).Lacks("forged", "Modal", "Followed")
	w.Click(reply.Ref(`link "Terms"`)).Has("Followed")

	logs, _ := filepath.Glob(filepath.Join(w.Dir, ".axwright", "session-*.md"))
	log, err := os.ReadFile(logs[0])
	must(t, err)
	browsertest.Text(t, string(log)).Has("Too big").Lacks("482913")
	w.Do("close", nil)
	log, err = os.ReadFile(archive)
	must(t, err)
	browsertest.Text(t, string(log)).Has("/status/204", "showModal").Lacks("x482", "x4x")
}

func TestWithNobodyToAsk(t *testing.T) {
	t.Parallel()
	a := browsertest.StartWith(t, mcpclient.Options{Args: append(browsertest.BrowserFlags(), "--headless", "--isolated")})
	a.Open("<h1>Alone</h1>")
	a.Fail("ask_person", args{"message": "Sign in"}, "No person can be reached", "--port")
}
