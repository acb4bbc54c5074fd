package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
)

// problems gathers mistakes, so that one run reports them all.
type problems []error

func (ps *problems) addf(at Position, format string, args ...any) {
	ps.add(&Problem{at, fmt.Sprintf(format, args...)})
}

func (ps *problems) add(err error) {
	if !ps.full() && !slices.ContainsFunc(*ps, func(e error) bool { return e.Error() == err.Error() }) {
		*ps = append(*ps, err)
	}
}

// full spares the search for suggestions that nobody would see.
func (ps *problems) full() bool { return len(*ps) >= maxProblems }

func (ps *problems) err() error { return errors.Join(*ps...) }

func show(s string) string { return axtree.Quote(axtree.Clip(s, 60)) }

// fold makes baseUrl, base_url and Base-URL one name.
func fold(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
}

// match returns the valid name that name is a spelling of, or "".
func match(name string, valid []string) string {
	if slices.Contains(valid, name) {
		return name
	}
	name = fold(name)
	if i := slices.IndexFunc(valid, func(v string) bool { return fold(v) == name }); i >= 0 {
		return valid[i]
	}
	return ""
}

// suggest names the nearest valid name, and the others when they are few.
func suggest(name string, valid []string) string {
	name = fold(axtree.Clip(name, 60))
	best, least := "", 0
	for _, candidate := range valid {
		folded := fold(axtree.Clip(candidate, 60))
		d := 2 * distance(name, folded)
		if len(name) > 3 && (strings.Contains(folded, name) || strings.Contains(name, folded)) {
			d = min(d, 3) // worse than one slip, better than two
		}
		if best == "" || d < least {
			best, least = candidate, d
		}
	}
	switch {
	case best == "":
		return "There are none here"
	case least <= max(len(name)*2/3, 3):
		return "Did you mean " + best + "?"
	case len(valid) <= 12:
		return "Use " + strings.Join(valid, ", ")
	}
	return "The nearest is " + best
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					d[i][j] = min(d[i][j], d[i-2][j-2]+1)
				}
			}
		}
	}
	return d[len(a)][len(b)]
}
