package script

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/axwright/axwright/cdp"
)

type inputArgs struct {
	subject
	Text    string       `json:"text"` // what to type, or the key
	Values  []string     `json:"values"`
	Choices []cdp.Choice `json:"choices"`
	To      string       `json:"to"`
	On      bool         `json:"on"`
	X       float64      `json:"x"`
	Y       float64      `json:"y"`

	// Playwright's options, by their names. Times are in milliseconds.
	Button         string     `json:"button"`
	ClickCount     int        `json:"clickCount"`
	Steps          int        `json:"steps"`
	Modifiers      []string   `json:"modifiers"`
	Delay          float64    `json:"delay"`
	Timeout        float64    `json:"timeout"`
	Position       *cdp.Point `json:"position"`
	SourcePosition *cdp.Point `json:"sourcePosition"`
	TargetPosition *cdp.Point `json:"targetPosition"`
	Force          bool       `json:"force"`
	Trial          bool       `json:"trial"`
	NoWaitAfter    bool       `json:"noWaitAfter"`
}

const (
	maxDelay  = 30_000
	maxClicks = 100
	maxSteps  = 1000
)

func (in inputArgs) check() error {
	err := oneOf("button", in.Button, "", "left", "right", "middle")
	for _, key := range in.Modifiers {
		err = cmp.Or(err, oneOf("a modifier", key, "Alt", "Control", "ControlOrMeta", "Meta", "Shift"))
	}
	within := func(name string, value, limit float64) error {
		if value < 0 || value > limit {
			return fmt.Errorf("%s must be from 0 to %v, not %v", name, limit, value)
		}
		return nil
	}
	return cmp.Or(err, within("delay", in.Delay, maxDelay), within("clickCount", float64(in.ClickCount), maxClicks), within("steps", float64(in.Steps), maxSteps))
}

func (in inputArgs) delay() time.Duration { return time.Duration(in.Delay * float64(time.Millisecond)) }

// input is an action under the options that all actions share. A script's click is always the mouse's.
func input(tools string, do func(context.Context, *cdp.Page, inputArgs) (cdp.Outcome, error)) operation {
	return action(tools, func(a *asking, in inputArgs) (cdp.Outcome, error) {
		if err := in.check(); err != nil {
			return cdp.Outcome{}, err
		}
		ctx := cdp.WithActionOptions(a.ctx, cdp.ActionOptions{Force: in.Force, Trial: in.Trial, NoWait: in.NoWaitAfter, Mouse: true})
		if in.Timeout > 0 {
			ctx = cdp.WithTargetTimeout(ctx, time.Duration(min(in.Timeout, 1e9))*time.Millisecond)
		}
		outcome, err := do(ctx, a.tab, in)
		if outcome.Secret && outcome.SecretName == "" {
			a.notePassword(in.Text)
		}
		return outcome, err
	})
}

// Limits on a run's passwords. A longer one is masked by its session.
const (
	maxPasswords     = 200
	maxPasswordBytes = 100
)

func (e *Engine) notePassword(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if r := e.current; r != nil && text != "" && len(text) <= maxPasswordBytes && len(r.passwords) < maxPasswords && !slices.Contains(r.passwords, text) {
		r.passwords = append(r.passwords, text)
	}
}

// onTarget is input for an action that takes nothing but its target.
func onTarget(do func(*cdp.Page, context.Context, string) (cdp.Outcome, error)) operation {
	return input("hover", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
		return do(p, ctx, in.Target)
	})
}

