package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/server"
	"github.com/axwright/axwright/tools"
)

// Embed the HTTP service: MCP at /mcp, REST at /v1 and the live view at /ui.
func Example() {
	listener, err := server.NewListener(server.DefaultConfig()) // on a free port of localhost
	check(err)
	check(listener.Listen())

	cfg := pool.DefaultConfig()
	cfg.Browser.Launch.Headless = true
	cfg.Browser.Guard.ProtectPort(listener.Port()) // pages must not call the service
	sessions := pool.New(cfg)
	defer sessions.Close()

	ctx, stop := context.WithCancel(context.Background())
	go func() { // a client
		defer stop()
		resp, err := http.Post(listener.URL()+"/v1/execute", "application/json",
			strings.NewReader(`{"actions": [{"action": "goto", "url": "data:text/html,<h1>Hello</h1>"}, {"action": "get_text", "selector": "h1"}]}`))
		check(err)
		defer resp.Body.Close()
		var reply struct{ Results []struct{ Value string } }
		check(json.NewDecoder(resp.Body).Decode(&reply))
		fmt.Println(reply.Results[1].Value)
	}()
	check(listener.Serve(ctx, tools.New(tools.DefaultConfig(), sessions), sessions))
	// Output: Hello
}

// Speak MCP to the client that started this program.
func ExampleServeStdio() {
	sessions := pool.New(pool.DefaultConfig())
	defer sessions.Close()
	check(server.ServeStdio(context.Background(), server.DefaultConfig(), tools.New(tools.DefaultConfig(), sessions), os.Stdin, os.Stdout))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
