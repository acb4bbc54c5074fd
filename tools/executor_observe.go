package tools

import (
	"encoding/json"
	"time"

	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools/internal/args"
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
	c := e.newCall(req)
	c.name, c.err = inline(req.Session, maxSessionName), err
	result := c.result()
	c.traceRefusal(result)
	c.observe(result)
}

func (rq *request) observe(result Result) {
	if len(rq.cfg.Observers) == 0 && !rq.watchable() {
		return
	}
	record := Record{
		ID: rq.req.ID, Caller: rq.req.Caller, Session: rq.name, Arguments: rq.redactedArguments(),
		Start: rq.start, Duration: time.Since(rq.start), Result: result,
	}
	if _, alias := toolAliases[rq.req.Tool]; alias { // the name holds an argument
		record.Tool = rq.req.Tool
	} else if t, _ := rq.executor.find(rq.req.Tool, nil); t != nil {
		record.Tool = t.name
	}
	if rq.session != nil {
		record.Key = new(rq.session.Key())
	}
	rq.tellViewers(record.Tool, &record)
	for _, observer := range rq.cfg.Observers {
		observer(record)
	}
}

func (rq *request) redactedArguments() json.RawMessage {
	if args.IsNull(rq.req.Arguments) {
		return json.RawMessage("{}")
	}
	text := rq.redact(loginInText.ReplaceAllString(string(rq.hideEntered(rq.req.Arguments)), "$1"))
	if !json.Valid([]byte(text)) { // as given, or as a number was masked
		quoted, _ := json.Marshal(text) // a string always encodes
		return quoted
	}
	return json.RawMessage(text)
}
