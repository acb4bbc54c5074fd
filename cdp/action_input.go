package cdp

import (
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/axwright/axwright/cdp/keys"
	"github.com/axwright/axwright/cdp/rpc"
)

// inputState is a tab's mouse and keyboard. Its methods send events at once, and
// leave the waiting to the caller.
type inputState struct {
	page      *Page
	pointer   point
	hoveredAt time.Time // zero unless the mouse's last event was a move
	held      string    // the mouse button that a raw press has left down
	dragged   *dragData // guarded by b.mu
}

var buttonBits = map[string]int64{"left": 1, "right": 2, "middle": 4}

// mouse sends one event; held is the button that is down after it, or "".
func (s *inputState) mouse(in *sequence, event input.DispatchMouseEventParams, at point, held string) {
	event.X, event.Y, event.Buttons = at.X, at.Y, buttonBits[held]
	if event.Button == "" && held != "" {
		event.Button = input.MouseButton(held)
	}
	if held != "" {
		event.Force = 0.5
	}
	s.pointer, s.hoveredAt = at, time.Time{}
	if event.Type == "mouseMoved" {
		s.hoveredAt = time.Now()
	}
	in.add(rpc.Send(s.page.session.Session, input.DispatchMouseEvent, event).Err)
}

func (s *inputState) moveTo(in *sequence, at point, held string) {
	s.mouse(in, input.DispatchMouseEventParams{Type: "mouseMoved"}, at, held)
}

// approach moves the pointer to a point. Menus that watch its direction need
// more than one move.
func (s *inputState) approach(at point) (in sequence) {
	s.moveTo(&in, point{at.X - 1, at.Y}, "")
	s.moveTo(&in, at, "")
	return in
}

func (s *inputState) wheel(by point) sequence {
	s.hoveredAt = time.Time{}
	return sequence{rpc.Send(s.page.session.Session, dispatchMouse, mouseEvent{Type: "mouseWheel", X: s.pointer.X, Y: s.pointer.Y, DeltaX: by.X, DeltaY: by.Y}).Err}
}

const shiftBit = 8

// noKey is what an input method or a screen keyboard reports for its input.
var noKey = keys.Key{Key: "Unidentified", KeyCode: 229}

// lastKeyRune is the last character that a key event can carry.
const lastKeyRune = 0xFFFF

func modifierBits(modifiers []keys.Key) (bits int64) {
	for _, k := range modifiers {
		bits |= k.Modifier
	}
	return bits
}

func (s *inputState) key(in *sequence, down bool, k keys.Key, modifiers int64, commands []string) {
	event := input.DispatchKeyEventParams{
		Type: "keyUp", Modifiers: modifiers, Key: k.Key, Code: k.Code, WindowsVirtualKeyCode: k.KeyCode, Location: k.Location,
	}
	if k.Location == 3 {
		event.IsKeypad = new(true)
	}
	if down {
		event.Type, event.Commands = "rawKeyDown", commands
		if k.Text != "" {
			event.Type, event.Text, event.UnmodifiedText = "keyDown", k.Text, k.Text
		}
	}
	in.add(rpc.Send(s.page.session.Session, input.DispatchKeyEvent, event).Err)
}

// hold presses modifier keys and returns their bits.
func (s *inputState) hold(in *sequence, modifiers []keys.Key) int64 {
	for i, k := range modifiers {
		s.key(in, true, k, modifierBits(modifiers[:i+1]), nil)
	}
	return modifierBits(modifiers)
}

func (s *inputState) release(in *sequence, modifiers []keys.Key) {
	for i, k := range slices.Backward(modifiers) {
		s.key(in, false, k, modifierBits(modifiers[:i]), nil)
	}
}

// chord sends a key with its modifiers.
func (s *inputState) chord(chord keys.Chord) (in sequence) {
	bits := s.hold(&in, chord.Modifiers)
	if chord.Key.Shifted {
		bits |= shiftBit
	}
	s.key(&in, true, chord.Key, bits|chord.Key.Modifier, chord.Commands)
	s.key(&in, false, chord.Key, bits, nil)
	s.release(&in, chord.Modifiers)
	return in
}

// tap presses a key whose name is a constant of ours.
func (s *inputState) tap(in *sequence, name string) {
	chord, _ := keys.Parse(name, s.page.b.mac)
	*in = append(*in, s.chord(chord)...)
}

// keystroke puts a key press around input that has none, for the many pages that
// look at a field only on keydown or keyup.
func (s *inputState) keystroke(send func(*sequence)) (in sequence) {
	s.key(&in, true, noKey, 0, nil)
	send(&in)
	s.key(&in, false, noKey, 0, nil)
	return in
}

func (s *inputState) insertText(in *sequence, text string) {
	in.add(rpc.Send(s.page.session.Session, input.InsertText, input.InsertTextParams{Text: text}).Err)
}

// insertion enters text in one piece, as one keystroke.
func (s *inputState) insertion(text string) sequence {
	return s.keystroke(func(in *sequence) { s.insertText(in, text) })
}

func (s *inputState) character(r rune) (in sequence) {
	switch k, known := keys.ForRune(r); {
	case known:
		return s.chord(keys.Chord{Key: k})
	case r > ' ' && r <= lastKeyRune:
		return s.chord(keys.Chord{Key: keys.Key{Key: string(r), Text: string(r)}})
	}
	s.insertText(&in, string(r))
	return in
}

// mouseEvent is Input.dispatchMouseEvent with deltas that are sent even when 0.
type mouseEvent struct {
	Type      string  `json:"type"`
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	DeltaX    float64 `json:"deltaX"`
	DeltaY    float64 `json:"deltaY"`
	Button    string  `json:"button,omitempty"`
	Buttons   int64   `json:"buttons"`
	Clicks    int64   `json:"clickCount"`
	Modifiers int64   `json:"modifiers"`
}

var dispatchMouse = proto.Command[mouseEvent, proto.Empty]{Method: input.CommandDispatchMouseEvent}
