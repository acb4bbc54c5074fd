package acting

import "testing"

func TestNativeSelects(t *testing.T) {
	a := start(t)
	a.open(`<select id=one onchange="note(this.value)"><option value="">None<optgroup label=Fruit><option value=a selected>Apple<option value=Apple>Pear</optgroup>
			<optgroup label=Gone disabled><option>Quince</optgroup></select>
		<select id=many multiple><option selected>A<option>B<option>C</select>
		<select id=prompted onchange="this.options[0].remove()"><option value="">Choose<option>X<option>Y</select>
		<select id=stubborn onchange="this.selectedIndex = 0"><option>Kept<option>Other</select>
		<input id=listed list=cities><datalist id=cities><option>Lima</datalist>`)
	a.choose("#one", "")
	a.choose("#one", "Pear")
	a.choose("#one", "Apple")
	a.logged("", "Apple", "a")
	a.choose("#many", "C", "B")
	a.choose("#prompted", "Y")
	a.choose("#listed", "Lima")
	a.Fail("select_option", args{"target": "#one", "values": list{"Quince"}}, "disabled")
	a.Fail("select_option", args{"target": "#one", "values": list{"Apple", "Pear"}}, "one option")
	a.Fail("select_option", args{"target": "#stubborn", "values": list{"Other"}}, "did not stick", `"Kept"`)
	a.Fail("type", args{"target": "#one", "text": "Pear"}, "browser_select_option")
	a.Expect("[one.value, [...many.selectedOptions].map((o) => o.value).join(), prompted.value, listed.value]", list{"a", "B,C", "Y", "Lima"})
}

func TestMissingOptionListsTheOthers(t *testing.T) {
	a := impatient(t)
	a.open(`<select id=one><option>Apple<option>Pear</select>`)
	a.Fail("select_option", args{"target": "#one", "values": list{"Plum"}}, `no option "Plum"`, `"Apple", "Pear"`)
	a.Expect("one.value", "Apple")
}

// comboboxes puts each widget's list at the end of the page, as portals do.
const comboboxes = `<div><div><div><div id=fixed role=combobox tabindex=0 aria-label=Fixed aria-expanded=false>Red</div></div></div></div>
<div><div><div><input id=search role=combobox aria-label=Search aria-expanded=false></div></div></div>
<div><div><div><textarea id=free role=combobox aria-label=Free></textarea></div></div></div>
<div><div><div><div id=deaf role=combobox tabindex=0 aria-label=Deaf aria-expanded=false>Dark red</div></div></div></div>
<ul id=popup role=listbox></ul>
<script>
	function offer(box, names) {
		box.ariaExpanded = true;
		popup.innerHTML = names.map((name) => '<li role=option>' + name).join('');
		popup.onclick = ({ target }) => {
			if (box !== deaf) box[box === search ? 'value' : 'textContent'] = box.dataset.chosen = target.textContent;
			popup.innerHTML = '';
			box.ariaExpanded = false;
		};
	}
	fixed.onclick = () => offer(fixed, ['Red', 'Light green', 'Green']);
	deaf.onclick = () => offer(deaf, ['Dark red', 'Red', 'Green']);
	search.oninput = () => setTimeout(() => offer(search, ['Oslo', 'Osaka'].filter((name) => name.startsWith(search.value))), 200);
</script>`

func TestComboboxesByWhatTheyAre(t *testing.T) {
	a := start(t)
	a.open(comboboxes)
	a.choose("#fixed", "Green").Lacks(remarks)
	a.choose("#search", "Osaka").Lacks(remarks)
	a.Expect("[fixed.dataset.chosen, search.dataset.chosen]", list{"Green", "Osaka"})
	a.Do("fill_form", form("#fixed", "Red", "#search", "Oslo", "#free", "any words")).Lacks(remarks)
	a.Expect("[fixed.dataset.chosen, search.dataset.chosen, free.value]", list{"Red", "Oslo", "any words"})
	a.choose("#deaf", "Green").Has("does not show")
	a.choose("#deaf", "Red").Has("does not show")
	a.Fail("select_option", args{"target": "#fixed", "values": list{"Blue"}}, `no option "Blue"`, `"Light green"`)
	a.Fail("select_option", args{"target": "#search", "values": list{"Lima"}}, `no option "Lima"`)
	a.Expect("search.value", "Oslo")
	a.Do("fill_form", form("#search", "Os")).Has("Not confirmed", "no option has that name")
}

func TestListbox(t *testing.T) {
	a := start(t)
	a.open(`<ul id=box role=listbox aria-label=Letters aria-multiselectable=true
		onclick="if (event.target.id !== 'd') event.target.ariaSelected = event.target.ariaSelected !== 'true'">
		<li role=option aria-selected=true>A<li role=option aria-selected=false>B<li role=option aria-selected=false>C<li role=option id=d aria-selected=false>D</ul>`)
	a.choose("#box", "A", "C").Lacks(remarks)
	a.Expect("[...box.children].map((o) => o.ariaSelected)", list{"true", "false", "true", "false"})
	a.Fail("select_option", args{"target": "#box", "values": list{"D"}}, "not selected")
}
