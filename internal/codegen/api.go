package codegen

import (
	"regexp"

	"github.com/axwright/axwright/internal/step"
)

// This file is what the printers know of Playwright's API.

// memberKind is how a member is used, which differs between the languages.
type memberKind int

const (
	request  memberKind = iota // it talks to the browser, and is awaited
	builder                    // a method that returns at once
	accessor                   // the same, but a property in Python and C#
	property                   // a property in TypeScript too
	variable                   // no member, but a name that the code takes for granted
)

// members are those that a chain can go through, with the class of their result.
var members = map[string]struct {
	kind  memberKind
	class string
}{
	"locator": {builder, "Locator"}, "getByRole": {builder, "Locator"}, "getByText": {builder, "Locator"},
	"getByLabel": {builder, "Locator"}, "getByPlaceholder": {builder, "Locator"}, "getByAltText": {builder, "Locator"},
	"getByTitle": {builder, "Locator"}, "getByTestId": {builder, "Locator"},
	"nth": {builder, "Locator"}, "filter": {builder, "Locator"}, "or": {builder, "Locator"}, "and": {builder, "Locator"},
	"first": {accessor, "Locator"}, "last": {accessor, "Locator"}, "contentFrame": {accessor, "FrameLocator"},
	"context": {accessor, "BrowserContext"}, "keyboard": {property, "Keyboard"}, "mouse": {property, "Mouse"},
	"localStorage": {property, "WebStorage"}, "sessionStorage": {property, "WebStorage"},
	"request": {property, "APIRequestContext"}, "get": {request, "APIResponse"},
	"browser": {variable, "Browser"}, "fileChooser": {variable, "FileChooser"},
}

// enums names the type, in Java and C#, of the options that take fixed words.
var enums = map[string]string{
	"button": "MouseButton", "modifiers": "KeyboardModifier", "state": "WaitForSelectorState",
	"type": "ScreenshotType", "scale": "ScreenshotScale", "colorScheme": "ColorScheme", "reducedMotion": "ReducedMotion",
	"forcedColors": "ForcedColors", "contrast": "Contrast", "media": "Media", "sameSite": "SameSiteAttribute",
}

var enumWord = regexp.MustCompile(`^[a-zA-Z]+(-[a-zA-Z]+)*$`)

// typed rewrites the arguments that Java and C# take as enums or one by one.
// enum gets "" for null.
func typed(c step.Call, enum func(class, word string) string) step.Call {
	var convert func(class string, value any) any
	convert = func(class string, value any) any {
		switch v := value.(type) {
		case step.List:
			list := make(step.List, len(v))
			for i, item := range v {
				list[i] = convert(class, item)
			}
			return list
		case step.Object:
			object := make(step.Object, len(v))
			for i, f := range v {
				object[i] = step.Field{Key: f.Key, Value: convert(enums[f.Key], f.Value)}
			}
			return object
		}
		if word, _ := value.(string); class != "" && (value == nil || enumWord.MatchString(word)) {
			return verbatim(enum(class, word))
		}
		return value
	}
	c.Args, c.Options = convert(map[string]string{"getByRole": "AriaRole"}[c.Method], c.Args).(step.List), convert("", c.Options).(step.Object)
	if c.Method == "setViewportSize" {
		size := c.Args[0].(step.Object)
		c.Args = step.List{size[0].Value, size[1].Value}
	}
	return c
}

// exactOptions returns the options that a call of selectOption names by objects, and not by texts.
func exactOptions(c step.Call) (options []step.Object) {
	if c.Method != "selectOption" || len(c.Args) == 0 {
		return nil
	}
	list, isList := c.Args[0].(step.List)
	if !isList {
		list = c.Args
	}
	for _, item := range list {
		if option, ok := item.(step.Object); ok {
			options = append(options, option)
		}
	}
	return options
}
