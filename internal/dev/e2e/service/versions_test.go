package service_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestJSONRPCBatchesOverHTTP(t *testing.T) {
	t.Parallel()
	s := start(t, append([]string{"--rate-limit", "6"}, noBrowser...)...)
	const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"}`
	id := s.handshake(t)
	s.do(t, "POST /mcp", "["+ping+"]", id, "Mcp-Protocol-Version: 2025-06-18").is(400, "no JSON-RPC batches")
	s.do(t, "POST /mcp", "["+initialize+"]").is(400, "Send it alone")
	s.do(t, "POST /mcp", "["+ping+"]", "Mcp-Session-Id: gone").is(404)
	s.do(t, "POST /mcp", `[{"jsonrpc":"2.0","method":"notifications/initialized"}]`, id).is(202)
	body := s.do(t, "POST /mcp", "["+toolCall("close", nil)+strings.Repeat(","+ping, 20)+"]", id).is(200).body
	var got []struct {
		ID     int
		Result *struct{ Content []args }
		Error  struct{ Message string }
	}
	if json.Unmarshal([]byte(body), &got) != nil || len(got) != 21 || got[0].Result == nil || len(got[0].Result.Content) == 0 || got[1].Result == nil ||
		got[20].ID != 7 || !strings.Contains(got[20].Error.Message, "Over the limit") {
		t.Errorf("got %s", body)
	}
}

func TestMCPIsAtTheRootToo(t *testing.T) {
	t.Parallel()
	const token = "0123456789abcdef0123456789abcdef"
	s, bearer := start(t, append([]string{"--auth-token", token}, noBrowser...)...), "Authorization: Bearer "+token
	s.do(t, "POST /", initialize).is(401)
	id := "Mcp-Session-Id: " + s.do(t, "POST /", initialize, bearer).is(200).header.Get("Mcp-Session-Id")
	s.do(t, "POST /", toolCall("close", nil), bearer, id).is(200, `"content"`)
	s.do(t, "GET /", "", bearer).is(405, "MCP endpoint")
	s.do(t, "PUT /", "", bearer).is(405).has("Allow", "GET, POST, DELETE")
	s.do(t, "GET /ui", "", bearer).is(200, "app.js")
	s.do(t, "DELETE /", "", bearer, id).is(200)
	s.do(t, "POST /mcp", toolCall("close", nil), bearer, id).is(404)
}
