package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

// This file holds an agent's request to a person, who answers it in the live view
// or in the browser's window. tool_ask.go makes the request and waits for it.

const (
	maxAskText = 1000 // bytes of a message or a note
	maxNotes   = 50
)

// Ask is what an agent wants of a person.
type Ask struct {
	// ID tells a session's requests apart.
	ID      int    `json:"id"`
	Message string `json:"message"`
	// Annotate asks for Notes.
	Annotate bool   `json:"annotate"`
	Notes    []Note `json:"notes"`
}

// Note is what a person has said about an element.
type Note struct {
	// Element is its role, name and ref.
	Element string `json:"element"`
	Note    string `json:"note"`

	locator string
}

// asking is a request until the agent has heard its end. It is guarded by viewers.mu.
type asking struct {
	Ask
	tabs    *cdp.Context
	bar     *cdp.Bar // nil without a window
	noting  bool     // the bar's note is open, which hides the page
	invited bool     // the agent has been given the live view's address

	over    chan struct{} // closed once outcome is set
	outcome askOutcome
	reply   string // in the person's words
}

type askOutcome int

const (
	askOpen askOutcome = iota
	askDone
	askDeclined
	askWithdrawn
)

var errNotAsked = errors.New("the agent is not asking for that")

// Asked returns the request that waits for a person, redacted, or nil.
func Asked(s *pool.Session) *Ask {
	a := pool.Existing[viewers](s)
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	q := a.openAsk()
	if q == nil {
		return nil
	}
	shown := q.Ask
	shown.Message, shown.Notes = s.Redact(q.Message), []Note{}
	for _, n := range q.Notes {
		shown.Notes = append(shown.Notes, Note{Element: s.Redact(n.Element), Note: s.Redact(n.Note)})
	}
	return &shown
}

// Answer ends the agent's request, as done or as declined, and hands the session back.
func (v *Viewer) Answer(done bool, note string) error {
	a := v.viewers
	a.mu.Lock()
	defer a.mu.Unlock()
	q := a.openAsk()
	switch {
	case q == nil:
		return errNotAsked
	case a.driver != nil && a.driver != v:
		return errSomeoneElse
	case done:
		q.end(askDone, note)
	default:
		q.end(askDeclined, note)
	}
	v.letGo()
	return nil
}

