package axtree

import (
	"slices"
	"strings"
)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		s[w] = true
	}
	return s
}

var (
	controlRoles = set(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio
		option radio searchbox slider spinbutton switch tab textbox treeitem`)
	valueRoles    = set(`combobox meter progressbar scrollbar searchbox slider spinbutton textbox`)
	rangeRoles    = set(`meter progressbar scrollbar slider spinbutton`)
	toggleRoles   = set(`checkbox radio switch`)
	landmarkRoles = set(`banner complementary contentinfo form main navigation region search`)
	dialogRoles   = set(`dialog alertdialog`)
	rowRoles      = set(`row listitem article`)
	cellRoles     = set(`cell gridcell columnheader rowheader row`)
	// namedByContent are the roles whose name repeats the text inside them.
	namedByContent = set(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
		menuitemradio option radio rowheader switch tab term tooltip treeitem doc-noteref doc-backlink`)
	// paragraphRoles need no second line for their only paragraph.
	paragraphRoles = set(`blockquote cell definition gridcell listitem`)
	// phraseRoles only style the text that they are part of.
	phraseRoles = set(`Abbr Ruby code emphasis mark strong subscript superscript time`)
	// groupingRoles say nothing unless they have a name.
	groupingRoles = set(`generic rowgroup MenuListPopup`)
	// containerRoles listen for clicks only on behalf of the controls in them.
	containerRoles = set(`banner complementary contentinfo form main navigation search dialog grid list menubar
		rowgroup table tablist tabpanel toolbar tree treegrid`)
	// emptyRoles are worth a line even with no name and no content.
	emptyRoles = set(`audio canvas cell columnheader dialog alertdialog gridcell iframe meter progressbar rowheader separator video`)
	// otherRoles are those of ARIA that no rule above names.
	otherRoles = set(`alert application caption comment deletion directory document feed figure grid group image img insertion list log
		marquee math menu menubar none note paragraph presentation radiogroup status suggestion table tablist tabpanel text timer toolbar tree treegrid`)
)

var roleSets = []map[string]bool{
	controlRoles, valueRoles, landmarkRoles, rowRoles, cellRoles, namedByContent, paragraphRoles, phraseRoles, groupingRoles, emptyRoles, otherRoles,
}

var chromeRoles = map[string]string{
	"image":                     "img",
	"graphics-symbol":           "img",
	"Figcaption":                "caption",
	"Iframe":                    roleFrame,
	"IframePresentational":      roleFrame,
	"LayoutTable":               "table",
	"LayoutTableRow":            "row",
	"LayoutTableCell":           "cell",
	"DisclosureTriangle":        "button",
	"DisclosureTriangleGrouped": "button",
	"Date":                      "textbox",
	"DateTime":                  "textbox",
	"InputTime":                 "textbox",
	"ColorWell":                 "textbox",
	"Canvas":                    "canvas",
	"Video":                     "video",
	"Audio":                     "audio",
	"MathMLMath":                "math",
	"sectionheader":             roleGeneric,
	"sectionfooter":             roleGeneric,
	"none":                      roleGeneric,
}

// displayRole maps Chrome's role to the one shown. Chrome's internal roles
// start with a capital letter.
func displayRole(chrome string) string {
	if role, ok := chromeRoles[chrome]; ok {
		return role
	}
	if chrome == "" || chrome[0] < 'a' {
		return roleGeneric
	}
	return chrome
}

// ariaRole is displayRole for the roles that ARIA defines, and "" otherwise.
func ariaRole(chrome string) string {
	if chrome != "" && chrome[0] >= 'a' && chrome != "graphics-symbol" || strings.HasPrefix(chrome, "LayoutTable") {
		return displayRole(chrome)
	}
	return ""
}

// IsRole reports whether an element or a line of a snapshot can have the role.
func IsRole(role string) bool {
	return strings.HasPrefix(role, "doc-") || strings.HasPrefix(role, "graphics-") ||
		slices.ContainsFunc(roleSets, func(roles map[string]bool) bool { return roles[role] })
}

// IsControl reports whether Chrome's role is one that people operate.
func IsControl(chrome string) bool { return controlRoles[displayRole(chrome)] }

// IsAside reports whether a role holds what surrounds a page's content.
func IsAside(role string) bool {
	return role == "navigation" || role == "complementary" || role == "banner" || role == "contentinfo"
}
