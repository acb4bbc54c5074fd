package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/axwright/axwright/cdp"
)

// operation is one thing that a script can ask for. The API runs among the
// script's own code and is not trusted, so every check is made on this side.
type operation struct {
	// tools do the same, and must all be allowed. The prefix browser_ is left out.
	tools string
	// anyTime operations are safe beside an action, and between calls.
	anyTime bool
	do      func(*asking, json.RawMessage) (any, error)
}

// asking is one use of an operation.
type asking struct {
	*Engine
	ctx   context.Context
	rules Rules
	tab   *cdp.Page // nil if the arguments name none
}

// subject is the arguments that most operations share.
type subject struct {
	Page   int    `json:"page"`
	Target string `json:"target"`
}

func onContext[A any](tools string, do func(*asking, A) (any, error)) operation {
	return operation{tools: tools, do: func(a *asking, raw json.RawMessage) (any, error) {
		var args A
		if err := json.Unmarshal(raw, &args); err != nil {
			if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
				err = fmt.Errorf("%s cannot be a value of type %s", mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:], mismatch.Value)
			}
			return nil, err
		}
		return do(a, args)
	}}
}

func onPage[A any](tools string, do func(*asking, A) (any, error)) operation {
	return onContext(tools, func(a *asking, args A) (any, error) {
		if a.tab == nil {
			return nil, errors.New("no page was given")
		}
		return do(a, args)
	})
}

// action is an operation whose notes go into the reply.
func action[A any](tools string, do func(*asking, A) (cdp.Outcome, error)) operation {
	return onPage(tools, func(a *asking, args A) (any, error) {
		outcome, err := do(a, args)
		a.note(outcome.Notes...)
		return nil, err
	})
}

func anyTime(op operation) operation {
	op.anyTime = true
	return op
}

const maxNotes = 20

func (e *Engine) note(notes ...string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, note := range notes {
		if r := e.current; r != nil && len(r.notes) < maxNotes && !slices.Contains(r.notes, note) {
			r.notes = append(r.notes, note)
		}
	}
}

// operations is built by the first script, to keep it out of start-up.
var operations = sync.OnceValue(func() map[string]operation {
	table := pageOperations()
	maps.Copy(table, inputOperations())
	maps.Copy(table, contextOperations())
	maps.Copy(table, networkOperations())
	maps.Copy(table, emulationOperations())
	maps.Copy(table, protocolOperations())
	return table
})

func (e *Engine) perform(ctx context.Context, req request) {
	value, err := e.attempt(ctx, req)
	e.reply(req.ID, value, err)
}

func (e *Engine) attempt(ctx context.Context, req request) (any, error) {
	op, ok := operations()[req.Op]
	if !ok {
		return nil, fmt.Errorf("there is no operation %.40q", req.Op)
	}
	e.mu.Lock()
	a := &asking{Engine: e, ctx: ctx, rules: e.rules}
	e.mu.Unlock()
	for tool := range strings.FieldsSeq(op.tools) {
		if err := a.rules.Permit("browser_" + tool); err != nil {
			return nil, err
		}
	}
	var on subject
	_ = json.Unmarshal(req.Args, &on) // the operation reports what is wrong with its arguments
	if on.Page != 0 {
		var err error
		if a.tab, err = e.page(on.Page); err != nil {
			return nil, err
		}
	}
	return op.do(a, req.Args)
}

// oneOf checks a word that goes to the browser.
func oneOf(name, word string, allowed ...string) error {
	if slices.Contains(allowed, word) {
		return nil
	}
	return fmt.Errorf("%s must be one of %s, not %.40q", name, strings.Join(slices.DeleteFunc(allowed, func(s string) bool { return s == "" }), ", "), word)
}
