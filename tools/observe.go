package tools

import (
	"encoding/json"
	"time"

	"github.com/axwright/axwright/pool"
)

// Record is a finished call, as Config.Observers see it. It has been redacted.
type Record struct {
	ID, Caller, Session string
	// Tool is the tool's own name, or "" if the caller named none that exists.
	Tool string
	// Arguments is valid JSON.
	Arguments json.RawMessage
	Start     time.Time
	Duration  time.Duration
	Result    Result
	// Key is the session's, unless the call was refused before it had one.
	Key *pool.Key
}

// Refused tells the observers of a call that Check has kept from being made.
func (e *Executor) Refused(req Request, err error) {
	c := &call{executor: e, cfg: e.cfg, req: req, name: inline(req.Session, maxSessionName), reply: reply{err: err}}
	e.observe(c, time.Now(), c.result())
}

func (e *Executor) observe(c *call, start time.Time, result Result) {
	audience := c.audience()
	if len(e.cfg.Observers) == 0 && audience == nil {
		return
	}
	record := Record{
		ID: c.req.ID, Caller: c.req.Caller, Session: c.name, Arguments: c.redactedArguments(),
		Start: start, Duration: time.Since(start), Result: result,
	}
	if _, alias := toolAliases[c.req.Tool]; alias { // the name holds an argument
		record.Tool = c.req.Tool
	} else if t, _ := e.find(c.req.Tool, nil); t != nil {
		record.Tool = t.name
	}
	if c.session != nil {
		record.Key = new(c.session.Key())
	}
	audience.tell(CallEvent{Tool: record.Tool, Done: &record})
	for _, observer := range e.cfg.Observers {
		observer(record)
	}
}

func (c *call) redactedArguments() json.RawMessage {
	if isNull(c.req.Arguments) {
		return json.RawMessage("{}")
	}
	text := c.redact(loginInText.ReplaceAllString(string(c.req.Arguments), "$1"))
	if !json.Valid([]byte(text)) { // as given, or as a number was masked
		quoted, _ := json.Marshal(text) // a string always encodes
		return quoted
	}
	return json.RawMessage(text)
}
