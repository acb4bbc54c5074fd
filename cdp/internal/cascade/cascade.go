// Package cascade works out which CSS declarations win on an element, from the
// rules that Chrome says match it.
package cascade

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Matches is the result of CSS.getMatchedStylesForNode. Its rules are in rising order.
type Matches struct {
	Inline     *style    `json:"inlineStyle"`
	Attributes *style    `json:"attributesStyle"`
	Rules      []match   `json:"matchedCSSRules"`
	Inherited  []Matches `json:"inherited"`
}

type text struct {
	Text string `json:"text"`
}

type match struct {
	Rule struct {
		Origin    string `json:"origin"`
		Selectors struct {
			List []text `json:"selectors"`
		} `json:"selectorList"`
		Media  []text `json:"media"`
		Layers []text `json:"layers"`
		Style  *style `json:"style"`
	} `json:"rule"`
	Matching []int `json:"matchingSelectors"`
}

type style struct {
	Sheet      string     `json:"styleSheetId"`
	Properties []property `json:"cssProperties"`
}

type property struct {
	Name      string     `json:"name"`
	Value     string     `json:"value"`
	Important bool       `json:"important"`
	Disabled  bool       `json:"disabled"` // in a comment
	Parsed    *bool      `json:"parsedOk"`
	Longhands []property `json:"longhandProperties"`
	Range     *struct {
		Line   int `json:"startLine"`
		Column int `json:"startColumn"`
	} `json:"range"`
}

// Declaration is one property of one rule.
type Declaration struct {
	Name, Value string
	// Selector is the part of the rule's that matched, or "" for the style attribute.
	Selector string
	// Browser is set for the browser's own styles, Inherited for an ancestor's.
	Browser, Inherited bool
	// Invalid is set for one that the browser did not understand.
	Invalid bool
	// Wins is set if it decides at least a part of the property that was asked for.
	Wins bool
	// Sheet is "" where it has no place. Line and Column count from 0.
	Sheet        string
	Line, Column int

	important bool
	longhands []string
	layer     int // in rising order of normal declarations
}

// declarations returns them strongest first.
func (m Matches) declarations() (all []Declaration) {
	layer, previous := 0, ""
	add := func(s *style, d Declaration) {
		if s == nil {
			return
		}
		// After what was written, Chrome lists it again as it was parsed.
		written := slices.ContainsFunc(s.Properties, func(p property) bool { return p.Range != nil })
		for _, p := range s.Properties {
			if !p.Disabled && (p.Range != nil || !written) {
				all = append(all, d.of(s, p))
			}
		}
	}
	add(m.Attributes, Declaration{Selector: "an HTML attribute"})
	for _, r := range m.Rules {
		var path string
		for _, l := range r.Rule.Layers {
			path += l.Text + "."
		}
		if path != previous {
			layer, previous = layer+1, path
		}
		add(r.Rule.Style, Declaration{Selector: r.selector(), Browser: r.Rule.Origin == "user-agent", layer: layer})
	}
	add(m.Inline, Declaration{layer: -1})
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b Declaration) int {
		if order := cmp.Compare(a.rank(), b.rank()); order != 0 || !a.important {
			return order
		}
		return cmp.Compare(a.layer, b.layer) // !important turns the layers round
	})
	return all
}

func (r match) selector() string {
	var selector string
	if n := len(r.Matching); n > 0 && r.Matching[n-1] < len(r.Rule.Selectors.List) {
		selector = r.Rule.Selectors.List[r.Matching[n-1]].Text
	}
	for _, m := range r.Rule.Media {
		selector = "@media " + m.Text + " " + selector
	}
	return cmp.Or(selector, "&")
}

func (d Declaration) of(s *style, p property) Declaration {
	d.Name, d.Value, d.important, d.Invalid = Normal(p.Name), p.Value, p.Important, p.Parsed != nil && !*p.Parsed
	if d.important && !strings.Contains(strings.ToLower(d.Value), "important") {
		d.Value += " !important"
	}
	if p.Range != nil && d.Selector != "" {
		d.Sheet, d.Line, d.Column = s.Sheet, p.Range.Line, p.Range.Column
	}
	for _, l := range p.Longhands {
		d.longhands = append(d.longhands, l.Name)
	}
	if d.longhands == nil {
		d.longhands = []string{d.Name}
	}
	return d
}

func (d Declaration) rank() int {
	switch {
	case d.important && d.Browser:
		return 0
	case d.important:
		return 1
	case !d.Browser:
		return 2
	}
	return 3
}

// Normal returns a property's name as Chrome writes it.
func Normal(name string) string {
	if name = strings.TrimSpace(name); strings.HasPrefix(name, "--") {
		return name
	}
	return strings.ToLower(camel.ReplaceAllString(name, "$1-$2"))
}

var camel = regexp.MustCompile(`([a-z])([A-Z])`)

// Declared returns the properties that the page sets on the element, those of its strongest rules first.
func (m Matches) Declared() (names []string) {
	covered := map[string]bool{}
	for _, d := range m.declarations() {
		if d.Browser || strings.HasPrefix(d.Name, "-") || !slices.ContainsFunc(d.longhands, func(l string) bool { return !covered[l] }) {
			continue
		}
		names = append(names, d.Name)
		for _, l := range d.longhands {
			covered[l] = true
		}
	}
	return names
}

var inheritable = regexp.MustCompile(`^(--|font|list-style|text-(align|indent|transform|shadow|wrap)|white-space|word-|(color|cursor|direction|fill|stroke|visibility|line-height|letter-spacing|overflow-wrap|pointer-events|writing-mode|accent-color|caret-color|color-scheme|border-collapse|border-spacing)$)`)

// Explain returns the declarations that bear on a property, strongest first.
func (m Matches) Explain(name string) []Declaration {
	found := m.explain(name)
	for _, ancestor := range m.Inherited {
		i := slices.IndexFunc(found, func(d Declaration) bool { return d.Wins && d.Value != "inherit" })
		if i >= 0 || !inheritable.MatchString(name) {
			break
		}
		for _, d := range ancestor.explain(name) {
			d.Inherited = true
			found = append(found, d)
		}
	}
	return found
}

func (m Matches) explain(name string) (found []Declaration) {
	all := m.declarations()
	wanted := func(longhand string) bool {
		return longhand == name || boxShorthand.MatchString(name) && strings.HasPrefix(longhand, name+"-")
	}
	if i := slices.IndexFunc(all, func(d Declaration) bool { return d.Name == name && !d.Invalid }); i >= 0 {
		wanted = func(longhand string) bool { return slices.Contains(all[i].longhands, longhand) }
	}
	decided := map[string]bool{}
	for _, d := range all {
		if d.Name != name && !slices.ContainsFunc(d.longhands, wanted) {
			continue
		}
		for _, l := range d.longhands {
			if !d.Invalid && wanted(l) && !decided[l] {
				decided[l], d.Wins = true, true
			}
		}
		found = append(found, d)
	}
	return found
}

// boxShorthand are the common shorthands whose longhands begin with their name.
var boxShorthand = regexp.MustCompile(`^(margin|padding|border(-top|-right|-bottom|-left)?|background|font|outline|transition|animation|list-style|text-decoration)$`)
