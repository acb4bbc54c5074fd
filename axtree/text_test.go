package axtree

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
)

// entries reads a snapshot back as the keys and values of its lines, in order.
func entries(snapshot string) (lines [][2]string, err error) {
	var walk func(items []any) error
	walk = func(items []any) error {
		for _, item := range items {
			if key, ok := item.(string); ok {
				lines = append(lines, [2]string{key})
				continue
			}
			pair, ok := item.(map[string]any)
			if !ok || len(pair) != 1 {
				return fmt.Errorf("%#v is not a line", item)
			}
			for key, value := range pair {
				text, isText := value.(string)
				lines = append(lines, [2]string{key, text})
				children, isList := value.([]any)
				if !isText && !isList {
					return fmt.Errorf("%s holds %#v", key, value)
				}
				if err := walk(children); err != nil {
					return err
				}
			}
		}
		return nil
	}
	var items []any
	if err = yaml.Unmarshal([]byte(snapshot), &items); err == nil {
		err = walk(items)
	}
	return lines, err
}

func TestHostileTextReadsBack(t *testing.T) {
	seeds(t, 2000, func(r *rand.Rand) error {
		name, value, words := "n"+hostile(r), hostile(r), hostile(r)
		if clean(words) == "" {
			words += "x"
		}
		doc := page(tag(2, "button", name), &el{id: 3, role: "textbox", value: value}, text(4, words))
		out := Render(show(new(Refs), doc), Options{}).Text
		lines, err := entries(out)
		breaks := strings.Count(out, "\n")
		if err != nil || len(lines) != 4 || breaks != 3 || strings.Count(out, "[ref=") != 3 || strings.Contains(out, "```") || strings.ContainsAny(out, "\r\u0085\u2028\u2029") {
			return fmt.Errorf("the structure is broken (%s):\n%s", fmt.Sprint(err), out)
		}
		var gotName string
		quoted := strings.TrimSuffix(strings.TrimPrefix(lines[1][0], "button "), " [ref=e2]")
		if err := json.Unmarshal([]byte(quoted), &gotName); err != nil {
			return fmt.Errorf("the name %s: %w", quoted, err)
		}
		got, want := [3]string{gotName, lines[2][1], lines[3][1]}, [3]string{clean(name), cleanValue(value), clean(words)}
		if got != want {
			return fmt.Errorf("read back %q, want %q, from\n%s", got, want, out)
		}
		return nil
	})
}

func TestHostileTextInSummariesAndComments(t *testing.T) {
	seeds(t, 500, func(r *rand.Rand) error {
		row := func(id int) *el {
			return tag(id, "listitem", "", text(id+1, "x"+hostile(r)), &el{id: id + 2, role: "link", name: "Open", url: "x" + hostile(r)})
		}
		doc := page(tag(2, "list", "", row(10), row(20)), tag(3, "button", ""))
		doc.Facts = []*Fact[BackendID]{{Node: 3, Traits: Traits{Hint: hostile(r), Current: hostile(r), Sorted: hostile(r)}}}
		root := show(new(Refs), doc)
		for options, want := range map[*Options][2]int{{Depth: 2}: {5, 5}, {Interactive: true}: {6, 4}} {
			out := Render(root, *options).Text
			lines, err := entries(out)
			if err != nil || len(lines) != want[0] || strings.Count(out, "\n") != want[0]-1 || strings.Count(out, "[ref=") != want[1] {
				return fmt.Errorf("the structure is broken (%s):\n%s", fmt.Sprint(err), out)
			}
		}
		return nil
	})
}

func TestLongNamesKeepKeysWithinYAMLsLimit(t *testing.T) {
	for _, unit := range []string{"a", "\x01", "': ", "😀"} {
		out := Render(show(new(Refs), page(tag(2, "button", strings.Repeat(unit, 5000)))), Options{}).Text
		if _, line, _ := strings.Cut(out, "\n"); len(line) > 1024 || !utf8.ValidString(line) || !strings.Contains(line, "[ref=e2]") {
			t.Errorf("a name of %q gives %d bytes: %s", unit, len(line), line)
		}
	}
}
