package capabilities

import (
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

const shop = `<header><button id=top>Log in</button> <a id=help href=#>Help</a></header>
	<form style="margin:200px 0"><p><label>First name <input id=first></label>
	<p>Password <input id=pw type=password value=hunter22><p><button id=submit type=button>Log in</button></form>
	<table><tr><td>Milk<td><button id=milk>Delete</button><tr><td>Eggs<td><button id=eggs>Delete</button><tr><td>Tea<td><button id=tea>Delete</button></table>
	<div role=dialog aria-label=Offer style="margin-top:100px"><button id=later>Sign in later</button><button id=shut>Close</button></div><button id=other>Close</button>`

// idOf returns the id of the one element that a target matches.
func (a agent) idOf(target string) string {
	a.T.Helper()
	return strings.Trim(a.Do("evaluate", args{"target": target, "function": "el => el.id"}).Section("Result"), "\"\n")
}

func TestLocators(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Open(shop)
	for description, want := range map[string]string{
		"login button near Password":        "submit",
		"the log in button above Password":  "top",
		"delete button next to Eggs":        "eggs",
		"remove button in the Tea row":      "tea",
		"second Delete button":              "eggs",
		"last delete button":                "tea",
		"first name field":                  "first",
		"field to the right of Password":    "pw",
		"close button in the dialog":        "shut",
		`"Sign in later"`:                   "later",
		"help":                              "help",
		"button below the first name input": "submit",
	} {
		lines := strings.Split(a.Do("generate_locator", args{"description": description}).Section("Result"), "\n")
		if got := a.idOf(strings.TrimPrefix(lines[0], "1. ")); got != want {
			t.Errorf("%s: got #%s, want #%s:\n%s", description, got, want, strings.Join(lines, "\n"))
		}
		for i := 2; i < len(lines); i += 2 {
			a.idOf(lines[i][3:]) // each matches one element
		}
	}
	a.Do("generate_locator", args{"target": "#help"}).Has(`getByRole('link', { name: 'Help' })`)
	a.Do("generate_locator", args{"target": "header a"}).Has(`getByRole('link', { name: 'Help' })`).Lacks("1. ")
	a.Do("generate_locator", args{"target": "delete button near Milk"}).Has("1. ", "Milk")
	a.Eval(`shut.removeAttribute('id')`)
	a.Do("generate_locator", args{"description": "close button in Offer"}).Has(`1. getByRole('dialog', { name: 'Offer', exact: true }).getByRole('button'`)
	a.Fail("generate_locator", args{"description": "checkout button"}, "fits", "closest")
	a.Fail("generate_locator", args{"description": "delete button near Coffee"}, "fits")

	for target, want := range map[string]string{
		`button:near(:text("Password"))`:                    "submit",
		`button:near(#pw):has-text("Log in")`:               "submit",
		`button:near(text=Eggs) >> nth=0`:                   "eggs",
		`button:near(#pw, 2000) >> nth=-1`:                  "other",
		`button:right-of(:text("Tea")) >> nth=0`:            "tea",
		`button:above(#first)`:                              "top",
		`table >> button:below(#milk) >> nth=0`:             "eggs",
		`locator('input:near(#submit, 200):below(#first)')`: "pw",
	} {
		if got := a.idOf(target); got != want {
			t.Errorf("%s: got #%s, want #%s", target, got, want)
		}
	}
	a.Eval(`help.innerHTML = '<span role=img aria-label=Buoy>?</span>'`) // the snapshot has only the link
	a.Do("verify_element_visible", args{"role": "img", "accessibleName": "Buoy"}).Has("getByRole('img', { name: 'Buoy' })")
	a.Click(`button:near(#pw)`).Has(`page.locator('button:near(#pw)').click()`)
	a.Click(`button:near(text=Eggs) >> nth=0`).Has("hasText: 'Eggs'").Lacks(":near") // Playwright takes only CSS there
}

func (a agent) resource(uri string) (string, error) {
	result, err := a.Client.MCP().ReadResource(a.T.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	if err != nil {
		return "", err
	}
	text, _ := result.Contents[0].(mcp.TextResourceContents)
	return text.Text, nil
}

func TestResources(t *testing.T) {
	t.Parallel()
	a := start(t)
	if _, err := a.resource("browser://page/html"); err == nil || !strings.Contains(err.Error(), "browser_navigate") {
		t.Errorf("with no page: %v", err)
	}
	a.Open("<!doctype html>" + shop)
	a.Do("navigate", args{"url": a.Page("/other", "<h1>Elsewhere</h1>"), "session": "my run"})
	for uri, want := range map[string]string{
		"browser://page/html":                  `<!DOCTYPE html><html>`,
		"browser://page/snapshot":              `link "Help" [ref=`,
		"browser://sessions/my%20run/snapshot": `heading "Elsewhere"`,
	} {
		if text, err := a.resource(uri); err != nil || !strings.Contains(text, want) || strings.Contains(text, "hunter22") {
			t.Errorf("%s: %v\n%s", uri, err, text)
		}
	}

	denied := start(t, "--deny-tools", "read")
	listed, err := denied.Client.MCP().ListResources(t.Context(), mcp.ListResourcesRequest{})
	if err != nil || len(listed.Resources) != 1 || listed.Resources[0].URI != "browser://page/snapshot" {
		t.Errorf("under --deny-tools read: %v, %v", listed, err)
	}
	if _, err := denied.resource("browser://sessions/x/html"); err == nil || strings.Contains(err.Error(), "no page") {
		t.Errorf("the HTML under --deny-tools read: %v", err)
	}
}
