package cdp

type journal struct{}

// note needs b.mu.
func (j *journal) note(Event) {}
