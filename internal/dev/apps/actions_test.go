//go:build apps

package apps

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/axwright/axwright/internal/dev/peers"
)

// Each action is one step. It ends with the effects that must all show afterwards.

// open goes to a path of the application.
func (a *agent) open(path string, effects ...effect) {
	a.act("browser_navigate", path, peers.Arguments{URL: a.site.url + path}, effects)
}

// on acts on one element.
func (a *agent) on(q query, tool string, args peers.Arguments, effects []effect) {
	args.Target = a.ref(q)
	a.act(tool, q.About, args, effects)
}

func (a *agent) click(q query, effects ...effect) {
	a.on(q, "browser_click", peers.Arguments{}, effects)
}

func (a *agent) doubleClick(q query, effects ...effect) {
	a.on(q, "browser_click", peers.Arguments{DoubleClick: true}, effects)
}

func (a *agent) rightClick(q query, effects ...effect) {
	a.on(q, "browser_click", peers.Arguments{Button: "right"}, effects)
}

func (a *agent) hover(q query, effects ...effect) {
	a.on(q, "browser_hover", peers.Arguments{}, effects)
}

func (a *agent) drag(from, to query, effects ...effect) {
	a.act("browser_drag", from.About+" to "+to.About, peers.Arguments{StartTarget: a.ref(from), EndTarget: a.ref(to)}, effects)
}

// fill replaces the content.
func (a *agent) fill(q query, content string, effects ...effect) {
	a.on(q, "browser_type", peers.Arguments{Text: content}, effects)
}

// submit replaces the content and presses Enter.
func (a *agent) submit(q query, content string, effects ...effect) {
	a.on(q, "browser_type", peers.Arguments{Text: content, Submit: true}, effects)
}

// typeKeys types at the caret.
func (a *agent) typeKeys(q query, content string, effects ...effect) {
	a.on(q, "browser_type", peers.Arguments{Text: content, Slowly: true}, effects)
}

func (a *agent) press(key string, effects ...effect) {
	a.act("browser_press_key", key, peers.Arguments{Key: key}, effects)
}

// choose picks an option of a select or of a scripted combobox.
func (a *agent) choose(q query, option string, effects ...effect) {
	a.on(q, "browser_select_option", peers.Arguments{Values: []string{option}}, effects)
}

// entry is a field of a form. Its kind is textbox, checkbox, radio, combobox or slider.
type entry struct {
	field       query
	kind, value string
}

func (a *agent) fillForm(entries []entry, effects ...effect) {
	var args peers.Arguments
	var names []string
	for _, e := range entries {
		args.Fields = append(args.Fields, peers.Field{Name: e.field.Words, Type: e.kind, Target: a.ref(e.field), Value: e.value})
		names = append(names, e.field.About)
	}
	a.act("browser_fill_form", strings.Join(names, ", "), args, effects)
}

// password is that of every application's account.
const password = "correct-horse"

// signIn fills the usual form, and sends it with the button of that name.
func (a *agent) signIn(user, send string, effects ...effect) {
	a.fillForm([]entry{{named("textbox", "Username"), "textbox", user}, {named("textbox", "Password"), "textbox", password}})
	a.click(named("button", send), effects...)
}

// upload answers the open file chooser with a new file.
func (a *agent) upload(name, content string, effects ...effect) {
	path := filepath.Join(a.dir, name)
	must(a.site.t, os.WriteFile(path, []byte(content), 0o600))
	a.act("browser_file_upload", name, peers.Arguments{Paths: []string{path}}, effects)
}

// accept answers the open alert or confirm.
func (a *agent) accept(effects ...effect) {
	a.act("browser_handle_dialog", "accept", peers.Arguments{Accept: new(true)}, effects)
}
