package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/axwright/axwright/axtree"
)

var (
	//go:embed report.html
	markup string
	//go:embed report.css
	style string
)

// The pages have no script, and their policy lets none run.
var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":    func() template.CSS { return template.CSS(style) },
		"image":    dataURL,
		"lines":    diffLines,
		"indented": indented,
		"short":    shortTool,
		"brief":    brief,
		"inc":      func(i int) int { return i + 1 },
		"when":     func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
		"list":     func(steps []Step, open bool) stepList { return stepList{steps, open} },
	}).Parse(markup))
})

type stepList struct {
	Steps []Step
	Open  bool // all of them, and not only the failed
}

// WriteHTML writes the run as one page that needs no other file. Failures come first.
func (r *Run) WriteHTML(w io.Writer) error {
	sorted := *r
	order := []Status{Failed, Flaky, Skipped, Passed}
	sorted.Tests = slices.SortedStableFunc(slices.Values(r.Tests), func(a, b Test) int {
		return slices.Index(order, a.Status) - slices.Index(order, b.Status)
	})
	return pages().ExecuteTemplate(w, "run", &sorted)
}

// Timeline is steps without a verdict, such as the trace of a session.
type Timeline struct {
	Title    string
	Started  time.Time
	Duration Duration
	Notes    []string
	Steps    []Step
}

// WriteHTML writes the timeline as one page that needs no other file.
func (t *Timeline) WriteHTML(w io.Writer) error { return pages().ExecuteTemplate(w, "timeline", t) }

// Label names a step in one line.
func (s Step) Label() string {
	if s.Title != "" {
		return s.Title
	}
	return strings.TrimSpace(shortTool(s.Tool) + " " + brief(s.Arguments))
}

func shortTool(name string) string { return strings.TrimPrefix(name, "browser_") }

// brief writes arguments as "key: value, …", in their order.
func brief(arguments json.RawMessage) string {
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	var parts []string
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return ""
	}
	for decoder.More() {
		key, _ := decoder.Token()
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		name, _ := key.(string)
		text := string(value)
		_ = json.Unmarshal(value, &text) // only a string loses its quotes
		if name != "session" {           // the same in every step
			parts = append(parts, name+": "+text)
		}
	}
	return axtree.Inline(axtree.Clip(strings.Join(parts, ", "), 160))
}

func indented(arguments json.RawMessage) string {
	var out bytes.Buffer
	if json.Indent(&out, arguments, "", "  ") != nil {
		return string(arguments)
	}
	return out.String()
}

func dataURL(image []byte) template.URL {
	kind := http.DetectContentType(image)
	if !strings.HasPrefix(kind, "image/") {
		return ""
	}
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(image))
}

type diffLine struct{ Class, Text string }

// diffLines classes the lines of a reply's Snapshot section. Only inside a
// diff's fence does a leading dash mean a removal.
func diffLines(text string) []diffLine {
	var lines []diffLine
	inDiff := false
	for line := range strings.SplitSeq(text, "\n") {
		class := ""
		switch {
		case strings.HasPrefix(line, "```"):
			inDiff = line == "```diff"
			continue
		case !inDiff || line == "":
		case line[0] == '+':
			class = "added"
		case line[0] == '-':
			class = "removed"
		case line[0] == '~':
			class = "changed"
		}
		lines = append(lines, diffLine{class, line})
	}
	return lines
}
