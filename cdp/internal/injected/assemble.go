package injected

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// module is one script, without its import lines and export keywords.
type module struct {
	body    string
	imports []dependency
	// fixed and live are its exports: constants, functions and classes, and variables.
	fixed, live []string
}

type dependency struct {
	file  string
	names []string
}

// parse reads the part of the module syntax that the package comment allows.
// It drops comments that have lines to themselves, as every document parses the rest.
func parse(source string) (module, error) {
	var m module
	var body strings.Builder
	inComment := false
	for line := range strings.Lines(source) {
		text := strings.TrimSpace(line)
		if inComment || strings.HasPrefix(text, "/*") {
			var closed bool
			_, text, closed = strings.Cut(text, "*/")
			inComment = !closed
		}
		switch {
		case text == "" || strings.HasPrefix(text, "//") || worldImport.MatchString(line):
			continue
		case strings.HasPrefix(line, "import "):
			names, file, ok := strings.Cut(strings.TrimPrefix(text, "import { "), " } from './")
			if !ok {
				return m, fmt.Errorf("write %q in the form import { a, b } from './file.js'", text)
			}
			m.imports = append(m.imports, dependency{strings.TrimSuffix(file, "';"), strings.Split(names, ", ")})
			continue
		case strings.HasPrefix(line, "export "):
			text = strings.TrimPrefix(text, "export ")
			words := strings.FieldsFunc(strings.TrimPrefix(text, "async "), func(r rune) bool { return strings.ContainsRune(" *(;", r) })
			switch {
			case len(words) < 2 || !slices.Contains([]string{"const", "let", "function", "class"}, words[0]):
				return m, fmt.Errorf("cannot export %q: put export before a const, let, function or class", text)
			case words[0] == "let":
				m.live = append(m.live, words[1])
				text = strings.TrimPrefix(text, "let ")
			default:
				m.fixed = append(m.fixed, words[1])
			}
		}
		body.WriteString(text + "\n")
	}
	m.body = body.String()
	return m, nil
}

// assemble joins the modules of a folder into one script. Each runs in a function
// of its own, after those that it imports, and its exports are declared around
// them all. In a cycle, an export that is used before its module has run throws.
func assemble(folder fs.FS) (string, error) {
	files, err := fs.Glob(folder, "*.js")
	if err != nil {
		return "", err
	}
	modules := map[string]module{}
	exporters := map[string]string{}
	for _, file := range files {
		source, err := fs.ReadFile(folder, file)
		if err != nil {
			return "", err
		}
		m, err := parse(string(source))
		if err != nil {
			return "", fmt.Errorf("%s: %w", file, err)
		}
		for _, name := range slices.Concat(m.fixed, m.live) {
			if other := exporters[name]; other != "" {
				return "", fmt.Errorf("%s and %s both export %s", other, file, name)
			}
			exporters[name] = file
		}
		modules[file] = m
	}
	for _, file := range files {
		for _, from := range modules[file].imports {
			for _, name := range from.names {
				if exporters[name] != from.file {
					return "", fmt.Errorf("%s imports %s, which %s does not export", file, name, from.file)
				}
			}
		}
	}

	var script strings.Builder
	var emit func(file string)
	emit = func(file string) {
		m, waiting := modules[file]
		if !waiting {
			return
		}
		delete(modules, file)
		for _, from := range m.imports {
			emit(from.file)
		}
		for _, name := range m.live {
			fmt.Fprintf(&script, "let %s;\n", name)
		}
		fmt.Fprintf(&script, "const {%s} = (function () {\n%sreturn {%[1]s};\n})();\n", strings.Join(m.fixed, ", "), m.body)
	}
	for _, file := range files {
		emit(file)
	}
	return script.String(), nil
}
