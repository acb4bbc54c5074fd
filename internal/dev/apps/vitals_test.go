//go:build apps

package apps

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// reportVitals has the package report each change of each metric, from the start.
const reportVitals = `<script src="/web-vitals.js"></script><script>
	const reported = {};
	for (const name of ['LCP', 'CLS', 'INP', 'FCP', 'TTFB']) webVitals['on' + name]((m) => { reported[name] = m; }, { reportAllChanges: true });
	const busy = (ms) => { for (const end = performance.now() + ms; performance.now() < end;); };
	const push = (px) => document.body.insertAdjacentHTML('afterbegin', '<div style="height:' + px + 'px"></div>');
	</script>`

// readVitals names the package's figures as the reply does.
const readVitals = `() => {
	const { LCP: { attribution: lcp }, INP: { attribution: inp } } = reported;
	return {
		...Object.fromEntries(Object.values(reported).map((m) => [m.name, m.value])),
		'first byte': lcp.timeToFirstByte, 'load delay': lcp.resourceLoadDelay, load: lcp.resourceLoadDuration, 'render delay': lcp.elementRenderDelay,
		'input delay': inp.inputDelay, handlers: inp.processingDuration, presentation: inp.presentationDelay,
	};
}`

var figure = regexp.MustCompile(`[-:+] ([A-Za-z ]+) ([\d.]+)`)

func TestVitals(t *testing.T) {
	s, site := newSuite(t), browsertest.NewSite(t)
	in := s.newInspector(t, nil)
	library, err := os.ReadFile(filepath.Join(webVitals.Dir(s.libraries()), "dist", "web-vitals.attribution.iife.js"))
	must(t, err)
	site.Serve("/web-vitals.js", "text/javascript", string(library))
	padding := strings.Repeat("x", 2000) // Chrome takes a picture of few bytes for a placeholder
	site.Serve("/hero.svg", "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"><desc>`+padding+`</desc><circle r="90" cx="150" cy="100"/></svg>`)
	for name, body := range map[string]string{
		"a late picture": `<p>Words</p><img src="/hero.svg?delay=400" alt="Hero"><p>Below the picture</p>
			<button onclick="busy(250)">Go</button><script>onload = () => { window.ready = true; }</script>`,
		"two bursts of shifts": `<h1>A long heading for the day</h1><p style="height: 200px; background: #eee">Text</p><button onpointerdown="busy(150)">Go</button>
			<script>[[300, 20], [1800, 60], [2100, 90]].forEach(([ms, px]) => setTimeout(push, ms, px)); setTimeout(() => { window.ready = true; }, 2300)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			in := inspector{in.agent, t}
			holds := func(condition string) func() bool {
				return func() bool {
					return in.must("evaluate", map[string]any{"function": "() => !!(" + condition + ")"}) == "true"
				}
			}
			in.must("navigate", map[string]any{"url": site.Page("/"+strconv.Itoa(len(body)), "<!doctype html>"+reportVitals+body) + "?delay=150"})
			browsertest.Eventually(t, "the page is ready", holds("window.ready && reported.CLS?.value"))
			in.must("click", map[string]any{"target": "button"})
			browsertest.Eventually(t, "the package has an INP", holds("reported.INP?.value >= 150"))
			reply := in.must("vitals", nil)
			var want map[string]float64
			in.evaluate(readVitals, &want)
			t.Logf("%s\n%v", reply, want)
			got := map[string]float64{}
			for _, m := range figure.FindAllStringSubmatch(reply, -1) {
				got[m[1]], _ = strconv.ParseFloat(m[2], 64)
			}
			for name, value := range want {
				rounding := 1.0
				if name == "CLS" {
					rounding = 0.0001
				}
				if math.Abs(got[name]-value) > rounding {
					t.Errorf("%s is %v, and the package has %v", name, got[name], value)
				}
			}
		})
	}
}
