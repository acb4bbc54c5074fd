package cdp_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/axwright/axwright/cdp"
)

// Drive a page without the tools.
func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><button onclick="setTimeout(() => this.textContent = 'Saved', 300)">Save</button>`)
	}))
	defer site.Close()
	ctx := context.Background()

	cfg := cdp.DefaultConfig()
	cfg.Launch.Headless, cfg.Launch.Isolated = true, true
	browser, err := cdp.Start(ctx, cfg, cfg.NewSessionState())
	check(err)
	defer browser.Close()
	page, err := browser.Context().Page(ctx)
	check(err)

	check(page.Navigate(ctx, site.URL))
	outcome, err := page.Click(ctx, "getByRole('button')", cdp.Click{}) // it waits for the effect
	check(err)
	text, err := page.Text(ctx, "button")
	check(err)
	fmt.Println(outcome.Locators[0], text)
	// Output: getByRole('button') Saved
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
