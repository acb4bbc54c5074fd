package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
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
		if command.Hidden {
			continue
		}
		fmt.Fprintf(&b, "| `axwright %s` | %s |\n", strings.TrimSuffix(command.Summary(), " [flags]"), command.Help)
	}
	fmt.Fprintf(&b, "\nEach tool is [a command](shell.md) too. Every command takes the flags down to [Other](#other); those after it belong to one command. A flag wins over its environment variable, and that over the [config file](configuration.md). "+
		"The exit status is %d for a bad command line and %d for any other failure.\n", exitUsage, exitFailure)

	const other = "Other"
	var titles []string
	rows := map[string]string{}
	for _, f := range model.Flags {
		if f.Hidden {
			continue
		}
		title := other
		if f.Group != nil {
			if title = f.Group.Title; rows[title] == "" {
				titles = append(titles, title)
			}
		}
		rows[title] += flagRow(f)
	}
	titles = append(titles, other)
	for commands := slices.Clone(model.Children); len(commands) > 0; commands = slices.Concat(commands[0].Children, commands[1:]) {
		title := "`" + commands[0].FullPath() + "`"
		for _, f := range commands[0].Flags {
			if !f.Hidden {
				rows[title] += flagRow(f)
			}
		}
		if rows[title] != "" {
			titles = append(titles, title)
		}
	}
	for _, title := range titles {
		fmt.Fprintf(&b, "\n## %s\n\n| Flag | Environment | Meaning |\n|---|---|---|\n%s", title, rows[title])
	}
	return b.Bytes()
}

func flagRow(f *kong.Flag) string {
	usage, env := "--"+f.Name, ""
	if !f.IsBool() {
		usage += " " + f.PlaceHolder
	}
	if len(f.Envs) > 0 && f.Envs[0] != "-" {
		env = "`" + strings.Join(f.Envs, "`, `") + "`"
	}
	return fmt.Sprintf("| `%s` | %s | %s |\n", usage, env, f.Help)
}
