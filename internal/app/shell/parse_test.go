package shell

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/shell/wire"
	"github.com/axwright/axwright/tools"
)

var catalog = Catalog{
	Commands: Commands(tools.New(tools.Config{}, nil)), Builtins: []string{"snapshot", "install"},
	ServerFlags: map[string]bool{"headless": false, "device": true},
}

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"type e5 Milk --submit":                      `{"submit":"true","target":"e5","text":"Milk"} []`,
		"browser_type --text=a=b e5 --slowly=false":  `{"slowly":"false","target":"e5","text":"a=b"} []`,
		"type e5 -- --json":                          `{"target":"e5","text":"--json"} []`,
		"--device click open a --headless":           `{"url":"a"} [--device=click --headless]`,
		"mouse-move-xy -5 7":                         `{"x":"-5","y":"7"} []`,
		"take-screenshot --fullPage":                 `{"fullPage":"true"} []`,
		"click e1 --modifiers Alt --modifiers Shift": `{"modifiers":["Alt","Shift"],"target":"e1"} []`,
		"select-option e1 a b":                       `{"target":"e1","values":["a","b"]} []`,
		"select-option e1 [1]":                       `{"target":"e1","values":["[1]"]} []`,
		`select-option e1 ["a"]`:                     `{"target":"e1","values":"[\"a\"]"} []`,
		"handle-dialog --accept":                     `{"accept":"true"} []`,
		"verify-request /a --json {} --json":         `{"json":"{}","url":"/a"} [] json`,
		"--json click e1":                            `{"target":"e1"} [] json`,
		"snapshot --depth 2":                         `{"depth":"2"} []`,
		"snapshot example.test --headless":           ErrNotATool.Error(),
		"install":                                    ErrNotATool.Error(),
		"--device click":                             ErrNotATool.Error(),
		"type e5":                                    "type needs <text>",
		"type e5 oat milk":                           `type has no place for "milk"`,
		"click e1 --sumbit":                          `click has no flag "--sumbit"`,
		"click e1 --button":                          "--button needs a value",
		"click e1 --button left --button right":      "--button is given twice",
	} {
		inv, err := catalog.Parse(strings.Fields(line))
		got := fmt.Sprintf("%s %v", inv.Arguments, inv.ServerFlags)
		if inv.JSON {
			got += " json"
		}
		if err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %s, %v; want %s", line, got, err, want)
		}
	}
}

// A tool that is added later must not hide an argument, or one of the common flags.
func TestEveryArgumentCanBeGiven(t *testing.T) {
	for _, command := range catalog.Listed() {
		line := []string{command.Name, "--session=s"}
		for _, p := range command.Tool.Parameters {
			line = append(line, "--"+FlagName(p)+"=1")
		}
		inv, err := catalog.Parse(line)
		if err != nil || inv.Session == nil || strings.Count(string(inv.Arguments), `"1"`) != len(command.Tool.Parameters) {
			t.Errorf("%q gives %s, %v", line, inv.Arguments, err)
		}
	}
}

func TestAnyLineCrossesTheWireAndIsJudged(t *testing.T) {
	words := []string{"type", "snapshot", "fill-form", "--", "-", "", "--json", "--code", "--session", "--session=", "--device", "--text", "--=", "3:a", "\xff\x00", "e1"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var line []string
		for range random.IntN(7) {
			line = append(line, words[random.IntN(len(words))])
		}
		body := wire.Request{Args: line, Folder: "/a"}.Encode()
		got, err := wire.DecodeRequest(body)
		if err != nil || fmt.Sprintf("%q", got.Args) != fmt.Sprintf("%q", line) {
			t.Fatalf("%q arrives as %q, %v", line, got.Args, err)
		}
		if _, err := wire.DecodeRequest(body[:random.IntN(len(body))]); err == nil {
			t.Fatalf("a part of %q was taken for a request", body)
		}
		inv, err := catalog.Parse(line)
		if err != nil && !errors.Is(err, ErrNotATool) && inv.Refuse(err).Code != ExitUsage || err == nil && inv.Arguments == nil {
			t.Fatalf("%q gives %+v, %v", line, inv, err)
		}
	}
}
