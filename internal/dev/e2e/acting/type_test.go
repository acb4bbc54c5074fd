package acting

import "testing"

func TestTypingIsRealAndReadBack(t *testing.T) {
	a := start(t)
	a.open(`<input id=plain value=old oninput="note(event.isTrusted + ' ' + event.inputType)">
		<input id=mask oninput="this.value = this.value.replace(/\D/g, '').replace(/^(\d{3})(\d+)/, '($1) $2')">
		<input id=stubborn value=fixed oninput="this.value = 'fixed'">
		<input id=later oninput="setTimeout(() => this.value = '', 200)">
		<input id=cents oninput="this.value = (this.value.replace(/\D/g, '') / 100).toFixed(2)">
		<input id=short maxlength=3 value=ab><input id=locked readonly value=x>
		<div id=redrawn oninput="this.innerHTML = '<input aria-label=Redrawn value=' + event.target.value + '>'"><input aria-label=Redrawn></div>
		<input id=fleeting oninput="this.remove()">
		<input id=slippery onfocus="plain.focus()"><button id=button>Button</button>`)
	a.fill("#plain", "new").Lacks(remarks)
	a.logged("true insertText")
	a.fill("#mask", "4155550").Has("reformatted", "(415) 5550")
	a.fill("#redrawn input", "kept").Lacks(remarks)
	a.fill("#fleeting", "x").Has("could not be read back")
	for _, c := range [][3]string{
		{"#stubborn", "new", `holds "fixed"`},
		{"#later", "new", "did not stick"},
		{"#cents", "100", `holds "1.00"`},
		{"#short", "abcd", "at most 3"},
		{"#locked", "y", "read-only"},
		{"#slippery", "y", "focus"},
		{"#button", "y", "does not take text"},
	} {
		a.Fail("type", args{"target": c[0], "text": c[1]}, c[2])
	}
	a.Expect("[plain.value, mask.value, short.value, locked.value, redrawn.firstChild.value]", list{"new", "(415) 5550", "ab", "x", "kept"})
	a.Fail("type", args{"target": "#short", "text": "ab", "slowly": true}, `holds "aba"`, "at most 3")
	a.Fail("type", args{"target": "#stubborn", "text": "fixed", "slowly": true}, "did not stick")
	a.fill("#plain", "")
	a.Expect("plain.value", "")
}

func TestTypingWhileTheFocusMoves(t *testing.T) {
	a := start(t)
	a.Page("/next", `<input id=other autofocus>`)
	a.open(`<div id=pin oninput="event.target.nextSibling?.focus()"><input maxlength=1><input maxlength=1><input maxlength=1></div>
		<form onsubmit="note('sent'); return false"><input id=code oninput="erase.focus()"></form><button id=erase>Erase</button>
		<input id=chat onkeydown="if (event.key === 'Enter') { note(this.value); this.value = '' }">
		<input id=tags onkeydown="note(event.key)">
		<form action=/next><input id=query></form>`)
	a.keys("#pin :first-child", "123").Has("spread the text")
	a.Expect("[...pin.children].map((box) => box.value)", list{"1", "2", "3"})
	a.Do("type", args{"target": "#code", "text": "42", "submit": true})
	a.logged("sent")
	a.keys("#chat", "hello\n").Has("pressed Enter")
	a.logged("hello")
	a.fill("#tags", "")
	a.logged()
	a.Fail("type", args{"target": "#query", "text": "a\nthe rest of a long text, which is not meant for the next page", "slowly": true}, "navigated")
	a.Do("wait_for", args{"textGone": "Erase"})
	a.Expect("other.value", "")
}

func TestRichTextEditors(t *testing.T) {
	a := start(t)
	a.open(`<div id=rich contenteditable><p>Old <b>text</b></p><p>More</p></div>
		<div id=modelled contenteditable onbeforeinput="event.preventDefault(); this.textContent = window.model = event.data">Old</div>
		<div id=frozen contenteditable onbeforeinput="return false">Old</div>
		<iframe id=frame srcdoc="<body contenteditable aria-label=Mail>Old"></iframe>
		<iframe id=designed srcdoc="<p>Draft</p><script>document.designMode = 'on'</script>"></iframe>`)
	a.fill("#rich", "One\nTwo").Lacks(remarks)
	a.keys("#rich", " more").Lacks(remarks)
	a.Expect(`rich.innerText.split(/\n+/)`, list{"One", "Two more"})
	a.fill("#modelled", "New").Lacks(remarks)
	a.Expect("model", "New")
	a.Fail("type", args{"target": "#frozen", "text": "New"}, "did not stick", `"Old"`)
	a.fill(a.Snapshot().Ref(`"Mail"`), "Dear Ada")
	a.Expect("frame.contentDocument.body.innerText", "Dear Ada")
	a.fill("#designed >> internal:control=enter-frame >> body", "Final")
	a.Expect("designed.contentDocument.body.innerText", "Final")
	a.fill("#rich", "")
	a.Expect("rich.textContent", "")
}

