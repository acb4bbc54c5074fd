package axtree

import (
	"fmt"
	"slices"
	"strings"
)

// maxSpans bounds what is remembered of documents that have gone.
const maxSpans = 4096

// Refs numbers the elements of a session. An element keeps its number and no
// number is used twice. The zero value is ready; it is not safe for
// concurrent use.
type Refs struct {
	last    Ref
	byKey   map[Key]Ref
	entries map[Ref]*refEntry
	spans   []span
}

type refEntry struct {
	key   Key
	shown identity // zero until the caller has seen the element
	acted bool     // the caller's own action may have changed it since
}

// span records to which document a range of refs went, and what became of it.
type span struct {
	from, to Ref
	doc      DocID
	fate     string
}

// identity is what the caller took an element to be.
type identity struct {
	role, name, context, detail, url, entry string
	grouped                                 bool // the context is that of a group, which may lose its line
}

func (n *Node) identity() identity {
	id := identity{n.Role, n.Name, n.context, n.detail, n.url, "", false}
	if row := n.ownRow(); row != nil {
		id.entry = row.entry
	}
	if row := n.row(); row != nil {
		id.grouped = row.group
	}
	if n.Name == "" && n.Parent != nil && (n.rowLike() || n.group || n.Role == roleGeneric && (n.interactive || n.Text != "")) {
		id.name = n.signature()
	}
	if n.weakContext && !n.ambiguous {
		id.context = ""
	}
	return id
}

func (id identity) String() string {
	s := describe(id.role, id.name)
	if id.context != "" && id.context != id.name {
		s += " in " + Quote(Clip(id.context, 60))
	}
	if id.detail != "" {
		s += " (" + Inline(Clip(strings.ReplaceAll(strings.TrimSpace(id.detail), "\n", ", "), 80)) + ")"
	}
	if id.entry != "" {
		s += " with " + Quote(Clip(id.entry, 60))
	}
	return s
}

// For returns the ref of key, and numbers it if it has none.
func (r *Refs) For(key Key) Ref {
	// An element that comes back after a twin took its ref is a new one.
	if ref := r.byKey[key]; r.entries[ref] != nil && r.entries[ref].key == key {
		return ref
	}
	if r.byKey == nil {
		r.byKey, r.entries = map[Key]Ref{}, map[Ref]*refEntry{}
	}
	r.last++
	r.byKey[key], r.entries[r.last] = r.last, &refEntry{key: key}
	if n := len(r.spans); n > 0 && r.spans[n-1].doc == key.Doc {
		r.spans[n-1].to = r.last
	} else {
		r.spans = append(r.spans[max(n-maxSpans, 0):], span{from: r.last, to: r.last, doc: key.Doc})
	}
	return r.last
}

// Assign gives every element of root its ref.
func (r *Refs) Assign(root *Node) {
	for n := range root.All() {
		if n.noRef {
			continue
		}
		n.Ref = r.For(n.Key)
		e := r.entries[n.Ref]
		if n.holdsText() && (e.acted || n.State&Focused != 0) {
			r.acceptEdit(n.row())
		}
		if e.acted {
			entry := e.shown.entry // only an edit changes that, and not a Delete that brings up the next row
			e.shown, e.acted = n.identity(), false
			e.shown.entry = entry
		}
	}
}

// acceptEdit lets a row be known by the value that the caller has given it.
func (r *Refs) acceptEdit(row *Node) {
	if row == nil {
		return
	}
	for n := range row.All() {
		if e := r.entries[r.byKey[n.Key]]; e != nil {
			e.shown.entry = row.entry
		}
	}
}

// Recall gives the elements of an earlier snapshot the refs that they had.
func (r *Refs) Recall(root *Node) {
	for n := range root.All() {
		if n.Ref = r.byKey[n.Key]; n.Ref == 0 && !n.noRef {
			n.Ref = r.For(n.Key)
		}
	}
}

