// Package outline reads the snapshots and diffs of axwright and Playwright MCP
// as an agent would, and picks lines from them.
package outline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Node is one line of a snapshot or of a diff.
type Node struct {
	role, name, ref string
	attrs           string // such as ` [checked] [level=1]`
	text            string // what follows the colon
	mark            byte   // in a diff: '+', '-', '~' or ' '
	parent          *Node
	children        []*Node
}

var (
	headPattern = regexp.MustCompile(`^([/\w-]+)(?: ("(?:[^"\\]|\\.)*"))?((?: \[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\])*)(?::? # .*|: ?(.*))?$`)
	quotedHead  = regexp.MustCompile(`^'((?:[^']|'')*)'(.*)$`)
	refPattern  = regexp.MustCompile(` \[ref=(\w+)\]`)
)

// parseOutline returns a root whose descendants are the lines of text.
func parseOutline(text string, diff bool) *Node {
	type level struct {
		indent int
		node   *Node
	}
	root := &Node{}
	open := []level{{-1, root}}
	for line := range strings.SplitSeq(text, "\n") {
		mark := byte(' ')
		if diff && len(line) > 2 {
			mark, line = line[0], line[2:]
		}
		item := strings.TrimLeft(line, " ")
		n := parseItem(item)
		if n == nil {
			continue
		}
		indent := len(line) - len(item)
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		n.mark, n.parent = mark, open[len(open)-1].node
		n.parent.children = append(n.parent.children, n)
		open = append(open, level{indent, n})
	}
	return root
}

// parseItem returns nil for a line that is no snapshot line, such as a fence.
func parseItem(item string) *Node {
	item, ok := strings.CutPrefix(item, "- ")
	if m := quotedHead.FindStringSubmatch(item); m != nil {
		item = strings.ReplaceAll(m[1], "''", "'") + m[2]
	}
	m := headPattern.FindStringSubmatch(item)
	if !ok || m == nil {
		return nil
	}
	n := &Node{role: m[1], name: unquote(m[2]), attrs: m[3], text: unquote(m[4])}
	if ref := refPattern.FindStringSubmatch(n.attrs); ref != nil {
		n.ref = ref[1]
	}
	return n
}

func unquote(s string) string {
	if len(s) > 1 && s[0] == '\'' && s[len(s)-1] == '\'' {
		return strings.ReplaceAll(s[1:len(s)-1], "''", "'")
	}
	if plain, err := strconv.Unquote(s); err == nil && s[0] == '"' {
		return plain
	}
	return s
}

// descendants lists the lines under n in reading order.
func (n *Node) descendants() []*Node {
	var all []*Node
	for _, child := range n.children {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

// Target is the ref to act on: the line's own, else its nearest ancestor's.
func (n *Node) Target() string {
	for ; n != nil; n = n.parent {
		if n.ref != "" {
			return n.ref
		}
	}
	return ""
}

// sameAs reports whether two lines, from different replies, stand for one thing.
func (n *Node) sameAs(other *Node) bool {
	if n.ref != "" || other.ref != "" {
		return n.ref == other.ref
	}
	return n.role == other.role && n.name == other.name && n.text == other.text && n.Target() == other.Target()
}

// Memory is what an agent knows of the page: the diffs since the last whole
// snapshot, newest first, and then that snapshot.
type Memory []*Node

// Learn takes in a whole snapshot or a diff.
func (m *Memory) Learn(snapshot string) {
	fence, _, _ := strings.Cut(snapshot, "\n")
	switch {
	case strings.HasPrefix(snapshot, "No changes"):
	case strings.HasPrefix(fence, "```") && strings.HasSuffix(fence, "diff"):
		m.apply(parseOutline(snapshot, true))
	default:
		*m = Memory{parseOutline(snapshot, false)}
	}
}

// LearnPart takes in lines that leave the rest of the page as it was, such as search results.
func (m *Memory) LearnPart(lines string) {
	*m = slices.Insert(*m, 0, parseOutline(lines, false))
}

// Folded reports whether a part of the page was left out of what has been read.
func (m Memory) Folded() bool {
	return m.Search(Role("folded").Or(Attr("folded"))) != nil
}

// apply corrects the older replies, so that no query matches what is gone.
func (m *Memory) apply(diff *Node) {
	for _, change := range diff.descendants() {
		if change.mark == ' ' {
			continue
		}
		for _, older := range *m {
			for _, n := range older.descendants() {
				switch {
				case !n.sameAs(change):
				case change.mark == '-':
					n.detach()
				default:
					n.role, n.name, n.attrs, n.text = change.role, change.name, change.attrs, change.text
				}
			}
		}
	}
	for _, change := range diff.descendants() {
		if change.mark == '-' {
			change.detach()
		}
	}
	*m = slices.Insert(*m, 0, diff)
}

func (n *Node) detach() {
	n.parent.children = slices.DeleteFunc(n.parent.children, func(child *Node) bool { return child == n })
}

// Search returns the matches in the newest reply that has any.
func (m Memory) Search(q Query) []*Node {
	for _, root := range m {
		if found := slices.DeleteFunc(root.descendants(), func(n *Node) bool { return !q.matches(n) }); len(found) > 0 {
			return found
		}
	}
	return nil
}
