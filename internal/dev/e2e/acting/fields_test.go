package acting

import "testing"

func TestFieldsThatAnswerTheFocus(t *testing.T) {
	a := start(t)
	a.open(`<input id=money value="$5.00" onfocus="requestAnimationFrame(() => this.value = this.value.replace('$', ''))">
		<input id=caret value=old onfocus="setTimeout(() => this.setSelectionRange(3, 3))">
		<input id=login readonly onfocus="this.readOnly = false">`)
	a.fill("#money", "7")
	a.fill("#caret", "new")
	a.fill("#login", "ada")
	a.Expect("[money.value, caret.value, login.value]", list{"7", "new", "ada"})
}

func TestAChoiceInAnOpenSelectStays(t *testing.T) {
	a := start(t)
	a.open(`<select id=pick><option>p<option>q<option>r</select><input>`)
	a.Click("#pick")
	a.choose("#pick", "r")
	a.Do("press_key", args{"key": "Tab"})
	a.Expect("pick.value", "r")
}

func TestAMixedCheckboxTakesEitherState(t *testing.T) {
	a := start(t)
	a.open(`<input type=checkbox id=no><input type=checkbox id=yes><script>no.indeterminate = yes.indeterminate = true</script>`)
	a.Do("fill_form", form("#no", "false", "#yes", "true"))
	a.Expect("[no.indeterminate, no.checked, yes.indeterminate, yes.checked]", []bool{false, false, false, true})
}
