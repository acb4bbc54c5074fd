package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

// Input is one thing that a person did.
type Input struct {
	// Kind is one of:
	//
	//	move, down, up, wheel   the mouse
	//	key, text               Text is a chord, or is inserted
	//	paste                   Text comes from the person's clipboard
	//	repaste                 likewise, but it was copied in this session, whose clipboard may hold more than text
	//	accept, dismiss         the dialog; Text answers a prompt
	//	pick, unpick            the Picker; Text is a value, or an option's index
	//	back, forward, reload
	//	tab, close              Text is a Tab's ID
	Kind    string  `json:"kind"`
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	DeltaX  float64 `json:"deltaX"`
	DeltaY  float64 `json:"deltaY"`
	Button  string  `json:"button"`
	Buttons int64   `json:"buttons"`
	Clicks  int64   `json:"clicks"`
	// Modifiers has the protocol's bits: Alt 1, Control 2, Meta 4, Shift 8.
	Modifiers int64  `json:"modifiers"`
	Text      string `json:"text"`
}

// Picker is the popup of a native field, which the browser draws outside the picture.
type Picker struct {
	// Type is select, or that of an input.
	Type string `json:"type"`
	// Value is an index for a select.
	Value   string         `json:"value"`
	Options []PickerOption `json:"options,omitempty"`

	doc   *document
	field localID
}

