// Package acting tests that an action either does what it says, to the element
// that the caller saw, or says that it did not.
package acting

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type (
	args  = browsertest.Args
	reply = browsertest.Reply
	list  = []string
)

type agent struct{ *browsertest.Agent }

func start(t *testing.T, flags ...string) agent {
	t.Helper()
	t.Parallel()
	return agent{browsertest.Start(t, flags...)}
}

// impatient is for tests in which every wait runs out.
func impatient(t *testing.T) agent {
	t.Helper()
	return start(t, "--timeout-action", "1500")
}

// recorder gives a page note(), which adds to the top frame's log from any
// frame, and notes the id of whatever is clicked.
const recorder = `<script>
	window.log = [];
	window.note = (text) => (window === top ? log.push(text) : top.postMessage(text, '*'));
	addEventListener('message', (e) => log.push(e.data));
	addEventListener('click', (e) => note(e.composedPath().find((el) => el.id)?.id ?? 'nothing'));
</script>`

// open opens a page that has the recorder.
func (a agent) open(html string) reply {
	a.T.Helper()
	return a.Open(recorder + html)
}

// logged requires exactly these entries since the last check.
func (a agent) logged(want ...string) {
	a.T.Helper()
	if len(want) > 0 {
		a.Do("evaluate", args{"function": "async () => { for (let i = 0; i < 500 && !log.length; i++) await new Promise((r) => setTimeout(r, 10)); }"})
	}
	a.Expect("log.splice(0)", append(list{}, want...))
}

func (a agent) fill(target, text string) reply {
	a.T.Helper()
	return a.Do("type", args{"target": target, "text": text})
}

func (a agent) keys(target, text string) reply {
	a.T.Helper()
	return a.Do("type", args{"target": target, "text": text, "slowly": true})
}

func (a agent) choose(target string, values ...string) reply {
	a.T.Helper()
	return a.Do("select_option", args{"target": target, "values": values})
}

func (a agent) drag(from, to string) reply {
	a.T.Helper()
	return a.Do("drag", args{"startTarget": from, "endTarget": to})
}

func (a agent) answer(accept bool) reply {
	a.T.Helper()
	return a.Do("handle_dialog", args{"accept": accept})
}

func (a agent) goTo(url string) reply {
	a.T.Helper()
	return a.Do("navigate", args{"url": url})
}

// form makes browser_fill_form's arguments from targets and values in turn.
func form(pairs ...string) args {
	var fields []args
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, args{"target": pairs[i], "value": pairs[i+1]})
	}
	return args{"fields": fields}
}

// file writes a file in the workspace.
func (a agent) file(name, content string) string {
	a.T.Helper()
	path := filepath.Join(a.Dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		a.T.Fatal(err)
	}
	return path
}

// remarks are the start of every note that qualifies a success.
const remarks = "### Result"
