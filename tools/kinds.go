package tools

import (
	"context"
	"errors"
	"slices"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

// Kind is the sort of a failure, for programs that act on it.
type Kind string

// The kinds of failure.
const (
	KindInvalid   Kind = "invalid"   // the call itself is wrong
	KindDenied    Kind = "denied"    // a guard rail forbids it
	KindNotFound  Kind = "not_found" // the target names no element
	KindFailed    Kind = "failed"    // the page would not have it, or a check did not hold
	KindCancelled Kind = "cancelled"
	KindTimeout   Kind = "timeout" // the page or its server is slow, or a wait ran out
	KindBusy      Kind = "busy"
	KindTransient Kind = "transient" // a browser, page or connection was lost
	KindFatal     Kind = "fatal"     // no browser can be had
)

// Class is "transient" when the same call may work later, "fatal" when the
// server needs its operator, "caller" otherwise, and "" for no failure.
func (k Kind) Class() string {
	switch k {
	case "":
		return ""
	case KindTimeout, KindBusy, KindTransient:
		return "transient"
	case KindFatal:
		return "fatal"
	}
	return "caller"
}

type kindError struct {
	error
	kind Kind
}

func (e kindError) Unwrap() error { return e.error }

// withKind gives an error a kind, unless it has one or is nil.
func withKind(kind Kind, err error) error {
	if _, has := errors.AsType[kindError](err); has || err == nil {
		return err
	}
	return kindError{err, kind}
}

// kinds sorts the errors of the packages below, for tools and scripts alike.
var kinds = []struct {
	kind  Kind
	holds func(error) bool
}{
	{KindDenied, isAny(cdp.ErrDenied)},
	{KindFatal, isAny(pool.ErrNoBrowser)},
	{KindBusy, isAny(pool.ErrBusy)},
	{KindTransient, isAny(cdp.ErrLost, cdp.ErrCrashed, cdp.ErrCutOff, pool.ErrClosed)},
	{KindTimeout, isAny(cdp.ErrTimeout, cdp.ErrNavigating, cdp.ErrUnresponsive, context.DeadlineExceeded)},
	{KindNotFound, isAny(cdp.ErrNoMatch)},
	{KindNotFound, isDeadRef},
	{KindCancelled, isAny(context.Canceled, pool.ErrEnded)},
}

func isAny(classes ...error) func(error) bool {
	return func(err error) bool {
		return slices.ContainsFunc(classes, func(class error) bool { return errors.Is(err, class) })
	}
}

func isDeadRef(err error) bool {
	stale, ok := errors.AsType[*axtree.StaleRefError](err)
	return ok && !stale.Changed
}

// kindOf returns the kind of an error from this package, or "" for nil.
func kindOf(err error) Kind {
	if err == nil {
		return ""
	}
	if e, ok := errors.AsType[kindError](err); ok {
		return e.kind
	}
	for _, k := range kinds {
		if k.holds(err) {
			return k.kind
		}
	}
	return KindFailed
}
