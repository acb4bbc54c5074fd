package cdp

import (
	"context"
	"slices"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/selector"
)

// maxGroupTexts is how many of a group's texts are tried as its name.
const maxGroupTexts = 6

// stepsByGroup finds an element within the card or row around it, and that by its text.
func (p *Page) stepsByGroup(ctx context.Context, el *element) []selector.Step {
	n := el.node
	for group := n; group != nil && group.Key.Doc == n.Key.Doc; group = group.Parent {
		if len(group.Children) == 0 {
			continue
		}
		if row, _ := group.Children[0].Row(); row != group && !group.Group() {
			continue
		}
		ids, err := el.doc.script.Adopt(ctx, group.Key.Node)
		if err != nil {
			return nil
		}
		texts := slices.DeleteFunc(group.Texts(), func(text string) bool { return len(text) > maxLocatorName })
		var name injected.GroupName
		if el.doc.script.NameGroup(el.id, ids[0], texts[:min(len(texts), maxGroupTexts)]).Into(ctx, &name) != nil || name.CSS == "" {
			continue
		}
		filter := selector.Step{Kind: selector.Filter, HasText: &selector.Text{Value: name.Text}}
		if name.Exact {
			filter = selector.Step{Kind: selector.Filter, Has: []selector.Step{{Kind: selector.ByText, Text: &selector.Text{Value: name.Text, Exact: true}}}}
		}
		steps := []selector.Step{{Kind: selector.CSS, Value: name.CSS}, filter}
		if group == n {
			return steps
		}
		if byRole, ok := roleWithin(n, group); ok {
			return append(steps, byRole)
		}
		if len(name.Within) > 0 {
			return append(steps, name.Within...)
		}
	}
	return nil
}

// roleWithin returns the step that finds n, and nothing else in the group, by role and name.
func roleWithin(n, group *axtree.Node) (selector.Step, bool) {
	for _, exact := range []bool{false, true} {
		step, count := selector.Step{Kind: selector.Role, Value: n.Role}, 0
		if n.Name != "" {
			step.Text = &selector.Text{Value: n.Name, Exact: exact}
		}
		for c := range group.All() {
			if c != group && c.Key.Doc == n.Key.Doc && matchesRole(c, step) {
				count++
			}
		}
		if count == 1 && n.StandardRole() && len(n.Name) <= maxLocatorName {
			return step, true
		}
	}
	return selector.Step{}, false
}
