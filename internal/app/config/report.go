package config

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/axwright/axwright/internal/plainjson"
)

const hidden = "<secret>"

// shown is a key of the file that stands for no flag.
type shown struct {
	path string
	node node
}

// tree is a JSON object whose shape the table of keys gives.
type tree map[string]any

func (t tree) put(path string, value any) {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		t[name] = value
		return
	}
	if _, ok := t[name].(tree); !ok {
		t[name] = tree{}
	}
	t[name].(tree).put(rest, value)
}

// Report returns the settings in force as a config file would hold them,
// without anything that could be a secret. Flags that are off are left out.
func (s *Sources) Report() (string, error) {
	top, paths := tree{}, map[string]string{}
	for _, k := range keys(&s.File) {
		paths[k.flag] = k.path
	}
	for _, k := range s.unflagged {
		if value, ok := k.value(); ok {
			top.put(k.path, value)
		}
	}
	for name, flag := range s.flags {
		path, theirs := paths[name]
		// Of axwright's own flags, only those that were set: the defaults are many.
		if flag.Hidden || len(flag.Envs) == 0 || flag.Target.IsZero() && !flag.HasDefault || !theirs && s.Level(name) == FromDefault {
			continue
		}
		value := flagValue(flag)
		switch name {
		case "proxy-server":
			path += ".server"
		case "proxy-bypass":
			path = launchOptions + "proxy.bypass"
		case "sandbox", "no-sandbox":
			path, value = launchOptions+"chromiumSandbox", name == "sandbox"
		case "block-service-workers":
			value = "block"
		case "viewport-size":
			var width, height int
			_, _ = fmt.Sscanf(flag.Target.String(), "%dx%d", &width, &height) // the flags' check has tidied it
			value = tree{"width": width, "height": height}
		}
		if path == "" {
			path = dash.ReplaceAllStringFunc(name, func(s string) string { return strings.ToUpper(s[1:]) })
		}
		top.put(path, value)
	}
	var b bytes.Buffer
	err := plainjson.Write(&b, top, "  ")
	return strings.TrimSpace(b.String()), err
}

var (
	dash       = regexp.MustCompile(`-.`)
	secretName = regexp.MustCompile(`token$|key$|password|header`)
	// The parts of an address that often hold a token.
	userinfo = regexp.MustCompile(`^([a-zA-Z0-9]+://)?.*@`)
	tail     = regexp.MustCompile(`^((?:[a-zA-Z0-9]+://)?[^/?#]*[/?#]).+`)
)

func hideInAddress(address string) string {
	address = userinfo.ReplaceAllString(address, "${1}"+hidden+"@")
	scheme, rest, found := strings.Cut(address, "://")
	if !found {
		return tail.ReplaceAllString(address, "${1}"+hidden)
	}
	return scheme + "://" + tail.ReplaceAllString(rest, "${1}"+hidden)
}

func flagValue(flag *kong.Flag) any {
	value := flag.Target.Interface()
	switch {
	case flag.Tag.Has("secret") || secretName.MatchString(flag.Name):
		return hidden
	case flag.PlaceHolder == "URL":
		return hideInAddress(fmt.Sprint(value))
	case flag.PlaceHolder == "TIME" && reflect.Indirect(flag.Target).CanInt():
		return time.Duration(reflect.Indirect(flag.Target).Int()).Milliseconds()
	}
	return value
}

// value works from a list of what is harmless, so that a new key is hidden until it is listed.
func (k shown) value() (any, bool) {
	name := k.path[strings.LastIndex(k.path, ".")+1:]
	switch n := k.node; {
	case name == "proxy" || name == "chromiumSandbox" || name == "viewport" && !n.is("null"):
		return nil, false // their flags show them
	case n.is("true", "false", "null") || slices.Contains([]string{"timeout", "deviceScaleFactor", "ignoreDefaultArgs"}, name):
		return n.raw, true
	case name == "screen":
		s, _ := size(n)
		return tree{"width": s.Width, "height": s.Height}, true
	case name == "geolocation":
		numbers := tree{}
		members, _ := n.members()
		for _, m := range members {
			numbers[strings.ToLower(m.name)], _ = m.number(-math.MaxInt32, math.MaxInt32)
		}
		return numbers, true
	case slices.Contains([]string{"browserName", "colorScheme", "contrast", "forcedColors", "reducedMotion"}, name):
		choice, _ := n.text()
		return strings.ToLower(choice), true
	case name == "locale" || name == "timezoneId":
		text, _ := n.text()
		return text, true
	case name == "baseURL":
		address, _ := n.text()
		return hideInAddress(address), true
	case name == "args":
		args, _ := n.texts()
		for i, arg := range args {
			if name, _, found := strings.Cut(arg, "="); found {
				args[i] = name + "=" + hidden
			}
		}
		return args, true
	case n.isObject():
		names := tree{}
		members, _ := n.members()
		for _, m := range members {
			names[m.name] = hidden
		}
		return names, true
	}
	return hidden, true
}
