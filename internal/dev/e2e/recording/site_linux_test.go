package recording

import (
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// head has every page tell the server its effects, in order.
const head = `<style>body { font: 14px sans-serif } #menu ul { display: none; position: absolute; margin: 0; background: white } #menu:hover ul { display: block }</style>
<script>function did(what) { const r = new XMLHttpRequest(); r.open('POST', '/did', false); r.send(what) }</script>`

var pages = map[string]string{
	"/login": `<title>Login</title><form method=post action=/enter><label>User <input name=user></label> <label>Password <input name=password type=password></label> <button>Sign in</button></form>`,
	"/desk": `<title>Desk</title><h1>Orders</h1>
<table><tr><td>Pears<td><button onclick="did('delete pears')">Delete</button><tr><td>Plums<td><button id=plums onclick="did('delete plums'); this.closest('tr').remove()">Delete</button></table>
<div class=card><b>Red</b> <i class=pick onclick="did('red')">pick</i></div><div class=card><b>Blue</b> <i id=b1234 class=pick onpointerdown="did('blue'); this.parentNode.remove()">pick</i></div>
<p><button id=open ondblclick="did('double')" oncontextmenu="did('right'); return false">Open</button>
<label id=gift><input type=checkbox onchange="did('gift ' + checked)"> Gift</label>
<select aria-label=Size onchange="did('size ' + value)"><option value=s>Small<option value=l>Large</select>
<textarea aria-label=Note onblur="did('note ' + value)"></textarea>
<input id=search aria-label=Search onkeydown="if (event.key === 'Escape') did('escape ' + value)">
<div id=editor contenteditable aria-label=Letter role=textbox style="border: 1px solid" onblur="did('letter ' + innerText)">Dear</div>
<p><span id=open-host></span> <span id=closed-host></span> <input type=file aria-label=Invoice onchange="files[0].text().then((text) => did('file ' + text))">
<button id=rename onclick="did('name ' + prompt('Name?', 'x'))">Rename</button> <button id=wipe onclick="did('wipe ' + confirm('Sure?'))">Wipe</button>
<button id=pay onclick="window.open('/popup', '', 'width=500,height=400')">Pay</button> <a id=help href=/help target=_blank>Help</a> <a id=next href=/form>Next</a>
<div id=menu style="width: 80px">More<ul><li><button id=export onclick="did('export')">Export</button></ul></div>
<p style="margin-left: 200px"><span id=box draggable=true>Box</span> <span id=shelf ondragover="return false" ondrop="did('shelved')">Shelf</span>
<p><iframe title=Map src="{{cross}}/frame" height=50></iframe>
<script>
document.getElementById('open-host').attachShadow({ mode: 'open' }).innerHTML = '<button onclick="did(\'shadow\')">Shadow</button>';
document.getElementById('closed-host').attachShadow({ mode: 'closed' }).innerHTML = '<input type=password>';
onmessage = () => document.querySelector('iframe').remove();
</script>`,
	"/form": `<title>Form</title><form onsubmit="did(new URLSearchParams(new FormData(this)).toString()); return false">
<input id=first name=agree type=checkbox aria-label=Agree> <label><input type=radio name=by value=post checked>Post</label><label><input type=radio name=by value=van>Van</label>
<input type=date name=day aria-label=Day> <input type=range name=loud aria-label=Loud max=9 value=3>
<input name=pin aria-label=PIN onkeydown="if (/^\d$/.test(event.key)) { value += event.key + '-'; return false }">
<input aria-label=Tags onkeydown="if (event.key === ',') { did('tag ' + value); value = ''; return false }">
<textarea aria-label=Chat onkeydown="if (event.key === 'Enter') { did('said ' + value); value = ''; return false }"></textarea>
<label style="display: block"><input type=checkbox name=news hidden> News</label><button>Send</button></form>
<p><button id=attach onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: (e) => did('attached ' + e.target.files[0].name) }).click()">Attach</button>
<a id=aside href=/help>Aside</a> <a id=leave href=/next onclick="onbeforeunload = () => true">Leave</a>
<p id=knob style="width: 60px; user-select: none" onpointerdown="setPointerCapture(event.pointerId); this.from = event.x" onpointerup="did('moved ' + Math.round(event.x - this.from))">Knob`,
	"/frame": `<button style="position: fixed; inset: 0; width: 100%" onclick="did('frame'); parent.postMessage('', '*')">Choose</button>`,
	"/popup": `<title>Popup</title><button onclick="did('paid'); window.close()">Confirm</button>`,
	"/help":  `<title>Help</title><button onclick="did('helped')">Thanks</button>`,
	"/next": `<title>Next</title><h1>Done</h1><output id=total>3 items</output> <input aria-label=Code value=A7> <a href=#part>Part</a>
<button id=push onclick="history.pushState(0, '', '?pushed')">Push</button> <button id=undo onclick="history.back()">Undo</button><script>onpopstate = () => did('at ' + location.search + location.hash)</script>`,
	"/typed": `<title>Typed</title><script>did('typed ' + performance.getEntriesByType('navigation')[0].type)</script>`,
	"/tab":   `<title>Tab</title><button onclick="did('tab')">Here</button>`,
}

// site keeps what has been done in its pages.
type site struct {
	*browsertest.Site
	t *testing.T

	mu   sync.Mutex
	done []string
}

func newSite(t *testing.T) *site {
	s := &site{Site: browsertest.NewSite(t), t: t}
	for path, html := range pages {
		s.Page(path, head+html)
	}
	did := func(what string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.done = append(s.done, what)
	}
	s.HandleFunc("/did", func(_ http.ResponseWriter, r *http.Request) {
		what, _ := io.ReadAll(r.Body) // the browser may have gone
		did(string(what))
	})
	s.HandleFunc("/enter", func(w http.ResponseWriter, r *http.Request) {
		did("login " + r.FormValue("user") + " " + r.FormValue("password"))
		http.Redirect(w, r, "/desk", http.StatusSeeOther)
	})
	return s
}

func (s *site) await(what string) {
	s.t.Helper()
	browsertest.Eventually(s.t, "the site has seen "+what, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return slices.Contains(s.done, what)
	})
}

func (s *site) take() (done []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	done, s.done = s.done, nil
	return done
}
