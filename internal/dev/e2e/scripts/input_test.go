package scripts

import "testing"

// events gives a page seen(), which returns and forgets what watch() has noted.
const events = `<body style="margin: 0"><script>
	let log = [];
	const watch = (types, note) => types.split(' ').forEach((type) => addEventListener(type, (e) => log.push(note(e)), true));
	const seen = () => log.splice(0).join();
</script>`

// sees requires that the page notes this while a script runs.
func (a agent) sees(code, want string) {
	a.T.Helper()
	a.gives(code+"; return page.evaluate(() => seen())", `"`+want+`"`)
}

func TestHeldKeysAndButtonsBelongToThePage(t *testing.T) {
	a := start(t)
	a.Open(events + `<p id=a draggable=true>A</p><p id=b ondragover="return false">B</p><p id=c>C</p><input id=f>
		<script>watch('click dblclick drop wheel', (e) => e.type + (e.shiftKey ? '+' : ''))</script>`)
	a.sees(`await page.hover('#a'); await page.mouse.down(); await page.hover('#b'); await page.mouse.up()`, "drop")
	a.run(`await page.keyboard.down('ShiftLeft')`)
	a.Click("#c")
	a.sees(`await page.mouse.wheel(0, 5); await page.click('#c', { modifiers: [] }); await page.mouse.click(5, 5);
		await page.press('#f', 'KeyA'); await page.keyboard.type('b'); await page.keyboard.up('Shift');
		await page.keyboard.down('Control'); await page.keyboard.type('b'); await page.keyboard.up('Control')`, "click+,wheel+,click,click+")
	a.Expect("f.value", "Ab")
	a.sees(`await page.hover('#c'); await page.mouse.down({ clickCount: 2 }); await page.mouse.up({ clickCount: 2 })`, "click,dblclick")

	a.Open(events + `<p id=a>A</p><p id=b>B</p><script>
		watch('keydown', (e) => e.key + (e.repeat ? ' again' : '')); watch('mouseover mousedown', (e) => e.target.id + e.buttons + (e.altKey ? '+' : ''))</script>`)
	a.run(`await page.hover('#b'); await page.evaluate(() => seen())`)
	a.sees(`await page.keyboard.down('a'); await page.keyboard.down('a'); await page.keyboard.up('a'); await page.keyboard.press('a')`, "a,a again,a")
	a.sees(`await page.hover('#a', { modifiers: ['Alt'] }); await page.mouse.down(); await page.hover('#b'); await page.mouse.down({ button: 'right' })`, "Alt,a0+,a1,b1,b3")
}

func TestOptionsGoThroughTheChecks(t *testing.T) {
	a := start(t, "--timeout-action", "400")
	a.Open(events + `<div id=d style="width: 200px; height: 100px; border: 10px solid" role=checkbox aria-checked=false onclick="this.ariaChecked = this.ariaChecked !== 'true'"></div>
		<input id=f><div id=cover hidden style="position: absolute; top: 0; width: 300px; height: 150px"></div>
		<select id=s><option value=2>1<option value=1>2<option value=1>3</select><select id=h hidden onchange="log.push(value)"><option>a<option>b</select>
		<div id=tall style="height: 3000px"></div><script>watch('click', (e) => [e.target.id, e.offsetX, e.offsetY, ...e.shiftKey ? ['+'] : []].join(' '))</script>`)
	a.sees(`await page.check('#d', { trial: true }); await page.hover('#d', { trial: true }); await page.dragAndDrop('#d', '#f', { trial: true })`, "")
	a.sees(`await page.check('#d', { position: { x: 1, y: 2 } }); await page.click('#d', { position: { x: 5, y: 7 }, modifiers: ['Shift'] });
		await page.click('#tall', { position: { x: 5, y: 2900 } })`, "d 1 2,d 5 7 +,tall 5 2900")
	a.gives(`const chosen = [];
		for (const option of [{ value: '1' }, { label: '1' }, { index: 2 }, '2', await page.$('#s option:nth-child(2)')]) {
			await page.selectOption('#s', option);
			chosen.push(await page.$eval('#s', (s) => s.selectedIndex));
		}
		return chosen`, "[1,0,2,0,1]")
	a.sees(`await page.selectOption('#h', 'b', { force: true })`, "b")

	a.gives(`await page.evaluate(() => { cover.hidden = false });
		const names = [];
		for (const options of [{ trial: true }, { position: { x: 5, y: 7 } }]) await page.click('#d', { ...options, timeout: 50 }).catch((e) => names.push(e.name));
		return names`, `["TimeoutError","TimeoutError"]`)
	a.sees(`await page.fill('#f', 'x', { force: true }); await page.click('#d', { force: true, position: { x: 5, y: 7 } })`, "cover 15 17")
	a.Expect("f.value", "x")
	a.sees(`await page.evaluate(() => setTimeout(() => { setInterval(() => cover.hidden = true, 900) })); await page.click('#d', { timeout: 60000 })`, "d 100 50")

	a.run(`await page.mouse.move(500, 300); await page.evaluate(() => watch('mousemove mousedown mouseup', (e) => e.timeStamp))`)
	a.gives(`await page.click('#d', { steps: 10, delay: 60 });
		const times = (await page.evaluate(() => seen())).split(',');
		return [times.length, times[11] - times[10] > 50]`, "[13,true]")
	a.fails(`await page.click('#d', { postion: { x: 1, y: 1 } })`, "the option postion is not supported")
	a.fails(`await page.mouse.move(1, 1, { steps: 1e6 })`, "steps must be from 0 to 1000")
	a.fails(`await page.tap('#d')`, "no touch screen")
}

