package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	// lastWithBatches requires JSON-RPC batches, and the next version removed them.
	lastWithBatches = "2025-03-26"
	maxBatch        = 100
)

func isBatch(message []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(message), []byte("[")) && json.Valid(message)
}

// splitBatch returns a batch's members. Versions are dates, and none means an early one.
func splitBatch(batch []byte, version string) (members []json.RawMessage, err error) {
	switch err := json.Unmarshal(batch, &members); {
	case version > lastWithBatches:
		return nil, fmt.Errorf("protocol version %.20s has no JSON-RPC batches. Send each message alone", version)
	case err != nil || len(members) == 0 || len(members) > maxBatch:
		return nil, fmt.Errorf("a batch holds 1 to %d messages", maxBatch)
	case slices.ContainsFunc(members, func(m json.RawMessage) bool { return envelopeOf(m).Method == mcp.MethodInitialize }):
		return nil, errors.New("a batch cannot hold initialize. Send it alone")
	}
	return members, nil
}

func invalidRequest(id mcp.RequestId, text string) mcp.JSONRPCMessage {
	return mcp.NewJSONRPCError(id, mcp.INVALID_REQUEST, text, nil)
}

// dispatchBatch starts a batch's requests, and returns its other members as lines for mcp-go.
func (d *dispatcher) dispatchBatch(line []byte) (rest []byte) {
	members, err := splitBatch(line, d.version)
	if err != nil {
		d.out.send(invalidRequest(mcp.RequestId{}, sentence(err)))
		return nil
	}
	ctx, end, err := d.replies.begin(d.client, "")
	if err != nil {
		return nil
	}
	replies := make([]mcp.JSONRPCMessage, len(members))
	var running sync.WaitGroup
	for i, member := range members {
		running.Add(1)
		answer := func(reply mcp.JSONRPCMessage) {
			replies[i] = reply
			running.Done()
		}
		switch m := envelopeOf(member); {
		case d.dispatch(member, answer):
		case (m.Method == "") != m.ID.IsNil(): // a notification, or a response
			rest = append(append(rest, member...), '\n')
			answer(nil)
		default:
			go func() { answer(d.mcp.server.HandleMessage(ctx, member)) }()
		}
	}
	go func() {
		defer end()
		running.Wait()
		if replies = slices.DeleteFunc(replies, func(reply mcp.JSONRPCMessage) bool { return reply == nil }); len(replies) > 0 {
			d.out.send(replies)
		}
	}()
	return rest
}

// serveBatch serves each member in turn as a request of its own, under the same limits.
func (s *service) serveBatch(w http.ResponseWriter, r *http.Request, batch []byte, serve messageHandler) {
	members, err := splitBatch(batch, r.Header.Get(mcp.HeaderProtocolVersion))
	if err != nil {
		writeJSON(w, http.StatusBadRequest, invalidRequest(mcp.RequestId{}, sentence(err)))
		return
	}
	_, end, err := s.mcp.work.begin(r.Context(), "") // until the replies are out
	if err != nil {
		refuseStopping(w, r)
		return
	}
	defer end()
	var replies []mcp.JSONRPCMessage
	for i := 0; i < len(members) && r.Context().Err() == nil; i++ {
		message, alone, out := envelopeOf(members[i]), r.Clone(r.Context()), &heldResponse{header: http.Header{}, status: http.StatusOK}
		alone.Body, alone.ContentLength = io.NopCloser(bytes.NewReader(members[i])), int64(len(members[i]))
		serve(out, alone, message)
		var refused refusal
		switch body := out.Bytes(); {
		case out.status > http.StatusBadRequest && i == 0: // nothing has run, so the status can speak for all
			maps.Copy(w.Header(), out.header)
			w.WriteHeader(out.status)
			_, _ = w.Write(body) // the caller may have gone
			return
		case len(body) == 0, message.Method != "" && message.ID.IsNil():
		case !json.Valid(body):
			replies = append(replies, invalidRequest(message.ID, strings.TrimSpace(out.String())))
		case json.Unmarshal(body, &refused) == nil && refused.Error != "":
			replies = append(replies, invalidRequest(message.ID, refused.Error))
		default:
			replies = append(replies, json.RawMessage(body))
		}
	}
	if len(replies) == 0 {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	writeJSON(w, http.StatusOK, replies)
}

// heldResponse cannot be flushed, so mcp-go answers it with JSON and not with a stream.
type heldResponse struct {
	bytes.Buffer
	header http.Header
	status int
}

func (h *heldResponse) Header() http.Header    { return h.header }
func (h *heldResponse) WriteHeader(status int) { h.status = status }
