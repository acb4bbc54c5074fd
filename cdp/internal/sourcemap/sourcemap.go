// Package sourcemap finds the original place of a place in generated code, and
// reads the stacks that name such places. It does no I/O.
package sourcemap

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	codec "github.com/go-sourcemap/sourcemap"
)

// MaxBytes is the size of the largest map that is read.
const MaxBytes = 64 << 20

// maxSegments bounds a map's memory, of which a segment takes 24 bytes.
const maxSegments = 4 << 20

// Map is a parsed source map.
type Map struct{ sections []section }

type section struct {
	line, column int
	mappings     *codec.Consumer
	mapped       []bool // by generated line
	sources      []source
}

type source struct {
	file, text string
	library    bool
}

// Original is a place in a source file. Line and Column count from 1.
type Original struct {
	File         string
	Line, Column int
	// Library is set for code that is not the application's own.
	Library bool

	text string // of the whole file, if the map has it
}

type document struct {
	Version    int      `json:"version"`
	SourceRoot string   `json:"sourceRoot,omitempty"`
	Sources    []string `json:"sources"`
	Contents   []string `json:"sourcesContent,omitempty"`
	Mappings   string   `json:"mappings"`
	Ignored    []int    `json:"ignoreList,omitempty"`
	OldIgnored []int    `json:"x_google_ignoreList,omitempty"`
	Sections   []part   `json:"sections,omitempty"`
}

type part struct {
	Offset struct{ Line, Column int }
	Map    document
}

// Parse reads a plain or indexed map. Its sources are relative to address.
func Parse(address string, data []byte) (*Map, error) {
	if len(data) > MaxBytes {
		return nil, errors.New("too large")
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if bytes.HasPrefix(data, []byte(")]}'")) {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var whole document
	if err := json.Unmarshal(data, &whole); err != nil {
		return nil, err
	}
	parts := whole.Sections
	if parts == nil {
		parts = []part{{Map: whole}}
	}
	m, segments := &Map{}, 0
	for _, p := range parts {
		segments += strings.Count(p.Map.Mappings, ",") + strings.Count(p.Map.Mappings, ";")
		if segments > maxSegments {
			return nil, errors.New("too many mappings")
		}
		s, err := parseSection(address, p)
		if err != nil {
			return nil, err
		}
		m.sections = append(m.sections, s)
	}
	return m, nil
}

// parseSection leaves the mappings to the library, and gives it numbers for the
// sources' names. The library drops what maps to a file's first character, and
// finds nothing past the last segment. So the mappings get a line before them,
// which moves every original line down by one, and a line after them.
func parseSection(address string, p part) (s section, err error) {
	d := p.Map
	s.line, s.column = p.Offset.Line, p.Offset.Column
	for line := range strings.SplitSeq(d.Mappings, ";") {
		s.mapped = append(s.mapped, line != "")
	}
	numbered := document{Version: d.Version, Mappings: "AACA;" + d.Mappings + ";AAAA"}
	for i, name := range d.Sources {
		numbered.Sources = append(numbered.Sources, strconv.Itoa(i))
		s.sources = append(s.sources, source{file: fileName(address, d.SourceRoot, name)})
		s.sources[i].library = IsLibrary(s.sources[i].file)
	}
	for _, i := range slices.Concat(d.Ignored, d.OldIgnored) {
		if i >= 0 && i < len(s.sources) {
			s.sources[i].library = true
		}
	}
	for i, text := range d.Contents[:min(len(d.Contents), len(s.sources))] {
		if !s.sources[i].library {
			s.sources[i].text = text
		}
	}
	data, _ := json.Marshal(numbered) // plain data
	s.mappings, err = codec.Parse("", data)
	return s, err
}

var library = regexp.MustCompile(`(^|/)(node_modules|bower_components)/|^webpack/(bootstrap|runtime|startup)|/@vite/|/@react-refresh`)

// IsLibrary reports whether a file or address is a package's, or a bundler's own.
func IsLibrary(name string) bool { return library.MatchString(name) }

// fileName returns a source's path as its developer knows it: from the project's root, where the map tells.
func fileName(address, root, name string) string {
	if root != "" && !strings.Contains(name, "://") {
		name = strings.TrimSuffix(root, "/") + "/" + name
	}
	base, baseErr := url.Parse(address)
	scheme, rest, absolute := strings.Cut(name, "://")
	switch {
	case absolute && scheme == "file":
		name = rest
	case absolute: // the host is a server's, or a bundler's name for the project
		_, name, _ = strings.Cut(rest, "/")
	case baseErr == nil && !path.IsAbs(name):
		name = strings.TrimPrefix(path.Join("/", path.Dir(base.Path), name), "/")
	}
	name, _, _ = strings.Cut(name, "?")
	return path.Clean(name)
}

// Find returns the origin of a generated line and column, which count from 0.
func (m *Map) Find(line, column int) (Original, bool) {
	for _, s := range slices.Backward(m.sections) {
		if s.line == line && s.column <= column {
			return s.find(0, column-s.column)
		}
		if s.line < line {
			return s.find(line-s.line, column)
		}
	}
	return Original{}, false
}

func (s section) find(line, column int) (_ Original, found bool) {
	if line < 0 || line >= len(s.mapped) || !s.mapped[line] {
		return Original{}, false
	}
	defer func() { _ = recover() }() // the library does not check a segment's source against the list
	number, _, line, column, found := s.mappings.Source(line+2, column)
	i, err := strconv.Atoi(number)
	if !found || err != nil || line < 2 || column < 0 {
		return Original{}, false
	}
	from := s.sources[i]
	return Original{File: from.file, Line: line - 1, Column: column + 1, Library: from.library, text: from.text}, true
}

// definition matches the ways in which a line names the function that it begins.
var definition = regexp.MustCompile(`(?:(?:export|default|async)\s+)*function\s*\*?\s*([\w$]+)\s*[(<]|([\w$]+)\s*[=:]\s*(?:async\s*)?(?:function\b\s*\*?\s*\(?|(?:\([^()]*\)|[\w$]+)\s*(?::[^=]+)?=>)|^\s*(?:(?:async|static|get|set|private|public)\s+)*([\w$]+)\s*\([^()]*\)\s*(?::[^{]+)?\{`)

// Defined returns the name of the function that begins at o, or "". running is its name in the generated code.
func (o Original) Defined(running string) string {
	if name := o.Within(running); name != "" {
		return name
	}
	number := 0
	for line := range strings.Lines(o.text) {
		number++
		if number < o.Line {
			continue
		}
		for _, at := range definition.FindAllStringSubmatchIndex(line[:min(len(line), 1000)], -1) {
			name := string(definition.ExpandString(nil, "$1$2$3", line, at))
			if at[0] < o.Column && o.Column <= at[1]+1 && name != "function" {
				return name
			}
		}
		break
	}
	return ""
}

// Within returns the name of a running function, unless a minifier or compiler has made it up.
func (o Original) Within(running string) string {
	name := running[strings.LastIndexByte(running, '.')+1:]
	if len(name) < 3 || o.text != "" && !strings.Contains(o.text, name) {
		return ""
	}
	return name
}

// Inline returns the content of a data: address.
func Inline(address string) ([]byte, error) {
	kind, content, _ := strings.Cut(address, ",")
	content, err := url.PathUnescape(content)
	if err != nil || !strings.HasSuffix(kind, ";base64") {
		return []byte(content), err
	}
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "="))
}
