package scenarios

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestGesturesReplay(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--caps", "testing")
	page := a.Open(`<p id=out></p><button style="width:200px;height:50px" onclick="out.append(` + "`at ${event.offsetX};`" + `)">Pad</button>
		<input type=range aria-label=Level style="width:216px" onchange="out.append('level ' + value + ';')">
		<h2 onmouseup="out.append(getSelection() + ';')">Some <b>bold</b> words</h2>
		<section aria-label=Log style="height:100px;overflow:auto" onscrollend="scrollTop > 400 && !this.title && out.append(this.title = 'end;')"><p style="height:600px">First</p><p>Last</p></section>`)
	a.Do("click", args{"target": page.Ref(`button "Pad"`), "position": args{"x": 30, "y": 0}})
	a.Do("drag", args{"startTarget": page.Ref("slider"), "dx": 50})
	a.Do("select_text", args{"target": page.Ref("heading"), "text": "me bold"})
	a.Do("scroll", args{"target": page.Ref("region"), "until": "Last"})
	a.Do("verify_text_visible", args{"text": "at 30;level 75;me bold;end;"})
	for _, name := range []string{"in.yaml", "in.spec.ts", "test_in.py"} {
		a.Do("save_scenario", args{"filename": name}).Lacks("by hand")
	}
	has(t, read(t, a.Dir, "in.yaml"), `scroll: {target: "getByRole('region', { name: 'Log' })", until: Last}`)
	execute(t, exec.CommandContext(t.Context(), "python3", "-m", "py_compile", filepath.Join(a.Dir, "test_in.py")), 0)
	replay(t, a.Dir, 0, "in.yaml")
}
