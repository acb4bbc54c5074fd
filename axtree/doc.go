// Package axtree turns captured accessibility nodes into the snapshot that
// callers read: it prunes them, gives them refs, and renders, folds, compares
// and searches the result. It does no I/O.
//
// # Files
//
//	document, graft                  the input: Chrome's nodes, and the page's facts merged in
//	build, element, flow, tidy       [Build], which prunes that into lines
//	node, start, rows, roles, text   a line, and what can be asked of it
//	refs, twins                      [Refs], and how a ref follows a replaced element
//	render, runs, summary, terse     [Render]: what is folded to fit a budget
//	print, attributes                the text of lines
//	diff, growth                     [Diff]
//	search, clues                    [Search]
//
// # Owners and locks
//
// The caller owns each [Document] and tree, and keeps one Refs for a session.
// Nothing here has a lock.
package axtree
