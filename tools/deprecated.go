package tools

import "context"

// Glimpse is the former name of Screenshot.
//
// Deprecated: Use [Executor.Screenshot].
func (e *Executor) Glimpse(ctx context.Context, req Request) []byte { return e.Screenshot(ctx, req) }
