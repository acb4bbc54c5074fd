package tools

import "context"

// Settings is the rest of the configuration that tools obey or show.
type Settings struct{}

func configTools() []*tool { return nil }

// shape runs on the finished reply, while the call still has its turn.
func (c *call) shape(context.Context, *Result) {}
