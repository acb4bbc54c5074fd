// Package ring is a log that forgets its oldest entries.
package ring

import (
	"slices"
	"sort"
)

// A log keeps at most this much.
const (
	MaxEntries = 2000
	maxBytes   = 2 << 20
)

// Log numbers its entries from 1. The zero value is empty.
type Log[T any] struct {
	values []T
	stamps []stamp
	bytes  int
	total  int
	forgot int64 // when the newest of the forgotten entries was added
}

type stamp struct {
	at    int64
	bytes int
}

// Add appends a value of about so many bytes. at never decreases.
func (l *Log[T]) Add(value T, at int64, bytes int) {
	l.values, l.stamps = append(l.values, value), append(l.stamps, stamp{at: at})
	l.total++
	l.Grow(l.total, bytes)
}

// Grow counts more bytes for entry n, if that is still kept.
func (l *Log[T]) Grow(n, bytes int) {
	if i, ok := l.index(n); ok {
		l.stamps[i].bytes += bytes
		l.bytes += bytes
	}
	for len(l.values) > MaxEntries || l.bytes > maxBytes && len(l.values) > 1 {
		l.bytes, l.forgot = l.bytes-l.stamps[0].bytes, l.stamps[0].at
		clear(l.values[:1])
		l.values, l.stamps = l.values[1:], l.stamps[1:]
	}
}

func (l *Log[T]) index(n int) (i int, kept bool) {
	i = n - 1 - (l.total - len(l.values))
	return i, i >= 0 && i < len(l.values)
}

// Total counts the entries that were ever added.
func (l *Log[T]) Total() int { return l.total }

// At returns entry n, if that is still kept.
func (l *Log[T]) At(n int) (value T, kept bool) {
	if i, ok := l.index(n); ok {
		return l.values[i], true
	}
	return value, false
}

// All returns what is kept, oldest first. It is valid until the log changes.
func (l *Log[T]) All() []T { return l.values }

// Unread is All without the first *read entries ever added, and moves that mark to the end.
func (l *Log[T]) Unread(read *int) (values []T, forgotten int) {
	added := l.total - *read
	kept := min(added, len(l.values))
	*read = l.total
	return l.values[len(l.values)-kept:], added - kept
}

// Since returns a copy of what was added at or after at.
func (l *Log[T]) Since(at int64) []T {
	return slices.Clone(l.values[sort.Search(len(l.stamps), func(i int) bool { return l.stamps[i].at >= at }):])
}

// LostSince reports whether Since lacks entries that have been forgotten.
func (l *Log[T]) LostSince(at int64) bool { return l.total > len(l.values) && l.forgot >= at }
