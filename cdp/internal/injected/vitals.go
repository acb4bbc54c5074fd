package injected

import "time"

// Metric is one of the Web Vitals.
type Metric struct {
	Name   string  `json:"name"`
	Value  float64 `json:"value"`
	Below  bool    `json:"below"`
	Phases []struct {
		Name string  `json:"name"`
		Time float64 `json:"time"`
	} `json:"phases"`
	Causes []struct {
		ID     NodeID `json:"id"` // 0 if it has gone
		Detail string `json:"detail"`
	} `json:"causes"`
}

// Vitals are the metrics that a document has so far.
type Vitals struct {
	Metrics []Metric `json:"metrics"`
	Loading bool     `json:"loading"`
	Dropped bool     `json:"dropped"`
}

// Vitals waits up to limit for the document to load. Shifts within mayShift do not count.
func (c *Client) Vitals(limit time.Duration, mayShift []NodeID) Call[Vitals] {
	return call[Vitals](c, "vitals", limit.Milliseconds(), mayShift)
}
