package scenarios

import (
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestANewBarrierFailsAScenario(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Page("/", `<html lang=en><title>Shop</title><main><h1>Shop</h1><p style="color: #aaa">Old</p><img src="data:," width=30 height=30></main>`)
	dir := folder(t, map[string]string{"audit.yaml": `version: 1
steps:
  - navigate: /
  - verify_vitals: {cls: 0.1, mayShift: [.advert]}
  - verify_accessible: {max: 1, accept: [{rule: color-contrast, within: p}]}
  - verify_accessible: {accept: [{rule: color-contrast}]}
`})
	out := replay(t, dir, 1, "--base-url", site.URL, "--timeout-expect", "100", "audit.yaml")
	browsertest.Text(t, out).Has("audit.yaml:6", "image-alt").Lacks("color-contrast ×")
}
