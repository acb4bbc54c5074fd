package tools

// auditRule is what a reply says of one kind of barrier.
type auditRule struct {
	// name is the one that axe-core uses, where it has the rule.
	name string
	// criterion is WCAG 2.2's; "" is a best practice.
	criterion string
	fix       string
}

// auditRules are in the order of a reply: what shuts people out comes first.
var auditRules = []auditRule{
	{"keyboard-trap", "2.1.2", "Let Tab move on from here"},
	{"mouse-only", "2.1.1", "Tab cannot reach it: make it a <button> or <a href>"},
	{"focus-visible", "2.4.7", "Nothing shows its focus: give :focus-visible an outline"},
	{"button-name", "4.1.2", "Give the button text or aria-label"},
	{"input-button-name", "4.1.2", "Give the button a value"},
	{"link-name", "2.4.4", "Give the link text or aria-label"},
	{"label", "4.1.2", "Give the field a <label>"},
	{"select-name", "4.1.2", "Give the select a <label>"},
	{"summary-name", "4.1.2", "Give the summary text"},
	{"aria-command-name", "4.1.2", "Give it text or aria-label"},
	{"aria-input-field-name", "4.1.2", "Give it aria-labelledby or aria-label"},
	{"aria-toggle-field-name", "4.1.2", "Give it text or aria-label"},
	{"aria-progressbar-name", "1.1.1", "Give it aria-label"},
	{"frame-title", "4.1.2", "Give the frame a title"},
	{"image-alt", "1.1.1", `Give the image alt text, or alt="" if it is decoration`},
	{"input-image-alt", "1.1.1", "Give the button alt text"},
	{"role-img-alt", "1.1.1", "Give it aria-label, or aria-hidden if it is decoration"},
	{"svg-img-alt", "1.1.1", "Give it a <title>, or aria-hidden if it is decoration"},
	{"color-contrast", "1.4.3", "Darken or lighten the text or its background"},
	{"aria-hidden-focus", "4.1.2", "Tab reaches what aria-hidden hides: use inert"},
	{"nested-interactive", "4.1.2", "Move the inner control out"},
	{"aria-roles", "4.1.2", "Use a role that exists"},
	{"aria-valid-attr", "4.1.2", "Correct the attribute's name"},
	{"aria-valid-attr-value", "4.1.2", "Use an allowed value, or an id that exists"},
	{"aria-allowed-attr", "4.1.2", "Remove the attribute, or use a role that takes it"},
	{"aria-prohibited-attr", "4.1.2", "aria-label needs a role that can be named"},
	{"aria-required-attr", "4.1.2", "Add the state that its role needs"},
	{"aria-required-parent", "1.3.1", "Put it in the container that its role needs"},
	{"aria-required-children", "1.3.1", "Let it hold only the items of its role"},
	{"list", "1.3.1", "Put only <li> directly in a list"},
	{"listitem", "1.3.1", "Put it directly in <ul> or <ol>"},
	{"target-size", "2.5.8", "Make it 24×24 px, or move its neighbours away"},
	{"document-title", "2.4.2", "Give the page a <title>"},
	{"html-has-lang", "3.1.1", "Give <html> a lang"},
	{"html-lang-valid", "3.1.1", "Use a language tag such as en"},
	{"valid-lang", "3.1.2", "Use a language tag such as en"},
	{"meta-viewport", "1.4.4", "Allow zoom: remove user-scalable and maximum-scale"},
	{"aria-dialog-name", "", "Point aria-labelledby at the dialog's heading"},
	{"empty-heading", "", "Give the heading text, or remove it"},
	{"empty-table-header", "", "Give the header text, or make it a <td>"},
	{"heading-order", "", "Go down one level at a time"},
	{"page-has-heading-one", "", "Give the page an <h1>"},
	{"landmark-one-main", "", "Put the main content in <main>"},
	{"landmark-no-duplicate-main", "", "Keep one <main>"},
	{"landmark-no-duplicate-banner", "", "Keep one top-level <header>"},
	{"landmark-no-duplicate-contentinfo", "", "Keep one top-level <footer>"},
	{"landmark-unique", "", "Tell landmarks of one kind apart with aria-label"},
	{"tabindex", "", `Use tabindex="0", and order the markup`},
}
