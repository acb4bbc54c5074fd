package acting

import (
	"strings"
	"testing"
)

// terminal passes keys and pastes on to a shell, and empties its textarea. The
// echo comes later, on a canvas or as text.
const terminal = `<div id=term style="position:relative;height:160px">
	<textarea id=keys aria-label=Input style="position:absolute;opacity:0;width:0;height:0;left:-9999em"></textarea>SCREEN</div>
<script>
	let line = '';
	function send(text) {
		for (const c of text) if (c === '\n') { note(line); line = ''; } else line += c;
		keys.value = '';
		setTimeout(() => window.rows?.append(text), 20);
	}
	keys.onpaste = (e) => send(e.clipboardData.getData('text/plain'));
	keys.oninput = (e) => e.inputType === 'insertText' && send(e.data);
	const takeKeys = (e) => {
		if (e.key.length > 1 && e.key !== 'Enter') return;
		e.preventDefault();
		send(e.key === 'Enter' ? '\n' : e.ctrlKey ? '^' + e.key : e.key);
	};
	keys.onkeydown = takeKeys;
</script>`

func TestATerminalGetsTextOnce(t *testing.T) {
	a := start(t)
	long := "echo Zoë 🙂 " + strings.Repeat("word ", 20)
	a.open(strings.Replace(terminal, "SCREEN", "<canvas></canvas>", 1))
	a.Do("type", args{"target": "#keys", "text": "ls", "submit": true}).Has("Not confirmed")
	a.Do("type", args{"target": "#keys", "text": "pwd", "submit": true, "slowly": true})
	a.logged("ls", "pwd")
	a.Eval("void (keys.onkeydown = (e) => { if (e.ctrlKey || e.key === 'Enter') takeKeys(e); })")
	a.Do("type", args{"target": "#keys", "text": "by input events", "submit": true}).Has("Not confirmed")
	a.logged("by input events")

	a.open(strings.Replace(terminal, "SCREEN", "<pre id=rows>$ </pre>", 1))
	a.Do("type", args{"target": "#keys", "text": long, "submit": true}).Lacks(remarks)
	a.fill("#keys", "one\ntwo\n").Lacks(remarks)
	a.logged(long, "one", "two")
}

func TestAnEditorWithoutPasteGetsTextOnce(t *testing.T) {
	a := start(t)
	a.open(codeEditor + `<script>keys.onpaste = null</script>`)
	a.fill("#keys", "new()").Lacks(remarks)
	a.Expect("model", "new()")
}

func TestLineBreaks(t *testing.T) {
	a := start(t)
	a.open(`<div id=post></div>
		<div id=chat contenteditable onkeydown="if (event.key === 'Enter') note('sent')" oninput="this.textContent = this.textContent"></div>
		<script>
			function block() {
				const p = post.appendChild(document.createElement('p'));
				p.contentEditable = true;
				p.onkeydown = (e) => { if (e.key === 'Enter') { e.preventDefault(); block().focus(); } };
				return p;
			}
			block();
		</script>`)
	a.fill("#post p", "Soak.\nBoil.").Lacks(remarks)
	a.Expect("[...post.children].map((p) => p.textContent)", list{"Soak.", "Boil."})
	a.fill("#chat", "Soak.\nBoil.").Has("line break was lost")
	a.logged()
}

func TestFieldsThatListenOnlyForKeys(t *testing.T) {
	a := start(t)
	a.open(`<form onkeyup="note(event.target.value)" onkeydown="if (event.key.startsWith('Arrow')) note('moved to another cell')">
		<input id=filter><input id=day type=date><input id=tint type=color></form>`)
	a.Do("fill_form", form("#filter", "abc", "#tint", "#ff8800", "#day", "2025-01-31")).Lacks(remarks)
	a.Expect("[...new Set(log)]", list{"abc", "#ff8800", "2025-01-31"})
}

func TestNativeFieldsChangeOnceAndByTheBrowser(t *testing.T) {
	a := start(t)
	a.Open(`<script>log = []</script><form onchange="log.push(event.isTrusted + ' ' + new FormData(this).getAll(event.target.name))">
		<input type=date name=date value=2020-05-05><input type=time name=time><input type=month name=month>
		<select name=one><option>a<option disabled>b<option>c</select>
		<select name=many multiple><option selected>a<option>b<option>c</select></form>`)
	a.Do("fill_form", form("[name=date]", "2025-03-31", "[name=time]", "00:05", "[name=month]", "2025-01", "[name=one]", "c")).Lacks(remarks)
	a.choose("[name=one]", "a")
	a.choose("[name=many]", "c", "b")
	a.choose("[name=many]", "a")
	a.logged("true 2025-03-31", "true 00:05", "true 2025-01", "true c", "true a", "true b,c", "true a")
	a.fill("[name=date]", "")
	a.choose("[name=many]", list{}...)
	a.logged("false ", "false ")
}

func TestAnInlineCompletionIsNotSubmitted(t *testing.T) {
	a := start(t)
	a.open(`<form onsubmit="note(to.value); return false"><input id=to role=combobox aria-autocomplete=both></form>
		<form onsubmit="note(pushy.value); return false"><input id=pushy role=combobox oninput="this.value = 'Annabel'"></form>
		<script>to.oninput = (e) => e.data && setTimeout(() => { to.value = 'Annabel'; to.setSelectionRange(e.data.length, 7); }, 60)</script>`)
	a.Do("type", args{"target": "#to", "text": "Ann", "submit": true}).Lacks(remarks)
	a.logged("Ann")
	a.Do("fill_form", form("#to", "Anna")).Lacks(remarks)
	a.Expect("to.value", "Anna")
	a.Fail("type", args{"target": "#pushy", "text": "Ann", "submit": true}, `completed the text to "Annabel"`, "Enter was not pressed")
	a.logged()
}

func TestTextThatAWidgetTakesOverIsNoError(t *testing.T) {
	a := start(t)
	a.open(`<div><input id=tags oninput="const parts = this.value.split(','); this.value = parts.pop(); this.before(parts.join(' '))"></div>
		<div id=pin oninput="[...event.target.value].forEach((digit, i) => this.children[i].value = digit)"><input><input><input></div>
		<div><label>Name <input id=wiped oninput="this.value = ''"></label></div>`)
	a.fill("#tags", "red,green,").Has("Not confirmed", "moved the text")
	a.Expect("tags.parentNode.textContent", "red green")
	a.fill("#pin :first-child", "123").Has("spread the text")
	a.Expect("[...pin.children].map((box) => box.value)", list{"1", "2", "3"})
	a.Fail("type", args{"target": "#wiped", "text": "Ada"}, "did not stick")
}
