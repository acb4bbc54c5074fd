package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
)

// render writes the text and its sections from r.Reply.
func (r *Result) render() {
	reply := r.Reply
	var snapshots, modals, events []string
	for _, s := range reply.Snapshots {
		snapshots = append(snapshots, s.lines()...)
	}
	for _, m := range reply.Modals {
		modals = append(modals, m.line())
	}
	for _, e := range reply.Events {
		events = append(events, "- "+e.String())
	}
	if reply.tabsListed {
		reply.Tabs = nil
	}
	var text []string
	section := func(title string, lines ...string) (body string) {
		body = strings.Join(lines, "\n")
		if len(lines) > 0 {
			text = append(text, "### "+title+"\n"+body)
		}
		return body
	}
	if reply.Error != "" {
		r.Error = section("Error", reply.Error)
	}
	r.Value = section("Result", reply.Results...)
	if code := reply.Code; code != nil {
		section("Ran Playwright code", fence(strings.Replace(code.Language, "typescript", "js", 1), code.Text))
	}
	section("Open tabs", tabLines(reply.Tabs)...)
	if reply.Page != nil && !reply.pageKnown {
		section("Page", reply.Page.lines()...)
	}
	section("Modal state", modals...)
	r.Snapshot = section("Snapshot", snapshots...)
	r.Events = section("Events", events...)
	r.Text = cmp.Or(strings.Join(text, "\n"), "### Result\nDone.")
}

func (p Page) lines() []string {
	lines := []string{"- Page URL: " + inline(p.URL, 2000)}
	if p.Title != "" {
		lines = append(lines, "- Page Title: "+inline(p.Title, 300))
	}
	if p.Status >= 400 {
		lines = append(lines, fmt.Sprintf("- HTTP status: %d", p.Status))
	}
	if p.Errors+p.Warnings > 0 {
		lines = append(lines, fmt.Sprintf("- Console: %d errors, %d warnings", p.Errors, p.Warnings))
	}
	return lines
}

func quote(text string, limit int) string  { return axtree.Quote(axtree.Clip(text, limit)) }
func inline(text string, limit int) string { return axtree.Inline(axtree.Clip(text, limit)) }

// maxTabsListed keeps a browser with hundreds of tabs from flooding each reply.
const maxTabsListed = 100

func tabLine(index int, t Tab) string {
	mark := ""
	if t.Current {
		mark = "(current) "
	}
	title := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(inline(t.Title, 100))
	line := fmt.Sprintf("- %d: %s[%s](%s)", index, mark, title, inline(t.URL, 200))
	if t.IsolatedContext != "" {
		line += " [isolatedContext=" + quote(t.IsolatedContext, 60) + "]"
	}
	if t.Crashed {
		line += " [crashed]"
	}
	return line
}

func tabLines(tabs []Tab) (lines []string) {
	for i, t := range tabs {
		if t.Current || i < maxTabsListed {
			lines = append(lines, tabLine(i, t))
		}
	}
	if len(tabs) > len(lines) {
		lines = append(lines, fmt.Sprintf("- and more, up to index %d", len(tabs)-1))
	}
	return lines
}

func (m Modal) line() string {
	if m.Kind == ModalFileChooser {
		return "- [File chooser]: can be handled by browser_file_upload"
	}
	if m.Kind == ModalPrompt {
		return fmt.Sprintf("- [Browser prompt]: %s, and gets no input. %s", m.Message, promptAdvice)
	}
	return fmt.Sprintf("- [%q dialog with message %s]: can be handled by browser_handle_dialog", m.Type, quote(m.Message, 1000))
}

func (s Snapshot) lines() []string {
	text := "No changes."
	switch s.Kind {
	case SnapshotTree:
		text = "```yaml\n" + s.Text + "\n```"
	case SnapshotDiff:
		text = "```diff\n" + s.Text + "\n```"
	case SnapshotFile:
		text = link("Snapshot", s.Text)
	case SnapshotFailed:
		text = "Not taken: " + s.Text + "."
	}
	return append([]string{text}, s.Notes...)
}

// String returns the event as a reply words it.
func (e Event) String() string {
	if e.Repeats == 0 {
		return e.Text
	}
	return fmt.Sprintf("%s (%d times)", e.Text, e.Repeats+1)
}

func link(title, path string) string { return "- [" + title + "](" + path + ")" }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// proseWords get a capital at the start of an error. Any other word may be a
// role, an argument or a tool, whose spelling matters.
var proseWords = []string{"a", "an", "the", "this", "there", "no", "nothing", "could", "give", "step", "field", "cannot"}

// sentence writes an error for an agent.
func sentence(err error) string {
	if errors.Is(err, context.Canceled) {
		return "The call was cancelled."
	}
	text := err.Error()
	if first, _, _ := strings.Cut(text, " "); slices.Contains(proseWords, first) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if !strings.Contains(text, "\n") && !strings.HasSuffix(text, ".") {
		text += "."
	}
	return defuse(text)
}

var structure = regexp.MustCompile("(?m)^(### |```)")

// defuse indents the lines of foreign text that would start a section or a
// fence. Markdown reads them as before.
func defuse(text string) string { return structure.ReplaceAllString(text, " $1") }

var backticks = regexp.MustCompile("`{3,}")

// fence wraps text from a page so that it cannot end its own block.
func fence(language, text string) string {
	mark := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(mark) {
			mark = run + "`"
		}
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n").Replace(text)
	return mark + language + "\n" + defuse(text) + "\n" + mark
}
