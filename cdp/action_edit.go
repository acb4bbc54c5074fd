package cdp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/axwright/axwright/cdp/internal/fieldvalue"
	"github.com/axwright/axwright/cdp/internal/injected"
)

// Text is delivered once. What a field needs is found out first, by probes that
// leave nothing in it, because no second way can know what the first has left.

// focus gives a field the focus, and with selectAll selects its content.
func (a *action) focus(ctx context.Context, f field, selectAll bool) (c injected.Caret, err error) {
	err = f.el.doc.script.FocusField(f.el.id, selectAll).Into(ctx, &c)
	if err == nil && !c.Focused {
		err = fmt.Errorf("%s did not keep the focus, so it got no keys. Close any open dialog, or click the field first", a.page.label(ctx, f.el))
	}
	return c, err
}

// manyLines is where it starts to tell that Chrome lays a field out anew for each line that it inserts.
const manyLines = 40

// edit focuses a field and sends it the text.
func (a *action) edit(ctx context.Context, e *entry, last bool) error {
	f := e.before
	at, err := a.focus(ctx, f, !e.added)
	if err != nil {
		return err
	}
	e.overSelection, e.boxed, a.inBoxes = at.Selected, at.Boxed, at.Boxed
	switch {
	case f.Kind == fieldvalue.Proxy:
		return a.editProxy(ctx, e, last)
	case at.Unknown:
		err = a.stroke(ctx, "End")
	case e.added:
	case f.Kind == fieldvalue.Rich:
		err = a.selectInEditor(ctx, f, at.Whole)
	case f.Value != "" && !f.Focused:
		// A mask may answer the focus a moment later, and undo the selection.
		if err = a.rendered(ctx, f.el.doc); err == nil {
			_, err = a.focus(ctx, f, true)
		}
	}
	multiline := f.Kind == fieldvalue.Rich && strings.Contains(e.text, "\n")
	switch {
	case err != nil:
		return err
	case e.added:
		return a.typeKeys(ctx, f.el.doc, e.text, 1, last)
	case multiline && at.Block:
		e.blocks = true
		return a.insertBlocks(ctx, f, e.text, last)
	}
	if strings.Count(e.text, "\n") > manyLines {
		if err := f.el.doc.script.ExpectLines().Run(ctx); err != nil {
			return err
		}
	}
	var in sequence
	if e.text != "" {
		in = a.page.input.insertion(e.text)
	} else if f.Kind != fieldvalue.Text || f.Value != "" { // in an empty tag input, Backspace would remove the last tag
		a.page.input.stroke(&in, "Backspace")
	}
	if err := a.send(ctx, in, last); err != nil || !multiline || !at.Whole {
		return err
	}
	// Chrome miscounts new paragraphs, and leaves the caret short of the end.
	if err := f.el.doc.script.CaretToEnd().Run(ctx); !left(err) {
		return err
	}
	return nil
}

// selectInEditor lets an editor catch up with the selection, or with all has it
// select by itself: it may hold more than it has rendered.
func (a *action) selectInEditor(ctx context.Context, f field, all bool) error {
	if all {
		if err := a.stroke(ctx, "ControlOrMeta+a"); err != nil {
			return err
		}
	}
	return a.rendered(ctx, f.el.doc)
}

// insertBlocks presses Enter between lines. Only a field that is itself one
// paragraph needs that; in any other, Enter may send a message.
func (a *action) insertBlocks(ctx context.Context, f field, text string, last bool) error {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 {
			if err := a.nextBlock(ctx, f.el.doc); err != nil {
				return err
			}
		}
		var in sequence
		if line != "" {
			in = a.page.input.insertion(line)
		}
		if err := a.send(ctx, in, last && i == len(lines)-1); err != nil {
			return err
		}
	}
	return nil
}

func (a *action) nextBlock(ctx context.Context, d *document) error {
	if err := a.stroke(ctx, "Enter"); err != nil {
		return err
	}
	if err := a.rendered(ctx, d); err != nil {
		return err
	}
	next, err := d.focusedField(ctx)
	if err == nil && !next.editable() {
		err = errors.New("a line break ended the editing, so the lines after it were not entered. Enter them in a field of their own")
	}
	return err
}

// editProxy types into a hidden field. Behind it is a code editor, whose text is
// replaced, or a terminal, to which select-all would be one more character.
func (a *action) editProxy(ctx context.Context, e *entry, last bool) error {
	f := e.before
	rest, err := a.offerKey(ctx, e, last)
	switch {
	case err != nil:
		return err
	case e.added:
		return a.typeKeys(ctx, f.el.doc, rest, 1, last)
	case e.streamed:
		return a.typeKeys(ctx, f.el.doc, rest, keyBatch, last)
	}
	// Code editors indent and close brackets as one types, but not on a paste.
	var takesPaste bool
	if e.text != "" {
		if err := f.el.doc.script.Paste(f.el.id, "").Into(ctx, &takesPaste); err != nil {
			return err
		}
	}
	replaces := fieldvalue.DropSpaces(f.Value) != "" || !f.Drawn
	if replaces {
		if err := a.selectInEditor(ctx, f, true); err != nil {
			return err
		}
	}
	var in sequence
	switch {
	case takesPaste:
		return a.deliver(last, func() error { return f.el.doc.script.Paste(f.el.id, e.text).Run(ctx) })
	case e.text != "":
		a.page.input.insertText(&in, e.text)
	case replaces:
		a.page.input.stroke(&in, "Backspace")
	}
	return a.send(ctx, in, last)
}

// offerKey presses the text's first key, and sets e.streamed if the page takes
// the key itself, as a terminal does. An editor waits for the character, which
// is withheld unless the text is being added. It returns what is left to send.
func (a *action) offerKey(ctx context.Context, e *entry, last bool) (rest string, err error) {
	d := e.before.el.doc
	first, size := utf8.DecodeRuneInString(e.text)
	if size == 0 || !unicode.IsPrint(first) || first > lastKeyRune {
		e.streamed = e.before.OneLine
		return e.text, nil
	}
	if err := d.script.WatchKey(!e.added).Run(ctx); err != nil {
		return "", err
	}
	if err := a.wait(ctx, a.page.input.character(first)); err != nil {
		return "", err
	}
	if err := d.script.KeyWasTaken().Into(ctx, &e.streamed); err != nil {
		return "", err
	}
	if !e.streamed && !e.added {
		return e.text, nil
	}
	return e.text[size:], a.send(ctx, nil, last && size == len(e.text))
}
