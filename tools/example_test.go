package tools_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

// Call the tools as an agent would, with no MCP in between.
func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><button onclick="setTimeout(() => this.textContent = 'Saved', 300)">Save</button>`)
	}))
	defer site.Close()
	ctx := context.Background()

	cfg := pool.DefaultConfig()
	cfg.Browser.Launch.Headless, cfg.Browser.Launch.Isolated = true, true
	sessions := pool.New(cfg)
	defer sessions.Close()
	executor := tools.New(tools.DefaultConfig(), sessions)

	executor.Call(ctx, tools.Request{Tool: "browser_navigate", Arguments: fmt.Appendf(nil, `{"url": %q}`, site.URL)})
	result := executor.Call(ctx, tools.Request{Tool: "browser_click", Arguments: []byte(`{"target": "text=Save"}`)})
	fmt.Println(result.IsError, strings.Contains(result.Snapshot, `button "Saved"`))
	// Output: false true
}
