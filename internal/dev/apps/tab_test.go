//go:build apps

package apps

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/keys"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/cdp/rpc"
)

var (
	//go:embed testdata/floor/places.js
	placeScript string
	//go:embed testdata/floor/floor.js
	floorScript string
)

// tab is a page under bare CDP: only the Page domain is on, and no script is injected ahead.
type tab struct {
	t       *testing.T
	session *rpc.Session
	origin  string
	modals  chan cdp.BackendNodeID // a file chooser's input, or 0 for a dialog
	chooser cdp.BackendNodeID
}

// openTab starts a browser as axwright would, until the test ends.
func openTab(t *testing.T, browser, origin string) *tab {
	ctx := t.Context()
	process, err := launch.Start(ctx, launch.Options{ExecutablePath: browser, Headless: true, Isolated: true})
	must(t, err)
	t.Cleanup(func() { must(t, process.Close()) })
	root := rpc.New(process.Transport, func(string, []byte) {})
	made, err := rpc.Call(ctx, root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	must(t, err)
	attached, err := rpc.Call(ctx, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: made.TargetID, Flatten: new(true)})
	must(t, err)
	b := &tab{t: t, origin: origin, modals: make(chan cdp.BackendNodeID, 1)}
	b.session = root.Attach(attached.SessionID, b.onEvent)
	must(t,
		rpc.Send(b.session, page.Enable, page.EnableParams{}).Err(ctx),
		rpc.Send(b.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}).Err(ctx),
		rpc.Send(b.session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}).Err(ctx),
		rpc.Send(b.session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 1280, Height: 720}).Err(ctx))
	return b
}

func (b *tab) onEvent(method string, params []byte) {
	if method != "Page.fileChooserOpened" && method != "Page.javascriptDialogOpening" {
		return
	}
	var opened page.EventFileChooserOpened
	_ = rpc.Decode(params, &opened) // a dialog has none of its fields
	select {
	case b.modals <- opened.BackendNodeID:
	default:
	}
}

// script calls a function of floor.js. result may be nil.
func (b *tab) script(ctx context.Context, result any, function string, args ...any) error {
	list, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return err
	}
	reply, err := rpc.Call(ctx, b.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:   fmt.Sprintf("(() => {\n%s\n%s\nreturn floor.%s(...%s) })()", placeScript, floorScript, function, list),
		AwaitPromise: new(true), ReturnByValue: new(true),
	})
	switch {
	case err != nil:
		return err
	case reply.ExceptionDetails != nil:
		return errors.New(firstLine(reply.ExceptionDetails.Exception.Description))
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply.Result.Value, result)
}

// await is script for a wait, which goes on in the next document after a navigation.
func (b *tab) await(ctx context.Context, result any, function string, args ...any) error {
	for {
		if err := b.script(ctx, result, function, args...); !rpc.Refused(err) {
			return err
		}
	}
}

// gesture sends input, and returns once the page has taken it.
type gesture func(context.Context) error

func inOrder(gestures ...gesture) gesture {
	return func(ctx context.Context) error {
		for _, g := range gestures {
			if err := g(ctx); err != nil {
				return err
			}
		}
		return nil
	}
}

// burst sends commands without waiting in between.
func burst[P, R any](b *tab, command cdp.Command[P, R], params ...P) gesture {
	return func(ctx context.Context) error {
		var answers []gesture
		for _, p := range params {
			answers = append(answers, rpc.Send(b.session, command, p).Err)
		}
		return inOrder(answers...)(ctx)
	}
}

// prepare does the looking and scrolling that a move needs, and returns its input.
func (b *tab) prepare(ctx context.Context, m move) (gesture, error) {
	args, place := m.Args, m.Places[m.Args.Target]
	switch m.Tool {
	case "browser_navigate":
		return burst(b, page.Navigate, page.NavigateParams{URL: b.origin + args.URL}), nil
	case "browser_click":
		at, err := b.aim(ctx, place)
		return b.click(at, cmp.Or(args.Button, "left"), args.DoubleClick), err
	case "browser_hover":
		at, err := b.aim(ctx, place)
		return burst(b, input.DispatchMouseEvent, at.event("mouseMoved", "", 0)), err
	case "browser_drag":
		from, err := b.aim(ctx, m.Places[args.StartTarget])
		to, err2 := b.aim(ctx, m.Places[args.EndTarget])
		return b.drag(from, dragPath(from, to)...), errors.Join(err, err2)
	case "browser_press_key":
		return b.press(args.Key), nil
	case "browser_type":
		typing, err := b.write(ctx, place, args.Text, args.Slowly)
		if args.Submit {
			typing = inOrder(typing, b.press("Enter"))
		}
		return typing, err
	case "browser_select_option":
		return b.set(ctx, place, "combobox", args.Values[0])
	case "browser_fill_form":
		var fields []gesture
		for _, f := range args.Fields {
			field, err := b.set(ctx, m.Places[f.Target], f.Type, f.Value)
			if err != nil {
				return nil, err
			}
			fields = append(fields, field)
		}
		return inOrder(fields...), nil
	case "browser_file_upload":
		path := filepath.Join(b.t.TempDir(), args.Paths[0])
		files := dom.SetFileInputFilesParams{Files: []string{path}, BackendNodeID: b.chooser}
		return burst(b, dom.SetFileInputFiles, files), os.WriteFile(path, []byte(m.Upload), 0o600)
	case "browser_handle_dialog":
		return burst(b, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: *args.Accept}), nil
	}
	return nil, fmt.Errorf("the floor has no input for %s", m.Tool)
}

