package server

import (
	"time"

	"github.com/rs/zerolog"

	"github.com/axwright/axwright/internal/buildinfo"
)

// Config describes a server. Start from DefaultConfig.
type Config struct {
	Version string
	Log     zerolog.Logger
	// IgnoreRoots uses the working folder even when the client offers roots.
	IgnoreRoots bool

	// CallLimit is how soon after its arrival an MCP tool call is answered, at the
	// latest; 0 sets no limit. See tools.Request.Deadline.
	CallLimit time.Duration

	// ShutdownTimeout is how long running calls may take once intake has
	// stopped. Closing Hurry ends that wait.
	ShutdownTimeout time.Duration
	Hurry           <-chan struct{}

	// The rest is for a Listener.
	HTTP HTTPConfig
	// Metrics may be nil, for ones of the service's own.
	Metrics *Metrics
	// SharedSession must be as the executor has it.
	SharedSession bool
}

// DefaultConfig returns the settings that axwright has without flags.
func DefaultConfig() Config {
	return Config{
		Version: buildinfo.Version(), ShutdownTimeout: 25 * time.Second,
		HTTP: HTTPConfig{Host: "localhost", MaxBodyBytes: 4 << 20, MaxUploadBytes: 100 << 20},
	}
}
