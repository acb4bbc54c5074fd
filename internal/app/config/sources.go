// Package config fills the flags that the command line leaves unset, from the
// environment and then from a config file in Playwright MCP's format. It works
// on kong's model, so a new flag needs nothing here.
package config

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
)

// Level is where a flag got its value. A higher level wins.
type Level int

// The levels.
const (
	FromDefault Level = iota
	fromTool          // a variable of another program, which only changes the default
	FromFile
	FromEnvironment
	FromCommandLine
)

const configFlag = "config"

type setting struct {
	items  []string // one, unless the flag is a list
	level  Level
	origin string // the variable, or the file, line and key
}

// Sources is a kong resolver for one parse. The zero value has an empty environment.
type Sources struct {
	// Environ is as os.Environ returns it.
	Environ []string

	// File and Warnings are the results, beside the flags themselves.
	File     File
	Warnings []string

	prefix    string
	flags     map[string]*kong.Flag
	settings  map[string]setting
	unflagged []shown
	err       error
}

// Parser returns a parser that uses s, with variables named PREFIX_*.
func (s *Sources) Parser(grammar any, prefix string, options ...kong.Option) *kong.Kong {
	s.prefix = prefix
	parser := kong.Must(grammar, append(options, kong.DefaultEnvars(prefix), kong.Resolvers(kong.ResolverFunc(s.resolve)),
		kong.ValueFormatter(func(v *kong.Value) string {
			if v.Flag == nil || len(v.Flag.Envs) == 0 {
				return v.Help
			}
			return strings.TrimSuffix(v.Help, ".") + " ($" + strings.Join(v.Flag.Envs, ", $") + ")."
		}))...)
	// kong would read the variables itself, take an empty one for a value, and
	// quote a bad one, secret or not. Flag.Envs keeps their names.
	for _, flag := range allFlags(parser.Model.Node) {
		flag.Tag.Envs = nil
	}
	return parser
}

func allFlags(n *kong.Node) []*kong.Flag {
	flags := slices.Clone(n.Flags)
	for _, child := range n.Children {
		flags = append(flags, allFlags(child)...)
	}
	return flags
}

func (s *Sources) resolve(ctx *kong.Context, _ *kong.Path, flag *kong.Flag) (value any, _ error) {
	if s.flags == nil {
		// Help is wanted most when the configuration is broken, so Explain reports this.
		s.err = s.load(ctx)
	}
	given := s.settings[flag.Name]
	if s.err != nil || given.level == FromDefault || s.overruled(flag) {
		return nil, nil
	}
	return token(flag, given.items), nil
}

// token returns items as kong takes them. A value that changes nothing gives
// nil, so that "isolated": false does not clash with a profile folder.
func token(flag *kong.Flag, items []string) any {
	switch {
	case isList(flag):
		list := []any{}
		for _, item := range items {
			list = append(list, item)
		}
		return list
	case items[0] == "", items[0] == "false" && flag.Target.Kind() == reflect.Bool && !flag.HasDefault:
		return nil
	}
	return items[0]
}

// overruled reports whether a flag that excludes this one is set at a higher level.
func (s *Sources) overruled(flag *kong.Flag) bool {
	for name, other := range s.flags {
		rival := slices.ContainsFunc(other.Xor, func(group string) bool { return slices.Contains(flag.Xor, group) })
		if given := s.settings[name]; rival && given.level > s.Level(flag.Name) && (given.items == nil || token(other, given.items) != nil) {
			return true
		}
	}
	return false
}

func (s *Sources) load(ctx *kong.Context) error {
	s.flags, s.settings = map[string]*kong.Flag{}, map[string]setting{}
	// Commands may share a flag's name; the selected one comes last and wins.
	for _, flag := range slices.Concat(allFlags(ctx.Model.Node), ctx.Flags()) {
		s.flags[flag.Name] = flag
	}
	var path string
	for _, step := range ctx.Path {
		if step.Flag != nil {
			s.settings[step.Flag.Name] = setting{level: FromCommandLine}
			if step.Flag.Name == configFlag {
				path, _ = ctx.FlagValue(step.Flag).(string)
			}
		}
	}
	if err := s.readEnvironment(ctx.Flags()); err != nil {
		return err
	}
	if given := s.settings[configFlag]; given.level == FromEnvironment {
		path = given.items[0]
	}
	if path == "" {
		return nil
	}
	return s.readFile(strings.TrimSpace(path))
}

// offer checks a value and keeps it, unless a higher level has set the flag.
func (s *Sources) offer(name string, given setting) error {
	flag := s.flags[name]
	if flag == nil || s.Level(name) > given.level {
		return nil
	}
	valid := true
	if flag.IsBool() { // the flag's mapper judges any other word
		if on, ok := parseBool(given.items[0]); ok {
			given.items[0] = strconv.FormatBool(on)
		}
	}
	for i, item := range given.items {
		if flag.Enum != "" {
			given.items[i] = strings.ToLower(item)
			valid = valid && flag.EnumMap()[given.items[i]]
		}
	}
	if value := token(flag, given.items); valid && value != nil {
		// The mapper alone, since Flag.Parse would mark the flag as set.
		scan := kong.Scan().PushTyped(value, kong.FlagValueToken)
		target := reflect.New(flag.Target.Type()).Elem()
		if target.Kind() == reflect.Pointer {
			target.Set(reflect.New(target.Type().Elem()))
		}
		valid = flag.Mapper.Decode(&kong.DecodeContext{Value: flag.Value, Scan: scan}, target) == nil
	}
	if !valid {
		return fmt.Errorf("%s: must be %s", given.origin, expected(flag))
	}
	s.settings[name] = given
	return nil
}

func isList(flag *kong.Flag) bool {
	return flag.IsSlice() && flag.Target.Type().Elem().Kind() == reflect.String
}

// split reads a list as the flag would, and also one item to a line.
func split(flag *kong.Flag, text string) []string {
	if !isList(flag) {
		return []string{text}
	}
	items := []string{}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == flag.Tag.Sep }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (s *Sources) warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// OnCommandLine returns the flags of the given groups that were set there.
func (s *Sources) OnCommandLine(groups ...string) (names []string) {
	for name, flag := range s.flags {
		if flag.Group != nil && slices.Contains(groups, flag.Group.Title) && s.Level(name) == FromCommandLine {
			names = append(names, "--"+name)
		}
	}
	slices.Sort(names)
	return names
}

// Level says where a flag got its value.
func (s *Sources) Level(flag string) Level { return s.settings[flag].level }

var flagName = regexp.MustCompile(`--[a-z]+(-[a-z]+)*`)

// Explain returns the error of a parse, or of a later check of the flags. One
// about a flag that was not on the command line gains the place that set it.
func (s *Sources) Explain(err error) error {
	if s.err != nil || err == nil {
		return s.err
	}
	origins := map[string]string{}
	for _, name := range flagName.FindAllString(err.Error(), -1) {
		if origin := s.settings[name[2:]].origin; origin != "" {
			origins[name] = origin
		}
	}
	for _, name := range slices.Sorted(maps.Keys(origins)) {
		err = fmt.Errorf("%w\n%s is set by %s", err, name, origins[name])
	}
	return err
}
