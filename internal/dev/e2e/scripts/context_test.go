package scripts

import (
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

func TestWhatScriptsSetOutlastsThem(t *testing.T) {
	a := start(t, "--timeout-action", "1500")
	a.echo()
	a.Page("/inner", `<p>Inner</p>`)
	page := a.Page("/outer", `<iframe src="{{cross}}/inner"></iframe><button onclick="add(2, 3).then((sum) => this.textContent = sum)">Add</button>`)
	a.file("init.js", "window.fromFile = true")
	a.run(`const context = page.context();
		await context.addInitScript((n) => { window.seeded = n }, 7);
		await page.addInitScript({ path: 'init.js' });
		await context.setExtraHTTPHeaders({ 'x-extra': 'context' });
		await context.grantPermissions(['geolocation']);
		await context.setGeolocation({ latitude: 52, longitude: 13 });
		await page.exposeFunction('add', async (a, b) => a + b);
		await context.exposeBinding('where', ({ frame }) => { if (frame === page.mainFrame()) throw new Error('top'); return frame.url().slice(-5) });`)
	a.Do("navigate", args{"url": page})
	a.Click("button")
	a.gives(`await expect(page.locator('button')).toHaveText('5');
		return [await page.frames()[1].evaluate(async () => [seeded, fromFile, await where()]), await page.evaluate(() => where().catch((e) => e.message))]`,
		`[[7,true,"inner"],"top"]`)
	a.Expect(`new Promise((resolve) => navigator.geolocation.getCurrentPosition((at) => resolve(at.coords.latitude)))`, 52)
	a.gives(`const extra = (on) => on.evaluate(async () => (await (await fetch('/echo')).json()).extra), other = await page.context().newPage();
		await other.goto(page.url());
		await page.setExtraHTTPHeaders({ 'X-Extra': 'page' });
		await page.context().clearPermissions();
		const state = await other.evaluate(async () => (await navigator.permissions.query({ name: 'geolocation' })).state);
		const seen = [await extra(page), await extra(other), await other.evaluate('[seeded, typeof add]'), state === 'granted'];
		await other.close();
		return seen`, `["page","context",[7,"undefined"],false]`)

	a.Open(`<button id=buy onclick="bought++">Buy</button><dialog id=ad><button onclick="ad.close()">No thanks</button></dialog><script>bought = 0; ad.showModal()</script>`)
	a.run(`await page.addLocatorHandler(page.getByRole('dialog'), (ad) => ad.getByText('No thanks').click(), { times: 2 }); await page.click('#buy')`)
	// The second time, it comes while the click waits.
	a.run(`await page.evaluate(() => { buy.disabled = true; ad.onclose = () => { buy.disabled = false }; addEventListener('message', () => ad.showModal()) });
		const click = page.click('#buy', { timeout: 1000 });
		await page.evaluate(() => postMessage(0));
		await click`)
	a.Expect("bought", 2)

	a.run(`await page.clock.install({ time: '2030-01-01T00:00:00Z' }); await page.clock.pauseAt('2030-01-01T10:00:00Z')`)
	a.Open(`<script>ticks = 0; late = false; setInterval(() => ticks++, 1000); setTimeout(() => { late = true }, 600000)</script>`)
	a.gives(`const look = () => page.evaluate(() => [new Date().toISOString().slice(11, 19), ticks, late].join()), seen = [await look()];
		await page.clock.runFor(3000); seen.push(await look());
		await page.clock.fastForward('30:00'); seen.push(await look());
		await page.clock.setFixedTime(0); await page.clock.resume();
		await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 5)));
		return [...seen, await page.evaluate('Date.now()')]`, `["10:00:00,0,false","10:00:03,3,false","10:30:03,4,true",0]`)
	a.fails(`page.clock.runFor(-1)`, "past")
}

func TestFramesTrafficAndGlobals(t *testing.T) {
	a := start(t)
	a.echo()
	a.Handle("/moved", http.RedirectHandler("/second", http.StatusFound))
	a.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			_, message, _ := socket.Read(r.Context())
			_ = socket.Write(r.Context(), websocket.MessageBinary, message)
			_ = socket.Close(websocket.StatusNormalClosure, "")
		}
	})
	a.Page("/first", `<a href="/moved">On</a>`)
	a.Page("/second", `<h1>Second</h1>`)
	a.Open(`<script>console.log('hello'); setTimeout(() => { throw new TypeError('broken') })</script>`)
	fill := strings.NewReplacer("SITE", a.URL, "CROSS", a.CrossURL).Replace
	a.gives(`return [await page.consoleMessages(), await page.pageErrors(), (await (await page.requests())[0].response()).status()]`, `[["hello"],["TypeError: broken"],200]`)
	a.gives(fill(`const [frame] = await Promise.all([page.waitForEvent('frameattached'), page.evaluate(() => { document.body.innerHTML = '<iframe id=f></iframe>' })]);
		const first = await frame.goto('CROSS/first');
		const [second] = await Promise.all([frame.waitForNavigation(), frame.click('a')]), from = second.request().redirectedFrom(), timing = second.request().timing();
		const seen = [first.frame() === frame, await frame.textContent('h1'), from.url().slice(-6), from.redirectedTo() === second.request(),
			Math.abs(timing.startTime - Date.now()) < 1e6 && timing.responseStart >= timing.requestStart && timing.requestStart >= 0];
		const element = await frame.frameElement();
		seen.push(await element.getAttribute('id'));
		const [gone] = await Promise.all([page.waitForEvent('framedetached'), element.evaluate((el) => el.remove())]);
		return [...seen, gone === frame, gone.url().slice(-6)]`), `[true,"Second","/moved",true,true,"f",true,"second"]`)
	a.gives(`const log = [], closed = new Promise((resolve) => page.on('websocket', (socket) => {
			socket.on('framesent', ({ payload }) => log.push(payload)).on('framereceived', ({ payload }) => log.push([...payload])).on('close', resolve);
		}));
		await page.evaluate(() => { const socket = new WebSocket('/socket'); socket.onopen = () => socket.send('hi') });
		await closed;
		let routed;
		await page.route('**/echo', (route) => { routed = route.request().postDataBuffer(); return route.continue() });
		const [request] = await Promise.all([page.waitForRequest('**/echo'), page.evaluate(() => fetch('/echo', { method: 'POST', body: new Uint8Array([255, 0]) }))]);
		await page.unrouteAll({ behavior: 'wait' });
		return [log, [...routed], [...request.postDataBuffer()]]`, `[["hi",[104,105]],[255,0],[255,0]]`)
	a.gives(`[new Intl.NumberFormat('de-DE').format(1234.5), new Date(0).toLocaleDateString('en-GB', { timeZone: 'UTC', dateStyle: 'long' }),
		['a10', 'a9'].sort(Intl.Collator('en', { numeric: true }).compare), new TextEncoder().encode('é').length, new TextDecoder().decode(Buffer.from('é')),
		/^\d+\./.test(page.context().browser().version())]`, `["1.234,5","1 January 1970",["a9","a10"],2,"é",true]`)
	a.gives(`const plain = await page.screenshot(), styled = await page.screenshot({ style: 'html { background: red }', animations: 'disabled' });
		return [plain.toString('hex') === styled.toString('hex'), await page.evaluate('document.adoptedStyleSheets.length')]`, `[false,0]`)
	a.gives(`const calls = [() => page.reload({ odd: 1 }), () => page.screenshot({ mask: [] }), () => page.pdf({ tagged: true }), () => page.close({ runBeforeUnload: true }),
			() => page.waitForEvent('load', { odd: 1 }), () => page.emulateMedia({ odd: 1 }), () => expect(page.locator('body')).toBeInViewport({ ratio: 1 }),
			() => page.context().storageState({ odd: 1 }), () => page.on('worker', () => {}), () => page.routeFromHAR('a.har'), () => page.context().browser().newContext()];
		const taken = [];
		for (const call of calls) if (!/is not supported/.test(await (async () => call())().catch((e) => e.message))) taken.push(String(call));
		return taken`, `[]`)
}