func inputOperations() map[string]operation {
	table := map[string]operation{
		"click": input("click", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.Click(ctx, in.Target, cdp.Click{
				Button: in.Button, Count: in.ClickCount, Delay: in.delay(), Steps: in.Steps, Modifiers: in.Modifiers, Position: in.Position,
			})
		}),
		"tap": input("click", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.Click(ctx, in.Target, cdp.Click{Tap: true, Modifiers: in.Modifiers, Position: in.Position})
		}),
		"check": input("click", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.CheckAt(ctx, in.Target, in.On, in.Position)
		}),
		"hover": input("hover", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.HoverWith(ctx, in.Target, cdp.Hover{Modifiers: in.Modifiers, Position: in.Position})
		}),
		"focus":          onTarget((*cdp.Page).Focus),
		"blur":           onTarget((*cdp.Page).Blur),
		"scrollIntoView": onTarget((*cdp.Page).ScrollIntoView),
		"selectText":     onTarget((*cdp.Page).SelectText),
		"still": input("snapshot", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.AwaitStill(ctx, in.Target)
		}),
		"drag": input("drag", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.DragWith(ctx, in.Target, in.To, cdp.Drag{From: in.SourcePosition, To: in.TargetPosition, Steps: in.Steps})
		}),
		"fill": input("type", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.Type(ctx, in.Target, in.Text, cdp.TypeOptions{Slowly: in.On, Delay: in.delay()})
		}),
		"select": input("select_option", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.SelectOptions(ctx, in.Target, in.Choices)
		}),
		"mayUpload": onPage("file_upload", func(*asking, none) (any, error) { return nil, nil }),
		"files": action("file_upload", func(a *asking, in inputArgs) (cdp.Outcome, error) {
			paths, err := a.rules.Readable(in.Values)
			switch {
			case err != nil:
				return cdp.Outcome{}, err
			case in.Target == "":
				return a.tab.Upload(a.ctx, paths)
			}
			return a.tab.SetFiles(a.ctx, in.Target, paths)
		}),

		"handles": onPage("snapshot", func(a *asking, q cdp.Inspection) (any, error) { return a.tab.Handles(a.ctx, q) }),
		"dispose": onPage("", func(a *asking, on subject) (any, error) { a.tab.Dispose(on.Target); return nil, nil }),
		"highlight": onPage("highlight", func(a *asking, in inputArgs) (any, error) {
			return a.tab.Highlight(a.ctx, in.Target, in.Text)
		}),
		"hideHighlight": onPage("hide_highlight", func(a *asking, on subject) (any, error) { return a.tab.HideHighlight(a.ctx, on.Target) }),
	}
	maps.Copy(table, deviceOperations())
	return table
}

// deviceOperations are the keyboard, the mouse and the touch screen.
func deviceOperations() map[string]operation {
	return map[string]operation{
		"press": input("press_key", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			if err := cdp.CheckKey(in.Text); err != nil {
				return cdp.Outcome{}, err
			}
			if in.Target != "" {
				if _, err := p.Focus(ctx, in.Target); err != nil {
					return cdp.Outcome{}, err
				}
			}
			outcome, err := p.PressFor(ctx, in.Text, in.delay())
			if outcome.Secret {
				p.NotePasswords(ctx)
			}
			return outcome, err
		}),
		"key": input("press_key", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.MoveKey(ctx, in.Text, in.On, nil)
		}),
		"type": input("type", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			defer p.NotePasswords(ctx)
			return p.TypeAtFocus(ctx, in.Text, in.On, in.delay())
		}),

		// A rule against clicking holds for the raw mouse too.
		"mouseClick": input("click mouse_click_xy", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.MouseClick(ctx, in.X, in.Y, cdp.MouseClick{Button: in.Button, Count: in.ClickCount, Delay: in.delay()})
		}),
		"tapAt": input("click mouse_click_xy", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.TapAt(ctx, in.X, in.Y)
		}),
		"mouseDown": input("click mouse_down", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.MoveButton(ctx, in.Button, true, max(in.ClickCount, 1))
		}),
		"mouseUp": input("click mouse_up", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.MoveButton(ctx, in.Button, false, max(in.ClickCount, 1))
		}),
		"mouseMove": input("mouse_move_xy", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.MouseMove(ctx, in.X, in.Y, in.Steps)
		}),
		"wheel": input("mouse_wheel", func(ctx context.Context, p *cdp.Page, in inputArgs) (cdp.Outcome, error) {
			return p.MouseWheel(ctx, in.X, in.Y)
		}),
	}
}
