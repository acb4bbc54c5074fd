package cdp

import (
	"context"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/selector"
)

// This file hears what a person does within a page. Its handlers run after those
// of the page_ files, and so find the frames up to date.

func init() {
	onSetUp(func(s *session) {
		if r := s.page.c.recorder; r != nil && !r.paused {
			s.offerChooser(true)
		}
	})
	whileRecording(runtime.ExecutionContextCreated.Method, func(_ *Recorder, s *session, e *runtime.EventExecutionContextCreated) {
		if f := s.frameOf(e.Context.ID); f != nil && f.current() != nil {
			f.doc.record(true)
		}
	})
	// A frame's first navigation can keep the window, and so have no new world.
	whileRecording(page.FrameNavigated.Method, func(_ *Recorder, s *session, e *page.EventFrameNavigated) {
		if f := s.page.frames.byID[e.Frame.ID]; f != nil && f.current() != nil {
			f.doc.record(true)
		}
	})
	whileRecording(runtime.BindingCalled.Method, func(r *Recorder, s *session, e *runtime.EventBindingCalled) {
		var g injected.Gesture
		if f := s.frameOf(e.ExecutionContextID); e.Name == injected.RecordBinding && f != nil && f.current() != nil && rpc.Decode([]byte(e.Payload), &g) == nil {
			r.hear(f.doc, g)
		}
	})
	whileRecording(page.FileChooserOpened.Method, (*Recorder).onChooser)
}

// whileRecording is listen for events that matter only to a recorder, and are not even decoded without one.
func whileRecording[E any](method string, handle func(*Recorder, *session, *E)) {
	sessionEvents[method] = append(sessionEvents[method], func(s *session, params []byte) {
		if s.page == nil || s.page.c.recorder == nil {
			return
		}
		var e E
		if rpc.Decode(params, &e) == nil {
			handle(s.page.c.recorder, s, &e)
		}
	})
}

func (r *Recorder) actOf(d *document, g injected.Gesture) *Act {
	a := &Act{
		Kind: ActKind(g.Kind), Target: g.Steps, End: g.End, Text: g.Text, Secret: g.Secret, Values: g.Values, Checked: g.Checked,
		Button: g.Button, Modifiers: g.Modifiers, Position: (*Point)(g.Position), From: Point(g.From), By: Point(g.By),
		doc: d, gesture: g.Number, focuses: g.Focuses,
	}
	// Text that only spells a secret's name is not that secret.
	if value, name := r.c.b.cfg.Guard.Secrets.Resolve(g.Text); value == g.Text && name != "" {
		a.Secret, a.SecretName = true, name
	}
	return a
}

// hear needs b.mu, as all below do unless they take it.
func (r *Recorder) hear(d *document, g injected.Gesture) {
	p, a := d.frame.page, r.actOf(d, g)
	switch {
	case g.Kind == injected.GestureNear:
		r.findWay(d)
	case g.Kind == injected.GestureTraverse:
		r.trailOf(p).scripted = true
	case g.Kind == injected.GestureLeave:
		r.trailOf(p).left = &g.Checked
	case r.paused, isStartPage(p.frames.main.url):
	case a.Kind == ActUpload:
		r.onFiles(d, g.Values)
	case a.Kind == ActDoubleClick && g.Replaces:
		r.double(a)
	default:
		if g.Steps != nil && len(g.Steps) == 0 && a.Kind != ActPress {
			a = &Act{Kind: ActMissed, Text: fmt.Sprintf("a %s on an element that no locator matches alone", a.Kind), doc: d, gesture: g.Number}
		}
		if d.frame.parent != nil {
			if r.ways[d.frame] == nil {
				r.findWay(d)
			}
			a.way = r.ways[d.frame]
		}
		if g.Replaces && r.replace(a) || g.Kind == injected.GestureNothing {
			return
		}
		r.add(p, a)
	}
}

// pressOf returns the index of the latest act of a press, or -1.
func (r *Recorder) pressOf(d *document, gesture int) int {
	for i, a := range slices.Backward(r.acts) {
		if a.doc == d && a.gesture == gesture && (a.Kind == ActClick || a.Kind == ActPress) {
			return i
		}
		if a.doc == d && a.gesture < gesture {
			break
		}
	}
	return -1
}

