package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/axwright/axwright/internal/remedy"
)

// verdict is what came of input that was delivered: it happened, it did not, or
// it cannot be confirmed. Only evidence that it did not makes an error, because
// a caller answers an error by doing the same again.
type verdict struct {
	failed bool
	text   string
}

// happened is the verdict of an action that did just what was asked.
var happened = verdict{}

// happenedBut is for an action that was done, with a difference worth knowing.
func happenedBut(format string, args ...any) verdict {
	return verdict{text: fmt.Sprintf(format, args...)}
}

// unconfirmed is for input whose effect the page neither shows nor denies.
func unconfirmed(format string, args ...any) verdict {
	return verdict{text: "Not confirmed: " + fmt.Sprintf(format, args...)}
}

// didNotHappen is for an effect that the page's state disproves.
func didNotHappen(format string, args ...any) verdict {
	return verdict{failed: true, text: fmt.Sprintf(format, args...)}
}

// conclude makes a verdict the action's result.
func (a *action) conclude(v verdict) error {
	a.unread = false
	if v.failed {
		return errors.New(v.text)
	}
	if v.text != "" && !slices.Contains(a.Notes, v.text) {
		a.Notes = append(a.Notes, v.text)
	}
	return nil
}

// confirm waits for the effects of a field's input, and has judge look at the field.
func (a *action) confirm(ctx context.Context, el *element, judge func(now field) verdict) error {
	a.unread = true
	if err := a.settle(ctx); err != nil {
		return err
	}
	now, ok := a.readBack(ctx, el)
	if !ok {
		return context.Cause(ctx)
	}
	return a.conclude(judge(now))
}

// finish turns the error that ended an action into its result. Once the input
// is delivered, what keeps us from looking is no failure.
func (a *action) finish(ctx context.Context, err error) error {
	switch {
	case err == nil, errors.Is(err, errTrialPassed):
		err = nil
	case !a.delivered && a.since != 0 && errors.Is(err, ErrDialog):
		err = remedy.AnswerDialogAndLook.Errorf("a dialog opened before the action was finished")
	case !a.delivered:
	case errors.Is(err, ErrDialog), errors.Is(err, ErrPrompt), errors.Is(err, ErrNavigating):
		err = nil
	case a.unread && (left(err) || errors.Is(err, errDetached)):
		err = nil
	case errors.Is(err, ErrTabClosed):
		err = a.settleOpener(ctx)
	case errors.Is(err, ErrUnresponsive):
		err = classify(err, "the input was sent, but the page is not responding: a script keeps it busy. Wait and look before you repeat the action, or navigate away")
	}
	if err != nil || !a.unread {
		return err
	}
	why := "the field went away"
	if a.page.Dialog() != nil {
		why = "a dialog opened"
	}
	return a.conclude(unconfirmed("%s after the input, so the value could not be read back.", why))
}
