package script

import (
	"cmp"
	"time"

	"github.com/axwright/axwright/cdp"
)

type inputArgs struct {
	subject
	Text      string     `json:"text"` // what to type, or the key
	Values    []string   `json:"values"`
	To        string     `json:"to"`
	On        bool       `json:"on"`
	Button    string     `json:"button"`
	Count     int        `json:"count"`
	Modifiers []string   `json:"modifiers"`
	X         float64    `json:"x"`
	Y         float64    `json:"y"`
	Delay     float64    `json:"delay"`
	Position  *cdp.Point `json:"position"`
}

func (in inputArgs) delay() time.Duration {
	return time.Duration(min(max(in.Delay, 0), 30_000) * float64(time.Millisecond))
}

const maxMouseSteps = 1000

// withButton checks the button before an action that takes one.
func withButton(do func(*asking, inputArgs) (cdp.Outcome, error)) func(*asking, inputArgs) (cdp.Outcome, error) {
	return func(a *asking, in inputArgs) (cdp.Outcome, error) {
		in.Button = cmp.Or(in.Button, "left")
		if err := oneOf("button", in.Button, "left", "right", "middle"); err != nil {
			return cdp.Outcome{}, err
		}
		return do(a, in)
	}
}

func inputOperations() map[string]operation {
	return map[string]operation{
		"click": action("click", withButton(func(a *asking, in inputArgs) (cdp.Outcome, error) {
			for _, key := range in.Modifiers {
				if err := oneOf("a modifier", key, "Alt", "Control", "ControlOrMeta", "Meta", "Shift"); err != nil {
					return cdp.Outcome{}, err
				}
			}
			return a.tab.Click(a.ctx, in.Target, cdp.Click{Button: in.Button, Double: in.Count == 2, Modifiers: in.Modifiers, Position: in.Position})
		})),
		"check": action("click", func(a *asking, in inputArgs) (cdp.Outcome, error) { return a.tab.Check(a.ctx, in.Target, in.On) }),
		"hover": action("hover", func(a *asking, in inputArgs) (cdp.Outcome, error) {
			return a.tab.HoverAt(a.ctx, in.Target, in.Position)
		}),
		"focus":          action("hover", func(a *asking, in inputArgs) (cdp.Outcome, error) { return a.tab.Focus(a.ctx, in.Target) }),
		"blur":           action("hover", func(a *asking, in inputArgs) (cdp.Outcome, error) { return a.tab.Blur(a.ctx, in.Target) }),
		"scrollIntoView": action("hover", func(a *asking, in inputArgs) (cdp.Outcome, error) { return a.tab.ScrollIntoView(a.ctx, in.Target) }),
		"selectText":     action("hover", func(a *asking, in inputArgs) (cdp.Outcome, error) { return a.tab.SelectText(a.ctx, in.Target) }),
		"drag":           action("drag", func(a *asking, in inputArgs) (cdp.Outcome, error) { return a.tab.Drag(a.ctx, in.Target, in.To) }),
		"fill": action("type", func(a *asking, in inputArgs) (cdp.Outcome, error) {
			return a.tab.Type(a.ctx, in.Target, in.Text, cdp.TypeOptions{Slowly: in.On, Delay: in.delay()})
		}),
		"select": action("select_option", func(a *asking, in inputArgs) (cdp.Outcome, error) {
			return a.tab.Select(a.ctx, in.Target, in.Values)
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

		"press": action("press_key", func(a *asking, in inputArgs) (cdp.Outcome, error) {
			if err := cdp.CheckKey(in.Text); err != nil {
				return cdp.Outcome{}, err
			}
			if in.Target != "" {
				if _, err := a.tab.Focus(a.ctx, in.Target); err != nil {
					return cdp.Outcome{}, err
				}
			}
			outcome, err := a.tab.Press(a.ctx, in.Text)
			if outcome.Secret {
				a.tab.NotePasswords(a.ctx)
			}
			return outcome, err
		}),
		"key": action("press_key", func(a *asking, in inputArgs) (cdp.Outcome, error) {
			return a.tab.MoveKey(a.ctx, in.Text, in.On, in.Modifiers)
		}),
		"type": action("type", func(a *asking, in inputArgs) (cdp.Outcome, error) {
			defer a.tab.NotePasswords(a.ctx)
			return a.tab.TypeAtFocus(a.ctx, in.Text, in.On, in.delay())
		}),

		// A rule against clicking holds for the raw mouse too.
		"mouseClick": action("click mouse_click_xy", withButton(func(a *asking, in inputArgs) (cdp.Outcome, error) {
			return a.tab.MouseClick(a.ctx, in.X, in.Y, cdp.MouseClick{Button: in.Button, Count: min(max(in.Count, 1), 10), Delay: in.delay()})
		})),
		"mouseDown": action("click mouse_down", withButton(func(a *asking, in inputArgs) (cdp.Outcome, error) { return a.tab.MouseDown(a.ctx, in.Button) })),
		"mouseUp":   action("click mouse_up", withButton(func(a *asking, in inputArgs) (cdp.Outcome, error) { return a.tab.MouseUp(a.ctx, in.Button) })),
		"mouseMove": action("mouse_move_xy", func(a *asking, in inputArgs) (cdp.Outcome, error) {
			return a.tab.MouseMove(a.ctx, in.X, in.Y, min(max(in.Count, 1), maxMouseSteps))
		}),
		"wheel": action("mouse_wheel", func(a *asking, in inputArgs) (cdp.Outcome, error) { return a.tab.MouseWheel(a.ctx, in.X, in.Y) }),
	}
}
