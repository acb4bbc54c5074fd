//go:build soak

package faults_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

var soakSteps = flag.Int("steps", 2000, "how many times the page renders itself anew")

func TestSoakMemoryIsFlat(t *testing.T) {
	temp := browsertest.ShortTempDir(t)
	browser := browsertest.Wrapper(t, `exec "$browser" --js-flags=--expose-gc "$@"`)
	flags := append(browsertest.BrowserFlags(), "--isolated", "--executable-path", browser, "--timeout-action", "30000")
	a := browsertest.StartWith(t, mcpclient.Options{Args: flags, Env: []string{"TMPDIR=" + temp, "GOGC="}})
	a.Open(`<button onclick="render()">Render</button><main></main><script>
		let round = 0;
		function render() {
			const list = document.createElement('div');
			round++;
			list.innerHTML = Array.from({ length: 150 }, (_, i) => '<article><h2>Card ' + round + '-' + i + '</h2><a href="/' + i + '">Open</a></article>').join('');
			document.querySelector('main').replaceChildren(list);
			console.log('rendered', { list });
		}
	</script>`)
	step := 0
	// Memory rises between two sweeps, so a reading is the mean over the steps before it.
	reach := func(end int) (renderer, server float64) {
		const readings = 10
		for ; step < end; step++ {
			a.Click("button").Has(fmt.Sprintf("Card %d-0", step+1))
			if left := end - step - 1; left%5 != 0 || left/5 >= readings {
				continue
			}
			a.Eval("gc({ type: 'major', execution: 'async', flavor: 'last-resort' })")
			var sizes []float64
			for _, pid := range renderers(temp) {
				sizes = append(sizes, browsertest.Memory(t, pid, "RssAnon"))
			}
			renderer += slices.Max(sizes) / readings
			server += browsertest.Memory(t, a.Client.PID(), "RssAnon") / readings
		}
		t.Logf("step %d: the renderer has %.1f MB of its own, and the server %.1f MB", end, renderer, server)
		return renderer, server
	}
	renderer, server := reach(200)
	lateRenderer, lateServer := reach(*soakSteps)
	if lateRenderer > 1.3*renderer || lateServer > 1.3*server {
		t.Error("memory has grown")
	}
}
