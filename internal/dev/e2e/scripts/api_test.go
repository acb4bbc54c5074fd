package scripts

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

const form = `<title>Form</title><label>Name <input id=who></label><input type=checkbox id=agree aria-label=Agree>
<select id=size><option value=s>Small<option value=l>Large</select><input type=file id=pick hidden>
<ul><li>Milk <button onclick="this.parentNode.remove()">Remove</button><li>Eggs <button onclick="this.parentNode.remove()">Remove</button></ul>
<p hidden id=late data-n=7>Late</p><div id=pad style="width:100px;height:50px" onclick="window.hit=[event.offsetX,event.offsetY]"></div>
<iframe name=inner src="{{cross}}/inner"></iframe>`

func TestLocatorsActionsAndReads(t *testing.T) {
	a := start(t)
	a.Page("/inner", `<title>Inner</title><button onclick="this.textContent='Pressed'">Press</button>`)
	url := a.Page("/form", form)
	a.file("a.txt", "abc")
	a.gives(`async (page) => {
		const response = await page.goto('`+url+`', { waitUntil: 'load' });
		await page.getByLabel('Name').fill('Ad');
		await page.keyboard.type('a!');
		await page.locator('#who').press('Backspace');
		await page.getByRole('checkbox', { name: /agree/i }).check();
		const chosen = await page.selectOption('#size', { index: 1 });
		await page.setInputFiles('#pick', 'a.txt');
		await page.getByRole('listitem').filter({ hasText: 'Milk', has: page.getByRole('button') }).getByRole('button').click();
		await page.locator('#pad').click({ position: { x: 10, y: 20 } });
		return [response.status(), await page.title(), page.url() === response.url(), chosen];
	}`, `[200,"Form",true,["l"]]`)
	a.Expect(`[who.value, agree.checked, size.value, await pick.files[0].text(), document.querySelectorAll('li').length, hit]`,
		[]any{"Ada", true, "l", "abc", 1, []int{10, 20}})

	a.gives(`const late = page.locator('#late');
		return [await page.inputValue('#who'), await page.locator('li').allInnerTexts(), await late.isVisible(), await late.getAttribute('data-n'),
			await page.locator('nav').count(), await page.$('nav'), await page.isChecked('#agree'), (await page.locator('#pad').boundingBox()).width,
			(await page.locator('ul').ariaSnapshot()).includes('Eggs'), (await page.content()).includes('<title>Form')];`,
		`["Ada",["Eggs Remove"],false,"7",0,null,true,100,true,true]`)
	a.gives(`const nav = page.locator('nav'), inputs = page.locator('input');
		return [await nav.or(page.locator('#pad')).or(inputs).first().getAttribute('id'), await inputs.or(page.locator('#who')).count(),
			await inputs.and(page.getByRole('checkbox')).getAttribute('id'), await inputs.and(nav).count()]`, `["who",3,"agree",0]`)
	a.gives(`async page => [await page.evaluate(({ a, b }) => a + b.getTime(), { a: 1, b: new Date(2) }), await page.evaluate('1 + 1'),
		await page.$$eval('option', (all, end) => all.map((o) => o.value + end), '!'), await page.$$eval('nav', (all) => all.length),
		await page.locator('#who').evaluate((el, other) => el.id + other.id, await page.$('#pad'))]`, `[3,2,["s!","l!"],0,"whopad"]`)
	a.gives(`async (page) => {
		await page.frameLocator('iframe').getByRole('button').click();
		const frame = page.frame('inner');
		return [page.frames().length, await frame.textContent('button'), await frame.evaluate(() => document.title), frame.parentFrame() === page.mainFrame()];
	}; // done`, `[2,"Pressed","Inner",true]`)
	a.gives(`async (page) => {
		const [, , value] = await Promise.all([page.waitForSelector('#late'), expect(page.locator('#late')).toBeVisible(), page.waitForFunction((n) => window.n + n, 1),
			page.waitForTimeout(50).then(() => page.evaluate(() => { late.hidden = false; window.n = 1; }))]);
		await expect(page.locator('li')).toHaveText([/Eggs/]);
		await expect(page.locator('nav')).not.toBeVisible();
		await expect(page).toHaveTitle('Form');
		expect({ a: [1] }).toEqual({ a: [1] });
		await page.focus('#who');
		await page.keyboard.down('ControlOrMeta'); await page.keyboard.press('a'); await page.keyboard.up('ControlOrMeta');
		await page.keyboard.insertText('Bo');
		await page.setInputFiles('#pick', { name: 'b.txt', mimeType: 'text/plain', buffer: Buffer.from('é') });
		return value.jsonValue();
	}`, `2`)
	a.Expect(`[who.value, await pick.files[0].text()]`, []string{"Bo", "é"})
	a.run(`(await page.screenshot({ path: 'shot.png' })).toString('hex').slice(0, 8)`).In("Result").Has(`"89504e47"`, "(shot.png)")
	if !strings.HasPrefix(a.saved("shot.png"), "\x89PNG") {
		t.Error("the screenshot is no PNG")
	}
	a.gives(`async (page) => {
		await page.context().addCookies([{ name: 'a', value: '1', url: page.url() }, { name: 'b', value: '2', url: page.url() }]);
		await page.context().clearCookies({ name: /a/ });
		await page.localStorage.setItem('k', 'v');
		await page.setViewportSize({ width: 500, height: 400 });
		await page.emulateMedia({ colorScheme: 'dark' });
		const u = new URL('../x%20y?q=a+b#h', 'http://h:80/a/b/c');
		return [(await page.context().cookies()).map((c) => c.name), page.viewportSize().width, u.href, u.searchParams.get('q'), atob(btoa('é'))];
	}`, `[["b"],500,"http://h/a/x%20y?q=a+b#h","a b","é"]`)
	a.Expect(`[document.cookie, localStorage.k, innerWidth, matchMedia('(prefers-color-scheme: dark)').matches]`, []any{"b=2", "v", 500, true})
	a.run(`const context = page.context();
		await context.storageState({ path: 'state.json' }); await context.clearCookies(); await context.setStorageState('state.json');
		return [(await context.cookies()).length, (1234.5).toLocaleString(), structuredClone({ a: [1] })]`).Has(`[1,"1,234.5",{"a":[1]}]`)
	a.gives(`await page.setContent('<button onclick="this.append(1)">New</button>'); await page.getByRole('button').click(); return page.innerText('button')`, `"New1"`)

	a.gives(`await page.evaluate(() => {
			document.body.insertAdjacentHTML('beforeend', '<p id=from draggable=true>From</p><p id=to ondragover="return false">To</p>');
			window.seen = [];
			for (const type of ['dblclick', 'drop', 'contextmenu', 'wheel']) addEventListener(type, (e) => seen.push(type + ' ' + e.target.id));
		});
		await page.dragAndDrop('#from', '#to');
		await page.locator('#to').dblclick();
		const { x, y } = await page.locator('#from').boundingBox();
		await page.mouse.move(x + 5, y + 5); await page.mouse.down({ button: 'right' }); await page.mouse.up({ button: 'right' });
		await page.mouse.wheel(0, 10);
		return (await page.waitForFunction(() => seen.length > 3 && seen)).jsonValue()`, `["drop to","dblclick to","contextmenu from","wheel from"]`)

	a.fails("async (page) => {\n  await page.title();\n  await page.locator('nav').click({ timeout: 50 });\n}", "line 3", "locator.click", "Timeout 50ms")
	a.fails(`await expect(page.locator('button')).toHaveText('Old', { timeout: 50 })`, `expected "Old"`, `has "New1"`)
	a.fails(`await page.locator('*').textContent()`, "locator.textContent", "matches")
}

