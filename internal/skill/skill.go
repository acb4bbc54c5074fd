// Package skill reads skills: Markdown instructions for an agent, whose front
// matter can narrow the origins and tools that it may use.
package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/textfile"
)

const (
	maxSkills = 500
	// maxBytes keeps a skill from filling a model's context.
	maxBytes = 100_000
)

// Skill is one set of instructions. An empty list sets no limit.
type Skill struct {
	Name, Description, Body        string
	Path                           string
	AllowedOrigins, BlockedOrigins []string
	AllowedTools, DeniedTools      []string
}

// Set is the skills of a folder, by name.
type Set []Skill

// Load reads every NAME/SKILL.md and NAME.md in dir. A README.md is no skill.
func Load(dir string) (Set, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var set Set
	for _, entry := range entries {
		name, path, err := locate(dir, entry.Name())
		if err != nil {
			return nil, err
		}
		if path == "" {
			continue
		}
		if len(set) == maxSkills {
			return nil, fmt.Errorf("%s holds more than %d skills", dir, maxSkills)
		}
		if twin, err := set.Find(name); err == nil {
			return nil, fmt.Errorf("%s and %s are both named %s. Rename one", twin.Path, path, name)
		}
		text, err := textfile.Read(path)
		if err != nil {
			return nil, err
		}
		s, err := parse(name, path, text)
		if err != nil {
			return nil, err
		}
		set = append(set, s)
	}
	if len(set) == 0 {
		return nil, fmt.Errorf("%s holds no skill. Put each in NAME/SKILL.md or NAME.md", dir)
	}
	return set, nil
}

// locate returns the skill's file behind an entry of dir, or "" if it is none.
func locate(dir, entry string) (name, path string, err error) {
	if strings.HasPrefix(entry, ".") || strings.EqualFold(entry, "README.md") {
		return "", "", nil
	}
	path = filepath.Join(dir, entry)
	info, err := os.Stat(path)
	if err != nil {
		return "", "", err
	}
	if !info.IsDir() {
		switch extension := filepath.Ext(entry); {
		case strings.EqualFold(entry, "SKILL.md"): // dir is the skill's own folder
			abs, err := filepath.Abs(dir)
			return filepath.Base(abs), path, err
		case strings.EqualFold(extension, ".md"):
			return strings.TrimSuffix(entry, extension), path, nil
		}
		return "", "", nil
	}
	inside, err := os.ReadDir(path)
	if i := slices.IndexFunc(inside, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), "SKILL.md") }); i >= 0 {
		return entry, filepath.Join(path, inside[i].Name()), nil
	}
	return "", "", err
}

// Find returns the skill of that name, in any letter case.
func (set Set) Find(name string) (Skill, error) {
	names := make([]string, len(set))
	for i, s := range set {
		names[i] = s.Name
		if strings.EqualFold(s.Name, strings.TrimSpace(name)) {
			return s, nil
		}
	}
	return Skill{}, fmt.Errorf("there is no skill %.80q. Use one of: %s", name, strings.Join(names, ", "))
}

var (
	frontMatter = regexp.MustCompile(`(?s)^(\s*---[ \t]*\n)(.*?\n)??[ \t]*(?:---|\.\.\.)[ \t]*(?:\n|$)`)
	opening     = regexp.MustCompile(`^\s*---[ \t]*\n`)
)

func parse(name, path, text string) (Skill, error) {
	s := Skill{Name: name, Path: path}
	if len(text) > maxBytes {
		return s, fmt.Errorf("%s has %d bytes, and a skill may have %d. Split it", path, len(text), maxBytes)
	}
	if m := frontMatter.FindStringSubmatch(text); m != nil {
		// Blank lines stand in for the opening, so that line numbers are the file's.
		if line, err := s.readFrontMatter(strings.Repeat("\n", strings.Count(m[1], "\n")) + m[2]); err != nil {
			return s, fmt.Errorf("%s:%d: %w", path, line, err)
		}
		text = text[len(m[0]):]
	} else if opening.MatchString(text) {
		return s, fmt.Errorf("%s:1: the front matter does not end. Add a line with ---", path)
	} else if at := limitKey.FindStringIndex(text); at != nil {
		return s, fmt.Errorf("%s:%d: a limit holds only in front matter, which must start the file with a line of ---", path, 1+strings.Count(text[:at[0]], "\n"))
	}
	if s.Body = strings.TrimSpace(text); s.Body == "" {
		return s, errors.New(path + " has no instructions")
	}
	firstLine, _, _ := strings.Cut(s.Body, "\n")
	s.Description = fmt.Sprintf("%.1024s", strings.Join(strings.Fields(cmp.Or(s.Description, strings.TrimLeft(firstLine, "# "))), " "))
	return s, nil
}
