package axtree

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// longRun is the number of like lines from which they are folded.
	longRun = 30
	// samples is how many of them stay, to show what they are like.
	samples = 4
	// A list of more than longRows rows and longRowLines lines is folded
	// between its first rows and its last, where new ones go.
	longRows, longRowLines = 50, 200
	firstRows, lastRows    = 20, 5
	// sequelLines is how much of what follows a long list is kept with it.
	sequelLines = 40
)

// spareRuns marks the children of n that a count can stand for: most options
// of a long select, and most of a long run of shapes without text.
func spareRuns(spare map[*Node]bool, n *Node) {
	if len(n.Children) > 0 && n.Children[0].noRef && (n.Role == "combobox" || n.noRef && n.Role == "group") {
		spareRun(spare, n.Children)
		return
	}
	for rest := n.Children; len(rest) > 0; {
		length := 0
		for length < len(rest) && rest[length].resembles(rest[0]) {
			length++
		}
		spareRun(spare, rest[:length])
		rest = rest[max(length, 1):]
	}
}

// spareRun marks all of a long run but its first lines and those that stand out.
func spareRun(spare map[*Node]bool, run []*Node) {
	if len(run) <= samples || countLines(run) < longRun {
		return
	}
	for i, n := range run {
		if countLines(run[:min(i, samples)]) >= samples && !n.has((*Node).standsOut) {
			spare[n] = true
		}
	}
}

// spareRows marks the middle rows of a long list, unless they are on screen or stand out.
func spareRows(spare map[*Node]bool, siblings []*Node, viewport map[Key]bool) {
	if len(siblings) <= longRows {
		return
	}
	rows := slices.DeleteFunc(slices.Clone(siblings), func(n *Node) bool { return !n.rowLike() })
	if len(rows) <= longRows || countLines(rows) <= longRowLines {
		return
	}
	wanted := func(n *Node) bool {
		return n.standsOut() && !n.noRef || viewport[n.Key] || n.Role == "heading" && n.Level <= 2 || dialogRoles[n.Role] || n.Role == "alert"
	}
	for i, n := range rows[firstRows:] {
		last := firstRows+i >= len(rows)-lastRows && !n.has((*Node).stub)
		if !last && !n.has(wanted) {
			spare[n] = true
		}
	}
}

func countLines(nodes []*Node) (lines int) {
	for _, n := range nodes {
		lines += 1 + countLines(n.Children)
	}
	return lines
}

func (n *Node) standsOut() bool {
	return n.State&(Focused|Selected|Checked|Pressed|Invalid) != 0 || strings.Contains(n.attrs, "[current") || notableLooks.MatchString(n.attrs)
}

// notableLooks are those of the few. Every row may have a dot or a bar.
var notableLooks = regexp.MustCompile(`\[looks="[^"]*\b(icon|highlighted|red)\b`)

// resembles reports whether n is a shape like other: it shows no text, and any
// label of its own is a number or a date. Icons that differ by a word do not.
func (n *Node) resembles(other *Node) bool {
	label := n.Name + n.hint
	switch {
	case n.Role != other.Role || n.Text != "" || n.url != "" || n.field || n.unread || n.Name != "" && len(n.raw.Children) > 0:
		return false
	case label != other.Name+other.hint && !strings.ContainsFunc(label, unicode.IsDigit):
		return false
	}
	return !slices.ContainsFunc(n.Children, func(c *Node) bool { return !c.resembles(n.Children[0]) })
}

// sequels returns at most limit lines that follow the long lists among nodes,
// which are in document order. That is where a paginator or a total is.
func sequels(nodes []*Node, limit int) []*Node {
	var found []*Node
	last := map[*Node]bool{} // the last line of each list
	seen := map[*Node]bool{}
	left := 0
	for _, n := range nodes {
		for a := n; a.Parent != nil && !seen[a.Parent]; a = a.Parent {
			seen[a.Parent] = true
			if end := listEnd(a.Parent.Children); end != nil {
				last[end] = true
			}
		}
		// Half a row is worse than none.
		if left > 0 && len(found) < limit && !n.has((*Node).stub) {
			found = append(found, n)
		}
		left--
		if last[n] {
			left = sequelLines
		}
	}
	return found
}

// listEnd returns the last line of the last long run of one role, or nil.
func listEnd(siblings []*Node) *Node {
	var end *Node
	length := 0
	for i, n := range siblings {
		if i > 0 && n.Role != siblings[i-1].Role {
			length = 0
		}
		length++
		// A last row that is unlike the one before is the list's footer.
		footer := length > longList && i == len(siblings)-1 && !slices.Equal(roles(n), roles(siblings[i-1]))
		if length >= longList && !footer {
			end = n
		}
	}
	for end != nil && len(end.Children) > 0 {
		end = end.Children[len(end.Children)-1]
	}
	return end
}

func roles(n *Node) (list []string) {
	for c := range n.All() {
		list = append(list, c.Role)
	}
	return list
}
