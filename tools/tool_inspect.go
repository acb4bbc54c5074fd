package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp"
)

// maxExplanation is the size of an inspection or profile, unless it is asked for more.
const maxExplanation = 3500

// maxListeners is how many an inspection lists.
const maxListeners = 10

type inspectArgs struct {
	onElement
	Properties []string `arg:"properties" help:"CSS properties to explain in full. Default: those that the page sets"`
}

var inspectTool = define(spec{
	name: "browser_inspect", title: "Inspect", effect: reads, capability: capDevtools,
	description: "Why does an element look or act so? Its box; what hides, covers or clips it; winning and losing CSS, listeners and React or Vue component, with file and line.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *inspectArgs) error {
	found, err := p.Explain(ctx, string(a.Target), a.Properties)
	if err != nil {
		return err
	}
	w := placesOn(p)
	lines := []string{found.Element, fmt.Sprintf("Box: %.0f×%.0f at %.0f,%.0f", found.Width, found.Height, found.X, found.Y)}
	for _, h := range found.Hindrances {
		lines = append(lines, w.hindrance(h))
	}
	var components, listeners []string
	for _, component := range found.Components[:min(len(found.Components), 3)] {
		components = append(components, w.function(component))
	}
	if len(components) > 0 {
		lines = append(lines, "Component: "+strings.Join(components, " < "))
	}
	for _, l := range found.Listeners {
		event := inline(l.Event, 40)
		if l.On != "" {
			event += " on " + l.On
		}
		listeners = append(listeners, "- "+event+": "+w.function(l.Source))
	}
	lines = append(lines, listed("Listeners", slices.Compact(listeners), maxListeners, maxExplanation/3)...)
	asked, room := len(a.Properties) > 0, maxExplanation-len(strings.Join(lines, "\n"))
	if asked {
		room = maxText
	}
	var styles []string
	for _, s := range found.Styles {
		styles = append(styles, w.style(s, asked))
	}
	shown := listed("Styles", styles, len(styles), room)
	if len(shown) > 1 && strings.HasPrefix(shown[len(shown)-1], "- and ") {
		shown[len(shown)-1] += ". Name them in properties"
	}
	c.Results = slices.Concat(c.Results, lines, shown)
	return nil
}))

// listed returns a title and as many items as the limits on their number and bytes allow.
func listed(title string, items []string, most, room int) []string {
	if len(items) == 0 {
		return []string{title + ": none"}
	}
	lines := []string{title + ":"}
	for i, item := range items {
		room -= len(item) + 1
		if i == most || room < 0 {
			return append(lines, fmt.Sprintf("- and %d more", len(items)-i))
		}
		lines = append(lines, item)
	}
	return lines
}

// places words places in the code of one site, whose address it leaves out.
type places struct{ site string }

func placesOn(p *cdp.Page) places {
	parts := strings.SplitN(p.Info().URL+"///", "/", 4)
	return places{strings.Join(parts[:3], "/") + "/"}
}

func (w places) address(url string) string {
	if path, ok := strings.CutPrefix(url, w.site); ok {
		url = "/" + path
	}
	return inline(url, 160)
}

func (w places) place(s cdp.Source) string {
	s.File = w.address(s.File)
	return s.String()
}

func (w places) function(s cdp.Source) string {
	return strings.TrimSpace(inline(s.Function, 60) + " " + w.place(s))
}

func (w places) rule(d cdp.Declaration) string {
	text := fmt.Sprintf("%s { %s: %s } %s", inline(d.Selector, 80), inline(d.Name, 60), inline(d.Value, 80), w.place(d.Source))
	switch {
	case d.Selector == "":
		text = "style attribute" + text
	case d.Browser:
		text += "browser default"
	}
	if d.Inherited {
		text += ", inherited"
	}
	return strings.TrimSpace(text)
}

func (w places) hindrance(h cdp.Hindrance) string {
	text := strings.ToUpper(h.Effect[:1]) + h.Effect[1:]
	if h.By != "" {
		text += " by " + h.By
	}
	for _, s := range h.Styles {
		if i := slices.IndexFunc(s.Declarations, func(d cdp.Declaration) bool { return d.Wins }); i >= 0 {
			return text + ": " + w.rule(s.Declarations[i])
		}
		text += ": its " + s.Name + " is " + inline(s.Computed, 80)
	}
	return text
}

// style leaves out the browser's own rules, and all but three, unless it is to be full.
func (w places) style(s cdp.Style, full bool) string {
	text := "- " + inline(s.Name, 60) + ": " + inline(s.Computed, 120)
	if len(s.Declarations) == 0 && s.Computed == "" {
		return text + "no such property here"
	}
	for i, d := range s.Declarations {
		verdict := "loses"
		switch {
		case !full && !d.Wins && (d.Browser || i >= 3):
			continue
		case d.Invalid:
			verdict = "invalid"
		case d.Wins:
			verdict = "wins"
		}
		text += "\n  " + verdict + " " + w.rule(d)
	}
	return text
}
