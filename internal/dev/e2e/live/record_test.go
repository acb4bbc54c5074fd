package live_test

import (
	"os"
	"path/filepath"
)

// testRecordControls records what the view does in place of the browser's own window.
func testRecordControls(s *stage) {
	s.agent.Page("/terms", rows+`<title>Terms</title><button onclick="document.title = 'Agreed'">Agree</button>`)
	s.agent.Page("/next", rows+`<title>Next</title>`)
	s.agent.Open(rows + `<title>Form</title><script>const say = (text) => { document.title = text }</script>
		<input type=password aria-label=Secret><button onclick="say(prompt('Your name?', 'Ada'))">Name</button>
		<input type=date aria-label=Day value=2025-03-01 onclick="showPicker()" onchange="say(value)">
		<input type=file aria-label=Photo onchange="say(files[0].name)"><a href=/terms target=_blank>Terms</a><a href=/next>Next</a>`)
	s.agent.Do("start_recording", nil).Has("live view")
	s.view("record-controls", adaToken)
	s.pictured(1)
	s.takeOver()
	s.click(0)
	s.press("h", "u", "s", "h", "7", "7")
	s.click(1)
	s.until("!sheet.hidden && answer.value === 'Ada'")
	s.person.Click("#accept")
	s.titled("Ada")
	s.click(2)
	s.until("!sheet.hidden && answer.value === '2025-03-01'")
	s.person.Do("type", args{"target": "#answer", "text": "2026-12-24"})
	s.person.Click("#accept")
	s.titled("2026-12-24")
	s.click(3)
	photo := filepath.Join(s.t.TempDir(), "me.png")
	must(s.t, os.WriteFile(photo, nil, 0o600))
	s.person.Click("#files")
	s.person.Do("file_upload", args{"paths": []string{photo}})
	s.titled("me.png")
	s.click(4)
	s.titled("Terms")
	s.pictured(1)
	s.click(0)
	s.person.Click(`[aria-label="Close Agreed"]`)
	s.titled("me.png")
	s.pictured(1)
	s.click(5)
	s.titled("Next")
	s.person.Click("#back")
	s.until("!forward.disabled")
	s.handBack()
	s.agent.Do("stop_recording", nil).Lacks("hush")
	s.agent.Do("save_scenario", nil).Has(`Put "me.png" in the folder`, `
  - type: {target: "getByRole('textbox', { name: 'Secret' })", text: PASSWORD}
  - click: {target: "getByRole('button', { name: 'Name' })"}
  - handle_dialog: {accept: true, promptText: Ada}
  - type: {target: "getByRole('textbox', { name: 'Day' })", text: "2026-12-24"}
  - click: {target: "getByRole('button', { name: 'Photo' })"}
  - file_upload: {paths: [me.png]}
  - click: {target: "getByRole('link', { name: 'Terms' })"}
  - tabs: {action: select, index: 1}
  - click: {target: "getByRole('button', { name: 'Agree' })"}
  - tabs: {action: close, index: 1}
  - tabs: {action: select, index: 0}
  - click: {target: "getByRole('link', { name: 'Next' })"}
  - navigate_back`).Lacks("Not recorded")
}
