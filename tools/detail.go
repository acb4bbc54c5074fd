package tools

import "context"

// Detail is what a report shows of one call, beyond its reply.
type Detail struct{}

// callDetail is what a call keeps between beginDetail and detail.
type callDetail struct{}

// beginDetail runs once the call has its turn.
func (c *call) beginDetail() {}

// detail runs last, while the call still has its turn.
func (c *call) detail(context.Context) *Detail { return nil }
