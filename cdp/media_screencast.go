package cdp

import (
	"context"
	"errors"
	"fmt"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
)

// This file lets a person watch and steer the current tab. Unlike the rest, its
// methods may be called beside a running call: they touch guarded state alone.

// Frame is a picture of a tab.
type Frame struct {
	JPEG          string // in base64, as it comes and as it is sent on
	Width, Height float64
}

// Scene is what an onlooker sees of the current tab.
type Scene struct {
	Frame  *Frame // nil until the first is drawn; the same pointer until the next
	URL    string
	Dialog *Dialog
}

// screencast is guarded by b.mu.
type screencast struct {
	viewers int
	frame   *Frame
}

// framePause holds the picture to about 15 frames a second.
const framePause = 66 * time.Millisecond

type frameEvent struct {
	Data     string `json:"data"`
	ID       int64  `json:"sessionId"`
	Metadata struct {
		Width  float64 `json:"deviceWidth"`
		Height float64 `json:"deviceHeight"`
	} `json:"metadata"`
}

func init() {
	listen(sessionEvents, page.ScreencastFrame.Method, (*session).onScreencastFrame)
}

func (s *session) onScreencastFrame(e *frameEvent) {
	if cast := kept[screencast](s.page); cast.viewers > 0 {
		cast.frame = &Frame{e.Data, e.Metadata.Width, e.Metadata.Height}
	}
	time.AfterFunc(framePause, func() { rpc.Send(s.Session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.ID}) })
}

// Watch calls show whenever the current tab looks different. It returns when
// another tab becomes current or none is, when show fails, or when ctx ends.
func (c *Context) Watch(ctx context.Context, show func(Scene) error) error {
	p := c.Current()
	if p == nil {
		return nil
	}
	cast := read(p.b, func() *screencast { return kept[screencast](p) })
	p.b.update(func() {
		if cast.viewers++; cast.viewers == 1 {
			rpc.Send(p.session.Session, page.StartScreencast, page.StartScreencastParams{
				Format: "jpeg", Quality: new(int64(70)), MaxWidth: 1920, MaxHeight: 1920, SendLastFrame: new(true),
			})
		}
	})
	defer p.b.update(func() {
		if cast.viewers--; cast.viewers == 0 {
			cast.frame = nil
			rpc.Send(p.session.Session, page.StopScreencast, proto.Empty{})
		}
	})
	var shown, now Scene
	for current := true; ; shown = now {
		err := p.b.wait(ctx, func() bool {
			now, current = Scene{cast.frame, p.frames.main.url, p.modal.blockingDialog()}, c.current == p
			return now != shown || !current
		})
		if err != nil || !current {
			return err
		}
		if err := show(now); err != nil {
			return err
		}
	}
}

// Input is one thing that a person did.
type Input struct {
	// Kind is move, down, up, wheel, key (Text is a chord), text, or accept or
	// dismiss for a dialog.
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

var mouseEvents = map[string]string{"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased", "wheel": "mouseWheel"}

// Steer sends a person's input to the current tab, and waits until it has been
// taken or a dialog has opened.
func (c *Context) Steer(ctx context.Context, in Input) error {
	p := c.Current()
	if p == nil {
		return ErrTabClosed
	}
	var sent sequence
	switch s := p.session.Session; in.Kind {
	case "move", "down", "up", "wheel":
		sent.add(rpc.Send(s, dispatchMouse,
			mouseEvent{mouseEvents[in.Kind], in.X, in.Y, in.DeltaX, in.DeltaY, in.Button, in.Buttons, in.Clicks, in.Modifiers}).Err)
	case "key":
		keyboard := p.input.apart()
		chord, err := keyboard.parseChord(in.Text)
		if err != nil {
			return err
		}
		sent = keyboard.chord(chord, nil)
	case "text":
		p.input.insertText(&sent, in.Text)
	case "accept", "dismiss":
		d := read(p.b, p.modal.blockingDialog)
		if d == nil {
			return errors.New("no dialog is open")
		}
		return rpc.Send(d.session.Session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: in.Kind == "accept", PromptText: in.Text}).Err(ctx)
	default:
		return fmt.Errorf("%.20q is no kind of input", in.Kind)
	}
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	ctx, stop := p.b.until(ctx, p.blocked)
	defer stop()
	var failures error
	for _, wait := range sent {
		if err := wait(ctx); !errors.Is(err, ErrDialog) && !errors.Is(err, rpc.ErrDetached) && !errors.Is(err, ErrTabClosed) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}
