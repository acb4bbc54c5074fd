package cdp

import "sort"

// A tab's console and network logs each keep at most this much.
const (
	ringEntries = 2000
	ringBytes   = 2 << 20
)

// ring is a log that forgets its oldest entries.
type ring[T any] struct {
	entries []ringEntry[T]
	bytes   int
	total   int   // ever added
	forgot  int64 // when the newest of the forgotten entries was added
}

type ringEntry[T any] struct {
	value T
	at    int64 // by b.clock
	bytes int
}

func (r *ring[T]) add(value T, at int64, bytes int) {
	r.entries = append(r.entries, ringEntry[T]{value, at, bytes})
	r.total++
	r.grow(bytes)
}

func (r *ring[T]) grow(bytes int) {
	r.bytes += bytes
	for len(r.entries) > ringEntries || r.bytes > ringBytes && len(r.entries) > 1 {
		r.bytes, r.forgot = r.bytes-r.entries[0].bytes, r.entries[0].at
		r.entries[0] = ringEntry[T]{}
		r.entries = r.entries[1:]
	}
}

// at returns the entry that was added as number n, from 1.
func (r *ring[T]) at(n int) *ringEntry[T] {
	i := n - 1 - (r.total - len(r.entries))
	if i < 0 || i >= len(r.entries) {
		return nil
	}
	return &r.entries[i]
}

// lostSince reports whether entries from at on have been forgotten.
func (r *ring[T]) lostSince(at int64) bool { return r.total > len(r.entries) && r.forgot >= at }

func (r *ring[T]) since(at int64) []T {
	from := sort.Search(len(r.entries), func(i int) bool { return r.entries[i].at >= at })
	values := make([]T, 0, len(r.entries)-from)
	for _, e := range r.entries[from:] {
		values = append(values, e.value)
	}
	return values
}