// PickerOption is an option that a select shows.
type PickerOption struct {
	Index    int    `json:"index"`
	Label    string `json:"label"`
	Group    string `json:"group,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

var mouseEvents = map[string]string{"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased", "wheel": "mouseWheel"}

// Steer sends a person's input to the current tab, and waits until it has been
// taken or a dialog has opened.
func (c *Context) Steer(ctx context.Context, in Input) error {
	p := c.Current()
	if p == nil {
		return ErrTabClosed
	}
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	switch in.Kind {
	case "accept", "dismiss":
		d := p.Dialog()
		if d == nil {
			return errors.New("no dialog is open")
		}
		return rpc.Send(d.session.Session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: in.Kind == "accept", PromptText: in.Text}).Err(ctx)
	case "back", "forward", "reload":
		return p.travel(ctx, in.Kind)
	case "tab", "close":
		return c.steerTab(ctx, in)
	}
	ctx, stop := p.b.until(ctx, p.blocked)
	defer stop()
	sent, err := p.sendInput(ctx, in)
	for _, wait := range sent {
		err = errors.Join(err, wait(ctx))
	}
	if errors.Is(err, ErrDialog) || errors.Is(err, rpc.ErrDetached) || errors.Is(err, ErrTabClosed) {
		return nil // the input's own doing, which the scene shows
	}
	if err == nil && in.mayOpenOrCopy() {
		p.noteUnpictured(ctx)
	}
	return err
}

// mayOpenOrCopy spares plain typing and pointing a question to every frame.
func (in Input) mayOpenOrCopy() bool {
	return in.Kind == "up" || strings.HasSuffix(in.Kind, "pick") || in.Kind == "key" && (len(in.Text) > 1 || in.Text == " ")
}

func (p *Page) sendInput(ctx context.Context, in Input) (sent sequence, err error) {
	keyboard := p.input.apart()
	press := func(name string) (sequence, error) {
		chord, err := keyboard.parseChord(name)
		if err != nil {
			return nil, err
		}
		return keyboard.chord(chord, nil), nil
	}
	switch in.Kind {
	case "move", "down", "up", "wheel":
		event := mouseEvent{mouseEvents[in.Kind], in.X, in.Y, in.DeltaX, in.DeltaY, in.Button, in.Buttons, in.Clicks, in.Modifiers}
		return sequence{rpc.Send(p.session.Session, dispatchMouse, event).Err}, nil
	case "key":
		return press(in.Text)
	case "repaste":
		if sent, err := press("ControlOrMeta+v"); err == nil {
			return sent, nil
		}
		fallthrough // the browser's clipboard is no longer ours
	case "paste":
		if p.offerPaste(ctx, in.Text) {
			return nil, nil
		}
		fallthrough
	case "text":
		return keyboard.insertion(in.Text), nil
	case "pick", "unpick":
		return p.answerPicker(ctx, in)
	}
	return nil, fmt.Errorf("%.20q is no kind of input", in.Kind)
}

// offerPaste reports whether the page takes a paste itself, as the boxes of a code
// do. The text stays off the browser's clipboard, which others may read.
func (p *Page) offerPaste(ctx context.Context, text string) (taken bool) {
	for d, id := range askAll(ctx, p, (*injected.Client).KeyTarget) {
		if id != 0 {
			return d.script.Paste(id, text).Into(ctx, &taken) == nil && taken
		}
	}
	return false
}

// askAll returns the answers of the documents that give one soon.
func askAll[T any](ctx context.Context, p *Page, question func(*injected.Client) injected.Call[T]) map[*document]T {
	ctx, cancel := context.WithTimeout(ctx, frameGrace)
	defer cancel()
	// Chrome holds back calls to a page that is on its way to another.
	ctx, stop := p.b.until(ctx, func() error {
		if p.frames.main.navigation.started {
			return ErrNavigating
		}
		return nil
	})
	defer stop()
	asked := map[*document]injected.Pending[T]{}
	for _, d := range read(p.b, p.frames.liveDocuments) {
		asked[d] = question(d.script).Send()
	}
	answers := map[*document]T{}
	for d, pending := range asked {
		if answer, err := pending.Wait(ctx); err == nil {
			answers[d] = answer
		}
	}
	return answers
}

func (p *Page) noteUnpictured(ctx context.Context) {
	var picker *Picker
	var copied string
	for d, found := range askAll(ctx, p, (*injected.Client).Unpictured) {
		copied += found.Copied
		if k := found.Picker; k != nil {
			picker = &Picker{Type: k.Type, Value: k.Value, doc: d, field: k.ID}
			for i, o := range k.Options {
				if !o.Hidden {
					picker.Options = append(picker.Options, PickerOption{i, o.Label, o.Group, o.Disabled})
				}
			}
		}
	}
	p.b.update(func() {
		cast := kept[screencast](p)
		cast.picker = picker
		if copied != "" {
			cast.copied = &copied
		}
	})
}

// answerPicker chooses as stepTo does, so that the page hears of it from the browser.
func (p *Page) answerPicker(ctx context.Context, in Input) (sent sequence, err error) {
	k := read(p.b, func() *Picker { return kept[screencast](p).picker })
	if k == nil {
		return nil, errors.New("no list is open")
	}
	if in.Kind == "unpick" || in.Text == k.Value {
		return nil, k.doc.script.ClosePicker(k.field).Run(ctx)
	}
	var value any = in.Text
	if k.Type == "select" {
		i := slices.IndexFunc(k.Options, func(o PickerOption) bool { return strconv.Itoa(o.Index) == in.Text && !o.Disabled })
		if i < 0 {
			return nil, errors.New("the list has no such option")
		}
		value = []int{k.Options[i].Index}
	}
	arrows, err := k.doc.script.Stage(k.field, value, p.b.mac).Do(ctx)
	if err != nil {
		return nil, err
	}
	return p.input.keystroke(func(in *sequence) {
		for _, name := range arrows {
			p.input.stroke(in, name)
		}
	}), nil
}

// travel begins a navigation. The person sees it arrive, and answers its dialogs.
func (p *Page) travel(ctx context.Context, where string) error {
	s := p.session.Session
	if where == "reload" {
		rpc.Send(s, page.Reload, page.ReloadParams{})
		return nil
	}
	history, err := rpc.Call(ctx, s, page.GetNavigationHistory, proto.Empty{})
	if err != nil {
		return err
	}
	to := int(history.CurrentIndex) + 1
	if where == "back" {
		to -= 2
	}
	if to < 0 || to >= len(history.Entries) {
		return errors.New("the tab's history has no page in that direction")
	}
	rpc.Send(s, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID})
	return nil
}

func (c *Context) steerTab(ctx context.Context, in Input) error {
	p := read(c.b, func() *Page { return c.pageByID(target.ID(in.Text)) })
	switch {
	case p == nil:
		return errors.New("that tab has been closed")
	case in.Kind == "tab":
		c.Select(p)
		return nil
	case len(c.Tabs()) == 1:
		return errors.New("the last tab stays open")
	}
	return read(c.b, p.dismiss)(ctx)
}