type point struct {
	X, Y   float64
	Hidden bool // the point is that of an ancestor
}

func (p point) event(kind input.DispatchMouseEventType, button string, clicks int64) input.DispatchMouseEventParams {
	event := input.DispatchMouseEventParams{Type: kind, X: p.X, Y: p.Y, Button: input.MouseButton(button), ClickCount: clicks}
	if kind != "mouseReleased" {
		event.Buttons = map[string]int64{"left": 1, "right": 2}[button]
	}
	return event
}

// aim returns an element's point, after a hover if that is what shows it.
func (b *tab) aim(ctx context.Context, place json.RawMessage) (at point, err error) {
	for {
		err = b.script(ctx, &at, "aim", place)
		if err != nil || !at.Hidden {
			return at, err
		}
		if err := burst(b, input.DispatchMouseEvent, at.event("mouseMoved", "", 0))(ctx); err != nil {
			return at, fmt.Errorf("hovering to show the target: %w", err)
		}
	}
}

func (b *tab) click(at point, button string, double bool) gesture {
	events := []input.DispatchMouseEventParams{at.event("mouseMoved", "", 0), at.event("mousePressed", button, 1), at.event("mouseReleased", button, 1)}
	if double {
		events = append(events, at.event("mousePressed", button, 2), at.event("mouseReleased", button, 2))
	}
	return burst(b, input.DispatchMouseEvent, events...)
}

// clickFound is for an element whose point is known only once the move is under way.
func (b *tab) clickFound(function string, arg any) gesture {
	return func(ctx context.Context) error {
		var at point
		if err := b.script(ctx, &at, function, arg); err != nil {
			return err
		}
		return b.click(at, "left", false)(ctx)
	}
}

// drag waits for each move, since Chrome would merge them.
func (b *tab) drag(from point, path ...point) gesture {
	gestures := []gesture{burst(b, input.DispatchMouseEvent, from.event("mouseMoved", "", 0), from.event("mousePressed", "left", 1))}
	for _, at := range path {
		gestures = append(gestures, burst(b, input.DispatchMouseEvent, at.event("mouseMoved", "left", 0)))
	}
	return inOrder(append(gestures, burst(b, input.DispatchMouseEvent, path[len(path)-1].event("mouseReleased", "left", 1)))...)
}

// dragPath has eight steps, and one on the spot: a target accepts a drop only after it was entered.
func dragPath(from, to point) (path []point) {
	const steps = 8
	for i := 1.0; i <= steps; i++ {
		path = append(path, point{X: from.X + (to.X-from.X)*i/steps, Y: from.Y + (to.Y-from.Y)*i/steps})
	}
	return append(path, to)
}

func (b *tab) press(name string) gesture {
	chord, err := keys.Parse(name, false)
	must(b.t, err)
	return burst(b, input.DispatchKeyEvent, keyEvents(append(chord.Modifiers, chord.Key), 0)...)
}

// keyEvents holds the first key down around the others.
func keyEvents(chord []keys.Key, held int64) []input.DispatchKeyEventParams {
	if len(chord) == 0 {
		return nil
	}
	k := chord[0]
	up := input.DispatchKeyEventParams{Type: "keyUp", Modifiers: held, Key: k.Key, Code: k.Code, WindowsVirtualKeyCode: k.KeyCode}
	down := up
	down.Type, down.Text, down.Modifiers = "keyDown", k.Text, held|k.Modifier
	return append(append([]input.DispatchKeyEventParams{down}, keyEvents(chord[1:], down.Modifiers)...), up)
}
