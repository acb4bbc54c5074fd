package acting

import "testing"

func TestARangeCommitsOnRelease(t *testing.T) {
	a := start(t)
	a.open(`<script>done = {}; const commit = (el) => done[el.id] = el.value</script>
		<p><input id=pointer type=range max=50 value=10 onpointerup="commit(this)">
		<p><input id=key type=range max=50 value=10 onkeyup="commit(this)">
		<p><input id=fine type=range max=1000000 onmouseup="commit(this)">
		<p><input id=low type=range min=-5 max=5 step=0.5 dir=rtl onchange="event.isTrusted && commit(this)">
		<p><input id=upright type=range style="writing-mode:vertical-lr" onpointerup="commit(this)">
		<p><input id=painted type=range style="opacity:0" onpointerup="commit(this)">`)
	a.Do("fill_form", form("#pointer", "25", "#key", "50", "#fine", "765432", "#low", "-5", "#upright", "3", "#painted", "81")).Lacks(remarks)
	a.Expect("done", map[string]string{"pointer": "25", "key": "50", "fine": "765432", "low": "-5", "upright": "3", "painted": "81"})
}

// ariaSliders makes a slider of each track, with the ways to move it that its class names.
const ariaSliders = `<style>.track { position: relative; width: 300px; height: 6px; margin: 30px; background: gray; user-select: none }
	[role=slider] { position: absolute; width: 16px; height: 16px; margin: -5px -8px; background: blue }</style>
<script>
	window.done = {}, window.presses = 0;
	for (const track of document.querySelectorAll('.track')) {
		const max = +track.dataset.max, has = (way) => track.classList.contains(way);
		track.innerHTML = '<div role=slider tabindex=0 aria-valuemin=0 aria-valuemax=' + max + '></div>';
		const thumb = track.firstChild;
		const set = (value) => thumb.style.left = (thumb.ariaValueNow = Math.min(Math.max(Math.round(value), 0), max)) / max * 100 + '%';
		set(max / 10);
		thumb.onpointerdown = (e) => has('drag') && thumb.setPointerCapture(e.pointerId);
		thumb.onmousemove = (e) => has('drag') && e.buttons && set((e.clientX - track.offsetLeft) / 300 * max);
		thumb.onkeydown = (e) => {
			presses++;
			const step = has('keys') && { ArrowRight: 1, ArrowLeft: -1, PageUp: 100, PageDown: -100, End: max, Home: -max }[e.key];
			if (step) set(+thumb.ariaValueNow + step);
		};
		thumb.onkeyup = thumb.onpointerup = () => done[track.id] = thumb.ariaValueNow;
	}
</script>`

func TestAFarSliderTakesFewKeys(t *testing.T) {
	a := start(t)
	a.open(`<div id=both class="track drag keys" data-max=50000></div><div id=drag class="track drag" data-max=100></div>
		<div id=keys class="track keys" data-max=10000></div><div id=stuck class=track data-max=100></div>` + ariaSliders)
	a.Do("fill_form", form("#both > *", "43210", "#drag > *", "77", "#keys > *", "9321")).Lacks(remarks)
	a.Expect("done", map[string]string{"both": "43210", "drag": "77", "keys": "9321"})
	a.Expect("presses < 150", true)
	a.Fail("fill_form", form("#drag > *", "101"), "from 0 to 100")
	a.Fail("fill_form", form("#stuck > *", "50"), "came to 10, not to 50")
}

func TestARangeInsideAWidgetsThumbIsNotTheBrowsers(t *testing.T) {
	a := start(t)
	a.open(`<div id=kit class="track drag" data-max=100></div>` + ariaSliders + `<script>
		const thumb = kit.firstChild;
		thumb.innerHTML = '<input type=range value=10 style="width:100%;height:100%;margin:0;clip-path:inset(50%)">';
		thumb.addEventListener('mousemove', () => thumb.firstChild.value = thumb.ariaValueNow);
	</script>`)
	a.Do("fill_form", form("input", "64")).Lacks(remarks)
	a.Expect("done.kit", "64")
}
