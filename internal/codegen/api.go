package codegen

import (
	"slices"
	"strings"
)

// This file is what the translation knows of Playwright's API.

// method describes one member of a class.
type method struct {
	// positional is how many arguments come before the options.
	positional int
	// returns is the class of the result, if it is one of Playwright's.
	returns string
	// immediate members do not talk to the browser, so C# does not await them.
	immediate bool
	// property members take no parentheses in Python and C#.
	property bool
}

// A member is written name[/positional arguments][:class of the result]. A
// leading = marks an immediate one, and a leading . a property.
const (
	finders = `=locator/1:Locator =getByRole/1:Locator =getByText/1:Locator =getByLabel/1:Locator =getByPlaceholder/1:Locator
		=getByAltText/1:Locator =getByTitle/1:Locator =getByTestId/1:Locator =frameLocator/1:FrameLocator `
	ends = `.first:Locator .last:Locator =nth/1:Locator `
)

var members = map[string]string{
	"Page": finders + `.keyboard:Keyboard .mouse:Mouse .request:APIRequestContext .context:BrowserContext .url
		.localStorage:WebStorage .sessionStorage:WebStorage goto/1 goBack goForward reload
		title content setContent/1 evaluate/2 screenshot pdf setViewportSize/1 emulateMedia waitForTimeout/1 waitForURL/1 waitForLoadState/1
		waitForSelector/1 bringToFront close unroute/1 unrouteAll`,
	"Locator": finders + ends + `=filter:Locator =or/1:Locator =and/1:Locator .contentFrame:FrameLocator click dblclick hover tap focus blur
		check uncheck setChecked/1 fill/1 clear press/1 pressSequentially/1 selectOption/1 selectText setInputFiles/1 dragTo/1 drop/1
		evaluate/2 screenshot waitFor scrollIntoViewIfNeeded highlight hideHighlight count textContent innerText inputValue getAttribute/1 isVisible`,
	"FrameLocator":      finders,
	"WebStorage":        `items getItem/1 setItem/2 removeItem/1 clear`,
	"Keyboard":          `press/1 down/1 up/1 type/1 insertText/1`,
	"Mouse":             `move/2 click/2 dblclick/2 down up wheel/2`,
	"FileChooser":       `setFiles/1`,
	"Browser":           `close`,
	"BrowserContext":    `newPage:Page setOffline/1 addCookies/1 clearCookies cookies storageState setStorageState/1 close`,
	"APIRequestContext": `get/1:APIResponse`,
	"APIResponse":       `.status .url text`,
	"LocatorAssertions": `toBeVisible toBeHidden toBeAttached toBeChecked toBeEnabled toBeDisabled toBeEditable toBeEmpty toBeFocused
		toHaveText/1 toContainText/1 toHaveValue/1 toHaveValues/1 toHaveCount/1 toHaveAttribute/2 toHaveClass/1 toHaveId/1 toHaveCSS/2
		toHaveAccessibleName/1 toMatchAriaSnapshot/1`,
	"PageAssertions":        `toHaveURL/1 toHaveTitle/1`,
	"APIResponseAssertions": `toBeOK`,
}

// variables are the names that generated code takes for granted.
var variables = map[string]string{"page": "Page", "context": "BrowserContext", "browser": "Browser", "fileChooser": "FileChooser"}

func lookUp(class, name string) (method, bool) {
	for entry := range strings.FieldsSeq(members[class]) {
		var m method
		m.property = entry[0] == '.'
		m.immediate = m.property || entry[0] == '='
		entry, m.returns, _ = strings.Cut(strings.TrimLeft(entry, ".="), ":")
		entry, count, counted := strings.Cut(entry, "/")
		if counted {
			m.positional = int(count[0] - '0')
		}
		if entry == name {
			return m, true
		}
	}
	return method{}, false
}

// enums names the type, in Java and C#, of the options that take fixed words.
var enums = map[string]string{
	"button": "MouseButton", "modifiers": "KeyboardModifier", "state": "WaitForSelectorState", "waitUntil": "WaitUntilState",
	"type": "ScreenshotType", "scale": "ScreenshotScale", "colorScheme": "ColorScheme", "reducedMotion": "ReducedMotion",
	"forcedColors": "ForcedColors", "contrast": "Contrast", "media": "Media", "sameSite": "SameSiteAttribute",
}

// argumentEnums does the same for the first argument of a method.
var argumentEnums = map[string]string{"getByRole": "AriaRole", "waitForLoadState": "LoadState"}

func takesFiles(method string) bool {
	return slices.Contains([]string{"setFiles", "setInputFiles", "setStorageState"}, method)
}
