package shell

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/axwright/axwright/tools"
)

// Command is a tool under its name in the shell.
type Command struct {
	Name string
	Tool tools.Signature
}

// Catalog is what a command line may hold.
type Catalog struct {
	Commands []Command
	// Builtins are the program's own commands, which keep their meaning.
	Builtins []string
	// ServerFlags says of each of the server's flags whether it takes a value.
	ServerFlags map[string]bool
}

// Commands returns a command for each of the executor's tools.
func Commands(e *tools.Executor) (commands []Command) {
	for _, tool := range e.Signatures() {
		name := strings.ReplaceAll(strings.TrimPrefix(tool.Name, "browser_"), "_", "-")
		if name == "navigate" {
			commands = append(commands, Command{"open", tool})
		}
		commands = append(commands, Command{name, tool})
	}
	return commands
}

// Is reports whether a word names the command. Replies give advice by the tool's name, so that works too.
func (c Command) Is(word string) bool { return word == c.Name || word == c.Tool.Name }

// sharedName is a builtin when it is given an argument, and a tool when not.
const sharedName = "snapshot"

func (c Catalog) isBuiltin(word string) bool {
	return word != sharedName && slices.Contains(c.Builtins, word)
}

// Listed returns the commands that help and completion offer.
func (c Catalog) Listed() []Command {
	return slices.DeleteFunc(slices.Clone(c.Commands), func(command Command) bool { return c.isBuiltin(command.Name) })
}

// names returns the content of a session's wire.Commands file.
func (c Catalog) names() []byte {
	list := []byte("\n")
	for _, command := range c.Listed() {
		list = fmt.Appendf(list, "%s\n%s\n", command.Name, command.Tool.Name)
	}
	return list
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// FlagName returns an argument's name with dashes: full-page for fullPage.
func FlagName(p tools.Parameter) string {
	return strings.ToLower(strings.ReplaceAll(wordStart.ReplaceAllString(p.Name, "$1-$2"), "_", "-"))
}

// synopsis returns the command with its positional arguments.
func (c Command) synopsis() string {
	text := c.Name
	for _, p := range c.Tool.Parameters {
		if p.Required {
			text += " " + usage(p)
		}
	}
	return text
}

func usage(p tools.Parameter) string {
	text := "--" + FlagName(p)
	switch {
	case p.Required:
		text = "<" + FlagName(p) + ">"
	case p.Type == tools.TypeObject:
		text += "=JSON"
	case p.Type == tools.TypeString:
		text += "=TEXT"
	case p.Type != tools.TypeBoolean:
		text += "=N"
	}
	if p.List {
		text += "..."
	}
	return text
}

// line is the whole usage in one line, for an error.
func (c Command) line() string {
	text := "axwright " + c.synopsis()
	for _, p := range c.Tool.Parameters {
		if !p.Required {
			text += " [" + usage(p) + "]"
		}
	}
	return text
}

func describe(p tools.Parameter) string {
	var parts []string
	add := func(when bool, text string) {
		if when {
			parts = append(parts, strings.TrimSuffix(text, ".")+".")
		}
	}
	var fields []string
	for _, field := range p.Fields {
		fields = append(fields, field.Name+map[bool]string{false: "?"}[field.Required])
	}
	add(p.Help != "", p.Help)
	add(p.Required && p.Type == tools.TypeBoolean, "true or false")
	add(fields != nil, "JSON: {"+strings.Join(fields, ", ")+"}")
	add(p.Enum != nil, "One of "+strings.Join(p.Enum, ", "))
	add(p.Default != "", "Default: "+p.Default)
	return strings.Join(parts, " ")
}

const commonHelp = `  --session=NAME	Use this session, not the folder's ($AXWRIGHT_SESSION).
  --code	Also print the Playwright code.
  --json	Print the result as JSON.

A command that starts a session takes the flags of "axwright serve --help".
`

func (c Command) help() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Usage: axwright %s [flags]\n%s\n\n", c.synopsis(), c.Tool.Description)
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, required := range []bool{true, false} {
		for _, p := range c.Tool.Parameters {
			if p.Required == required {
				fmt.Fprintf(w, "  %s\t%s\n", usage(p), describe(p))
			}
		}
	}
	fmt.Fprint(w, commonHelp)
	_ = w.Flush() // into memory
	if c.Name == sharedName {
		b.WriteString(`"axwright snapshot <url>" prints one page's snapshot, and needs no session.` + "\n")
	}
	return b.String()
}

// Overview lists the commands by capability.
func (c Catalog) Overview() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, capability := range append([]string{""}, tools.Capabilities()...) {
		fmt.Fprintf(w, "%s:\n", cmp.Or(capability, "core"))
		for _, command := range c.Listed() {
			if command.Tool.Capability == capability {
				first, _, _ := strings.Cut(command.Tool.Description, ". ")
				fmt.Fprintf(w, "  %s\t%s\n", command.synopsis(), strings.TrimSuffix(first, "."))
			}
		}
	}
	_ = w.Flush() // into memory
	return b.String() + "\n\"axwright <command> --help\" lists its flags.\n"
}
