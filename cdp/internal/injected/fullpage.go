package injected

// FullPage says what a picture of the whole page will lack.
type FullPage struct {
	Toured  bool `json:"toured"`  // all of it has been scrolled through
	Loading int  `json:"loading"` // images
}

// BeginFullPage has the page draw what it leaves out below the viewport.
// It does not scroll if the pointer is hovering.
func (c *Client) BeginFullPage(hovering bool) Call[FullPage] {
	return call[FullPage](c, "beginFullPage", hovering)
}

// EndFullPage undoes the styles of BeginFullPage.
func (c *Client) EndFullPage() Action { return call[struct{}](c, "endFullPage") }
