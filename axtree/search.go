package axtree

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// excerptBytes is how much of a long text is shown around a match.
	excerptBytes = 400
	// matchLines is how much is shown below a match, or of its row.
	matchLines = 16
	// pathLines is how many ancestors are shown before the further ones are skipped.
	pathLines = 12
	// nearLines is how many neighbours on each side show with a match, if there are at most fewMatches.
	nearLines, fewMatches = 2, 10
	// neighbourLines is the size of the largest neighbour that is shown.
	neighbourLines = 4
)

// Matcher is what Search needs of a regular expression.
type Matcher interface {
	MatchString(string) bool
	FindStringIndex(string) []int
}

// Query selects the matches that Search shows.
type Query struct {
	Pattern  *regexp.Regexp
	Matcher  Matcher // in place of Pattern
	Offset   int     // matches to skip
	Limit    int     // 0 for no limit
	Budget   int     // bytes; 0 for no limit
	ClipHint string  // as in Options
}

// Matches is the result of Search.
type Matches struct {
	Output
	Total, Count int // found, and shown
}

// Search shows the lines that match, each under its ancestors and with the
// lines that a caller needs next: its row, the controls beside it, and for a few
// matches the lines around them.
func Search(root *Node, q Query) Matches {
	if q.Matcher == nil {
		q.Matcher = q.Pattern
	}
	var found []*Node
	for n := range root.All() {
		if n.matches(q.Matcher) {
			found = append(found, n)
		}
	}
	page := found[min(q.Offset, len(found)):]
	if q.Limit > 0 {
		page = page[:min(q.Limit, len(page))]
	}
	if q.Budget > 0 {
		page = page[:min(q.Budget/16+1, len(page))]
	}
	for {
		out := printMatches(root, page, q, len(found) <= fewMatches)
		if q.Budget == 0 || len(out.Text) <= q.Budget || len(page) <= 1 {
			return Matches{out, len(found), len(page)}
		}
		page = page[:max(1, min(len(page)-1, len(page)*q.Budget/len(out.Text)))]
	}
}

func (n *Node) matches(pattern Matcher) bool {
	name := n.Name
	if n.hideName {
		name = ""
	}
	for _, s := range [...]string{name, n.Text, n.url, n.placeholder} {
		if s != "" && pattern.MatchString(s) {
			return true
		}
	}
	if n.Role == roleText {
		return n.hasLooks() && pattern.MatchString(n.brackets())
	}
	line := n.Role
	if name != "" {
		line += ` "` + name + `"`
	}
	return pattern.MatchString(line + n.brackets())
}

func printMatches(root *Node, matches []*Node, q Query, few bool) Output {
	const skipped, path, whole = 1, 2, 3
	wanted := map[*Node]int{}
	want := func(n *Node) {
		lines := 0
		for c := range n.All() {
			if lines++; lines > matchLines {
				break
			}
			wanted[c] = whole
		}
		for a, up := n.Parent, 0; a != nil; a, up = a.Parent, up+1 {
			if up < pathLines || a.Parent == nil {
				wanted[a] = max(wanted[a], path)
			} else {
				wanted[a] = max(wanted[a], skipped)
			}
		}
	}
	for _, n := range matches {
		want(n)
		near := n.companions()
		if few {
			near = slices.Concat(near, n.neighbours(-1), n.neighbours(1))
		}
		for _, c := range near {
			want(c)
		}
	}
	p := printer{maxText: 2 * excerptBytes, clipHint: q.ClipHint}
	var write func(n *Node, depth int)
	write = func(n *Node, depth int) {
		open := slices.ContainsFunc(n.Children, func(c *Node) bool { return wanted[c] != 0 })
		switch {
		case wanted[n] == skipped:
			depth--
		case wanted[n] == path:
			p.ancestor("", depth, n)
		case len(n.Children) > 0 && !open:
			p.closed("", depth, n)
		default:
			short := *n
			short.Text = excerpt(n.Text, q.Matcher)
			p.node("", depth, &short, open)
		}
		rest := 0
		for i, c := range n.Children {
			if wanted[c] != 0 {
				write(c, depth+1)
				rest = i + 1
			}
		}
		if wanted[n] == whole && open && rest < len(n.Children) {
			p.fold("", depth+1, n, rest, n.Children[rest:])
		}
	}
	if len(matches) > 0 {
		write(root, 0)
	}
	return p.output()
}

// companions returns the row of n, or else the controls next to it.
func (n *Node) companions() []*Node {
	for a, up := n.Parent, 0; a != nil && up < 3; a, up = a.Parent, up+1 {
		if a.rowLike() {
			return []*Node{a}
		}
	}
	if n.Parent == nil || n.interactive || n.rowLike() {
		return nil
	}
	siblings := n.Parent.Children
	i := slices.Index(siblings, n)
	var near []*Node
	for _, c := range siblings[max(i-1, 0):min(i+3, len(siblings))] {
		if c.interactive {
			near = append(near, c)
		}
	}
	return near
}

// neighbours returns the short parts just before n, or with a step of 1 just
// after it. They may lie beside its wrapper, but a table's row stands alone.
func (n *Node) neighbours(step int) (near []*Node) {
	for up := 0; up < 3 && n.Parent != nil && n.Role != "row" && len(near) == 0; n, up = n.Parent, up+1 {
		siblings := n.Parent.Children
		for i := slices.Index(siblings, n) + step; i >= 0 && i < len(siblings) && len(near) < nearLines; i += step {
			lines := 0
			if siblings[i].has(func(c *Node) bool { lines++; return c.unread || lines > neighbourLines }) {
				return near
			}
			near = append(near, siblings[i])
		}
	}
	return near
}

func excerpt(text string, pattern Matcher) string {
	if len(text) <= excerptBytes {
		return text
	}
	if at := pattern.FindStringIndex(text); at != nil && at[0] > excerptBytes/2 {
		from := at[0] - excerptBytes/2
		for !utf8.RuneStart(text[from]) {
			from++
		}
		text = "…" + strings.TrimLeft(text[from:], " ")
	}
	return Clip(text, excerptBytes)
}
