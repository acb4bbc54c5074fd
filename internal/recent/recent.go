// Package recent has a map that forgets its oldest entries.
package recent

// Map keeps at least the latest Size entries, and at most twice as many. It is
// not safe for concurrent use.
type Map[K comparable, V any] struct {
	Size       int
	young, old map[K]V
}

// Put adds or replaces an entry.
func (m *Map[K, V]) Put(key K, value V) {
	if m.young == nil || len(m.young) >= m.Size {
		m.young, m.old = map[K]V{}, m.young
	}
	m.young[key] = value
}

// Get returns an entry's value, or else the zero value.
func (m *Map[K, V]) Get(key K) V {
	if value, ok := m.young[key]; ok {
		return value
	}
	return m.old[key]
}

// Take is Get, and removes the entry.
func (m *Map[K, V]) Take(key K) V {
	value := m.Get(key)
	delete(m.young, key)
	delete(m.old, key)
	return value
}