// replace takes back the press that a has come of. It reports whether a has
// taken its place, before the dialogs that it opened.
func (r *Recorder) replace(a *Act) bool {
	i := r.pressOf(a.doc, a.gesture)
	switch {
	case i < 0:
	case i == len(r.acts)-1 || a.Kind == injected.GestureNothing:
		r.acts = slices.Delete(r.acts, i, i+1)
	default:
		r.acts[i] = a
		return true
	}
	return false
}

// double joins two clicks. The first has the locator of the element before either changed it.
func (r *Recorder) double(a *Act) {
	first, second := r.pressOf(a.doc, a.gesture-1), r.pressOf(a.doc, a.gesture)
	if first >= 0 && second > first && r.acts[first].Kind == ActClick && !slices.ContainsFunc(r.acts[first+1:second], func(a *Act) bool { return a.Kind != ActHover }) {
		r.acts[first].Kind = ActDoubleClick
		r.acts = slices.Delete(r.acts, first+1, second+1)
	}
}

// way is the steps from the page into a frame. It is guarded by b.mu.
type way struct {
	steps []selector.Step
	// before stands in for a lookup that has not ended, or that a press has overtaken.
	before *way
}

func (w *way) found() []selector.Step {
	for w.steps == nil && w.before != nil {
		w = w.before
	}
	return w.steps
}

func (r *Recorder) findWay(d *document) {
	p := d.frame.page
	w := &way{before: r.ways[d.frame]}
	r.ways[d.frame] = w
	r.lookUp(p, func(ctx context.Context) func() {
		steps := p.throughFrames(ctx, d, []selector.Step{})
		return func() {
			if steps != nil {
				w.steps, w.before = steps, nil
			}
		}
	})
}

// lookUp runs find without b.mu, and what that returns with it.
func (r *Recorder) lookUp(p *Page, find func(context.Context) func()) {
	r.lookups++
	go func() {
		ctx, cancel := p.withLongTimeout(context.Background())
		defer cancel()
		keep := find(ctx)
		p.b.update(func() {
			keep()
			r.lookups--
		})
	}()
}

// onChooser follows the input itself, which need not be in the document. Only the protocol knows a file's path.
func (r *Recorder) onChooser(s *session, e *page.EventFileChooserOpened) {
	p, opened := s.page, s.page.modal.chooser
	if r.paused {
		return
	}
	if e.BackendNodeID == 0 || opened == nil {
		r.add(p, &Act{Kind: ActMissed, Text: "a choice in a File System Access picker"})
		return
	}
	a := &Act{Kind: ActUpload, open: true}
	r.add(p, a)
	input := rpc.Send(s.Session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: e.BackendNodeID, ExecutionContextID: opened.doc.world.id})
	go func() {
		ctx := context.Background() // the wait ends with the document
		node, err := input.Wait(ctx)
		if err != nil {
			return
		}
		files, err := rpc.Call(ctx, s.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: injected.AwaitFiles, ObjectID: node.Object.ObjectID, AwaitPromise: new(true),
		})
		if err != nil || files.ExceptionDetails != nil {
			return
		}
		p.b.update(func() {
			if p.modal.chooser == opened {
				p.modal.chooser = nil
			}
			r.lookUp(p, func(ctx context.Context) func() {
				paths, err := s.pathsOf(ctx, files.Result.ObjectID)
				return func() {
					if err == nil {
						a.Values, a.open = paths, false
					}
				}
			})
		})
	}()
}

// onFiles gives the latest chooser its files' names, as a form that is sent at once leaves no time to ask for more.
func (r *Recorder) onFiles(d *document, names []string) {
	for _, a := range slices.Backward(r.acts) {
		if a.Kind == ActUpload && a.open {
			a.Values, a.open = names, false
			return
		}
	}
	r.add(d.frame.page, &Act{Kind: ActMissed, Text: "files that came to an input without its chooser"})
}

// pathsOf returns the paths of an array of files.
func (s *session) pathsOf(ctx context.Context, files runtime.RemoteObjectID) (paths []string, _ error) {
	list, err := rpc.Call(ctx, s.Session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: files, OwnProperties: new(true)})
	if err != nil {
		return nil, err
	}
	for _, item := range list.Result {
		if item.Value == nil || item.Value.ClassName != "File" {
			continue
		}
		file, err := rpc.Call(ctx, s.Session, dom.GetFileInfo, dom.GetFileInfoParams{ObjectID: item.Value.ObjectID})
		if err != nil {
			return nil, err
		}
		paths = append(paths, file.Path)
	}
	return paths, nil
}
