package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/textfile"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

type execution struct {
	OK      bool           `json:"ok"`
	Session string         `json:"session,omitempty"`
	Results []actionResult `json:"results"`
}

type actionResult struct {
	Action   string          `json:"action"`
	OK       bool            `json:"ok"`
	Duration int64           `json:"duration_ms"`
	Value    json.RawMessage `json:"value"`
	Error    *failure        `json:"error"`
	Events   []string        `json:"events,omitempty"`
	Metadata fields          `json:"metadata,omitempty"`
}

type failure struct {
	Kind       tools.Kind `json:"kind"`
	Class      string     `json:"class"`
	Message    string     `json:"message,omitempty"`
	Candidates []string   `json:"candidates,omitempty"`
	RetryAfter int64      `json:"retry_after_s,omitempty"`
}

// execute runs a list of actions in one session, up to the first that fails.
func (s *service) execute(w http.ResponseWriter, r *http.Request) {
	body, ok := s.readBody(w, r)
	if !ok {
		return
	}
	x := exchangeOf(r.Context())
	sc, err := s.checkScript(body, tools.Request{Remote: true, ID: x.id, Caller: x.caller, Session: x.session})
	name := cmp.Or(sc.session, x.session)
	madeUp := name == "" && !s.cfg.SharedSession
	if madeUp {
		name = s.cfg.HTTP.NamePrefix() + strings.ToLower(rand.Text())
	}
	key, keyErr := s.executor.SessionKey(x.caller, name)
	if err = cmp.Or(err, keyErr); err != nil {
		refuse(w, http.StatusBadRequest, s.pool.Redact(sentence(err)))
		return
	}
	ctx, end, err := s.mcp.work.begin(r.Context(), "")
	if err != nil {
		refuseStopping(w, r)
		return
	}
	defer end()
	turn := s.batches.join(key)
	_ = turn.wait(ctx) // the executor answers a call whose context has ended
	reply := func() execution {
		defer turn.leave() // before the reply, which the caller may never read
		return s.runScript(ctx, sc, tools.Request{Remote: true, ID: x.id, Caller: x.caller, Session: name, NoSnapshot: true}, key)
	}()
	if madeUp && !sc.keep { // test clients make a request for each test, and would soon use up the pool
		s.pool.End(key)
	} else {
		reply.Session = name
	}
	if first := reply.Results[0].Error; first != nil && first.Kind == tools.KindBusy {
		refuse(w, http.StatusServiceUnavailable, first.Message)
		return
	}
	writeJSON(w, http.StatusOK, reply)
	if madeUp && r.Context().Err() != nil { // it hung up or stalled, so nobody has heard the session's name
		s.pool.End(key)
	}
}

// checkScript refuses whatever can be known to be wrong before anything runs.
func (s *service) checkScript(body []byte, req tools.Request) (script, error) {
	// PowerShell sends a byte order mark, and files saved by it are UTF-16.
	if !json.Valid(body) {
		if text, err := textfile.Decode(body); err == nil {
			body = []byte(text)
		}
	}
	sc, err := parseScript(body, s.cfg.HTTP.RequiredMetadata)
	if err != nil {
		return sc, err
	}
	for i, a := range sc.actions {
		err := s.executor.Check(a.tool, encode(a.arguments))
		if err != nil {
			req.Tool, req.Arguments, req.Session = a.tool, encode(a.arguments), cmp.Or(sc.session, req.Session)
			s.executor.Refused(req, err)
		}
		if errors.Is(err, tools.ErrNoTool) && !strings.HasSuffix(a.tool, "batch") {
			err = fmt.Errorf("there is no such action. Use %s, or a tool's name", strings.Join(slices.Sorted(maps.Keys(verbs)), ", "))
		}
		if err != nil {
			return sc, a.refusal(i, err)
		}
	}
	return sc, nil
}

// encode is for values that cannot fail to encode.
func encode(value any) json.RawMessage {
	text, _ := json.Marshal(value)
	return text
}