// Prune forgets the elements of a document that are not live.
func (r *Refs) Prune(doc DocID, live map[BackendID]bool) {
	r.forget(func(key Key) bool { return key.Doc == doc && !live[key.Node] })
}

func (r *Refs) forget(gone func(Key) bool) {
	for key, ref := range r.byKey {
		if gone(key) {
			delete(r.byKey, key)
			if e := r.entries[ref]; e != nil && e.key == key {
				delete(r.entries, ref)
			}
		}
	}
}

// Retire ends the refs of a document; fate completes "it belonged to …".
func (r *Refs) Retire(doc DocID, fate string) {
	r.forget(func(key Key) bool { return key.Doc == doc })
	for i := range r.spans {
		if r.spans[i].doc == doc {
			r.spans[i].fate = fate
		}
	}
}

// MarkShown records what the caller has been told about the nodes.
func (r *Refs) MarkShown(nodes []*Node) {
	for _, n := range nodes {
		if e := r.entries[n.Ref]; e != nil {
			e.shown = n.identity()
		}
	}
}

// MarkActed accepts whatever the caller's action makes of the element.
func (r *Refs) MarkActed(key Key) {
	if e := r.entries[r.byKey[key]]; e != nil {
		e.acted = true
	}
}

// StaleRefError is a ref that does not name what the caller was shown.
type StaleRefError struct {
	Ref     Ref
	Unknown bool // it was never given out
	Changed bool // its element is there, and has become something else

	fate string
}

func (e *StaleRefError) Error() string { return "ref " + e.Ref.String() + " " + e.fate }

// Lookup returns the element of ref, or a StaleRefError.
func (r *Refs) Lookup(ref Ref) (Key, error) {
	if e := r.entries[ref]; e != nil {
		return e.key, nil
	}
	if ref < 1 || ref > r.last {
		return Key{}, &StaleRefError{Ref: ref, Unknown: true, fate: "was never given out"}
	}
	fate := "a part of the page that has gone"
	if i := slices.IndexFunc(r.spans, func(s span) bool { return s.from <= ref && ref <= s.to }); i >= 0 && r.spans[i].fate != "" {
		fate = r.spans[i].fate
	}
	return Key{}, &StaleRefError{Ref: ref, fate: "is stale: it belonged to " + fate}
}

// Removed is the error for a ref whose element has left a living document.
func (r *Refs) Removed(ref Ref) error {
	what := "its element"
	if e := r.entries[ref]; e != nil && e.shown.role != "" {
		what = e.shown.String()
	}
	return &StaleRefError{Ref: ref, fate: "is stale: " + what + " was removed from the page"}
}

// Check refuses n when it is no longer what the caller was last shown. The
// error shows it, so the same ref is accepted next time.
func (r *Refs) Check(n *Node) error {
	e := r.entries[n.Ref]
	if e == nil || e.acted || e.shown.role == "" {
		return nil
	}
	was, now := e.shown, n.identity()
	if was.context != "" {
		now.context = n.context
	}
	// Parts that had not been read when they were shown cannot differ.
	sameName := was.name == now.name || n.Name == "" && (was.name == "" || n.unread)
	sameName = sameName || n.merelyGrew(was.name, now.name, was.url)
	// An element that is in no row any more is not in another one.
	sameRow := was.context == "" || now.context == "" || was.context == now.context || was.context == was.name && now.context == now.name || n.rowMerelyCounts(was.context)
	if was.grouped && n.row() == nil {
		sameRow = n.staysBeside(was.context)
	}
	if row := n.ownRow(); row != nil && was.entry != "" {
		now.entry = row.firstValue()
		sameRow = sameRow && was.entry == now.entry
	}
	if was.role == now.role && sameName && sameRow && n.holdsClues(was.detail) {
		return nil
	}
	e.shown = n.identity()
	return &StaleRefError{Ref: n.Ref, Changed: true, fate: fmt.Sprintf("was %s and is now %s, so nothing was done", was, now)}
}
