package cdp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/axwright/axwright/cdp/keys"
)

// parseChord reads a chord that is about to be pressed.
func (s *inputState) parseChord(name string) (keys.Chord, error) {
	p := s.page
	chord, err := keys.Parse(name, p.b.mac)
	if err != nil {
		return chord, err
	}
	chord = chord.Under(s.modifiers(), p.b.mac)
	return chord, p.c.checkPaste(chord)
}

// stroke presses a key of our own, and waits until the page has handled it.
func (a *action) stroke(ctx context.Context, name string) error {
	var in sequence
	a.page.input.stroke(&in, name)
	return a.wait(ctx, in)
}

// keyBatch is how many keys are sent ahead of the page's answer, where nothing
// depends on it.
const keyBatch = 32

// typeKeys types text into d, so many keys at a time; last makes its end the action's.
func (a *action) typeKeys(ctx context.Context, d *document, text string, batchSize int, last bool) error {
	characters, sent := []rune(text), 0
	for _, r := range characters {
		chord, _ := a.page.input.chordFor(r)
		if err := a.page.c.checkPaste(chord); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(characters, batchSize) {
		if sent > 0 && a.keyDelay > 0 {
			_ = sleep(ctx, a.keyDelay) // it fails only as ctx does
		}
		if sent > 0 && a.inBoxes {
			a.inBoxes, _ = ask(ctx, d, d.script.AwaitNextBox()) // the checks below name what went wrong
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if read(a.page.b, func() bool { return d.frame.doc != d || d.frame.navigating() }) {
			return errLeftWhileTyping
		}
		sent += len(batch)
		var in sequence
		for _, r := range batch {
			in = append(in, a.page.input.character(r)...)
		}
		if err := a.send(ctx, in, last && sent == len(characters)); err != nil {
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

// KeyTypes reports whether name could be part of a password: a key that types a
// character, or text that names no key.
func KeyTypes(name string) bool {
	chord, err := keys.Parse(name, false)
	return err != nil || strings.ContainsFunc(chord.Key.Text, unicode.IsGraphic)
}

// Press presses a key or chord where the focus is.
func (p *Page) Press(ctx context.Context, name string) (Outcome, error) {
	return p.PressFor(ctx, name, 0)
}

// PressFor is Press with the key held down for a time.
func (p *Page) PressFor(ctx context.Context, name string, delay time.Duration) (Outcome, error) {
	return p.untargeted(ctx, keyInput, func(ctx context.Context, a *action, _ *document) error {
		chord, err := p.input.parseChord(name)
		// A password typed key by key must not show in the generated code.
		if err == nil && KeyTypes(name) {
			a.Secret, err = p.passwordHasFocus(ctx)
			a.Plain = err == nil && !a.Secret
		}
		if err != nil {
			return err
		}
		return a.deliver(true, func() error {
			return a.wait(ctx, p.input.chord(chord, func(in *sequence) { a.linger(ctx, in, delay) }))
		})
	})
}

// TypeAtFocus types text key by key, or with insert as one edit without keys.
func (p *Page) TypeAtFocus(ctx context.Context, text string, insert bool, delay time.Duration) (Outcome, error) {
	kind := keyInput
	if insert || text == "" {
		kind = unheardInput
	}
	return p.untargeted(ctx, kind, func(ctx context.Context, a *action, top *document) (err error) {
		if a.Secret, err = p.passwordHasFocus(ctx); err != nil {
			return err
		}
		text = a.reveal(text)
		if insert {
			var in sequence
			p.input.insertText(&in, text)
			return a.send(ctx, in, true)
		}
		a.keyDelay = delay
		return a.typeKeys(ctx, top, text, 1, true)
	})
}

// MoveKey presses or releases one key. A key that is pressed stays down, also for
// later actions. held names modifiers to hold for this one event.
func (p *Page) MoveKey(ctx context.Context, name string, down bool, held []string) (Outcome, error) {
	kind := unheardInput // the browser keeps the release of a key that it has used
	if down {
		kind = keyInput
	}
	return p.untargeted(ctx, kind, func(ctx context.Context, a *action, _ *document) error {
		chord, err := p.input.parseChord(strings.Join(append(slices.Clip(held), name), "+"))
		if err != nil && (down || !errors.Is(err, errForeignClipboard)) {
			return err
		}
		before := p.input.modifiers()
		var in sequence
		p.input.holdOnly(&in, chord.Modifiers)
		p.input.key(&in, down, chord.Key, chord.Commands)
		before = slices.DeleteFunc(before, chord.Key.Is)
		if down && chord.Key.Modifier != 0 {
			before = append(before, chord.Key)
		}
		p.input.holdOnly(&in, before)
		return a.send(ctx, in, true)
	})
}

func (p *Page) passwordHasFocus(ctx context.Context) (bool, error) {
	limited, cancel := context.WithTimeout(ctx, frameGrace)
	defer cancel()
	for _, d := range read(p.b, p.frames.liveDocuments) {
		var focused bool
		if d.script.PasswordHasFocus().Into(limited, &focused) == nil && focused {
			return true, nil
		}
	}
	return false, context.Cause(ctx)
}
