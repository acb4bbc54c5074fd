//go:build compat

package compat_test

import "strings"

// knownCases are kinds of difference that users met. None may come back.
var knownCases = []struct {
	page    string
	queries []string
}{
	{`<button>Save</button><div aria-hidden=true><button>Save</button></div><button aria-expanded=false>B</button>
		<button style="text-transform:uppercase">lower</button><button hidden>Save</button>
		<button aria-describedby=d>Delete</button><p id=d>Removes it</p><div inert><button>Inert</button></div>
		<fieldset></fieldset><div role=group></div><details><summary>More</summary>Text</details>
		<table><caption>Caption</caption><thead><tr><th>H<tbody><tr><td><p>Only</table>
		<a href=#><img alt=Logo src=data:,></a><img src=data:,><svg></svg>
		<div role=alert></div><output></output><ul><li></ul><nav></nav><h2></h2><h3 style="position:absolute;left:-9999px">Far</h3>
		<code>a</code><em>b</em><time>c</time><div role=option>Lone</div><div role=region></div><div role=form></div>
		<ul role=menu><li>Item</ul><article><aside>Aside</aside></article><input type=number list=l><datalist id=l></datalist>
		<form></form><select><optgroup label=G><option>O</select><figure><figcaption>F</figcaption></figure><div contenteditable>E</div>
		<label><input type=checkbox hidden>Agree</label>
		<dialog><button>Save</button></dialog><script>document.querySelector('dialog').showModal()</script>`, queries(`
		getByRole('button')
		getByRole('button', { name: 'Save' })
		getByRole('button', { expanded: false })
		getByRole('button', { name: 'lower', exact: true })
		getByRole('button', { name: /^lower/ })
		getByRole('button', { includeHidden: true })
		getByRole('button', { description: 'Removes' })
		getByRole('button', { description: 'Removes', exact: true })
		getByRole('group')
		getByRole('rowgroup').or(page.getByRole('caption'))
		getByRole('img')
		getByRole('alert').or(page.getByRole('status')).or(page.getByRole('list')).or(page.getByRole('navigation'))
		getByRole('heading')
		getByRole('code').or(page.getByRole('emphasis')).or(page.getByRole('time'))
		getByRole('paragraph')
		getByRole('option').or(page.getByRole('region')).or(page.getByRole('form'))
		getByRole('listitem')
		getByRole('complementary')
		getByRole('spinbutton')
		getByRole('textbox').or(page.getByRole('checkbox'))`)},
	{`<a>Inbox <span>3</span></a> <div><b>In</b>box</div> <button><span>Send</span></button><p>Otter</p>
		<div style="position:relative;height:300px"><u style="position:absolute;left:0;top:100px">l</u><s id=o style="position:absolute;left:100px;top:100px">o</s>
		<u style="position:absolute;left:200px;top:100px">r</u><u style="position:absolute;left:300px;top:100px;visibility:hidden">h</u></div>
		<input type=reset value=Again><input type=submit value=Again>`, queries(`
		locator('text="Inbox"')
		locator(':text-is("Inbox")')
		locator('a:text-is("Inbox 3"), button:text-is("Send"), button:text("Send")')
		locator('a:has-text("Inbox"), button:has-text("Send")')
		locator('a:visible, p:visible')
		locator('div:has(:text("In"))')
		locator('div:not(:has-text("x"))')
		locator('u:not(:visible)')
		locator(':is(a:has-text("3"), button)')
		locator('u:right-of(#o)')
		locator('u:not(:right-of(#o))')
		locator('u:left-of(#o), u:above(#o)')
		locator(':nth-match(div, 2)')
		locator(':text-matches("^in", "i")')
		locator('a >> :scope')
		locator('a >> :scope:visible')
		locator('div >> nth=-2')
		locator('u').nth(-2)
		getByText(/In(?=box)/)
		getByText('Inbox', { exact: true })
		getByText('Again')
		locator('p', { hasText: /(t)\1/ })
		locator('*css=button >> text=Send')
		locator('css:light=a')
		locator('internal:role=button[name="sen"i]')
		locator('internal:text="Inbox"i')`)},
	{`<div id=x><button>A</button><a>B</a></div> <div id=y><button>C</button><a>D</a></div>`, queries(`
		locator('#x').locator(page.locator('button').or(page.locator('a')))
		locator('div').locator(page.locator('button').first())
		locator('#x').locator('div button')
		locator('div', { has: page.locator('div a') })`)},
}

func queries(lines string) (all []string) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		all = append(all, "page."+strings.TrimSpace(line))
	}
	return all
}
