// Package bundlers checks errors, inspections and profiles against the source
// of applications that Vite and webpack have built, for development and for
// production. It needs Node and the tag bundlers: run make test-bundlers.
//
// Each application in testdata has the same cart. A comment such as @throw marks
// a line that a reply must name.
package bundlers
