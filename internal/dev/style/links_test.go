package style

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// A fence may hold shorter ones, and code holds neither links nor headings.
	fencedCode = regexp.MustCompile("(?ms)^````.*?^````$|^```.*?^```$")
	localLink  = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.+)$`)
	inlineCode = regexp.MustCompile("`[^`\n]*`")
	notInSlug  = regexp.MustCompile(`[^\w -]`)
)

func prose(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return fencedCode.ReplaceAllString(string(text), "")
}

// anchors returns those that GitHub gives a page's headings.
func anchors(page string) (names []string) {
	for _, m := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return names
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	const readme = root + "/README.md"
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	for _, page := range pages {
		if name := filepath.Base(page); !strings.Contains(prose(t, readme), "](docs/"+name+")") {
			t.Errorf("the README does not link to %s", name)
		}
	}
	for _, page := range append(pages, readme) {
		for _, m := range localLink.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(t, page), ""), -1) {
			target, anchor := page, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", filepath.Base(page), filepath.Base(target), anchor)
			}
		}
	}
}
