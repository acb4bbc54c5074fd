package cdp

import (
	"slices"

	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/cdp/rpc"
)

// SocketEvent is about a page's WebSocket.
type SocketEvent struct {
	ID  string `json:"id"`
	URL string `json:"url,omitempty"`
	// Payload is a message, in base64 if Binary, or the text of an error.
	Payload string `json:"payload"`
	Binary  bool   `json:"binary,omitempty"`
}

// WatchSockets makes the subscription tell of WebSockets from now on.
func (w *Subscription) WatchSockets() { w.c.b.update(func() { w.sockets = true }) }

func init() {
	for method, kind := range map[string]string{
		network.WebSocketCreated.Method: "websocket", network.WebSocketClosed.Method: "close", network.WebSocketFrameError.Method: "socketerror",
		network.WebSocketFrameSent.Method: "framesent", network.WebSocketFrameReceived.Method: "framereceived",
	} {
		// Not listen, which would decode every message of a busy socket for nobody.
		sessionEvents[method] = append(sessionEvents[method], func(s *session, params []byte) { s.page.onSocket(kind, params) })
	}
}

func (p *Page) onSocket(kind string, params []byte) {
	var e struct {
		ID      string `json:"requestId"`
		URL     string `json:"url"`
		Error   string `json:"errorMessage"`
		Message struct {
			Opcode  int    `json:"opcode"`
			Payload string `json:"payloadData"`
		} `json:"response"`
	}
	const binary = 2
	watchers := slices.DeleteFunc(p.c.subscriptions(), func(w *Subscription) bool { return !w.sockets })
	if len(watchers) == 0 || rpc.Decode(params, &e) != nil || e.Message.Opcode > binary {
		return
	}
	for _, w := range watchers {
		w.tell(PageEvent{Kind: kind, Page: p, Socket: &SocketEvent{e.ID, e.URL, e.Error + e.Message.Payload, e.Message.Opcode == binary}})
	}
}
