package cdp

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/internal/sourcemap"
	"github.com/axwright/axwright/cdp/rpc"
)

// Explanation says why an element looks and acts as it does. Elements are named as in a snapshot.
type Explanation struct {
	Element string
	// X and Y are in the tab's viewport.
	X, Y, Width, Height float64
	Hindrances          []Hindrance
	Styles              []Style
	Listeners           []Listener
	// Components are the one that rendered it, and then those around that, named by Function.
	Components []Source
}

// Hindrance keeps an element from being seen or reached.
type Hindrance struct {
	// Effect is such as "hidden", "partly covered" or "outside the viewport".
	Effect string
	By     string  // "" if it is the element itself
	Styles []Style // the one of By's that does it, if any
}

// Listener is a function that an event on an element calls.
type Listener struct {
	Event string // or a framework's name for it, such as onClick
	On    string // "" if it is on the element itself
	Source
}

const (
	inspectGroup = "axwright-inspect"
	maxAncestors = 30
)

// Explain explains the target, and of its CSS the named properties, or else
// all that the page sets. It changes nothing, not even the scroll.
func (p *Page) Explain(ctx context.Context, target string, properties []string) (found Explanation, err error) {
	err = p.persist(ctx, func(ctx context.Context) error {
		el, err := p.find(ctx, target)
		if err != nil {
			return err
		}
		ctx, cancel := p.withLongTimeout(ctx)
		defer cancel()
		found, err = p.explainElement(ctx, el, properties)
		return err
	})
	return found, err
}

func (p *Page) explainElement(ctx context.Context, el *element, properties []string) (found Explanation, err error) {
	d := el.doc
	layout, err := d.script.Layout(el.id).Do(ctx)
	if err != nil {
		return found, err
	}
	el.id = layout.Lineage[0] // a text's ref stands for its parent
	boxes, err := d.rects(ctx, el.id)
	if err != nil {
		return found, err
	}
	found = Explanation{Element: p.label(ctx, el), X: boxes[0].X, Y: boxes[0].Y, Width: boxes[0].Width, Height: boxes[0].Height}
	err = d.world.session.withStyles(ctx, func() (err error) {
		for _, h := range layout.Hindrances {
			hindrance, by := Hindrance{Effect: h.Effect}, &element{doc: d, id: h.By}
			if h.By != 0 && h.By != el.id {
				hindrance.By = p.label(ctx, by)
			}
			if h.Property != "" {
				if hindrance.Styles, err = by.styles(ctx, []string{h.Property}); err != nil {
					return err
				}
			}
			found.Hindrances = append(found.Hindrances, hindrance)
		}
		found.Styles, err = el.styles(ctx, properties)
		return err
	})
	if w := read(p.b, func() world { return d.frame.pageWorld }); err == nil && w.session != nil {
		err = found.addCode(ctx, d, w, layout.Lineage[:min(len(layout.Lineage), maxAncestors)])
	}
	return found, gone(err)
}

// code is a function that has to do with an element or, at a depth above 0, an ancestor.
type code struct {
	kind, name string // listener, handler or component; its event or name
	depth      int
	sourcemap.Frame
}

// delegated are the events for which an ancestor's listeners are shown.
var delegated = append(strings.Fields("contextmenu input change submit keydown keyup"), injected.PressEvents...)

