//go:build soak

package faults_test

import (
	"net/http"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// The race detector multiplies memory, so this is part of make soak.
func TestFloodsGrowTheServerLittle(t *testing.T) {
	for name, flood := range map[string]string{
		"logs": `for (let i = 0; i < 200000; i++) { console.log('line', i, 'x'.repeat(100)); if (i % 1000 == 0) await fetch('/tick?' + i); }
			for (let i = 0; i < 100; i++) await Promise.all(Array.from({ length: 50 }, (_, j) => fetch('/tick?' + i + '-' + j)));`,
		"popups": `for (let i = 0; i < 50; i++) await new Promise((loaded) => { window.open('/popup').onload = loaded; });`,
	} {
		t.Run(name, func(t *testing.T) {
			a := browsertest.Start(t, "--timeout-navigation", "110000")
			a.HandleFunc("/tick", func(http.ResponseWriter, *http.Request) {})
			a.Page("/popup", "<h1>Popup</h1>")
			a.Open("<h1>Flood</h1>")
			before := browsertest.Memory(t, a.Client.PID(), "VmRSS")
			a.Do("evaluate", args{"function": "async () => {" + flood + "}"})
			a.Do("console_messages", nil)
			a.Do("network_requests", nil)
			a.Open("<h1>After</h1>").Has(`heading "After"`)
			growth := browsertest.Memory(t, a.Client.PID(), "VmHWM") - before
			t.Logf("the server's peak was %.1f MB above its start", growth)
			if growth >= 100 {
				t.Error("that is too much")
			}
		})
	}
}

func TestPopupFloodEndsAtTheTabLimit(t *testing.T) {
	a := browsertest.Start(t, "--timeout-navigation", "110000")
	a.Open("<h1>Flood</h1>")
	a.Do("evaluate", args{"function": "() => { popups = Array.from({ length: 205 }, () => window.open()) }"})
	browsertest.Eventually(t, "the surplus is closed", func() bool { return a.Eval("popups.filter((w) => w && !w.closed).length") == "199" })
}