func TestHandlesStayOnTheirElements(t *testing.T) {
	a := start(t)
	a.Page("/inner", `<!DOCTYPE html><html lang="en"><body><p>Inner</p></body></html>`)
	a.Open(`<ul onclick="event.target.remove()"><li>a<li>b<li>c<li>d</ul><button onclick="this.outerHTML = this.outerHTML">Again</button>
		<input disabled><iframe src="{{cross}}/inner"></iframe>`)
	a.gives(`const items = await page.$$('li');
		await items[0].click(); await items[1].click(); await items[1].waitForElementState('hidden');
		return [await page.locator('li').allTextContents(), await items[0].textContent(), await items[0].isVisible(), await items[0].evaluate((li) => li.isConnected)]`,
		`[["c","d"],"a",false,false]`)
	a.fails(`const button = await page.waitForSelector('button'); await button.click(); await button.click()`, "elementHandle.click", "not attached")
	a.gives(`const map = await page.evaluateHandle(() => new Map([['k', { n: 1 }]]));
		const item = await map.evaluateHandle((m) => m.get('k')), n = await item.getProperty('n');
		const list = await page.locator('li').first().evaluateHandle((li) => li.parentNode);
		await (await list.asElement().$('li')).click();
		const input = await page.$('input');
		await Promise.all([input.waitForElementState('enabled'), input.evaluate((el) => { el.disabled = false })]);
		await input.waitForElementState('stable');
		return [await page.evaluate(([m, n, ul]) => m.size + n + ul.textContent, [map, n, list]), await item.jsonValue(), n.asElement(), [...(await item.getProperties()).keys()]]`,
		`["2d",{"n":1},null,["n"]]`)
	a.gives(`const frame = await (await page.$('iframe')).contentFrame(), p = await frame.evaluateHandle(() => document.querySelector('p'));
		return [await p.innerText(), await p.ownerFrame() === frame, (await frame.content()).startsWith('<!DOCTYPE html><html lang="en">'), await page.locator('li').visible().count()]`,
		`["Inner",true,true,1]`)
	a.fails(`const h = await page.evaluateHandle('1'); await h.dispose(); await h.jsonValue()`, "disposed")
	a.fails(`const h = await page.$('li'); await page.reload(); await h.click()`, "navigated")
	a.fails(`await page.locator('ul').isEditable()`, "not an input")
	a.gives(`const count = () => page.evaluate(() => document.documentElement.childElementCount), before = await count();
		await page.locator('ul').highlight();
		const during = await count();
		await page.locator('ul').hideHighlight();
		return [during - before, await count() - before]`, "[1,0]")
}

func TestAPhoneIsTapped(t *testing.T) {
	a := start(t, "--device", "iPhone 15")
	const page = events + `<button id=b>B</button><p id=only ontouchend="event.preventDefault()">Touch only</p><input type=checkbox id=c>
		<script>watch('pointerdown touchstart touchend click', (e) => e.type + (e.pointerType ? ':' + e.pointerType : ''))</script>`
	const tap = "pointerdown:touch,touchstart,touchend,click:touch"
	// Without a viewport the page can be zoomed, and the click comes late.
	for _, head := range []string{"", `<meta name=viewport content="width=device-width">`} {
		a.Open(head + page)
		a.Click("#b").Has(".tap()").Lacks("Not confirmed")
		a.Expect("seen()", tap)
	}
	a.Click("#only").Lacks("Not confirmed")
	a.Expect("seen()", "pointerdown:touch,touchstart,touchend")
	a.Do("fill_form", args{"fields": []args{{"target": "#c", "value": "true"}}})
	a.Expect("seen()", tap)
	a.sees(`await page.click('#b')`, "pointerdown:mouse,click:mouse")
	a.sees(`await page.tap('#b'); await page.touchscreen.tap(10, 10)`, tap+","+tap)
}
