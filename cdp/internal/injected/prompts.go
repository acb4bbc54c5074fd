package injected

import "encoding/json"

// PromptBinding is the function through which the isolated world tells of a prompt.
const PromptBinding = "axwrightPrompt"

// ProbeKey is the code of no real key. The isolated world keeps its release from the page.
const ProbeKey = 0xE8

// BrowserSchemes are those of addresses that no other application opens.
var BrowserSchemes = []string{
	"http", "https", "about", "blob", "data", "javascript", "file", "filesystem", "view-source",
	"chrome", "chrome-error", "chrome-extension", "chrome-search", "chrome-untrusted", "devtools", "edge",
}

// PromptNews is the payload of PromptBinding.
type PromptNews struct {
	State  string `json:"state"` // open, closed or declined
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
}

// Declining returns a script for the isolated world, which then declines those kinds of prompt.
func Declining(kinds []string) string {
	list, _ := json.Marshal(kinds) // strings always encode
	return "globalThis.axwrightDeclined = " + string(list)
}

// AwaitProbe comes before a release of ProbeKey.
func (c *Client) AwaitProbe() Action { return call[struct{}](c, "awaitProbe") }

// MissedProbe reports whether the document has the focus, and yet did not get the probe.
func (c *Client) MissedProbe() Call[bool] { return call[bool](c, "missedProbe") }
