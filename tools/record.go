package tools

import "github.com/axwright/axwright/cdp"

func recordTools() []*tool { return nil }

// taken is what the running step has done.
type taken struct{}

func (c *call) noteOutcome(cdp.Outcome) {}

func (c *call) noteCode(string) {}

// record runs after each step, also those of a batch.
func (c *call) record(step, error) {}
