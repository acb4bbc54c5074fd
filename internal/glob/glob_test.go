package glob

import (
	"math/rand/v2"
	"testing"
)

// A glob matches what was made from it piece by piece, and no longer text.
func TestGlobs(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	pieces := [][]string{ // a piece of a glob, then texts that it matches
		{"-*", "-", "-a.b"}, {"-**", "-", "-a/b/c"}, {"{png,j{p,pe}g}", "png", "jpg", "jpeg"},
		{"/", "/"}, {"?a=(1)", "?a=(1)"}, {"[x]+.$^|", "[x]+.$^|"}, {",", ","}, {"ż", "ż"}, {`\*\{`, "*{"},
	}
	for range 2000 {
		glob, text := "h", "h"
		for range r.IntN(6) {
			piece := pieces[r.IntN(len(pieces))]
			glob, text = glob+piece[0], text+piece[1+r.IntN(len(piece)-1)]
		}
		match, err := Compile(glob + "!")
		if err != nil || !match.MatchString(text+"!") || match.MatchString("x"+text+"!") || match.MatchString(text+"!x") {
			t.Fatalf("%q on %q: %v, %v", glob, text, match, err)
		}
	}
	for glob, text := range map[string]string{"a/*": "a/b/c", "a.b": "axb", "a?": "ab", "{a,b}": "ab"} {
		if match, err := Compile(glob); err != nil || match.MatchString(text) {
			t.Errorf("%q should not match %q: %v", glob, text, err)
		}
	}
	for _, glob := range []string{"{a", "a}", "}a{"} {
		if _, err := Compile(glob); err == nil {
			t.Errorf("%q was taken", glob)
		}
	}
}

func TestURLs(t *testing.T) {
	for _, c := range []struct {
		pattern, url string
		want         bool
	}{
		{"**/api/**/x", "http://localhost:1/api/x", true},
		{"**/api/**/x", "http://localhost:1/api/a/b/x", true},
		{"**/api/**/x", "http://localhost:1/api/ax", false},
		{"/api/x", "http://localhost:1/api/x", true},
		{"/api/x", "http://localhost:1/v2/api/x", false},
		{"/api/x", "http://localhost:1/api/x?a", false},
		{"http://localhost:1", "http://localhost:1/", true},
		{"http://localhost:1", "http://localhost:1/a", false},
	} {
		if match, err := URL(c.pattern); err != nil || match.MatchString(c.url) != c.want {
			t.Errorf("%s on %s is not %t: %v, %v", c.pattern, c.url, c.want, match, err)
		}
	}
}
