package acting

import "testing"

func TestNativeDragAndDrop(t *testing.T) {
	a := start(t)
	a.open(`<style>div { padding: 20px }</style>
		<div id=crate draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'cargo'); event.dataTransfer.effectAllowed = 'move'" ondragend="note('end')">Crate</div>
		<div id=wall>Wall</div>
		<div id=picky ondragover="event.preventDefault(); event.dataTransfer.dropEffect = 'none'" ondrop="note('picky')">Picky</div>
		<p style="height:2000px"></p>
		<div id=dock ondragover="event.preventDefault()" ondrop="event.preventDefault(); note(event.dataTransfer.files[0]?.name ?? event.dataTransfer.getData('text/plain'))">Dock</div>`)
	a.drag("#crate", "#dock")
	a.logged("cargo", "end")
	for _, zone := range (list{"#wall", "#picky"}) {
		a.Fail("drag", args{"startTarget": "#crate", "endTarget": zone}, "does not accept")
		a.logged("end")
	}
	file := a.file("taxi.txt", "18")
	a.Do("drop", args{"target": "#dock", "paths": list{file}})
	a.logged("taxi.txt")
	a.Fail("drop", args{"target": "#wall", "paths": list{file}}, "does not accept")
	a.Click("#wall")
	a.logged("wall")
}

// sortable starts after a few moves, and looks at the pointer from an interval.
const sortable = `<ul id=items style="user-select:none"><li id=a>A<li id=b>B<li id=c>C<li id=d>D</ul><style>li { padding: 15px }</style>
<script>
	let held, moves, y;
	items.onpointerdown = (e) => { held = e.target; moves = 0; };
	onpointermove = (e) => { if (e.buttons === 1) { moves++; y = e.clientY; } };
	onpointerup = () => held = null;
	setInterval(() => {
		if (!held || moves < 3) return;
		items.insertBefore(held, [...items.children].find((li) => li !== held && y < li.offsetTop + li.offsetHeight / 2) ?? null);
	}, 50);
</script>`

func TestPointerDrivenList(t *testing.T) {
	a := start(t)
	a.open(sortable)
	a.drag("#a", "#c")
	a.Expect("items.textContent", "BCAD")
	a.drag("#d", "#b")
	a.Expect("items.textContent", "DBCA")
}
