package cdp

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"github.com/axwright/axwright/cdp/keys"
	"github.com/axwright/axwright/cdp/rpc"
)

func (p *Page) key(in *sequence, down bool, k keys.Key, modifiers int64, commands []string) {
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
	in.add(rpc.Send(p.session.Session, input.DispatchKeyEvent, event).Err)
}

func modifierBits(modifiers []keys.Key) (bits int64) {
	for _, k := range modifiers {
		bits |= k.Modifier
	}
	return bits
}

// hold presses modifier keys and returns their bits.
func (p *Page) hold(in *sequence, modifiers []keys.Key) int64 {
	for i, k := range modifiers {
		p.key(in, true, k, modifierBits(modifiers[:i+1]), nil)
	}
	return modifierBits(modifiers)
}

func (p *Page) release(in *sequence, modifiers []keys.Key) {
	for i, k := range slices.Backward(modifiers) {
		p.key(in, false, k, modifierBits(modifiers[:i]), nil)
	}
}

const shiftBit = 8

func (a *action) strike(ctx context.Context, chord keys.Chord) error {
	return a.wait(ctx, a.page.chord(chord))
}

// parseChord reads a chord that is about to be pressed.
func (p *Page) parseChord(name string) (keys.Chord, error) {
	chord, err := keys.Parse(name, p.b.mac)
	if err == nil {
		err = p.c.checkPaste(chord)
	}
	return chord, err
}

func (a *action) press(ctx context.Context, name string) error {
	chord, err := a.page.parseChord(name)
	if err != nil {
		return err
	}
	return a.strike(ctx, chord)
}

// tap presses a key whose name is a constant of ours.
func (p *Page) tap(in *sequence, name string) {
	chord, _ := keys.Parse(name, p.b.mac)
	*in = append(*in, p.chord(chord)...)
}

// noKey is what an input method or a screen keyboard reports for its input.
var noKey = keys.Key{Key: "Unidentified", KeyCode: 229}

// keystroke puts a key press around input that has none, for the many pages that
// look at a field only on keydown or keyup.
func (p *Page) keystroke(send func(*sequence)) (in sequence) {
	p.key(&in, true, noKey, 0, nil)
	send(&in)
	p.key(&in, false, noKey, 0, nil)
	return in
}

func (p *Page) insertText(in *sequence, text string) {
	in.add(rpc.Send(p.session.Session, input.InsertText, input.InsertTextParams{Text: text}).Err)
}

// insertion enters text in one piece, as one keystroke.
func (p *Page) insertion(text string) sequence {
	return p.keystroke(func(in *sequence) { p.insertText(in, text) })
}

// insert enters text in one piece, with no key event.
func (a *action) insert(ctx context.Context, text string) error {
	var in sequence
	a.page.insertText(&in, text)
	return a.wait(ctx, in)
}

// lastKeyRune is the last character that a key event can carry.
const lastKeyRune = 0xFFFF

func (p *Page) character(r rune) (in sequence) {
	switch k, known := keys.ForRune(r); {
	case known:
		return p.chord(keys.Chord{Key: k})
	case r > ' ' && r <= lastKeyRune:
		return p.chord(keys.Chord{Key: keys.Key{Key: string(r), Text: string(r)}})
	}
	p.insertText(&in, string(r))
	return in
}

// keyBatch is how many keys are sent ahead of the page's answer, where nothing
// depends on it.
const keyBatch = 32

// typeKeys types text into d a character at a time; last makes its end the action's.
func (a *action) typeKeys(ctx context.Context, d *document, text string, last bool) error {
	return a.sendKeys(ctx, d, text, 1, last)
}

// streamKeys is typeKeys for a field that only passes its keys on.
func (a *action) streamKeys(ctx context.Context, d *document, text string, last bool) error {
	return a.sendKeys(ctx, d, text, keyBatch, last)
}

func (a *action) sendKeys(ctx context.Context, d *document, text string, batchSize int, last bool) error {
	characters, sent := []rune(text), 0
	for batch := range slices.Chunk(characters, batchSize) {
		if sent > 0 && a.keyDelay > 0 {
			_ = sleep(ctx, a.keyDelay) // it fails only as ctx does
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if read(a.page.b, func() bool { return d.frame.doc != d || d.frame.navigating() }) {
			return errLeftWhileTyping
		}
		sent += len(batch)
		a.delivered = last && sent == len(characters)
		var in sequence
		for _, r := range batch {
			in = append(in, a.page.character(r)...)
		}
		if err := a.wait(ctx, in); err != nil {
			return err
		}
	}
	return nil
}

// CheckKey reports whether name is a key or a chord such as "Control+a".
func CheckKey(name string) error {
	_, err := keys.Parse(name, false)
	return err
}

// Press presses a key or chord where the focus is.
func (p *Page) Press(ctx context.Context, name string) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		top, err := p.respondingDocument(ctx)
		if err == nil {
			err = a.armed(ctx, top)
		}
		if err != nil {
			return err
		}
		// A password typed key by key must not show in the generated code.
		if utf8.RuneCountInString(name) == 1 {
			if a.Secret, err = p.passwordHasFocus(ctx); err != nil {
				return err
			}
		}
		a.delivered = true
		if err := a.press(ctx, name); err != nil {
			return err
		}
		return a.settle(ctx)
	})
}

func (p *Page) passwordHasFocus(ctx context.Context) (bool, error) {
	limited, cancel := context.WithTimeout(ctx, frameGrace)
	defer cancel()
	for _, d := range read(p.b, p.liveDocuments) {
		var focused bool
		if d.call(limited, &focused, "passwordHasFocus") == nil && focused {
			return true, nil
		}
	}
	return false, context.Cause(ctx)
}
