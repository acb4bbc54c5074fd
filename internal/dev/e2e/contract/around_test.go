package contract_test

import (
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestRepliesHaveWhatIsAskedNext(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.HandleFunc("/late", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = http.NewResponseController(w).Flush() // the headers go first
		time.Sleep(700 * time.Millisecond)
		_, _ = io.WriteString(w, `"arrived"`)
	})
	a.Open(`<p>Far above</p><p>1</p><p>2</p><h2>Order number</h2><p>AB-12</p><dl><dt>Total due<dd>41.20</dl>
		<form><label>Zip <input></label><p>Five digits needed</p></form>`)
	a.Do("find", args{"text": "Order number"}).Has("AB-12").Lacks("Far above")
	a.Do("find", args{"text": "Total due"}).Has("41.20")
	a.Do("find", args{"text": "Zip"}).Has("Five digits needed")
	a.Do("find", args{"regex": `/(?<=ab-)\d+/i`}).Has("Found 1 match", "AB-12")

	a.Eval(`fetch('/late').then((response) => response.status)`)
	a.Do("network_requests", args{"filter": `^(?!.*page)`, "static": true}).Has("2. [GET]").Lacks("/page1")
	a.Do("network_request", args{"index": 2, "part": "response-body"}).Has(`"arrived"`)
}