// Point adds a note on the element at a point of the viewport, and returns that element's label.
func (v *Viewer) Point(ctx context.Context, x, y float64, note string) (element string, err error) {
	a := v.viewers
	a.mu.Lock()
	q := a.openAsk()
	a.mu.Unlock()
	if q == nil || !q.Annotate {
		return "", errNotAsked
	}
	n, err := locatePick(ctx, v.pool, v.Session, func(ctx context.Context) (*cdp.Pick, error) {
		if p := q.tabs.Current(); p != nil {
			return p.PickAt(ctx, x, y)
		}
		return nil, cdp.ErrTabClosed
	})
	if err != nil {
		return "", err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return v.Session.Redact(n.Element), q.add(n, note)
}

// locatePick takes the session's turn to name what a person has pointed at.
func locatePick(ctx context.Context, sessions *pool.Pool, s *pool.Session, pick func(context.Context) (*cdp.Pick, error)) (Note, error) {
	ctx, _, release, err := sessions.Acquire(ctx, s.Key())
	if err != nil {
		return Note{}, err
	}
	defer release()
	picked, err := pick(ctx)
	if err != nil {
		return Note{}, err
	}
	found, err := picked.Locate(ctx)
	return Note{Element: found.Label, locator: found.Locator}, err
}

// The methods of control and asking need viewers.mu.

func (c *control) openAsk() *asking {
	if c.asked == nil || c.asked.outcome != askOpen {
		return nil
	}
	return c.asked
}

// offerChoosers gives the system's file chooser to a person at the window, unless the live view has to answer it.
func (c *control) offerChoosers() {
	if q := c.openAsk(); q != nil && q.bar != nil {
		q.bar.OfferChoosers(c.driver == nil)
	}
}

func (q *asking) add(n Note, text string) error {
	switch {
	case q.outcome != askOpen:
		return errNotAsked
	case len(q.Notes) == maxNotes:
		return fmt.Errorf("one request takes %d notes", maxNotes)
	}
	n.Note = axtree.Clip(strings.TrimSpace(text), maxAskText)
	q.Notes = append(slices.Clip(q.Notes), n)
	q.showBar("")
	return nil
}

func (q *asking) end(outcome askOutcome, reply string) {
	if q.outcome != askOpen {
		return
	}
	q.outcome, q.reply, q.noting = outcome, axtree.Clip(strings.TrimSpace(reply), maxAskText), false
	close(q.over)
	if q.bar != nil {
		q.bar.Close()
	}
}

const (
	doneButton    = "Done"
	declineButton = "I can't"
)

// showBar shows the request in the window, with a remark below it.
func (q *asking) showBar(remark string) {
	if q.bar == nil {
		return
	}
	lines := []string{q.tabs.SessionState().Redact(q.Message)}
	if q.Annotate {
		lines = append(lines, fmt.Sprintf("Click an element to add a note. So far: %d of at most %d.", len(q.Notes), maxNotes))
	}
	q.noting = false
	q.bar.Show(cdp.BarState{
		Message: strings.TrimSpace(strings.Join(append(lines, remark), "\n")),
		Buttons: []string{doneButton, declineButton}, Picking: q.Annotate && len(q.Notes) < maxNotes,
	})
}

// attendBar follows what the person does in the window, until the request ends.
func (a *viewers) attendBar(sessions *pool.Pool, s *pool.Session, q *asking) {
	var picked Note
	for {
		var e cdp.BarEvent
		var open bool
		select {
		case e, open = <-q.bar.Events:
		case <-s.Done():
		}
		if !open {
			return
		}
		var err error
		if e.Pick != nil {
			picked, err = locatePick(context.Background(), sessions, s, func(context.Context) (*cdp.Pick, error) { return e.Pick, nil })
		}
		a.mu.Lock()
		switch {
		case q.outcome != askOpen:
		case err != nil:
			q.showBar("That element could not be read. Try again.")
		case e.Pick != nil:
			name, _, _ := strings.Cut(picked.Element, " [ref=")
			q.noting = true
			q.bar.Show(cdp.BarState{Note: "Your note on " + s.Redact(name)})
		case e.Note != nil && q.noting:
			_ = q.add(picked, *e.Note) // the bar shows how many there are
		case e.Button == doneButton:
			q.end(askDone, "")
		case e.Button == declineButton:
			q.end(askDeclined, "")
		default:
			q.showBar("")
		}
		a.mu.Unlock()
	}
}

// withdrawAsk ends a request when the agent goes on to act, so that the two do not work in one page at once.
func withdrawAsk(_ context.Context, c *call, b boundCall) error {
	if a := c.viewers(); a != nil && b.tool.effect != reads && !b.tool.composite {
		a.mu.Lock()
		defer a.mu.Unlock()
		if q := a.openAsk(); q != nil {
			q.end(askWithdrawn, "")
			c.session.SetPrivate(false)
		}
	}
	return nil
}

// reportAnswer tells the agent of an end that came while it was not waiting.
func reportAnswer(_ context.Context, c *call, _ boundCall) {
	if a := c.viewers(); a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.tellAnswer(c)
	}
}

func (c *control) tellAnswer(to *call) {
	if q := c.asked; q != nil && q.outcome != askOpen {
		c.asked = nil
		to.newsf("%s", strings.Join(q.answer(), " "))
		to.show(lookIfChanged)
	}
}

// answer words a request's end.
func (q *asking) answer() []string {
	lines := []string{map[askOutcome]string{
		askDone:      "The person is done.",
		askDeclined:  "The person could not do what you asked.",
		askWithdrawn: "Your request to the person was withdrawn before they had answered.",
	}[q.outcome]}
	if q.reply != "" {
		lines = append(lines, "They wrote: "+quote(q.reply, maxAskText))
	}
	if q.Annotate && len(q.Notes) == 0 {
		lines = append(lines, "They pointed at nothing.")
	}
	for _, n := range q.Notes {
		line := "- " + n.Element
		if n.locator != "" {
			line += " (" + n.locator + ")"
		}
		if n.Note != "" {
			line += ": " + quote(n.Note, maxAskText)
		}
		lines = append(lines, line)
	}
	return lines
}