func (found *Explanation) addCode(ctx context.Context, d *document, w world, lineage []localID) error {
	s := w.session
	defer rpc.Send(s.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: inspectGroup})
	var objects []runtime.RemoteObjectID
	for _, id := range lineage {
		node, err := rpc.Call(ctx, s.Session, dom.ResolveNode, dom.ResolveNodeParams{
			BackendNodeID: proto.BackendNodeID(d.script.Backend(id)), ExecutionContextID: w.id, ObjectGroup: inspectGroup,
		})
		if err != nil {
			return err
		}
		objects = append(objects, node.Object.ObjectID)
	}
	globals := []string{"document", "window"}
	for _, name := range globals {
		global, err := rpc.Call(ctx, s.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: name, UniqueContextID: w.unique, ObjectGroup: inspectGroup})
		if err != nil {
			return err
		}
		objects = append(objects, global.Result.ObjectID)
	}
	all := s.frameworkCode(ctx, objects[0])
	for depth, object := range objects {
		reply, err := rpc.Call(ctx, s.Session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: object})
		if err != nil {
			return err
		}
		for _, l := range reply.Listeners {
			all = append(all, code{"listener", l.Type, depth, sourcemap.Frame{ScriptID: string(l.ScriptID), Line: int(l.LineNumber), Column: int(l.ColumnNumber)}})
		}
	}
	slices.SortStableFunc(all, func(a, b code) int { return a.depth - b.depth })
	frames := make([]sourcemap.Frame, len(all))
	for i, c := range all {
		frames[i] = c.Frame
	}
	handled := slices.ContainsFunc(all, func(c code) bool { return c.kind == "handler" && c.depth == 0 })
	for i, at := range s.locate(ctx, frames, math.MaxInt64, true) {
		c := all[i]
		event := strings.ToLower(strings.TrimPrefix(c.name, "on"))
		switch {
		case c.kind == "component" && c.ScriptID == "" && !sourcemap.IsLibrary(c.URL):
			found.Components = append(found.Components, Source{Function: c.name, File: c.URL})
		case c.kind == "component" && !at.Library:
			at.Function = c.name
			found.Components = append(found.Components, at)
		case c.kind == "component", at.File == "": // the second is the hook's, or was made by eval
		case c.depth == 0 && (!at.Library || c.kind == "handler" || !handled):
			found.Listeners = append(found.Listeners, Listener{Event: c.name, Source: at})
		case at.Library || c.depth == 0 || !slices.Contains(delegated, event):
		case c.kind == "listener" && c.depth >= len(lineage):
			found.Listeners = append(found.Listeners, Listener{c.name, globals[c.depth-len(lineage)], at})
		case c.depth < len(lineage):
			found.Listeners = append(found.Listeners, Listener{c.name, d.frame.page.label(ctx, &element{doc: d, id: lineage[c.depth]}), at})
		}
	}
	return nil
}

// frameworkCode returns what React or Vue knows of an element. A page that gets in the way loses only that.
func (s *session) frameworkCode(ctx context.Context, el runtime.RemoteObjectID) (found []code) {
	reply, err := rpc.Call(ctx, s.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: injected.Components, ObjectID: el, ObjectGroup: inspectGroup})
	if err != nil || reply.ExceptionDetails != nil {
		return nil
	}
	members, _ := rpc.Call(ctx, s.Session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: reply.Result.ObjectID, OwnProperties: new(true)})
	for _, m := range members.Result {
		parts := strings.SplitN(m.Name, " ", 3)
		if len(parts) < 3 || m.Value == nil {
			continue
		}
		c := code{kind: parts[0], name: parts[2]}
		c.depth, _ = strconv.Atoi(parts[1]) // the script wrote it
		if m.Value.ObjectID == "" {
			c.URL = preview(m.Value)
		} else {
			c.Frame = s.functionPlace(ctx, m.Value.ObjectID)
		}
		found = append(found, c)
	}
	return found
}

func (s *session) functionPlace(ctx context.Context, function runtime.RemoteObjectID) (at sourcemap.Frame) {
	members, _ := rpc.Call(ctx, s.Session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: function, OwnProperties: new(true)})
	for _, m := range members.InternalProperties {
		switch m.Name {
		case "[[FunctionLocation]]":
			_ = rpc.Decode(m.Value.Value, &at) // it stays nowhere
		case "[[TargetFunction]]": // of a bound one
			at = cmp.Or(s.functionPlace(ctx, m.Value.ObjectID), at)
		}
	}
	return at
}
