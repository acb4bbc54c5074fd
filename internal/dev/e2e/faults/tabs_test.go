package faults_test

import (
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestNoActionLandsInAnotherTab(t *testing.T) {
	t.Parallel()
	macros := t.TempDir()
	macro := "name: allow\nparameters: []\nsteps:\n  - click: text=Done\n  - click: text=Confirm\n"
	if err := os.WriteFile(filepath.Join(macros, "allow.yaml"), []byte(macro), 0o600); err != nil {
		t.Fatal(err)
	}
	a := browsertest.Start(t, "--macros", macros)
	var mayClose, gone atomic.Bool
	a.HandleFunc("/may-close", func(w http.ResponseWriter, _ *http.Request) {
		if !mayClose.Swap(false) {
			w.WriteHeader(http.StatusNoContent)
		}
	})
	a.HandleFunc("/gone", func(http.ResponseWriter, *http.Request) { gone.Store(true) })
	a.Page("/popup", `<button>Confirm</button><button onclick="window.close()">Done</button>`)
	a.Open(`<button onclick="clicks++">Confirm</button><button onclick="popups.push(window.open('/popup'))">Open</button><script>
		var clicks = 0, popups = [];
		setInterval(async () => {
			if ((await fetch('/may-close')).status != 200) return;
			const popup = popups.find((p) => !p.closed);
			popup.addEventListener('pagehide', () => setTimeout(() => fetch('/gone'), 300));
			popup.close();
		}, 50)</script>`)
	selectPopup := func() {
		a.Click("text=Open")
		a.Do("tabs", args{"action": "select", "index": 1})
	}
	closeBetweenCalls := func() {
		mayClose.Store(true)
		browsertest.Eventually(t, "the popup has closed", func() bool { return gone.Swap(false) })
	}
	confirm, allow := args{"target": "text=Confirm"}, args{"steps": []args{{"tool": "allow"}}}
	for tool, given := range map[string]args{"click": confirm, "navigate": {"url": a.URL + "/popup"}, "tabs": {"action": "close"}, "batch": allow} {
		selectPopup()
		closeBetweenCalls()
		a.Fail(tool, given, "nothing was done", "Tab 0 is current now").Has("A tab closed", `button "Open"`)
		a.Expect("clicks", 0)
	}

	// A caller that has been told is not refused. In a batch it has not, but a macro's author knows.
	selectPopup()
	a.Click("text=Done").Has("A tab closed")
	a.Do("click", confirm)
	selectPopup()
	done, back := args{"tool": "click", "arguments": args{"target": "text=Done"}}, args{"tool": "tabs", "arguments": args{"action": "select", "index": 0}}
	a.Fail("batch", args{"steps": []args{done, {"tool": "click", "arguments": confirm}}}, "Step 2", "nothing was done")
	selectPopup()
	a.Do("batch", args{"steps": []args{done, back, {"tool": "click", "arguments": confirm}}})
	selectPopup()
	a.Do("batch", allow)
	a.Expect("clicks", 3)

	// The numbers move up when a tab closes.
	a.Click("text=Open")
	a.Click("text=Open")
	closeBetweenCalls()
	a.Fail("tabs", args{"action": "close", "index": 1}, "no longer the one that had that number")
	a.Expect("popups.map((p) => p.closed).slice(-2)", []bool{true, false})
}
