// Package seeing tests what the built binary shows of a page.
package seeing

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type args = browsertest.Args

// start gives large pages time on a busy machine: no test here waits one out.
func start(t *testing.T, flags ...string) *browsertest.Agent {
	t.Helper()
	return browsertest.Start(t, append(flags, "--timeout-action", "60000")...)
}

// recorder keeps in hits the id of each element that a trusted click reached.
const recorder = `<script>hits = []; addEventListener('click', (e) => {
	const el = e.composedPath().find((n) => n.id)
	if (el && e.isTrusted) hits.push(el.id)
}, true)</script>`

// ballast makes a page large enough to be read lazily.
var ballast = `<section aria-label=Ballast>` + strings.Repeat(`<p><i>a</i><i>b</i><i>c</i>`, 700) + `</section>`

// bothSizes runs a test on pages as they are, and with ballast after them.
func bothSizes(t *testing.T, test func(a *browsertest.Agent, tail string)) {
	t.Parallel()
	for name, tail := range map[string]string{"small": "", "large": ballast} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(start(t), tail)
		})
	}
}

var refPattern = regexp.MustCompile(` \[ref=(e\d+)\]`)

// bare returns the reply without refs, for matching several lines at once.
func bare(r browsertest.Reply) browsertest.Reply {
	r.Text = refPattern.ReplaceAllString(r.Text, "")
	return r
}

// fenced returns the content of a section's first fenced block.
func fenced(t *testing.T, r browsertest.Reply, section, language string) string {
	t.Helper()
	m := regexp.MustCompile("(?m)^(`{3,})" + language + "\n").FindStringSubmatch(r.Section(section))
	if m == nil {
		t.Fatalf("no %s block in %s:\n%.2000s", language, section, r.Text)
	}
	_, rest, _ := strings.Cut(r.Section(section), m[0])
	body, _, _ := strings.Cut(rest, "\n"+m[1])
	return body
}

// tree returns a reply's snapshot, which must be valid YAML.
func tree(t *testing.T, r browsertest.Reply) string {
	t.Helper()
	text := fenced(t, r, "Snapshot", "yaml")
	var parsed []any
	if err := yaml.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatalf("the snapshot is not YAML: %v\n%.2000s", err, text)
	}
	return text
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.Trim(want, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// clickAll clicks each line by its ref.
func clickAll(a *browsertest.Agent, r browsertest.Reply, lines ...string) {
	a.T.Helper()
	for _, line := range lines {
		a.Click(r.Ref(line))
	}
}
