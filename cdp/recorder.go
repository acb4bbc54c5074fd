package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/selector"
)

// ActKind says what an Act is, and which of its fields are set.
type ActKind string

// The kinds of Act. Those of the first two groups have a Target, unless they say so.
const (
	ActClick       ActKind = "click"       // Button, Modifiers, Position
	ActDoubleClick ActKind = "doubleClick" // the same
	ActHover       ActKind = "hover"
	ActDrag        ActKind = "drag"   // End, or else From and By
	ActFill        ActKind = "fill"   // Text, Secret, SecretName, Submit
	ActKeys        ActKind = "keys"   // Text, which is added at the caret
	ActCheck       ActKind = "check"  // Checked
	ActSelect      ActKind = "select" // Values

	ActVerifyVisible ActKind = "verifyVisible"
	ActVerifyText    ActKind = "verifyText"    // Text, anywhere on the page if there is no Target
	ActVerifyValue   ActKind = "verifyValue"   // Text, Secret, SecretName; for a select, its label in Values
	ActVerifyChecked ActKind = "verifyChecked" // Checked

	ActPress     ActKind = "press"  // Text, a chord
	ActUpload    ActKind = "upload" // Values: paths, or names if those could not be had
	ActDialog    ActKind = "dialog" // Checked if it was accepted, and in Values a prompt's answer
	ActNavigate  ActKind = "navigate"
	ActBack      ActKind = "back"
	ActForward   ActKind = "forward"
	ActReload    ActKind = "reload"
	ActNewTab    ActKind = "newTab"    // Text: as for ActNavigate its address, if any
	ActSelectTab ActKind = "selectTab" // Tab
	ActCloseTab  ActKind = "closeTab"  // Tab
	ActMissed    ActKind = "missed"    // Text says what could not be recorded
)

// Act is one step of what a person did.
type Act struct {
	Kind        ActKind
	Target, End []selector.Step
	Text        string
	Values      []string
	Checked     bool
	Submit      bool
	Secret      bool
	SecretName  string
	Button      string
	Modifiers   []string
	Position    *Point
	From, By    Point
	Tab         int

	doc     *document
	gesture int
	focuses bool
	way     *way // to its frame, if that is not the top one
	open    bool // a chooser that has no answer yet
}

// maxActs bounds the acts between two calls of Take.
const maxActs = 5000

// Recorder notes what a person does in the tabs of a Context. Its methods may be
// called beside a running call: they touch guarded state alone.
type Recorder struct {
	c *Context

	// Guarded by b.mu.
	acts   []*Act
	paused bool
	tabs   []*Page // as a replay would have them after the acts
	at     *Page   // the current one of those; nil if a replay has to be told
	opened *Act    // the latest that has opened a tab
	trails map[*Page]*trail
	ways   map[*frame]*way
	// lookups counts the goroutines that will complete an act.
	lookups int
}

// Record starts a recorder, which the caller must Stop. It also returns the acts
// that open the present tabs.
func (c *Context) Record(ctx context.Context) (r *Recorder, opening []Act, err error) {
	r = &Recorder{c: c, trails: map[*Page]*trail{}, ways: map[*frame]*way{}}
	var started []injected.Pending[struct{}]
	c.b.update(func() {
		if c.recorder != nil {
			err = errors.New("a recorder is already running")
			return
		}
		c.recorder, c.subscribers = r, append(c.subscribers, r)
		r.tabs, r.at = slices.Clone(c.pages), c.current
		opening, started = r.opening(), r.listen(true)
		r.offerChoosers(true)
	})
	if err != nil {
		return nil, nil, err
	}
	awaitAll(ctx, started)
	return r, opening, nil
}

// listen turns the script of every document on or off. It needs b.mu.
func (r *Recorder) listen(on bool) (sent []injected.Pending[struct{}]) {
	for _, p := range r.c.pages {
		for _, f := range p.frames.byID {
			if d := f.current(); d != nil {
				sent = append(sent, d.record(on))
			}
		}
	}
	return sent
}

func (d *document) record(on bool) injected.Pending[struct{}] {
	if on {
		d.world.session.addBinding(injected.RecordBinding)
		d.script.SendOnDemand()
	}
	return d.script.Record(on).Send()
}

// recorderGrace is how long a document, which a dialog may block, is waited for.
const recorderGrace = 2 * time.Second

func awaitAll(ctx context.Context, sent []injected.Pending[struct{}]) {
	ctx, cancel := context.WithTimeout(ctx, recorderGrace)
	defer cancel()
	for _, call := range sent {
		_ = call.Done(ctx) // a document that has gone needs nothing
	}
}

// offerChoosers lets a person at the window have the system's file chooser. It needs b.mu.
func (r *Recorder) offerChoosers(native bool) {
	for _, p := range r.c.pages {
		for _, s := range p.frameSessions() {
			s.offerChooser(native)
		}
	}
}

func (s *session) offerChooser(native bool) {
	if s.page.c.Windowed() {
		rpc.Send(s.Session, page.Enable, page.EnableParams{EnableFileChooserOpenedEvent: &native})
		rpc.Send(s.Session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: !native})
	}
}

// Pause makes the recorder deaf until Resume, for an action that is not the person's.
func (r *Recorder) Pause() {
	r.c.b.update(func() {
		if r.c.recorder == r {
			r.paused = true
			r.offerChoosers(false)
		}
	})
}

