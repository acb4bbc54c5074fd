package cdp

import (
	"cmp"
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/axwright/axwright/cdp/keys"
	"github.com/axwright/axwright/cdp/rpc"
)

// inputState is a tab's mouse and keyboard. What is pressed stays down from call
// to call, and shows in all later input. Its methods send events at once, and
// leave the waiting to the caller.
type inputState struct {
	page      *Page
	pointer   point
	hoveredAt time.Time  // zero unless the mouse's last event was a move
	buttons   []string   // that are down, in the order pressed
	keys      []keys.Key // likewise
	dragged   *dragData  // guarded by b.mu
}

// apart is a keyboard on which nothing is held, for keys that are not the caller's.
func (s *inputState) apart() *inputState { return &inputState{page: s.page} }

var buttonBits = map[string]int64{"left": 1, "right": 2, "middle": 4}

func (s *inputState) buttonBits() (bits int64) {
	for _, name := range s.buttons {
		bits |= buttonBits[name]
	}
	return bits
}

func (s *inputState) mouse(in *sequence, event input.DispatchMouseEventParams) {
	s.hoveredAt = time.Time{}
	event.X, event.Y, event.Buttons, event.Modifiers = s.pointer.X, s.pointer.Y, s.buttonBits(), modifierBits(s.keys)
	if len(s.buttons) > 0 {
		event.Button, event.Force = cmp.Or(event.Button, input.MouseButton(s.buttons[0])), 0.5
	}
	in.add(rpc.Send(s.page.session.Session, input.DispatchMouseEvent, event).Err)
}

func (s *inputState) moveTo(in *sequence, at point) {
	s.pointer = at
	s.mouse(in, input.DispatchMouseEventParams{Type: "mouseMoved"})
	s.hoveredAt = time.Now()
}

// button presses or releases a button, by default the left, for the count-th click in a row.
func (s *inputState) button(in *sequence, name string, down bool, count int) {
	name = cmp.Or(name, "left")
	event := input.DispatchMouseEventParams{Type: "mouseReleased", Button: input.MouseButton(name), ClickCount: int64(count)}
	s.buttons = slices.DeleteFunc(s.buttons, func(held string) bool { return held == name })
	if down {
		event.Type, s.buttons = "mousePressed", append(s.buttons, name)
	}
	s.mouse(in, event)
}

// touch taps the screen.
func (s *inputState) touch(in *sequence, at point) {
	for _, event := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}}},
		{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		event.Modifiers = modifierBits(s.keys)
		in.add(rpc.Send(s.page.session.Session, input.DispatchTouchEvent, event).Err)
	}
}

// approach moves the pointer to a point. Menus that watch its direction need
// more than one move.
func (s *inputState) approach(at point) (in sequence) {
	s.moveTo(&in, point{at.X - 1, at.Y})
	s.moveTo(&in, at)
	return in
}

func (s *inputState) wheel(by point) sequence {
	s.hoveredAt = time.Time{}
	return sequence{rpc.Send(s.page.session.Session, dispatchMouse, mouseEvent{
		Type: "mouseWheel", X: s.pointer.X, Y: s.pointer.Y, DeltaX: by.X, DeltaY: by.Y, Buttons: s.buttonBits(), Modifiers: modifierBits(s.keys),
	}).Err}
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

func (s *inputState) key(in *sequence, down bool, k keys.Key, commands []string) {
	repeat := down && slices.ContainsFunc(s.keys, k.Is)
	s.keys = slices.DeleteFunc(s.keys, k.Is)
	if down {
		s.keys = append(s.keys, k)
	}
	event := input.DispatchKeyEventParams{
		Type: "keyUp", Modifiers: modifierBits(s.keys), Key: k.Key, Code: k.Code, WindowsVirtualKeyCode: k.KeyCode, Location: k.Location,
	}
	if k.Shifted {
		event.Modifiers |= shiftBit
	}
	if repeat {
		event.AutoRepeat = new(true)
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

// modifiers returns the modifier keys that are down.
func (s *inputState) modifiers() []keys.Key {
	return slices.DeleteFunc(slices.Clone(s.keys), func(k keys.Key) bool { return k.Modifier == 0 })
}

// holdOnly presses and releases keys until just these modifiers are down, and
// returns those that were.
func (s *inputState) holdOnly(in *sequence, modifiers []keys.Key) (before []keys.Key) {
	before = s.modifiers()
	for _, k := range slices.Backward(before) {
		if modifierBits(modifiers)&k.Modifier == 0 {
			s.key(in, false, k, nil)
		}
	}
	for _, k := range modifiers {
		if modifierBits(s.keys)&k.Modifier == 0 {
			s.key(in, true, k, nil)
		}
	}
	return before
}

// chord sends a key with its modifiers, beside any that are held. whileDown may be nil.
func (s *inputState) chord(chord keys.Chord, whileDown func(*sequence)) (in sequence) {
	held := s.holdOnly(&in, append(s.modifiers(), chord.Modifiers...))
	s.key(&in, true, chord.Key, chord.Commands)
	if whileDown != nil {
		whileDown(&in)
	}
	s.key(&in, false, chord.Key, nil)
	s.holdOnly(&in, slices.DeleteFunc(held, chord.Key.Is))
	return in
}

// stroke presses a key or chord whose name is a constant of ours.
func (s *inputState) stroke(in *sequence, name string) {
	chord, _ := keys.Parse(name, s.page.b.mac)
	*in = append(*in, s.apart().chord(chord, nil)...)
}

// keystroke puts a key press around input that has none, for the many pages that
// look at a field only on keydown or keyup.
func (s *inputState) keystroke(send func(*sequence)) sequence {
	return s.apart().chord(keys.Chord{Key: noKey}, send)
}

func (s *inputState) insertText(in *sequence, text string) {
	in.add(rpc.Send(s.page.session.Session, input.InsertText, input.InsertTextParams{Text: text}).Err)
}

// insertion enters text in one piece, as one keystroke.
func (s *inputState) insertion(text string) sequence {
	return s.keystroke(func(in *sequence) { s.insertText(in, text) })
}

// chordFor returns the key that types r, if one does. Shift alone leaves text as it is written.
func (s *inputState) chordFor(r rune) (chord keys.Chord, ok bool) {
	if chord.Key, ok = keys.ForRune(r); !ok && r > ' ' && r <= lastKeyRune {
		chord.Key, ok = keys.Key{Key: string(r), Text: string(r)}, true
	}
	if modifierBits(s.keys)&^shiftBit != 0 {
		chord = chord.Under(s.modifiers(), s.page.b.mac)
	}
	return chord, ok
}

func (s *inputState) character(r rune) (in sequence) {
	if chord, ok := s.chordFor(r); ok {
		return s.chord(chord, nil)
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
