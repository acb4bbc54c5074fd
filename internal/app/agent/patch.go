package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/axwright/axwright/internal/scenario"
)

// patchTarget returns a unified diff that changes one locator of a file and no
// other byte, so it applies whatever the file's line endings are.
func patchTarget(path string, old scenario.Target, locator string) (string, error) {
	data, err := os.ReadFile(path)
	lines := slices.Collect(strings.Lines(string(data)))
	switch {
	case err != nil:
		return "", err
	case !utf8.Valid(data) || slices.Contains(data, 0):
		return "", errors.New("the file is not UTF-8")
	case old.Written != old.Value:
		return "", errors.New("the locator is made from a variable")
	case old.Line < 1 || old.Line > len(lines):
		return "", errors.New("the locator's line is not in the file")
	}
	at := old.Line - 1
	changed, ok := replaceScalar(lines[at], old.Written, scenario.Scalar(strings.ReplaceAll(locator, "${", "$${")))
	if !ok {
		return "", errors.New("the locator does not stand once, and alone, on its line")
	}
	const around = 3
	from, to := max(0, at-around), min(len(lines), at+around+1)
	var b strings.Builder
	name := patchName(path)
	fmt.Fprintf(&b, "--- a/%s\t\n+++ b/%s\t\n@@ -%[3]d,%[4]d +%[3]d,%[4]d @@\n", name, name, from+1, to-from)
	write := func(mark string, lines ...string) {
		for _, line := range lines {
			b.WriteString(mark + line)
			if !strings.HasSuffix(line, "\n") {
				b.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	write(" ", lines[from:at]...)
	write("-", lines[at])
	write("+", changed)
	write(" ", lines[at+1:to]...)
	return b.String(), nil
}

// replaceScalar replaces a value that is written exactly once on a line of YAML.
// A line with an anchor is left alone, as a verification may refer to it.
func replaceScalar(line, value, replacement string) (string, bool) {
	var found []string
	for _, form := range []string{strconv.Quote(value), "'" + strings.ReplaceAll(value, "'", "''") + "'", value} {
		for at := range len(line) {
			if !strings.HasPrefix(line[at:], form) {
				continue
			}
			before, after := strings.TrimRight(line[:at], " \t"), line[at+len(form):]
			if rest := strings.TrimSpace(after); strings.HasSuffix(before, ":") && !strings.Contains(before, ": &") && (rest == "" || strings.ContainsRune(",}#", rune(rest[0]))) {
				found = append(found, line[:at]+replacement+after)
			}
		}
	}
	if len(found) != 1 {
		return "", false
	}
	return found[0], true
}

// patchName is the path from the working folder, where the patch is applied.
func patchName(path string) string {
	if dir, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(dir, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}
