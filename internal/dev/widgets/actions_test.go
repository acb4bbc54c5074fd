//go:build widgets

package widgets

import (
	"os"
	"path/filepath"
)

func (a *agent) click(q query) { a.do("browser_click", arguments{Target: a.ref(q)}) }

func (a *agent) doubleClick(q query) {
	a.do("browser_click", arguments{Target: a.ref(q), DoubleClick: true})
}

func (a *agent) hover(q query) { a.do("browser_hover", arguments{Target: a.ref(q)}) }

func (a *agent) hoverLast(q query) {
	if found := a.findAll(q); found != nil {
		a.do("browser_hover", arguments{Target: found[len(found)-1].Target()})
	}
}

func (a *agent) drag(from, to query) {
	a.do("browser_drag", arguments{StartTarget: a.ref(from), EndTarget: a.ref(to)})
}

// fill replaces the content.
func (a *agent) fill(q query, text string) {
	a.do("browser_type", arguments{Target: a.ref(q), Text: text})
}

// submit replaces the content and presses Enter.
func (a *agent) submit(q query, text string) {
	a.do("browser_type", arguments{Target: a.ref(q), Text: text, Submit: true})
}

// typeKeys types at the caret.
func (a *agent) typeKeys(q query, text string) {
	a.do("browser_type", arguments{Target: a.ref(q), Text: text, Slowly: true})
}

func (a *agent) press(keys ...string) {
	for _, key := range keys {
		a.do("browser_press_key", arguments{Key: key})
	}
}

// choose picks an option of a scripted combobox.
func (a *agent) choose(combobox query, option string) {
	ref := a.ref(combobox)
	a.either(func() {
		a.do("browser_select_option", arguments{Target: ref, Values: []string{option}})
	}, "opened the list and clicked "+option, func() {
		a.do("browser_click", arguments{Target: ref})
		a.click(named("option", option))
	})
}

func (a *agent) waitFor(text string) { a.do("browser_wait_for", arguments{Text: text}) }

// upload answers the open file chooser with a new file.
func (a *agent) upload(name, content string) {
	path := filepath.Join(a.dir, name)
	must(a.t, os.WriteFile(path, []byte(content), 0o600))
	a.do("browser_file_upload", arguments{Paths: []string{path}})
}
