package differ

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// vocabulary is what a page has for queries to ask about.
type vocabulary struct {
	// Simple are tags, classes and ids, and Nested pairs of them with the first around the second.
	Simple, Nested []string
	Texts          []string
	// Attributes are the values of those that label an element.
	Attributes []string
	TestIDs    []string
	// Outline is Playwright's ARIA snapshot, which gives roles and whole names.
	Outline string
}

// queryGrammar gives JavaScript. What is between ‹ and › is a selector, and is quoted afterwards.
var queryGrammar = grammar{
	"query": lines(`
		page.«search»
		page.«search»
		page.«search»
		page.«search»
		page.«search».«search»
		«query».«narrowing»
		«query».«narrowing»
		page.locator(‹«simple»›).«search»
		page.locator(‹«simple»›).locator(«query»)
		page.locator(‹«simple»›).locator(page.«search».first())
		page.locator(‹«simple»›).locator(page.«search».or(page.«search»))
		page.locator(‹«simple»›, { has: «query» })
		page.getByRole('«role»').«narrowing»
		«query».or(«query»)
		page.locator(‹«simple»›).and(«query»)`),
	"narrowing": lines(`
		first()
		last()
		nth(«index»)
		filter({ hasText: «pattern» })
		filter({ hasNotText: «pattern» })
		filter({ has: page.«search» })
		filter({ hasNot: page.«search» })
		filter({ visible: «bool» })
		locator(‹«relative»›)`),
	"search": lines(`
		getByRole('«role»')
		getByRole('«role»')
		getByRole('«anyRole»')
		getByRole('«anyRole»', { includeHidden: true })
		getByRole(«named», exact: true })
		getByRole(«named», exact: true })
		getByRole(«named», exact: true, includeHidden: true })
		getByRole(«named» })
		getByRole('«role»', { name: «pattern» })
		getByRole('«role»', { name: «pattern», includeHidden: true })
		getByRole('«role»', { description: «pattern» })
		getByRole('«role»', { disabled: «bool» })
		getByRole(«state» })
		getByText(«pattern»)
		getByText(«string», { exact: true })
		getByLabel(«label»)
		getBy«attribute»(«label»)
		getByTestId(«testID»)
		locator(‹«selector»›)
		locator(‹«selector»›)
		locator(‹«selector»›)
		locator(‹«css»›)
		locator(‹«css»›)
		locator(‹«css»›)`),
	"state": lines(`
		'checkbox', { checked: «bool»
		'radio', { checked: «bool»
		'switch', { checked: «bool»
		'button', { pressed: «bool»
		'button', { expanded: «bool»
		'link', { expanded: «bool»
		'combobox', { expanded: «bool»
		'option', { selected: «bool»
		'tab', { selected: «bool»
		'heading', { level: «level»
		'listitem', { level: «level»`),
	"anyRole": strings.Fields(`alert article banner blockquote button caption cell checkbox code columnheader combobox complementary contentinfo definition
		deletion dialog document emphasis figure form generic grid gridcell group heading img insertion link list listbox listitem main mark menu menuitem meter
		navigation none option paragraph presentation progressbar radio region row rowgroup rowheader search searchbox separator slider spinbutton status strong
		subscript superscript switch tab table tabpanel term textbox time treeitem`),
	"selector": lines(`
		«css»
		text=«word»
		text=«quoted»
		«quoted»
		text=«regexp»
		«selector» >> «css»
		«css» >> «relative»
		«css» >> text=«word»
		«css» >> nth=«index»
		«css» >> visible=«bool»
		*css=«simple» >> «css»
		css:light=«simple»
		role=«role»
		role=«role»[name«operator»«quoted»«case»]
		role=«role»[name=«regexp»][include-hidden]
		internal:role=«role»[name=«quoted»i]
		internal:text=«quoted»i
		internal:text=«quoted»s
		«simple» >> internal:has-text=«quoted»i
		//*[@id or @title]/*[«level»]`),
	"relative": {":scope", ":scope:visible", "> «compound»", ":scope > «compound»", ":scope «compound»", ":scope + *", ":scope ~ «compound»", "..", "«nested»", "«compound»"},
	"css": lines(`
		«compound»
		«compound»
		«compound»
		«nested»
		«nested»«pseudo»
		«compound» «compound»
		«compound» > *
		* > «compound»
		«compound» + *
		«compound» ~ «compound»
		«css», «compound»`),
	"compound": {"«simple»", "«simple»", "«simple»«pseudo»", "«simple»«pseudo»", "«pseudo»", "«compound»«pseudo»"},
	"pseudo": lines(`
		:visible
		:has-text(«quoted»)
		:has-text("«word»")
		:text("«word»")
		:text-is(«quoted»)
		:text-matches("^«word»", "i")
		:not(«css»)
		:not(«pseudo»)
		:is(«css»)
		:has(«css»)
		:has(> «compound»)
		:has(+ «compound»)
		:nth-match(«compound», «level»)
		:nth-child(«level»)
		:«side»(«compound»)
		:«side»(:text("«word»"), 120)`),
	"side":      strings.Fields("near left-of right-of above below"),
	"regexp":    {"/«word»/", "/^«word»/i", "/«word»$/", `/^\s*«word»\s+\w+/`, `/«word»(?= )/`, `/(?<! )«word»/`, `/(\w)\1/`},
	"pattern":   {"«string»", `"«word»"`, "«regexp»"},
	"label":     {"«value»", "«value», { exact: true }", "«string», { exact: true }", "«pattern»"},
	"attribute": {"Placeholder", "AltText", "Title"},
	"operator":  {"=", "=", "*=", "^=", "$="},
	"case":      {"", " i"},
	"bool":      {"true", "false"},
	"index":     {"0", "1", "2", "-1", "-2"},
	"level":     {"1", "2", "3"},
}

