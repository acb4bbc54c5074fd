package script

import (
	"errors"
	"regexp"
	"strings"

	"github.com/axwright/axwright/cdp"
)

// things numbers the objects that a script refers to. It is guarded by Engine.mu.
type things struct {
	serial    int
	pageIDs   map[*cdp.Page]int
	pages     map[int]*cdp.Page
	dialogs   map[int]*cdp.Dialog
	held      map[int]*cdp.InterceptedRequest
	calls     map[int]*cdp.ExposedCall
	sessions  map[string]*cdp.ProtocolSession
	routes    map[int]*regexp.Regexp // a route is known by its own Match
	downloads map[string]string      // paths by id
}

func newThings() things {
	return things{
		pageIDs: map[*cdp.Page]int{}, pages: map[int]*cdp.Page{}, dialogs: map[int]*cdp.Dialog{},
		held: map[int]*cdp.InterceptedRequest{}, routes: map[int]*regexp.Regexp{}, downloads: map[string]string{},
		calls: map[int]*cdp.ExposedCall{}, sessions: map[string]*cdp.ProtocolSession{},
	}
}

func (t *things) pageID(p *cdp.Page) int {
	if p != nil && t.pageIDs[p] == 0 {
		t.serial++
		t.pageIDs[p], t.pages[t.serial] = t.serial, p
	}
	return t.pageIDs[p]
}

func (e *Engine) pageID(p *cdp.Page) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.things.pageID(p)
}

// lookUp reads one of the things; with remove, for the last time.
func lookUp[K comparable, V any](e *Engine, in map[K]V, key K, remove bool) (V, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	v, ok := in[key]
	if remove {
		delete(in, key)
	}
	return v, ok
}

func (e *Engine) page(id int) (*cdp.Page, error) {
	if p, ok := lookUp(e, e.things.pages, id, false); ok {
		return p, nil
	}
	return nil, errors.New("the page has been closed")
}

// event is a happening as the API reads it.
type event struct {
	Kind   string `json:"kind"`
	Page   int    `json:"page"`
	Opener int    `json:"opener,omitempty"`
	ID     int    `json:"id,omitempty"` // of a dialog, a held request or a call
	// Type and Text describe a dialog; Text also names a download.
	Type     string                  `json:"type,omitempty"`
	Text     string                  `json:"text"`
	Default  string                  `json:"default,omitempty"`
	Download string                  `json:"download,omitempty"`
	Failed   bool                    `json:"failed,omitempty"`
	Request  *cdp.Request            `json:"request,omitempty"`
	Held     *cdp.InterceptedRequest `json:"held,omitempty"`
	Console  cdp.ConsoleMessage      `json:"console,omitzero"`
	Frame    cdp.FrameInfo           `json:"frame,omitzero"`
	Socket   *cdp.SocketEvent        `json:"socket,omitempty"`
	Call     *cdp.ExposedCall        `json:"call,omitempty"`
	Protocol *cdp.ProtocolEvent      `json:"protocol,omitempty"`
}

// eventTool names the tool that shows the same as an event, if a rule can hide it.
func eventTool(kind string) string {
	switch {
	case kind == "console" || kind == "pageerror" || kind == "weberror":
		return "browser_console_messages"
	case kind == "response" || strings.HasPrefix(kind, "request"):
		return "browser_network_requests"
	case kind == "websocket" || kind == "framesent" || kind == "framereceived":
		return "browser_network_request"
	}
	return ""
}

// visibleRequest leaves out what the caller may not see of a request.
func visibleRequest(rules Rules, r cdp.Request) cdp.Request {
	if rules.Permit("browser_network_request") != nil {
		r.Headers, r.ResponseHeaders = nil, nil
	}
	return r
}

// events takes what has happened, as far as the caller may know it.
func (e *Engine) events() (messages []message) {
	news := e.subscription.Take()
	e.mu.Lock()
	defer e.mu.Unlock()
	t := &e.things
	for _, h := range news {
		if tool := eventTool(h.Kind); e.rules == nil || tool != "" && e.rules.Permit(tool) != nil {
			continue
		}
		v := &event{
			Kind: h.Kind, Page: t.pageID(h.Page), Opener: t.pageID(h.Opener), Held: h.Held,
			Console: h.Console, Frame: h.Frame, Socket: h.Socket, Call: h.Call, Protocol: h.Protocol,
		}
		switch {
		case h.Request.Index != 0:
			v.Request = new(visibleRequest(e.rules, h.Request))
		case h.Call != nil:
			t.serial++
			v.ID, t.calls[t.serial] = t.serial, h.Call
		case h.Dialog != nil:
			t.serial++
			v.ID, v.Type, v.Text, v.Default = t.serial, h.Dialog.Type, h.Dialog.Message, h.Dialog.DefaultText()
			t.dialogs[v.ID] = h.Dialog
		case h.Held != nil:
			t.serial++
			v.ID, t.held[t.serial] = t.serial, h.Held
		case h.Download.ID != "":
			v.Download, v.Text, v.Failed = h.Download.ID, h.Download.Name, h.Download.Path == ""
			t.downloads[v.Download] = h.Download.Path
		case h.Kind == "close" && h.Socket == nil:
			delete(t.pages, v.Page)
			delete(t.pageIDs, h.Page)
		}
		messages = append(messages, message{Event: v})
	}
	return messages
}
