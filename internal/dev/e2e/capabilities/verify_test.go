package capabilities

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
)

const form = `<h1>Order 17</h1><p hidden>Secret plan</p><p role=alert>Card declined</p>
	<p id=toast style="opacity: 0">Old <b>toast</b></p>
	<ul id=cart><li>Milk<li>Free <b>eggs</b><li hidden>Bread</ul><p>Bread is sold out</p>
	<label>Name <input id=name value=Ada></label><input id=pw type=password value=hunter22 aria-label=Password>
	<label><input id=gift type=checkbox checked> Gift</label>
	<select id=size aria-label=Size><option value=s>Small<option value=l selected>Large</select>
	<input id=n type=range value=30 aria-label=Amount><div id=notes contenteditable>Ring twice</div>
	<div id=city role=combobox aria-label=City tabindex=0>Oslo</div><button hidden id=gone>Undo</button>
	<iframe src="{{cross}}/frame"></iframe>`

func TestVerificationsThatHold(t *testing.T) {
	t.Parallel()
	a := start(t, "--timeout-expect", "30000", "--secrets", write(t, t.TempDir(), "env", "PW=hunter22"))
	a.Page("/frame", `<button>Pay now</button>`)
	a.Open(form)
	a.Do("verify_element_visible", args{"role": "heading", "accessibleName": "order"}).Has(`expect(page.getByRole('heading', { name: 'Order 17' })).toBeVisible()`)
	a.Do("verify_element_visible", args{"role": "button", "accessibleName": "Pay now"}).Has("contentFrame()")
	a.Do("verify_element_visible", args{"role": "alert", "accessibleName": "Card declined"})
	a.Do("verify_element_visible", args{"target": "#cart"})
	a.Do("verify_text_visible", args{"text": "free eggs"}).Has(`page.getByText('free eggs')`)
	a.Do("verify_text_visible", args{"text": "Pay now"}).Has(`contentFrame().getByText('Pay now')`)
	a.Do("verify_list_visible", args{"element": "cart", "target": "#cart", "items": list{"Free eggs", "Milk"}})
	for _, c := range [][3]string{
		{"label=Name", "Ada", "toHaveValue('Ada')"}, {"#gift", "true", ").toBeChecked()"}, {"#size", "Large", "toHaveValue('l')"}, {"#size", "l", "toHaveValue('l')"},
		{"#n", "30", "toHaveValue('30')"}, {"#notes", "Ring twice", "toHaveText("}, {"#city", "Oslo", "toContainText('Oslo')"}, {"#pw", "PW", "toHaveValue("},
	} {
		a.Do("verify_value", args{"target": c[0], "value": c[1]}).Has(c[2]).Lacks("hunter22")
	}

	a.Do("verify_element_visible", args{"target": "#gone, #never", "absent": true}).Has("not.toBeVisible()")
	a.Do("verify_element_visible", args{"role": "button", "accessibleName": "Undo", "absent": true})
	a.Do("verify_text_visible", args{"text": "Secret plan", "absent": true})
	a.Do("verify_text_visible", args{"text": "Old toast", "absent": true})
	a.Do("verify_element_visible", args{"target": "#toast b", "absent": true})
	a.Fail("verify_element_visible", args{"role": "headng", "absent": true}, "no role")
	a.Fail("verify_element_visible", args{"target": "getByRole('headng')", "absent": true}, "no role")
	a.Do("verify_text_visible", args{"text": "ada"}).Has("toHaveValue(/ada/i)")
	a.Do("verify_text_visible", args{"text": "Bread", "target": "#cart", "absent": true})

	// The page changes only once the verification is under way.
	for tool, with := range map[string]args{
		"verify_element_visible": {"role": "button", "accessibleName": "Late"},
		"verify_text_visible":    {"text": "Late"},
		"verify_list_visible":    {"target": "ul", "items": list{"Late"}},
		"verify_value":           {"target": "input", "value": "Late"},
	} {
		a.Open(`<ul><li><input></ul><script>const t = setInterval(() => { if (!window.due || Date.now() < due) return; clearInterval(t);
			document.querySelector('input').value = 'Late'; document.querySelector('li').insertAdjacentHTML('beforeend', '<button>Late</button>') }, 20)</script>`)
		a.Eval("window.due = Date.now() + 250")
		a.Do(tool, with)
		a.Expect("document.querySelector('input').value", "Late")
	}
}

