// Package procgroup starts a program so that it can be ended with all that it
// has started in turn.
package procgroup
