// Package server offers a [tools.Executor] over the Model Context Protocol, on
// stdio or HTTP, and over REST. Start from [DefaultConfig]. It knows nothing of
// the DevTools protocol, and takes replies as data.
//
// # Files
//
//	server.go, listen.go   Config, and the Listener that checks and binds it
//	service.go             the routes, and the order of a shutdown
//	middleware.go          host, origin and body checks
//	exchange.go            what is known of one HTTP request; refusals
//	auth.go, tls.go        tokens and the certificate, which reload.go follows
//	ratelimit.go           each caller's allowance
//	mcp*                   tools, resources, prompts and roots; stdio and HTTP
//	rest_*                 /v1/execute, /v1/files and their OpenAPI document
//	live*, ui/             the live view: its streams, a person's actions, and its page
//	socket.go              a shell session's socket; one live view of several
//	health.go, metrics.go  probes and /metrics
//	work.go, queue.go      running calls, and their order in a session
//
// # Owners and locks
//
// A service owns the HTTP side, and an mcpHandler the MCP side of any transport.
// Neither changes once it serves. What does change has a mutex of its own, and
// none is held while another is taken: work, keyedQueue, sessionIDs, limiter,
// reloading, roots, liveView and lineWriter. A session's uploads take turns by
// a mutex in [pool.State].
package server
