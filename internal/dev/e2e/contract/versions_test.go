package contract_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func (w *wire) line() browsertest.Reply {
	w.t.Helper()
	line, err := w.out.ReadString('\n')
	if err != nil {
		w.t.Fatal(err)
	}
	return browsertest.Text(w.t, line)
}

func TestJSONRPCBatchesOnStdio(t *testing.T) {
	t.Parallel()
	w := startWire(t, nil)
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	w.send("[" + ping + "]")
	w.line().Has("-32600", "2025-06-18 has no JSON-RPC batches")
	w.send(`{"jsonrpc":"2.0","id":9,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	w.line().Has("2025-03-26")
	w.send(`[{"jsonrpc":"2.0","method":"notifications/initialized"}]`) // which gets no reply
	for _, bad := range []string{"[]", "[" + strings.Repeat(ping+",", 100) + ping + "]"} {
		w.send(bad)
		w.line().Has("-32600", "1 to 100")
	}
	w.send(`[` + ping + `, 7, {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"browser_close"}},` +
		`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"browser_wait_for","arguments":{"time":20}}},` +
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}]`)
	var got []message
	line := w.line().Text
	if json.Unmarshal([]byte(line), &got) != nil || len(got) != 3 || got[0].ID != 1 || got[0].Error != nil || got[1].Error == nil || got[2].ID != 2 || len(got[2].Result.Content) == 0 {
		t.Errorf("got %s", line)
	}
}

func TestRootsAreAskedForInAResult(t *testing.T) {
	t.Parallel()
	w, root := startWire(t, nil), t.TempDir()
	save := func(id int, name, more string) browsertest.Reply {
		w.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"browser_snapshot","arguments":{"filename":%q},%s`+
			`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}}}}}`, id, name, more))
		return w.line()
	}
	save(1, "a.yml", "").Has(`"input_required"`, `"roots/list"`, `"requestState":"roots"`)
	save(2, "a.yml", fmt.Sprintf(`"requestState":"roots","inputResponses":{"roots":{"roots":[{"uri":%q}]}},`, "file://"+root)).Has("a.yml")
	save(3, "b.yml", "").Has("b.yml")
	if !slices.Equal(names(t, root), []string{"a.yml", "b.yml"}) || len(names(t, w.cmd.Dir)) > 0 {
		t.Errorf("the root holds %q, and the working folder %q", names(t, root), names(t, w.cmd.Dir))
	}
	// A client that repeats the call without an answer is not asked for ever.
	w.send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
	save(4, "c.yml", "").Has(`"input_required"`)
	save(5, "c.yml", `"requestState":"roots",`).Has("c.yml")
}
