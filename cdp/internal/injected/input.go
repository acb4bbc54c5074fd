package injected

// MayHaveHeard is false if the document is sure that it got no "key" or "pointer"
// input since a time. blind says that some frames cannot be asked.
func (c *Client) MayHaveHeard(kind string, since float64, blind bool) Call[bool] {
	return call[bool](c, "mayHaveHeard", kind, since, blind)
}

// AwaitTap waits for the click that follows a tap, if one is due.
func (c *Client) AwaitTap() Action { return call[struct{}](c, "awaitTap") }

// Activate clicks an element without the pointer.
func (c *Client) Activate(id NodeID) Action { return call[struct{}](c, "activate", id) }

// AwaitNextBox waits until the focus has left a box that is full, and reports false if it stays.
func (c *Client) AwaitNextBox() Call[bool] { return call[bool](c, "awaitNextBox") }

// Boxed returns what a field and the boxes after it hold.
func (c *Client) Boxed(id NodeID) Call[[]string] { return call[[]string](c, "boxed", id) }

// ExpectLines has the next insertion done in one piece, and not line by line.
func (c *Client) ExpectLines() Action { return call[struct{}](c, "expectLines") }