// Resume takes the tabs as that action has left them.
func (r *Recorder) Resume() {
	r.c.b.update(func() {
		if r.c.recorder == r && r.paused {
			r.paused, r.tabs, r.at = false, slices.Clone(r.c.pages), r.c.current
			r.offerChoosers(true)
		}
	})
}

// Rejoin adds the act, if one is needed, that takes a replay to the current tab.
func (r *Recorder) Rejoin() {
	r.c.b.update(func() {
		if r.c.recorder == r && r.c.current != nil {
			r.enter(r.c.current)
		}
	})
}

// Stop ends the listening, once the pages have told all. It may be repeated.
func (r *Recorder) Stop(ctx context.Context) {
	c := r.c
	awaitAll(ctx, read(c.b, func() []injected.Pending[struct{}] {
		if c.recorder != r {
			return nil
		}
		return r.listen(false)
	}))
	c.b.update(func() {
		if c.recorder == r {
			r.offerChoosers(false)
			c.recorder, c.subscribers = nil, slices.DeleteFunc(c.subscribers, func(s subscriber) bool { return s == r })
		}
	})
}

// AwaitEmpty returns once the last tab or the browser has gone, or ctx has ended.
func (r *Recorder) AwaitEmpty(ctx context.Context) {
	_ = r.c.b.wait(ctx, func() bool { return len(r.c.pages) == 0 }) // any end will do
}

// Take returns the acts since the last call.
func (r *Recorder) Take(ctx context.Context) (acts []Act) {
	b := r.c.b
	_ = b.waitUntil(ctx, time.Now().Add(recorderGrace), func() bool { return r.lookups == 0 }) // an act that lacks something says so
	b.update(func() {
		for i, a := range r.acts {
			switch last := len(acts) - 1; {
			case a.open && i == len(r.acts)-1: // it is still open, for anyone to answer
			case a.Kind == ActPress && a.Text == "Enter" && last >= 0 && acts[last].Kind == ActFill && !acts[last].Submit && r.acts[i-1].sameTarget(a):
				acts[last].Submit = true
			default:
				acts = append(acts, a.complete())
			}
		}
		r.acts = nil
	})
	return acts
}

// complete returns the act with locators that start from the page. It needs b.mu.
func (a *Act) complete() Act {
	whole := *a
	if a.way == nil || a.Kind == ActPress || len(a.Target) == 0 {
		return whole
	}
	steps := a.way.found()
	if steps == nil {
		return Act{Kind: ActMissed, Text: fmt.Sprintf("a %s in a frame that went before it could be found", a.Kind)}
	}
	whole.Target = slices.Concat(steps, a.Target)
	if a.End != nil {
		whole.End = slices.Concat(steps, a.End)
	}
	return whole
}

// Verify adds the check that an element is as it is now, and returns it.
func (r *Recorder) Verify(ctx context.Context, pick *Pick) (Act, error) {
	d := pick.doc
	ctx, cancel := d.frame.page.withShortTimeout(ctx)
	defer cancel()
	g, err := d.script.Verification(pick.id).Do(ctx)
	if err != nil {
		return Act{}, err
	}
	a := r.actOf(d, g)
	if ActKind(g.Kind) != ActVerifyText && len(g.Steps) == 0 {
		return Act{}, errors.New("no locator matches that element alone")
	}
	if a.Target = d.frame.page.throughFrames(ctx, d, g.Steps); a.Target == nil && g.Steps != nil {
		return Act{}, errGone
	}
	added := *a
	r.c.b.update(func() { r.add(d.frame.page, a) })
	return added, nil
}

// add joins an act to those before it. It needs b.mu.
func (r *Recorder) add(p *Page, a *Act) {
	if r.paused || len(r.acts) > maxActs {
		return
	}
	r.enter(p)
	for last := r.last(); last != nil && a.supersedes(last); last = r.last() {
		if a.Kind == ActKeys && last.Kind == ActKeys {
			a.Text = last.Text + a.Text
		}
		r.acts = r.acts[:len(r.acts)-1]
	}
	if r.acts = append(r.acts, a); len(r.acts) > maxActs {
		*a = Act{Kind: ActMissed, Text: fmt.Sprintf("all after %d steps", maxActs)}
	}
}

func (r *Recorder) last() *Act {
	if len(r.acts) == 0 {
		return nil
	}
	return r.acts[len(r.acts)-1]
}

// supersedes reports whether a leaves no need for the act before it.
func (a *Act) supersedes(last *Act) bool {
	switch {
	case last.Kind == ActPress:
		return last.focuses && len(a.Target) > 0 && slices.Contains([]ActKind{ActClick, ActFill, ActCheck, ActSelect}, a.Kind)
	case a.Kind == ActMissed:
		return last.Kind == ActMissed && last.Text == a.Text
	case a.Kind == ActFill && last.focuses:
		return a.sameTarget(last)
	case a.Kind == ActDoubleClick && last.Kind == ActSelect: // its first click chose the option
		return a.doc == last.doc && a.gesture-last.gesture <= 1
	}
	return a.Kind == last.Kind && slices.Contains([]ActKind{ActFill, ActKeys, ActSelect}, a.Kind) && a.sameTarget(last)
}

func (a *Act) sameTarget(b *Act) bool {
	return a.doc == b.doc && len(a.Target) > 0 && selector.Code(a.Target) == selector.Code(b.Target)
}
