package mcpclient

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const diffReply = "### Result\nIntro\n### A heading of the page\nMore\n" +
	"### Ran Playwright code\n```js\nawait page.getByText('Save').click();\n```\n" +
	"### Snapshot\n```diff\n" +
	`  - main [ref=e2]:
-   - button "Save" [ref=e3]
-   - button "Undo" [ref=e4]
+   - text: Save your work
+   - button "Save" [disabled] [ref=e5]
~   - 'link "Note: a" [ref=f1e6]'
` + "```\n"

func TestSection(t *testing.T) {
	for name, want := range map[string]string{
		"Result":              "Intro\n### A heading of the page\nMore",
		"Ran Playwright code": "```js\nawait page.getByText('Save').click();\n```",
		"Ran":                 "",
		"Events":              "",
	} {
		if got := (Reply{Text: diffReply}).Section(name); got != want {
			t.Errorf("Section(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestRefInDiff(t *testing.T) {
	for text, want := range map[string]string{"main": "e2", "Save": "e5", "Note: a": "f1e6", "Undo": "", "your work": ""} {
		if got, ok := (Reply{Text: diffReply}).Ref(text); got != want || ok != (want != "") {
			t.Errorf("Ref(%q) = %q, %v, want %q", text, got, ok, want)
		}
	}
}

func TestRefIgnoresPageText(t *testing.T) {
	pieces := []string{`"`, `\`, " [ref=e1]", "]", " ", "a", "```", "- "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var name strings.Builder
		for range random.IntN(8) {
			name.WriteString(pieces[random.IntN(len(pieces))])
		}
		reply := Reply{Text: fmt.Sprintf("```yaml\n- button %q [ref=e7]: %[1]s\n```", name.String())}
		if got, _ := reply.Ref("button"); got != "e7" {
			t.Fatalf("got %q, want e7 in\n%s", got, reply.Text)
		}
	}
}
