package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

var update = flag.Bool("update", false, "rewrite the reference")

// TestReference fails when the flags and their page differ.
func TestReference(t *testing.T) {
	const path = "../../docs/flags.md"
	want := reference(newParser(&cli{}).Model)
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v). Run: go test ./cmd/axwright -run TestReference -update", path, err)
	}
}

func reference(model *kong.Application) []byte {
	var b bytes.Buffer
	b.WriteString("# Commands and flags\n\n<!-- Generated from the declarations: go test ./cmd/axwright -run TestReference -update -->\n\n")
	b.WriteString("| Command | Does |\n|---|---|\n")
	for _, command := range model.Children {
		fmt.Fprintf(&b, "| `axwright %s` | %s |\n", strings.TrimSuffix(command.Summary(), " [flags]"), command.Help)
	}
	fmt.Fprintf(&b, "\nEvery command takes every flag. A flag wins over its environment variable, and that over the [config file](configuration.md). "+
		"The exit status is %d for a bad command line and %d for any other failure.\n", exitUsage, exitFailure)

	const other = "Other"
	var titles []string
	rows := map[string]string{}
	for _, f := range model.Flags {
		if f.Hidden {
			continue
		}
		title, usage, env := other, "--"+f.Name, ""
		if f.Group != nil {
			if title = f.Group.Title; rows[title] == "" {
				titles = append(titles, title)
			}
		}
		if !f.IsBool() {
			usage += " " + f.PlaceHolder
		}
		if len(f.Envs) > 0 && f.Envs[0] != "-" {
			env = "`" + strings.Join(f.Envs, "`, `") + "`"
		}
		rows[title] += fmt.Sprintf("| `%s` | %s | %s |\n", usage, env, f.Help)
	}
	for _, title := range append(titles, other) {
		fmt.Fprintf(&b, "\n## %s\n\n| Flag | Environment | Meaning |\n|---|---|---|\n%s", title, rows[title])
	}
	return b.Bytes()
}
