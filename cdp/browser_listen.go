package cdp

import (
	"reflect"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/rpc"
)

// A file that listens to Chrome says so in its init, with the functions here.
// Set-ups and handlers may send commands, but never wait: the reply would come behind them.

// listeners are the handlers of a connection's events, by method.
type listeners[T any] map[string][]func(T, []byte)

var (
	sessionEvents = listeners[*session]{} // of tabs, frames and workers
	browserEvents = listeners[*Browser]{}
	setUps        []func(*session)
)

// listen adds a handler. E may be the protocol's type or just the fields that
// are needed. An event that does not decode, from a Chrome older or newer than
// the protocol package, is dropped.
func listen[T, E any](to listeners[T], method string, handle func(T, *E)) {
	to[method] = append(to[method], func(from T, params []byte) {
		var e E
		if len(params) == 0 || rpc.Decode(params, &e) == nil {
			handle(from, &e)
		}
	})
}

// handler delivers the events of one session, and wakes the waiters after each.
func (l listeners[T]) handler(b *Browser, from T) rpc.Handler {
	return func(method string, params []byte) {
		b.update(func() {
			for _, handle := range l[method] {
				handle(from, params)
			}
		})
	}
}

// onSetUp adds to the set-up of each tab and out-of-process frame, before its scripts run.
func onSetUp(setUp func(*session)) { setUps = append(setUps, setUp) }

// onBinding handles the calls of a function that addBinding has made.
func onBinding(name string, handle func(s *session, payload string)) {
	listen(sessionEvents, runtime.BindingCalled.Method, func(s *session, e *runtime.EventBindingCalled) {
		if e.Name == name {
			handle(s, e.Payload)
		}
	})
}

// addBinding gives the isolated world a global function of one string.
func (s *session) addBinding(name string) {
	rpc.Send(s.Session, runtime.AddBinding, runtime.AddBindingParams{Name: name, ExecutionContextName: s.page.b.scripts.WorldName})
}

// kept returns the T that a listener keeps for the life of a tab, at first
// its zero value. It needs b.mu.
func kept[T any](p *Page) *T {
	key := reflect.TypeFor[T]()
	if p.kept[key] == nil {
		p.kept[key] = new(T)
	}
	return p.kept[key].(*T)
}
