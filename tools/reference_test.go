package tools

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/axwright/axwright/tools/internal/args"
)

var update = flag.Bool("update", false, "rewrite the reference and the golden schemas")

// TestReference fails when a declaration and the files made from it differ.
func TestReference(t *testing.T) {
	for path, want := range map[string][]byte{"../docs/tools.md": reference(), "../testdata/tools.golden.json": goldenSchemas(t)} {
		if *update {
			if err := os.WriteFile(path, want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v). Run: go test ./tools -run TestReference -update", path, err)
		}
	}
}

func goldenSchemas(t *testing.T) []byte {
	listed := slices.DeleteFunc(New(Config{Capabilities: Capabilities()}, nil).Definitions(), func(d Definition) bool { return d.Unlisted })
	text, err := json.MarshalIndent(listed, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return append(text, '\n')
}

const referenceIntro = `# Tools

<!-- Generated from the declarations: go test ./tools -run TestReference -update -->

Names and arguments follow Playwright MCP 0.0.86.

- A target is a ref from a snapshot (~e5~) or a selector that matches one element. ~element~ describes it in words, for clients that ask permission; the tool ignores it.
- An argument that is not required may be left out, null or empty. Numbers, booleans, lists and objects may be sent as strings, and a list of one as its item. An unknown argument is an error.
- A URL may lack its scheme. It gets ~http~ for an IP address, a name with no dot, ~*.localhost~ or port 80, and ~https~ otherwise or for port 443.
- A URL pattern is a [glob](capabilities.md#globs).
- ~filename~ saves the whole result in the workspace and replies with a link. Without it, a text result is cut at %d bytes.
- A call's arguments may take %d MB and a list %d items. A batch may have %d steps.
`

// document is Markdown in which ~ stands for a backquote.
type document struct{ bytes.Buffer }

func (d *document) printf(format string, given ...any) {
	fmt.Fprintf(d, strings.ReplaceAll(format, "~", "`"), given...)
}

func reference() []byte {
	var d document
	d.printf(referenceIntro, maxText, args.MaxBytes>>20, args.MaxItems, maxBatchSteps)
	listed := slices.DeleteFunc(all(), func(t *tool) bool { return t.unlisted })
	for _, capability := range append([]string{""}, Capabilities()...) {
		if capability == "" {
			d.printf("\n## Default tools\n\n")
		} else {
			d.printf("\n## With ~--caps %s~\n\n", capability)
		}
		group := slices.DeleteFunc(slices.Clone(listed), func(t *tool) bool { return t.capability != capability })
		var links []string
		for _, t := range group {
			links = append(links, fmt.Sprintf("[%s](#%s)", strings.TrimPrefix(t.name, "browser_"), t.name))
		}
		d.printf("%s\n", strings.Join(links, ", "))
		for _, t := range group {
			d.tool(t)
		}
	}
	d.aliases()
	return d.Bytes()
}

func when(is bool, text string) string {
	if is {
		return text
	}
	return ""
}

func (d *document) tool(t *tool) {
	d.printf("\n### %s\n\n%s%s\n", t.name, t.description, when(t.effect == reads, " Read-only."))
	if len(t.params) > 0 {
		d.printf("\n| Argument | Type | Notes |\n|---|---|---|\n")
		d.params("", t.params)
	}
}

func (d *document) params(prefix string, params []args.Param) {
	for _, p := range params {
		d.printf("| ~%s%s~ | %s%s | %s |\n", prefix, p.Name, p.TypeName(), when(p.Required, ", required"), notes(p))
		if p.TypeName() == "object" {
			d.params(prefix+p.Name+".", p.Fields)
		} else {
			d.params(prefix+p.Name+"[].", p.Fields)
		}
	}
}

func notes(p args.Param) string {
	var parts []string
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text+".")
		}
	}
	add(p.Help != "", strings.NewReplacer("*", `\*`, "|", `\|`).Replace(p.Help))
	add(p.Doc != "", p.Doc)
	add(p.Enum != nil, "Values: `"+strings.Join(p.Enum, "`, `")+"`")
	add(p.Default != "", "Default: `"+p.Default+"`")
	add(p.Null != "", "Null means `"+p.Null+"`")
	if p.Min != nil && (*p.Min > 0 || p.Max != nil) {
		limits := "From " + strconv.FormatFloat(*p.Min, 'f', -1, 64)
		if p.Max != nil {
			limits += " to " + strconv.FormatFloat(*p.Max, 'f', -1, 64)
		}
		add(true, limits)
	}
	return strings.Join(parts, " ")
}

func (d *document) aliases() {
	d.printf("\n## Aliases\n\nThese work, for older clients, and are not listed.\n\n| Tool | Does |\n|---|---|\n")
	for _, t := range all() {
		if t.unlisted {
			d.printf("| ~%s~ | %s |\n", t.name, t.description)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(toolAliases)) {
		d.printf("| ~%s~ | ~browser_tabs~ with the action ~%s~. |\n", name, toolAliases[name])
	}
	d.printf("\nAn argument's alias applies in any tool that has the argument and no other of that name.\n\n| Alias | Argument |\n|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(args.Aliases)) {
		d.printf("| ~%s~ | ~%s~ |\n", name, args.Aliases[name])
	}
}
