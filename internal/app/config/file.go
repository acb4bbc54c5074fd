package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/textfile"
)

// File is what a config file sets that no flag can.
type File struct {
	Emulation cdp.Emulation
	// Mobile and Touch are nil when the file leaves them to the device.
	Mobile, Touch *bool

	Args, WithoutArgs []string
	Env               []string
	LaunchTimeout     time.Duration

	Recording    cdp.Recording
	Certificates []cdp.ClientCertificate

	BaseURL      string
	Secrets      map[string]string
	StorageState []byte // JSON
}

// reader reads one file into its Sources.
type reader struct {
	*Sources
	dir  string
	keys []key
	seen map[string]node
}

func (s *Sources) readFile(path string) error {
	text, err := textfile.Read(path)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	return s.readText(path, dir, text)
}

func (s *Sources) readText(name, dir, text string) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("%s:1: the config file is empty. Write {} for no settings", name)
	}
	top, err := parse(name, text)
	if err != nil {
		return err
	}
	r := &reader{Sources: s, dir: dir, keys: keys(&s.File), seen: map[string]node{}}
	return r.object(top)
}

func (r *reader) object(n node) error {
	members, err := n.members()
	for i := 0; i < len(members) && err == nil; i++ {
		err = r.member(n, members[i])
	}
	return err
}

func (r *reader) member(parent, n node) error {
	path := fold(n.path)
	if earlier, ok := r.seen[path]; ok && !n.isObject() {
		r.warnf("%v is also on line %d; the later one counts", n, earlier.line)
	}
	r.seen[path] = n
	for _, k := range r.keys {
		switch known := fold(k.path); {
		case known != path && !strings.HasPrefix(known, path+"."):
			continue
		case n.is("null") && k.flag != "viewport-size":
			return nil
		case path == "browser" && n.raw[0] == '"':
			return r.flag("browser", n)
		case known != path:
			return r.object(n)
		case k.read == nil:
			return r.flag(k.flag, n)
		}
		if k.flag == "" || k.flag == "viewport-size" {
			r.unflagged = append(r.unflagged, shown{k.path, n})
		}
		return k.read(r, n)
	}
	if parent.path == "" {
		return r.ownKey(n)
	}
	return n.errorf("no such key. %s", r.advice(parent, n))
}

// ownKey reads a top-level key that is named after a flag.
func (r *reader) ownKey(n node) error {
	for name, flag := range r.flags {
		if fold(name) == fold(n.name) && len(flag.Envs) > 0 && name != configFlag {
			if n.is("null") {
				return nil
			}
			return r.flag(name, n)
		}
	}
	switch n.name {
	case "$schema":
		return nil
	case "mcpServers", "servers":
		return n.errorf("this is an MCP client's configuration. --config takes the server's own, as in docs/configuration.md")
	}
	return n.errorf("no such key. %s, and the names of flags in camel case", r.advice(node{}, n))
}

// advice says where a misplaced key belongs, or else what its parent takes.
func (r *reader) advice(parent, n node) string {
	var names []string
	depth := strings.Count(n.path, ".") - strings.Count(n.name, ".")
	for _, k := range r.keys {
		parts := strings.Split(k.path, ".")
		if fold(parts[len(parts)-1]) == fold(n.name) && parent.path != "" {
			return "It belongs at " + k.path
		}
		if len(parts) > depth && fold(strings.Join(parts[:depth], ".")) == fold(parent.path) && !slices.Contains(names, parts[depth]) {
			names = append(names, parts[depth])
		}
	}
	return "The keys here are " + strings.Join(names, ", ")
}

// flag sets a flag from the key that stands for it.
func (r *reader) flag(name string, n node) error {
	flag := r.flags[name]
	if flag == nil {
		return n.errorf("this build has no --%s", name)
	}
	var items []string
	switch {
	case flag.IsBool():
		value, err := n.boolean()
		if err != nil {
			return err
		}
		items = []string{strconv.FormatBool(value)}
	case isList(flag) && (n.isList() || n.iniLines != nil && !strings.Contains(string(n.raw), ";")):
		var err error
		if items, err = n.texts(); err != nil {
			return err
		} else if len(items) == 0 && name == "allow-tools" {
			return n.errorf("is empty, which would allow every tool. List some, or remove the key")
		}
	default:
		text, err := n.text()
		if err != nil {
			return n.errorf("must be %s", expected(flag))
		}
		items = split(flag, text)
	}
	for i, item := range items {
		items[i] = r.resolve(flag, item)
	}
	return r.set(name, n, items...)
}

func (r *reader) set(name string, n node, items ...string) error {
	return r.offer(name, setting{items: items, level: FromFile, origin: n.String()})
}

// resolve makes a relative path start from the config file's folder.
func (r *reader) resolve(flag *kong.Flag, path string) string {
	isPath := slices.Contains([]string{"FILE", "DIR", "PATH"}, flag.PlaceHolder)
	isCommand := flag.Name == "executable-path" && !strings.ContainsAny(path, `/\`)
	if !isPath || isCommand || path == "" || path == "-" {
		return path
	}
	return r.fromFolder(path)
}

func (r *reader) fromFolder(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return filepath.Join(r.dir, path)
}

// expected says what a flag's value looks like.
func expected(flag *kong.Flag) string {
	switch kind := flag.Target.Kind(); {
	case flag.IsBool():
		return "true or false"
	case flag.Enum != "":
		return "one of " + strings.Trim(strings.Join(flag.EnumSlice(), ", "), ", ")
	case flag.Target.Type() == reflect.TypeFor[time.Duration]():
		return "a time such as 90s or 15m"
	case flag.PlaceHolder == "TIME":
		return "milliseconds, or a time such as 90s or 15m"
	case flag.PlaceHolder == "MS":
		return "a whole number of milliseconds"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "a whole number"
	case isList(flag):
		return "a list of strings"
	case kind == reflect.String:
		return "a string"
	}
	return "a value for --" + flag.Name + " " + flag.PlaceHolder
}
