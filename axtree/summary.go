package axtree

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// summary says what a run of folded nodes holds.
func summary(run []*Node) string {
	if len(run) == 0 {
		return "not read yet"
	}
	var kinds, inside tally
	complete := true
	for _, n := range run {
		kinds.add(n.Role)
		for c := range n.All() {
			complete = complete && !c.unread
			switch {
			case c == n:
			case controlRoles[c.Role] || c.Role == "heading":
				inside.add(c.Role)
			case c.url != "":
				inside.add("link")
			case c.interactive:
				inside.add("clickable")
			}
		}
	}
	text := kinds.String()
	if complete && len(inside) > 0 {
		text += " (" + inside.String() + ")"
	}
	if lead := run[0].lead(); lead != "" {
		text += ", from " + Quote(Clip(lead, 40))
	}
	return text
}

type count struct {
	role string
	n    int
}

type tally []count

func (t *tally) add(role string) {
	for i := range *t {
		if (*t)[i].role == role {
			(*t)[i].n++
			return
		}
	}
	*t = append(*t, count{role, 1})
}

// String names the three commonest kinds.
func (t tally) String() string {
	slices.SortStableFunc(t, func(a, b count) int { return cmp.Compare(b.n, a.n) })
	var parts []string
	others := 0
	for i, c := range t {
		if i >= 3 {
			others += c.n
			continue
		}
		word := c.role
		if word == roleGeneric {
			word = "block"
		}
		parts = append(parts, plural(c.n, word))
	}
	if others > 0 {
		parts = append(parts, plural(others, "other"))
	}
	return strings.Join(parts, ", ")
}

func plural(n int, word string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(word, "x") || strings.HasSuffix(word, "ch") || strings.HasSuffix(word, "s"):
		word += "es"
	default:
		word += "s"
	}
	return strconv.Itoa(n) + " " + word
}