func (s *service) runScript(ctx context.Context, sc script, req tools.Request, key pool.Key) execution {
	var reply execution
	for _, a := range sc.actions {
		result := s.runAction(ctx, a, req, key)
		if len(a.metadata) > 0 {
			s.cfg.Log.Info().Str("request", req.ID).Str("session", req.Session).Str("action", a.name).Bool("ok", result.OK).
				Str("metadata", s.pool.Redact(string(encode(a.metadata)))).Msg("action")
		}
		reply.Results, reply.OK = append(reply.Results, result), result.OK
		if !result.OK {
			break
		}
	}
	return reply
}

func (s *service) runAction(ctx context.Context, a action, req tools.Request, key pool.Key) actionResult {
	// An inline image may be scaled down, so the picture is taken by way of a file.
	picture := ""
	if a.name == "screenshot" && !a.arguments.has("filename") {
		picture = "screenshot-" + rand.Text()
		a.arguments.set("filename", picture)
	}
	req.Tool, req.Arguments, req.Timeout = a.tool, encode(a.arguments), a.timeout
	req.NoSnapshot = !strings.HasSuffix(a.tool, "snapshot")
	start := time.Now()
	r := s.executor.Call(ctx, req)
	out := actionResult{Action: a.name, Duration: time.Since(start).Milliseconds(), Metadata: a.metadata}
	for _, e := range r.Reply.Events {
		out.Events = append(out.Events, e.String())
	}
	switch {
	case r.IsError:
		out.Error = &failure{Kind: r.Kind, Class: r.Kind.Class(), Message: r.Error, Candidates: r.Candidates, RetryAfter: seconds(r.RetryAfter)}
		exchangeOf(ctx).retryAfter.Store(seconds(r.RetryAfter))
	case r.Restored:
		// The actions that follow were written for the page as it was.
		out.Error = &failure{Kind: tools.KindTransient, Class: tools.KindTransient.Class(), Message: "The browser crashed, and the page has been loaded again without its form input. Start again from goto."}
	case picture != "":
		out.Value, out.Error = s.takePicture(key, picture)
	case strings.TrimPrefix(a.tool, "browser_") == "evaluate" && !a.arguments.has("filename"):
		out.Value, out.Error = evaluated(r)
	default:
		out.Value = valueOf(a.tool, r)
	}
	out.OK = out.Error == nil
	return out
}

const maxEvaluated = 1 << 20

// evaluated returns a script's whole result, where the reply's text may be cut.
func evaluated(r tools.Result) (json.RawMessage, *failure) {
	failed := &failure{Kind: tools.KindFailed, Class: tools.KindFailed.Class(), Message: r.Value}
	switch {
	case r.JSON == "":
		return nil, failed
	case len(r.JSON) > maxEvaluated:
		failed.Message = "The script ran, but its result is over 1 MiB. Return less, or give filename."
		return nil, failed
	case r.JSON == "undefined":
		return nil, nil
	case !json.Valid([]byte(r.JSON)): // a secret number has been masked
		return encode(r.JSON), nil
	}
	return json.RawMessage(r.JSON), nil
}

func valueOf(tool string, r tools.Result) json.RawMessage {
	switch tool = strings.TrimPrefix(tool, "browser_"); {
	case tool == "get_text" && json.Valid([]byte(r.JSON)):
		return json.RawMessage(r.JSON)
	case tool == "snapshot" && r.Snapshot != "":
		return encode(r.Snapshot)
	case r.Value == "":
		return nil
	}
	return encode(r.Value)
}

// takePicture returns a file of the session in base64, and removes it.
func (s *service) takePicture(key pool.Key, name string) (json.RawMessage, *failure) {
	if session := s.pool.Find(key); session != nil {
		if dir, err := session.Dir(); err == nil {
			defer os.Remove(filepath.Join(dir, name))
			if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				return encode(data), nil
			}
		}
	}
	return nil, &failure{Kind: tools.KindCancelled, Class: tools.KindCancelled.Class(), Message: "The session ended before its screenshot could be read."}
}
