package shell

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/tools"
)

// Invocation is a command line that has been read.
type Invocation struct {
	Command
	Arguments json.RawMessage
	// Session is the value of --session, if that was given.
	Session *string
	// ServerFlags are each one word, as --name or --name=value.
	ServerFlags      []string
	Code, JSON, Help bool
}

// ErrNotATool is a line that is for the rest of the program.
var ErrNotATool = errors.New("no tool is named")

// Word returns the index of the word that names a line's command, or -1.
func (c Catalog) Word(args []string) int {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, isFlag := strings.CutPrefix(args[i], "--")
		switch {
		case !strings.HasPrefix(args[i], "-"):
			return i
		case isFlag && (name == "session" || c.ServerFlags[name]):
			i++
		}
	}
	return -1
}

// Parse reads a line. With an error other than ErrNotATool, the invocation still
// says how that error is to be printed.
func (c Catalog) Parse(args []string) (Invocation, error) {
	at := c.Word(args)
	if at < 0 || c.isBuiltin(args[at]) {
		return Invocation{}, ErrNotATool
	}
	i := slices.IndexFunc(c.Commands, func(command Command) bool { return command.Is(args[at]) })
	if i < 0 {
		return Invocation{}, ErrNotATool
	}
	p := parser{Invocation: Invocation{Command: c.Commands[i]}, serverFlags: c.ServerFlags, values: map[string][]string{}}
	p.rest = slices.Concat(args[:at], args[at+1:])
	err := p.read()
	switch {
	case args[at] == sharedName && len(p.positional) > 0 && err == nil:
		return Invocation{}, ErrNotATool
	case p.Help:
		return p.Invocation, nil
	case err == nil:
		err = p.assign()
	}
	if err != nil {
		err = fmt.Errorf("%w\nUsage: %s", err, p.line())
	}
	return p.Invocation, err
}

type parser struct {
	Invocation
	serverFlags map[string]bool
	rest        []string
	positional  []string
	values      map[string][]string // by the argument's own name
}

// read sorts every word, and returns the first mistake. A word with one dash is
// an argument, such as a negative number.
func (p *parser) read() (first error) {
	for len(p.rest) > 0 {
		switch word := p.next(); {
		case word == "--":
			p.positional, p.rest = append(p.positional, p.rest...), nil
		case word == "-h" || word == "--help":
			p.Help = true
		case strings.HasPrefix(word, "--"):
			first = cmp.Or(first, p.flag(word))
		default:
			p.positional = append(p.positional, word)
		}
	}
	return first
}

func (p *parser) next() (word string) {
	word, p.rest = p.rest[0], p.rest[1:]
	return word
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

func (p *parser) flag(word string) error {
	name, value, joined := strings.Cut(word[2:], "=")
	i := slices.IndexFunc(p.Tool.Parameters, func(param tools.Parameter) bool {
		return strings.EqualFold(withoutSeparators.Replace(param.Name), withoutSeparators.Replace(name))
	})
	// A tool may have an argument named code or json. That one comes with a value.
	valueFollows := len(p.rest) > 0 && !strings.HasPrefix(p.rest[0], "--")
	if (name == "code" || name == "json") && !joined && (i < 0 || !valueFollows) {
		p.Code, p.JSON = p.Code || name == "code", p.JSON || name == "json"
		return nil
	}
	takesValue, known := p.serverFlags[name]
	switch {
	case i >= 0:
		takesValue = p.Tool.Parameters[i].Type != tools.TypeBoolean
	case name == "session":
		takesValue = true
	case name == "code" || name == "json":
		return fmt.Errorf("--%s takes no value", name)
	case !known:
		return fmt.Errorf("%s has no flag %.60q. Put -- before text that starts with two dashes", p.Name, "--"+name)
	}
	if takesValue && !joined {
		if len(p.rest) == 0 {
			return fmt.Errorf("--%s needs a value", name)
		}
		value, joined = p.next(), true
		word += "=" + value
	}
	switch {
	case i >= 0:
		param := p.Tool.Parameters[i]
		if !joined {
			value = "true"
		}
		if p.values[param.Name] != nil && !param.List {
			return fmt.Errorf("--%s is given twice", name)
		}
		p.values[param.Name] = append(p.values[param.Name], value)
	case name == "session":
		p.Session = &value
	default:
		p.ServerFlags = append(p.ServerFlags, word)
	}
	return nil
}

// assign gives the positional words to the required arguments, and makes the
// call's JSON. Every value stays a string: the executor's decoder knows the types.
func (p *parser) assign() (err error) {
	open := slices.DeleteFunc(slices.Clone(p.Tool.Parameters), func(param tools.Parameter) bool { return !param.Required || p.values[param.Name] != nil })
	words := p.positional
	for i, param := range open {
		if len(words) == 0 {
			return fmt.Errorf("%s needs %s", p.Name, usage(param))
		}
		n := 1
		if param.List {
			n = max(len(words)-len(open[i+1:]), 1)
		}
		p.values[param.Name], words = words[:n], words[n:]
	}
	if len(words) > 0 {
		return fmt.Errorf("%s has no place for %.60q. Optional arguments are flags, and text with spaces needs quotes", p.Name, words[0])
	}
	arguments := map[string]any{}
	for _, param := range p.Tool.Parameters {
		switch values := p.values[param.Name]; {
		case values == nil:
		case !param.List || len(values) == 1 && isList(values[0], param):
			arguments[param.Name] = values[0]
		default:
			arguments[param.Name] = values
		}
	}
	p.Arguments, err = json.Marshal(arguments)
	return err
}

// isList tells a whole list in JSON from one item, such as the label [1].
func isList(value string, param tools.Parameter) bool {
	return param.Type != tools.TypeString || json.Unmarshal([]byte(value), new([]string)) == nil
}

// Foreign picks the common flags out of a line whose tool only the session knows.
func (c Catalog) Foreign(word string, args []string) Invocation {
	c.Commands = []Command{{Name: word}}
	inv, _ := c.Parse(args) // the session judges the rest
	return inv
}
