// Package server offers the tools over the Model Context Protocol, on stdio or
// HTTP, and over REST.
package server

import (
	"time"

	"github.com/rs/zerolog"
)

// Config describes a server.
type Config struct {
	Version string
	Log     zerolog.Logger
	// IgnoreRoots uses the working folder even when the client offers roots.
	IgnoreRoots bool

	// ShutdownTimeout is how long running calls may take once intake has
	// stopped. Closing Hurry ends that wait.
	ShutdownTimeout time.Duration
	Hurry           <-chan struct{}

	// The rest is for a Listener.
	HTTP    HTTPConfig
	Metrics *Metrics
	// SharedSession must be as the executor has it.
	SharedSession bool
}
