package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/goccy/go-yaml/token"
)

// Draft is a scenario that is yet to be written.
type Draft struct {
	Name, BaseURL string
	Secrets       []string
	Steps         []Step // only Tool and Arguments count
}

// YAML writes the draft as a person would, one line a step. Load reads every
// argument back as it is here.
func (d Draft) YAML() ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "version: 1\nname: %s\n", Scalar(d.Name))
	if d.BaseURL != "" {
		fmt.Fprintf(&out, "baseUrl: %s\n", Scalar(d.BaseURL))
	}
	out.WriteString(ListLine("secrets", d.Secrets))
	out.WriteString("steps:\n")
	for _, s := range d.Steps {
		decoder := json.NewDecoder(bytes.NewReader(s.Arguments))
		decoder.UseNumber()
		arguments, err := flow(decoder)
		if err != nil {
			return nil, fmt.Errorf("the arguments of %s: %w", s.Tool, err)
		}
		out.WriteString("  - " + strings.TrimPrefix(s.Tool, toolPrefix))
		if arguments != "{}" {
			out.WriteString(": " + arguments)
		}
		out.WriteByte('\n')
	}
	return out.Bytes(), nil
}

// ListLine writes a key with its list of texts, or nothing if there are none.
func ListLine(key string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = Scalar(item)
	}
	return key + ": [" + strings.Join(quoted, ", ") + "]\n"
}

// flow writes the next JSON value in YAML's flow style.
func flow(d *json.Decoder) (string, error) {
	first, err := d.Token()
	if err != nil {
		return "", err
	}
	switch v := first.(type) {
	case nil:
		return "null", nil
	case string:
		return Scalar(strings.ReplaceAll(v, "${", "$${")), nil
	case json.Delim:
		var parts []string
		for d.More() {
			prefix := ""
			if v == '{' {
				key, _ := d.Token() // an error comes again with the value
				prefix = Scalar(fmt.Sprint(key)) + ": "
			}
			value, err := flow(d)
			if err != nil {
				return "", err
			}
			parts = append(parts, prefix+value)
		}
		last, err := d.Token()
		return fmt.Sprint(v, strings.Join(parts, ", "), last), err
	default:
		return fmt.Sprint(v), nil
	}
}

var plain = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\pL\pN_/][\pL\pN_/.@-]*( [\pL\pN][\pL\pN_/.@-]*)*$`)
})

// Scalar writes a text for any place in a YAML file, in quotes only if need be.
func Scalar(s string) string {
	if plain().MatchString(s) && !token.IsNeedQuoted(s) {
		return s
	}
	return strconv.Quote(strings.ToValidUTF8(s, "\uFFFD")) // YAML has all of Go's escapes
}
