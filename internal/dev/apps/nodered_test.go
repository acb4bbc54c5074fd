//go:build apps

package apps

import (
	"cmp"
	"encoding/json"
	"os/exec"
	"strings"

	"github.com/axwright/axwright/internal/dev/peers"
)

var nodered = application{
	name: "nodered",
	npm:  []peers.Package{{Name: "node-red", Version: "4.1.18"}},
	command: func(s *site) *exec.Cmd {
		return s.command("node-red", "--userDir", s.data, "--port", s.port)
	},
	warm: []string{"/hello", "/", "/nodes"},
	jobs: []job{
		{"build", buildFlow, flowHas("empty", "inject Heartbeat 3600")},
		{"edit", editGreeting, func(s *site) error {
			return cmp.Or(serves("/hello?name=tester", "Welcome, tester")(s), flowHas("web", "http in, template Welcome page, http response")(s))
		}},
		{"import", importFlow, serves("/status", "All is well")},
	},
}

// flowHas checks the type, name and interval of each node that is deployed on a tab.
func flowHas(tab, want string) func(*site) error {
	return func(s *site) error {
		answer, err := s.get("/flow/" + tab)
		if err != nil {
			return err
		}
		var flow struct {
			Nodes []struct{ Type, Name, Repeat string }
		}
		err = json.Unmarshal([]byte(answer), &flow)
		var nodes []string
		for _, n := range flow.Nodes {
			nodes = append(nodes, strings.TrimSpace(n.Type+" "+n.Name+" "+n.Repeat))
		}
		return same(strings.Join(nodes, ", "), want, err)
	}
}

func openFlows(a *agent) {
	a.open("/", shows("Web site"), shows("read file"))
}

// onCanvas is the appearance of a node's label.
func onCanvas(label string) effect {
	return showsLine(exactly(label), ".red-ui-flow-node-label").saying(label)
}

func deployFlows(a *agent) {
	a.click(named("link", "Deploy"), shows("Successfully deployed"))
}

func buildFlow(a *agent) {
	openFlows(a)
	canvas := attr("scrollable").Without(holding(text("inject")))
	// The peer has no line for the canvas, but the middle of the page is on it.
	a.drag(exactly("inject"), a.orForPeer(canvas, role("generic")), onCanvas("timestamp"))
	form := []effect{shows("Edit inject node"), shows("Repeat")}
	a.either(func() { a.doubleClick(exactly("timestamp"), form...) }, "a lone node has the canvas's ref", func() {
		a.press("ControlOrMeta+a")
		a.press("Enter", form...)
	})
	a.fill(named("textbox", "Name"), "Heartbeat")
	a.choose(named("combobox", "interval between times"), "interval", shows("every"))
	a.choose(named("combobox", "hours"), "hours")
	a.click(named("button", "Done"), gone(shows("Edit inject node")), shows("Heartbeat"))
	deployFlows(a)
}

func editGreeting(a *agent) {
	openFlows(a)
	a.click(named("link", "Web site"), onCanvas("Greeting"))
	a.doubleClick(exactly("Greeting"), shows("Edit template node"), shows("Under construction"))
	a.fill(named("textbox", "Name"), "Welcome page")
	editor, template := named("textbox", "Editor content"), "Welcome, {{payload.name}}"
	replaced := gone(shows("Under construction"))
	a.either(func() { a.fill(editor, template, replaced) }, "the old text stays", func() {
		a.press("ControlOrMeta+a")
		a.fill(editor, template, replaced)
	})
	a.click(named("button", "Done"), gone(shows("Edit template node")), onCanvas("Welcome page"))
	a.click(exactly("Obsolete remark"))
	a.press("Delete", gone(onCanvas("Obsolete remark")))
	deployFlows(a)
}

func importFlow(a *agent) {
	const flow = `[
{"id":"status","type":"tab","label":"Status page"},
{"id":"a","z":"status","type":"http in","url":"/status","method":"get","x":100,"y":80,"wires":[["b"]]},
{"id":"b","z":"status","type":"template","name":"Status text","field":"payload","fieldType":"msg","template":"All is well","x":280,"y":80,"wires":[["c"]]},
{"id":"c","z":"status","type":"http response","x":450,"y":80,"wires":[]}]`
	openFlows(a)
	a.press("Control+i", shows("Paste flow json"))
	ready := showsLine(named("button", "Import").Without(attr("disabled")), "#red-ui-clipboard-dialog-ok:enabled")
	a.either(func() { a.fill(role("textbox").Within(role("dialog")), flow, ready) }, "the text is checked only after a key or a paste", func() {
		a.press("End", ready)
	})
	tab := named("link", "Status page")
	a.click(named("button", "Import"), showsLine(tab, ".red-ui-tab").saying("Status page"))
	deployFlows(a)
}
