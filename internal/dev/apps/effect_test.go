//go:build apps

package apps

import (
	"fmt"

	"github.com/axwright/axwright/internal/dev/outline"
)

type query = outline.Query

var (
	role    = outline.Role
	text    = outline.Text
	exactly = outline.Exactly
	attr    = outline.Attr
	named   = outline.Named
	holding = outline.Holding
)

// called is named for a name that is part of others.
func called(kind, name string) query { return role(kind).And(exactly(name)) }

// effect is an outcome of a step, as a reply tells it and as the DOM has it.
// State the last outcome that a person would wait for, not the first sign of life.
type effect struct {
	line query
	sign
}

// sign is an effect as the floor sees it.
type sign struct {
	CSS    string `json:"css,omitempty"`    // a rendered element; by default the body
	Text   string `json:"text,omitempty"`   // in that element's text, values or labels
	Absent bool   `json:"absent,omitempty"` // no such element
	Modal  bool   `json:"modal,omitempty"`  // instead, a dialog or a file chooser of the browser's
}

// shows is the appearance of words in a text, a value or a label.
func shows(words string) effect { return effect{text(words), sign{Text: words}} }

// showsLine is the appearance of a line, which stands for the elements that css selects.
// Only the floor uses css.
func showsLine(line query, css string) effect { return effect{line, sign{CSS: css}} }

// saying requires words in the element of showsLine.
func (e effect) saying(words string) effect {
	e.Text = words
	return e
}

// gone is the opposite of an effect.
func gone(e effect) effect {
	e.Absent = true
	return e
}

// opensModal is the opening of a file chooser, or of an alert, confirm or prompt.
var opensModal = effect{sign: sign{Modal: true}}

func (e effect) String() string {
	switch {
	case e.Modal:
		return "a modal state"
	case e.Absent:
		return fmt.Sprintf("the end of %s", e.line.About)
	}
	return e.line.About
}
