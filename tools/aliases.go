package tools

// Names that older clients use. They work, and are not advertised.

// argumentAliases apply to any tool that has the new name and not the old.
var argumentAliases = map[string]string{
	"ref":           "target",
	"selector":      "target",
	"startRef":      "startTarget",
	"startSelector": "startTarget",
	"endRef":        "endTarget",
	"endSelector":   "endTarget",
	"includeStatic": "static",
	// A batch's steps, as MCP spells a call.
	"calls": "steps",
	"name":  "tool",
	"args":  "arguments",
}

// toolAliases are the tools that became actions of browser_tabs. The unlisted
// browser_navigate_forward and browser_reload have no newer twin.
var toolAliases = map[string]string{
	"browser_tab_new":    "new",
	"browser_tab_list":   "list",
	"browser_tab_select": "select",
	"browser_tab_close":  "close",
}