// codeEditor keeps its text in a model, draws it, and takes input through a
// hidden textarea. It closes brackets that are typed.
const codeEditor = `<div id=editor style="position:relative;width:400px;height:100px" onmousedown="keys.focus(); return false">
	<textarea id=keys aria-label=Code style="position:absolute;width:1px;height:1px;opacity:0;padding:0;border:0"></textarea>
	<pre id=display style="position:absolute;inset:0;margin:0;background:white"></pre></div>
<script>
	var model = 'old()', all = false, frozen = false;
	const draw = () => display.textContent = model.split('\n').map((line, i) => i + 1 + ' ' + line).join('\n');
	const put = (text) => { if (!frozen) model = (all ? '' : model) + text; all = false; draw(); };
	keys.onkeydown = (e) => { if (e.key === 'a' && (e.ctrlKey || e.metaKey)) all = true; if (e.key === 'Backspace') put(''); };
	keys.oninput = () => { put(keys.value.replace('{', '{}')); keys.value = ''; };
	keys.onpaste = (e) => { e.preventDefault(); put(e.clipboardData.getData('text/plain')); };
	draw();
</script>`

func TestCodeEditorWithAHiddenTextarea(t *testing.T) {
	a := start(t)
	code := a.open(codeEditor).Ref(`textbox "Code"`)
	a.Click(code).Lacks(remarks)
	a.Expect("document.activeElement.id", "keys")
	a.fill(code, "if (a) {\n  b();\n}").Lacks(remarks)
	a.keys(code, " // ok").Lacks(remarks)
	a.Expect("model", "if (a) {\n  b();\n} // ok")
	a.Eval("frozen = true")
	a.Fail("type", args{"target": code, "text": "b();"}, "did not stick")
	a.Eval("frozen = false")
	a.fill(code, "")
	a.Expect("model", "")
}

func TestAnyScriptArrives(t *testing.T) {
	a := start(t)
	a.open(`<textarea id=box></textarea><input id=mail type=email value=a@b>`)
	const text = "Zażółć čšř 日本語 مرحبا e\u0301 👩‍👩‍👧 🇳🇴\t\"<&>\\\nEnd"
	a.fill("#box", text).Lacks(remarks)
	a.keys("#box", text).Lacks(remarks)
	a.Expect("box.value", text+text)
	for _, key := range (list{"ControlOrMeta+a", "ą", "Shift+b", "ControlOrMeta+a", "ControlOrMeta+c", "End", "ControlOrMeta+v", "Backspace"}) {
		a.Do("press_key", args{"key": key})
	}
	a.Expect("box.value", "ąBą")
	a.keys("#mail", ".org")
	a.Expect("mail.value", "a@b.org")
}

func TestInputsWithPickers(t *testing.T) {
	a := start(t)
	a.open(`<form id=f onchange="note(event.target.name)"><input type=date name=date><input type=time name=time>
		<input type=datetime-local name=moment><input type=month name=month><input type=week name=week>
		<input type=color name=color><input type=range name=range max=10 step=2><input type=number name=number value=7></form>`)
	a.Do("fill_form", form("[name=number]", "-12.5", "[name=date]", "2025-03-31", "[name=time]", "13:45", "[name=moment]", "2025-03-31 13:45",
		"[name=month]", "2025-03", "[name=week]", "2025-W14", "[name=color]", "#FF8800", "[name=range]", "8")).Lacks(remarks)
	a.logged("number", "date", "time", "moment", "month", "week", "color", "range", "f") // a range is dragged, which ends in a click
	for _, c := range [][3]string{
		{"date", "31/03/2025", "2025-03-31"}, {"date", "2025-02-30", "does not take"}, {"color", "nonsense", "#ff8800"},
		{"range", "7", "steps of 2"}, {"range", "12", "0 to 10"}, {"number", "twelve", "number"}, {"number", "NaN", "number"},
	} {
		a.Fail("type", args{"target": "[name=" + c[0] + "]", "text": c[1]}, c[2])
	}
	a.Expect("[...f.elements].map((el) => el.value)", list{"2025-03-31", "13:45", "2025-03-31T13:45", "2025-03", "2025-W14", "#ff8800", "8", "-12.5"})
}

func TestFillForm(t *testing.T) {
	a := start(t)
	a.open(`<input id=city><select id=country onchange="city.value = ''"><option>Peru<option>Chile</select>
		<input id=fussy onblur="this.value = ''"><input id=tidy onblur="this.value = this.value.toUpperCase()">
		<input type=checkbox id=locked onclick="return false"><input id=last>
		<div id=slider role=slider tabindex=0 aria-label=Volume aria-valuenow=4
			onkeydown="this.ariaValueNow = +this.ariaValueNow + (event.key === 'ArrowRight' ? 2 : -2)">Volume</div>`)
	a.Fail("fill_form", form("#city", "Lima", "#locked", "true", "#last", "x"), "Field 2 of 3", "still unchecked")
	a.Expect("[city.value, last.value]", list{"Lima", ""})
	a.Do("fill_form", form("#slider", "10"))
	a.Expect("slider.ariaValueNow", "10")
	a.Fail("fill_form", form("#slider", "5"), "not to 5")
	a.Fail("fill_form", form("#city", "Arica", "#country", "Chile"), "Field 1", "changed it afterwards", `holds ""`)
	a.Fail("fill_form", form("#fussy", "x", "#last", "y"), "Field 1", "changed it afterwards")
	a.Do("fill_form", form("#tidy", "ab", "#last", "y", "#last", "z")).Has("reformatted field 1", `"AB"`)
}