var (
	outlineLine   = regexp.MustCompile(`(?m)^\s*- '?([a-z]+)(?: ("(?:[^"\\]|\\.)*"))?`)
	plainWord     = regexp.MustCompile(`[A-Za-z]{3,}`)
	selectorInner = regexp.MustCompile(`(?s)‹.*?›`)
	// notPlain is what strings of JavaScript, CSS and selectors do not all escape alike.
	notPlain = regexp.MustCompile(`["\\«»‹›]|>>`)
)

func jsString(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // any string can be encoded
	return strings.TrimSpace(b.String())
}

// generateQueries returns n different locator expressions about a page.
func generateQueries(seed uint64, v vocabulary, n int) []string {
	g := maps.Clone(queryGrammar)
	quoted := func(texts []string) []string {
		all := []string{`"Nothing"`}
		for _, text := range slices.DeleteFunc(slices.Clone(texts), notPlain.MatchString) {
			all = append(all, `"`+text+`"`)
		}
		return all
	}
	g["simple"], g["nested"], g["testID"], g["value"] = v.Simple, v.Nested, quoted(v.TestIDs), quoted(v.Attributes)
	g["string"], g["quoted"] = quoted(v.Texts), quoted(v.Texts)
	g["word"] = plainWord.FindAllString(strings.Join(slices.Concat(v.Texts, v.Attributes), " "), -1)
	for _, m := range outlineLine.FindAllStringSubmatch(v.Outline, -1) {
		if m[1] != "text" && m[1] != "iframe" {
			g["role"] = append(g["role"], m[1])
		}
		if m[2] != "" && !strings.ContainsAny(m[2], "«»‹›") {
			g["named"] = append(g["named"], "'"+m[1]+"', { name: "+strings.ReplaceAll(m[2], "''", "'"))
		}
	}
	var queries []string
	for r := random(seed); len(queries) < n; {
		query := selectorInner.ReplaceAllStringFunc(g.expand(r, "«query»", 5), func(s string) string { return jsString(strings.Trim(s, "‹›")) })
		if len(query) < 400 && !slices.Contains(queries, query) {
			queries = append(queries, query)
		}
	}
	return queries
}
