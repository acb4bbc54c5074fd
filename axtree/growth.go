package axtree

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A name changes when an element is reused for another record, but also when
// it counts something or learns a detail. This file tells the two apart.

var (
	// badge matches a count in brackets: "Inbox (3)", "[2 new] Chat".
	badge = regexp.MustCompile(`\s*[(\[]\d[\d,.]*[+kK]?( \pL+)*[)\]]\s*`)
	// tallies match the other ways to count: "3 unread", "Retry in 5s", "Issues 12".
	// A number that ends a longer name, as in "Delete order 12", names a record.
	tallies = regexp.MustCompile(`(^|\s)\d{1,3}\+?(?:%|s\b|( \pL+?)s?\b)|(^\pL+|s|[:,]) \d{1,3}\+?$`)
)

func withoutBadges(name string) string { return strings.TrimSpace(badge.ReplaceAllString(name, " ")) }

func withoutCounts(name string) string {
	return strings.TrimSpace(tallies.ReplaceAllString(withoutBadges(name), "$1$2$3"))
}

// merelyGrew reports whether n, which was shown under one name and address, is
// the same thing under its new name.
func (n *Node) merelyGrew(was, now, url string) bool {
	row, _ := n.Row()
	record := row != nil || n.rowLike() || n.Role == "option" || n.Role == "treeitem"
	switch {
	case was == "":
		return !record
	case url != n.url:
		return false
	case extends(was, now, record):
		return !n.hasPeer(func(name string) bool { return name == was }) // or the record has moved there
	}
	plain := withoutCounts
	if record && url == "" {
		plain = withoutBadges
	}
	// Where others differ only by their number, the number is the name.
	stem := plain(was)
	return hasWords(stem) && stem == plain(now) && !n.hasPeer(func(name string) bool { return plain(name) == stem })
}

// extends reports whether now is was and something more. After a record's
// name that must be set off, since "Ann Lee" is not "Ann".
func extends(was, now string, record bool) bool {
	more, ok := strings.CutPrefix(strings.TrimLeft(now, "*•● "), was)
	if !ok || more == "" {
		return ok
	}
	first, _ := utf8.DecodeRuneInString(more)
	if first != ' ' {
		return strings.HasPrefix(more, ": ") || strings.HasPrefix(more, ", ") || !hasWords(more) || first == '('
	}
	second, _ := utf8.DecodeRuneInString(more[1:])
	return !record || !unicode.IsLetter(second) && !unicode.IsDigit(second)
}

// rowMerelyCounts reports whether n's row differs from what it was only by a badge.
func (n *Node) rowMerelyCounts(was string) bool {
	row, _ := n.Row()
	stem := withoutBadges(was)
	return row != nil && hasWords(stem) && stem == withoutBadges(n.context) && !row.hasPeer(func(name string) bool { return withoutBadges(name) == stem })
}

// hasPeer reports whether another element of n's role has a name that matches.
func (n *Node) hasPeer(match func(name string) bool) bool {
	root := n
	for root.Parent != nil {
		root = root.Parent
	}
	return root.has(func(c *Node) bool { return c != n && c.Role == n.Role && match(c.identity().name) })
}
