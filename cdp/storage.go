package cdp

import "context"

// Storage is the state that every new context starts with.
type Storage struct{}

// contextStorage is a context's share of it.
type contextStorage struct{}

// loadStorage runs once for a new context, before its first use.
func (c *Context) loadStorage(context.Context) error { return nil }

// setUpStorage runs under b.mu for each paused tab, frame and worker.
func (s *session) setUpStorage() {}