func TestFailuresSayWhatWasThere(t *testing.T) {
	t.Parallel()
	a := impatient(t)
	a.Page("/frame", `<button>Pay now</button>`)
	a.Open(form)
	a.Fail("verify_element_visible", args{"role": "heading", "accessibleName": "Order 18"}, `heading "Order 17" [ref=`)
	a.Fail("verify_element_visible", args{"target": "#gone"}, "not visible")
	a.Fail("verify_text_visible", args{"text": "Secret plan"}, "not visible", "Card declined")
	a.Fail("verify_text_visible", args{"text": "hunter22"}, "not visible")
	a.Fail("verify_list_visible", args{"target": "#cart", "items": list{"Milk", "Bread"}}, `does not show "Bread"`, `"Milk", "Free eggs"`)
	a.Fail("verify_value", args{"target": "#name", "value": "Ad"}, `It holds "Ada"`)
	a.Fail("verify_value", args{"target": "#gift", "value": "false"}, "checked")
	a.Fail("verify_value", args{"target": "#size", "value": "Small"}, `"Large"`)
	a.Fail("verify_value", args{"target": "#pw", "value": "wrong-one"}, "another password").Lacks("hunter22", "wrong-one")
	a.Fail("verify_element_visible", args{"target": "li", "absent": true}, "Milk", "still visible")
	a.Fail("verify_element_visible", args{"role": "heading", "accessibleName": "Order", "absent": true}, "still visible")
	a.Fail("verify_text_visible", args{"text": "Bread", "absent": true}, "still visible")
	a.Fail("verify_text_visible", args{"text": "Milk", "target": "#cart", "absent": true}, "still visible")
	a.Fail("verify_text_visible", args{"text": "Milk", "target": "#crat", "absent": true}, "#crat")
	a.Fail("verify_value", args{"target": "h1", "value": ""}, "not a form field")
	a.Fail("verify_value", args{"target": "#gift", "value": "maybe"}, "true or false")
	a.Fail("verify_text_visible", args{"text": " "}, "empty")
	a.Fail("verify_list_visible", args{"target": "#cart", "items": list{}}, "empty")
	a.Fail("verify_element_visible", args{}, "either")
}

func TestVerifyRequest(t *testing.T) {
	t.Parallel()
	a := impatient(t)
	a.HandleFunc("POST /api/todos", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
		_, _ = fmt.Fprint(w, `{"id": 9007199254740993, "todo": {"title": "Milk", "tags": ["a", "b"]}}`)
	})
	a.Open(`<button id=save onclick="fetch('/api/todos?x=1', {method: 'POST'}).then(r => r.json())">Save</button><button id=idle>Idle</button>`)
	a.Click("#save")
	a.Snapshot() // reads and verifications do not end the action
	saved := args{"url": "**/api/todos", "method": "post", "status": 201, "json": args{"id": 9007199254740993, "todo": args{"tags": list{"b"}}}}
	a.settled("verify_request", saved).Has("[POST]", "[201]")
	a.Do("batch", args{"steps": []args{{"tool": "verify_request", "arguments": args{"url": "/api/*"}}}})
	a.Fail("verify_request", args{"url": "/api/todos", "status": 200}, "[201]", "another status")
	a.Fail("verify_request", args{"url": "/api/todos", "json": args{"todo": args{"title": "Tea"}}}, `todo.title is "Milk", not "Tea"`)
	a.Fail("verify_request", args{"url": "/api/todos", "json": args{"id": 9007199254740992}}, "id is 9007199254740993")
	a.Fail("verify_request", args{"url": "**/api/users"}, "There were", "/api/todos")
	a.Click("#idle")
	a.Fail("verify_request", saved, "no API calls")

	// The body outlives the page that asked for it.
	a.Page("/next", "<h1>Next</h1>")
	a.Open(`<button onclick="fetch('/api/todos', {method: 'POST'}).then(r => r.json()).then(() => (location = '/next'))">Save</button>`)
	a.Click("button")
	a.Do("wait_for", args{"text": "Next"})
	a.settled("verify_request", saved)
}

