//go:build widgets

package widgets

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// node is one line of a snapshot or of a diff.
type node struct {
	role, name, ref string
	attrs           string // such as ` [checked] [level=1]`
	text            string // what follows the colon
	mark            byte   // in a diff: '+', '-', '~' or ' '
	parent          *node
	children        []*node
}

var (
	headPattern = regexp.MustCompile(`^([/\w-]+)(?: ("(?:[^"\\]|\\.)*"))?((?: \[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\])*)(?::? # .*|: ?(.*))?$`)
	quotedHead  = regexp.MustCompile(`^'((?:[^']|'')*)'(.*)$`)
	refPattern  = regexp.MustCompile(` \[ref=(\w+)\]`)
)

// parseOutline returns a root whose descendants are the lines of text.
func parseOutline(text string, diff bool) *node {
	type level struct {
		indent int
		node   *node
	}
	root := &node{}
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
func parseItem(item string) *node {
	item, ok := strings.CutPrefix(item, "- ")
	if m := quotedHead.FindStringSubmatch(item); m != nil {
		item = strings.ReplaceAll(m[1], "''", "'") + m[2]
	}
	m := headPattern.FindStringSubmatch(item)
	if !ok || m == nil {
		return nil
	}
	n := &node{role: m[1], name: unquote(m[2]), attrs: m[3], text: unquote(m[4])}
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
func (n *node) descendants() []*node {
	var all []*node
	for _, child := range n.children {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

// target is the ref to act on: the line's own, else its nearest ancestor's.
func (n *node) target() string {
	for ; n != nil; n = n.parent {
		if n.ref != "" {
			return n.ref
		}
	}
	return ""
}

// sameAs reports whether two lines, from different replies, stand for one thing.
func (n *node) sameAs(other *node) bool {
	if n.ref != "" || other.ref != "" {
		return n.ref == other.ref
	}
	return n.role == other.role && n.name == other.name && n.text == other.text && n.target() == other.target()
}

// memory is what an agent knows of the page: the diffs since the last whole
// snapshot, newest first, and then that snapshot.
type memory []*node

// learn takes in a whole snapshot or a diff.
func (m *memory) learn(snapshot string) {
	fence, _, _ := strings.Cut(snapshot, "\n")
	switch {
	case strings.HasPrefix(snapshot, "No changes"):
	case strings.HasPrefix(fence, "```") && strings.HasSuffix(fence, "diff"):
		m.apply(parseOutline(snapshot, true))
	default:
		*m = memory{parseOutline(snapshot, false)}
	}
}

// apply corrects the older replies, so that no query matches what is gone.
func (m *memory) apply(diff *node) {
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

func (n *node) detach() {
	n.parent.children = slices.DeleteFunc(n.parent.children, func(child *node) bool { return child == n })
}

// search returns the matches in the newest reply that has any.
func (m memory) search(q query) []*node {
	for _, root := range m {
		if found := slices.DeleteFunc(root.descendants(), func(n *node) bool { return !q.matches(n) }); len(found) > 0 {
			return found
		}
	}
	return nil
}
