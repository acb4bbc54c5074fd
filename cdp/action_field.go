package cdp

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	proto "github.com/chromedp/cdproto/cdp"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/axwire"
	"github.com/axwright/axwright/cdp/internal/fieldvalue"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

// field is a control and its state.
type field struct {
	injected.Field
	el *element
}

func (e *element) field(ctx context.Context) (field, error) {
	state, err := e.doc.script.Field(e.id).Do(ctx)
	f := field{state, &element{doc: e.doc, id: state.Node}}
	if err == nil && f.Custom {
		err = f.readInternals(ctx)
	}
	return f, err
}

var toggleRoles = []string{"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"}

// readInternals asks Chrome whether a custom element is a toggle: no script can
// see a role or a state that is set through ElementInternals.
func (f *field) readInternals(ctx context.Context) error {
	ctx, cancel := f.el.doc.frame.page.withShortTimeout(ctx)
	defer cancel()
	reply, err := rpc.Call(ctx, f.el.doc.rpc(), axwire.GetNode, accessibility.GetPartialAXTreeParams{
		BackendNodeID: proto.BackendNodeID(f.el.key().Node), FetchRelatives: new(false),
	})
	if err != nil || len(reply.Nodes) == 0 {
		return gone(err)
	}
	n := reply.Nodes[0].Raw()
	if role := strings.ToLower(n.Role); slices.Contains(toggleRoles, role) {
		f.Kind, f.Type, f.Silent, f.Value = fieldvalue.Toggle, role, false, strconv.FormatBool(n.State&axtree.Checked != 0)
		if n.State&axtree.CheckedMixed != 0 {
			f.Value = mixed
		}
	}
	return nil
}

func (e *element) checked(ctx context.Context) (bool, error) {
	f, err := e.field(ctx)
	if err == nil && f.Kind != fieldvalue.Toggle {
		err = errors.New("the element is not a checkbox or radio button")
	}
	return f.is(true), err
}

// focusedField returns the field that has the focus; its Kind is empty if none has.
func (d *document) focusedField(ctx context.Context) (field, error) {
	id, err := d.script.Focused().Do(ctx)
	if err != nil || id == 0 {
		return field{}, err
	}
	return (&element{doc: d, id: id}).field(ctx)
}

func (f field) editable() bool {
	return f.Kind == fieldvalue.Text || f.Kind == fieldvalue.Rich || f.Kind == fieldvalue.Proxy
}

// find makes the field the target of a further step of the same action.
func (f field) find(context.Context) (*element, error) { return f.el, nil }

// errNoNeedToReach ends the search for a field that is taken as it is.
var errNoNeedToReach = errors.New("the field need not be reached")

// onField runs an action once the target's field can be used. Fields are reached by
// the keyboard, but one that a person could not click is refused all the same, unless
// it is a toggle that has the state in checked. checked may be nil.
func (p *Page) onField(ctx context.Context, target string, checked *bool, do func(context.Context, *action, field) error) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		var named *element
		var f field
		options := optionsOf(ctx)
		find := func(ctx context.Context) (_ *element, err error) {
			if named, err = a.target(target)(ctx); err == nil {
				f, err = named.field(ctx)
			}
			if err == nil && (options.Force || checked != nil && f.is(*checked)) {
				err = errNoNeedToReach
			}
			return f.el, err
		}
		use := func(*element, point) error {
			a.frame, a.Secret, a.Plain = f.el.doc.frame, f.Secret, !f.Secret
			a.claim(ctx, named)
			p.snapshot.acted = append(p.snapshot.acted, f.el.key())
			return a.armed(ctx, f.el.doc)
		}
		err := a.reach(ctx, find, pressable, use)
		if errors.Is(err, errNoNeedToReach) {
			err = use(f.el, point{})
		}
		if err != nil {
			return err
		}
		return do(ctx, a, f)
	})
}
