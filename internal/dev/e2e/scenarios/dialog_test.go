package scenarios

import (
	"encoding/base64"
	"html"
	"image/jpeg"
	"regexp"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/report"
)

func TestAFailureOnAnAlertHasEvidence(t *testing.T) {
	t.Parallel()
	url := browsertest.NewSite(t).Page("/", `<body style="background: lime"><button onclick="alert('Card <b>declined'); document.body.style.background = 'red'">Pay</button>`)
	dir := folder(t, map[string]string{"pay.yaml": "name: Pay\nsteps:\n  - navigate: " + url + "\n  - click: button\n  - verify_text_visible: Paid\n  - click: button\n"})
	replay(t, dir, 1, "pay.yaml")
	if got := results(t, dir)["Pay"].Steps[2].Dialog; got != "alert: Card <b>declined" {
		t.Errorf("the failed step's dialog is %q", got)
	}
	page := read(t, dir, "axwright-report", report.HTMLFile)
	has(t, page, "Card &lt;b&gt;declined")
	found := regexp.MustCompile(`base64,([^"]+)`).FindStringSubmatch(page)
	if found == nil {
		t.Fatal("the report has no picture")
	}
	picture, err := jpeg.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(html.UnescapeString(found[1]))))
	must(t, err)
	if r, g, _, _ := picture.At(300, 300).RGBA(); r > 0x4000 || g < 0xc000 {
		t.Errorf("the picture is not of the page as the alert found it: %v", picture.At(300, 300))
	}
}
