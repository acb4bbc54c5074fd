package cdp

import (
	"errors"
	"fmt"
)

// The classes of failure that callers tell apart, with errors.Is.
var (
	// ErrNoMatch is a target that names no element.
	ErrNoMatch = errors.New("no such element")
	// ErrTimeout is a server that did not answer in time, or a wait that ran out.
	ErrTimeout = errors.New("timed out")
	// ErrNotReady is a target that was not there, or not fit for the action, for as long as it was awaited.
	ErrNotReady = errors.New("not ready")
	// ErrCutOff is a load whose connection broke. Another try may work.
	ErrCutOff = errors.New("cut off")
	// ErrDenied is something that a guard rail forbids.
	ErrDenied = errors.New("denied")
)

// classed is an error that is also of a class, and keeps its own words.
type classed struct {
	error
	class error
}

func (e classed) Unwrap() error { return e.error }

func (e classed) Is(target error) bool { return errors.Is(e.class, target) }

func classify(class error, format string, args ...any) error {
	return classed{fmt.Errorf(format, args...), class}
}
