package axtree

import (
	"fmt"
	"regexp"
	"testing"
)

func TestClues(t *testing.T) {
	for pattern, want := range map[string]string{
		`(?i)Ship 09999`:      "[[09999] [ship]]",
		`button "Żółw"`:       "[[żółw]]",
		`(tea|coffee)+ \d+ ?`: "[[tea coffee]]",
		`tea|\d`:              "[]",
		`tea|link`:            "[]",
		`(tea)?x`:             "[]",
		`check.*\[level=2\]`:  "[]",
	} {
		if got := fmt.Sprint(Clues(regexp.MustCompile(pattern))); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}
