package cdp

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/axwright/axwright/cdp/keys"
)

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
	return a.wait(ctx, a.page.input.chord(chord))
}

// keyBatch is how many keys are sent ahead of the page's answer, where nothing
// depends on it.
const keyBatch = 32

// typeKeys types text into d, so many keys at a time; last makes its end the action's.
func (a *action) typeKeys(ctx context.Context, d *document, text string, batchSize int, last bool) error {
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
	return p.untargeted(ctx, func(ctx context.Context, a *action, _ *document) (err error) {
		// A password typed key by key must not show in the generated code.
		if KeyTypes(name) {
			if a.Secret, err = p.passwordHasFocus(ctx); err != nil {
				return err
			}
			a.Plain = !a.Secret
		}
		return a.deliver(true, func() error { return a.press(ctx, name) })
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