func TestEventsAndRoutes(t *testing.T) {
	a := start(t, "--caps", "network")
	a.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"sent":%q,"mark":%q}`, body, r.Header.Get("X-Mark"))
	})
	a.Page("/next", `<title>Next</title>`)
	a.Serve("/data", "application/octet-stream", "payload")
	a.file("a.txt", "abc")
	a.Open(`<script>let n = 0; const load = () => fetch('/api', { method: 'POST', body: ++n }).then((r) => r.text(), () => 'failed')</script>
		<button id=go onclick="load()">Load</button><button id=ask onclick="window.said = prompt('Who?')">Ask</button>
		<a id=pop href=/next target=_blank>Pop</a><a id=get href=/data download=d.bin>Get</a><input type=file id=pick><a id=away href=/next>Away</a>`)

	a.gives(`async (page) => {
		const [first] = await Promise.all([page.waitForResponse('**/api'), page.click('#go')]);
		await page.click('#go');
		const late = await page.waitForResponse((r) => r.url().endsWith('/api'));
		await page.click('#go');
		const next = page.waitForResponse(/api/);
		await page.click('#go');
		return [(await first.json()).sent, late.request().postData(), (await (await next).json()).sent];
	}`, `["1","2","4"]`)
	a.gives(`async (page) => {
		page.once('dialog', (d) => d.accept(d.message() + '!'));
		await page.click('#ask');
		page.waitForEvent('dialog').then((d) => d.dismiss());
		const logged = page.waitForEvent('console'), thrown = page.waitForEvent('pageerror');
		const result = await page.evaluate(() => { console.log('hi'); setTimeout(() => { throw new TypeError('bad'); }); return [said, confirm('Sure?')]; });
		return [result, (await logged).text(), (await thrown).message];
	}`, `[["Who?!",false],"hi","bad"]`)
	a.run(`async (page) => {
		const [popup] = await Promise.all([page.waitForEvent('popup'), page.click('#pop')]);
		await popup.waitForLoadState();
		const title = await popup.title();
		await popup.close();
		const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#pick')]);
		await chooser.setFiles('a.txt');
		const [download] = await Promise.all([page.waitForEvent('download'), page.click('#get')]);
		await download.saveAs('kept-' + download.suggestedFilename());
		const other = await page.context().newPage();
		await other.goto(page.url());
		await other.click('#away');
		return [title, page.context().pages().length, await other.title()];
	}`).In("Result").Has(`["Next",2,"Next"]`)
	a.Expect(`pick.files[0].name`, "a.txt")
	if got := a.saved("kept-d.bin"); got != "payload" {
		t.Errorf("the download holds %q", got)
	}

	// Routes and listeners outlast their script.
	a.run(`async (page) => {
		await page.evaluate('n = 0');
		page.on('dialog', (d) => d.accept('Later'));
		await page.route('**/api', async (route) => {
			const response = await route.fetch({ headers: { ...route.request().headers(), 'x-mark': 'm' } });
			await route.fulfill({ response, json: { ...await response.json(), more: 1 } });
		});
		await page.route(/api$/, (route, request) => request.postData() === '2' ? route.abort() : route.fallback());
		await page.context().route((url) => url.pathname === '/api', (route) => route.fulfill({ body: 'once' }), { times: 1 });
	}`)
	a.Expect(`[await load(), await load(), await load()]`, []string{"once", "failed", `{"sent":"3","mark":"m","more":1}`})
	a.Click("#ask").Lacks("Modal state")
	a.Expect(`said`, "Later")
	a.run(`await page.unroute('**/api'); await page.route('**/api', (route) => route.continue({ postData: 'x' }))`)
	a.Expect(`load()`, `{"sent":"x","mark":""}`)
	a.run(`await page.route('**/api', (route) => route.fulfill({ path: 'a.txt' }))`)
	a.Expect(`load()`, "abc")
	a.run(`await page.route('**/api', () => { throw new Error('oops'); })`)
	a.Do("evaluate", args{"function": "load()"}).Has("failed", "handler failed", "oops")
	a.run(`await page.unrouteAll(); await page.context().unrouteAll(); page.removeAllListeners()`)
	a.Do("route_list", nil).Has("No routes")
	a.run(`await page.click('#ask')`).Has("Modal state")
	a.Do("handle_dialog", args{"accept": false})

	a.gives(`const [r] = await Promise.all([page.waitForNavigation(), page.click('#away')]); await page.waitForURL('**/next'); return r.ok()`, `true`)
	a.fails(`await page.goto('`+a.URL+`/hang', { timeout: 100 })`, "TimeoutError", "page.goto")
}

func TestScriptsAndToolsReadGlobsAlike(t *testing.T) {
	a := start(t, "--caps", "network")
	a.Open(`<p>Globs</p>`)
	const answer = `await (await fetch('/api/x')).text()`
	for _, pattern := range []string{"**/api/**/x", "/api/x"} {
		a.Do("route", args{"pattern": pattern, "body": "tool"})
		a.Expect(answer, "tool")
		a.run(`await page.route('` + pattern + `', (route) => route.fulfill({ body: 'script' }))`)
		a.Expect(answer, "script")
		a.run(`await page.unrouteAll()`)
		a.Do("unroute", nil)
	}
	a.fails(`await page.route('{a', () => {})`, "not valid")
}