func TestVerifyByFetch(t *testing.T) {
	t.Parallel()
	a := impatient(t, "--allowed-origins", "http://localhost:*")
	var asked, strayed atomic.Int32
	a.HandleFunc("/api/todos", func(w http.ResponseWriter, r *http.Request) {
		if k, err := r.Cookie("sid"); err != nil || k.Value != "7" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if asked.Add(1) > 1 { // stored a moment later
			_, _ = fmt.Fprint(w, `[{"title": "Tea"}, {"title": "Milk", "done": false}]`)
		}
	})
	a.HandleFunc("/stray", func(http.ResponseWriter, *http.Request) { strayed.Add(1) })
	a.HandleFunc("/.axwright-blank", func(http.ResponseWriter, *http.Request) { strayed.Add(1) })
	a.Handle("/away", http.RedirectHandler(a.CrossURL+"/stray", http.StatusFound))
	a.Open(`<meta http-equiv=Content-Security-Policy content="connect-src 'none'"><p>Saved`)
	a.Do("cookie_set", args{"name": "sid", "value": "7", "httpOnly": true, "sameSite": "Strict"})
	a.Do("route", args{"pattern": "**/api/todos", "body": `[{"title": "Mocked"}]`})
	a.settled("verify_request", args{"url": "/api/todos", "fetch": true, "json": args{"title": "Milk"}}).Has("[200]").Lacks("Open tabs", "Events")
	a.Fail("verify_request", args{"url": "/api/todos", "fetch": true, "json": args{"title": "Mocked"}}, "has no item like", "Tea")
	a.Do("verify_request", args{"url": "/away", "fetch": true, "status": 302})
	a.Handle("/private", http.RedirectHandler(a.Page("/login", "Log in"), http.StatusFound))
	a.Fail("verify_request", args{"url": "/private", "fetch": true}, "/login", "another address answered")
	a.Fail("verify_request", args{"url": "/away", "fetch": true}, "FAILED")
	a.Fail("verify_request", args{"url": a.CrossURL + "/stray", "fetch": true}, "--allowed-origins")
	a.Fail("verify_request", args{"url": "/api/todos", "fetch": true, "method": "DELETE"}, "only reads")
	a.Fail("verify_request", args{"url": "file:///none", "fetch": true}, "http://")
	a.Do("tabs", args{"action": "list"}).Lacks("- 1:")
	if n := strayed.Load(); n != 0 {
		t.Errorf("the server got %d requests that the browser should have kept back", n)
	}
}

func TestAllToolsAgreeOnWhatIsPerceivable(t *testing.T) {
	t.Parallel()
	a := impatient(t)
	a.Open(`<div style="height: 0; overflow: hidden"><p>Collapsed</p></div>
		<p style="position: absolute; left: -9999px">Far left</p>
		<div style="position: relative; height: 40px; overflow: auto"><p style="height: 200px">In a pane</p><p style="position: absolute; left: -9999px">Left of a pane</p></div>
		<p style="opacity: 0">Faded</p>
		<div style="height: 0; overflow: hidden"><p style="position: fixed; right: 0">Escaped</p></div>`)
	snapshot, read := a.Snapshot(), a.Do("read", nil)
	for _, text := range []string{"Collapsed", "Far left", "Left of a pane", "Faded"} {
		snapshot.Lacks(text)
		read.Lacks(text)
		a.Fail("verify_text_visible", args{"text": text})
		a.Do("wait_for", args{"textGone": text})
	}
	for _, text := range []string{"In a pane", "Escaped"} {
		snapshot.Has(text)
		read.Has(text)
		a.Do("verify_text_visible", args{"text": text})
		a.Do("wait_for", args{"text": text})
	}
}
