//go:build apps

package apps

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/input"

	"github.com/axwright/axwright/cdp/keys"
	"github.com/axwright/axwright/cdp/rpc"
)

// The floor gives each kind of field the input that docs/actions.md lists for it.

// control is the state of a field.
type control struct {
	Kind    string // see kindOf in floor.js
	Checked bool
}

func (b *tab) calling(function string, args ...any) gesture {
	return func(ctx context.Context) error { return b.script(ctx, nil, function, args...) }
}

// write replaces a field's content, or with slowly types at its caret.
func (b *tab) write(ctx context.Context, place json.RawMessage, content string, slowly bool) (gesture, error) {
	var c control
	if err := b.script(ctx, &c, "describe", place); err != nil {
		return nil, err
	}
	focus, selectAll := b.calling("focus", place, !slowly), b.press("Control+a")
	switch {
	case c.Kind == "select":
		return b.stepTo(place, content), nil
	case c.Kind == "picker":
		return b.calling("pick", place, content), nil
	case slowly || c.Kind == "terminal":
		return inOrder(focus, b.typeKeys(content)), nil
	case c.Kind == "code":
		return inOrder(focus, selectAll, b.calling("paste", place, content)), nil
	case c.Kind == "rich":
		return inOrder(focus, selectAll, b.insert(content)), nil
	case c.Kind == "block":
		gestures := []gesture{focus}
		for i, line := range strings.Split(content, "\n") {
			if i > 0 {
				gestures = append(gestures, b.press("Enter"))
			}
			gestures = append(gestures, b.insert(line))
		}
		return inOrder(gestures...), nil
	}
	return inOrder(focus, b.insert(content)), nil
}

// insert enters text in one piece, within a press of the key that input methods report.
func (b *tab) insert(content string) gesture {
	press := keyEvents([]keys.Key{{Key: "Unidentified", KeyCode: 229}}, 0)
	return func(ctx context.Context) error {
		return inOrder(
			rpc.Send(b.session, input.DispatchKeyEvent, press[0]).Err,
			rpc.Send(b.session, input.InsertText, input.InsertTextParams{Text: content}).Err,
			rpc.Send(b.session, input.DispatchKeyEvent, press[1]).Err)(ctx)
	}
}

func (b *tab) typeKeys(content string) gesture {
	var events []input.DispatchKeyEventParams
	for _, r := range content {
		key, _ := keys.ForRune(r)
		events = append(events, keyEvents([]keys.Key{cmp.Or(key, keys.Key{Key: string(r), Text: string(r)})}, 0)...)
	}
	return burst(b, input.DispatchKeyEvent, events...)
}

// stepTo chooses in a select with one arrow key.
func (b *tab) stepTo(place json.RawMessage, label string) gesture {
	return func(ctx context.Context) error {
		var arrow string
		if err := b.script(ctx, &arrow, "stage", place, label); err != nil {
			return err
		}
		return b.press(arrow)(ctx)
	}
}

// set gives a field of a form its value.
func (b *tab) set(ctx context.Context, place json.RawMessage, kind, value string) (gesture, error) {
	var c control
	err := b.script(ctx, &c, "describe", place)
	switch {
	case err != nil:
		return nil, err
	case kind == "textbox" || c.Kind == "select":
		return b.write(ctx, place, value, false)
	case kind == "combobox":
		leave := func(ctx context.Context) error { return b.await(ctx, nil, "leaveList") }
		return inOrder(b.clickFound("aim", place), b.clickFound("option", value), leave), nil
	case kind == "slider":
		return b.slide(place, value), nil
	case strconv.FormatBool(c.Checked) == value:
		return inOrder(), nil
	}
	return b.clickFound("aim", place), nil
}

// slide drags a slider's thumb to the value.
func (b *tab) slide(place json.RawMessage, value string) gesture {
	return func(ctx context.Context) error {
		var way struct{ From, To point }
		if err := b.script(ctx, &way, "slide", place, value); err != nil {
			return err
		}
		return b.drag(way.From, way.To)(ctx)
	}
}
