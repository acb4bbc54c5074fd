package pool_test

import (
	"context"
	"fmt"
	"log"

	"github.com/axwright/axwright/pool"
)

// Give each user a session, with cookies and tabs of its own, in a shared browser.
func Example() {
	cfg := pool.DefaultConfig()
	cfg.Browser.Launch.Headless = true
	sessions := pool.New(cfg)
	defer sessions.Close()

	for _, user := range []string{"admin", "tester", "admin"} {
		ctx, session, release, err := sessions.Acquire(context.Background(), pool.Key{Name: user})
		check(err)
		tabs, err := session.Context(ctx, false)
		check(err)
		page, err := tabs.Page(ctx)
		check(err)
		result, err := page.Evaluate(ctx, "window.visits = (window.visits ?? 0) + 1", "")
		check(err)
		fmt.Println(user, string(result.JSON))
		release()
	}
	// Output:
	// admin 1
	// tester 1
	// admin 2
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
