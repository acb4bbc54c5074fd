package rpc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
)

// wire is a transport whose other end the test plays.
type wire struct {
	sent, incoming chan *cdproto.Message
	broken         chan struct{} // closing it fails writes
}

func (w *wire) Read(_ context.Context, msg *cdproto.Message) error {
	next, open := <-w.incoming
	if !open {
		return io.EOF
	}
	*msg = *next
	return nil
}

func (w *wire) Write(_ context.Context, msg *cdproto.Message) error {
	select {
	case w.sent <- msg:
		return nil
	case <-w.broken:
		return io.ErrClosedPipe
	}
}

func (w *wire) Close() error {
	close(w.incoming)
	return nil
}

// echo answers a command with its own parameters.
func (w *wire) echo(to *cdproto.Message) {
	w.incoming <- &cdproto.Message{ID: to.ID, SessionID: to.SessionID, Result: to.Params}
}

func newWire() *wire {
	return &wire{make(chan *cdproto.Message), make(chan *cdproto.Message), make(chan struct{})}
}

func connect(t *testing.T, h Handler) (*wire, *Session) {
	w := newWire()
	t.Cleanup(func() { _ = w.Close() })
	return w, New(w, h)
}

type number struct {
	N int `json:"n"`
}

var echo = cdp.Command[number, number]{Method: "Test.echo"}

func wantReply(t *testing.T, p Pending[number], n int) {
	t.Helper()
	if got, err := p.Wait(t.Context()); err != nil || got.N != n {
		t.Errorf("reply = %v, %v, want %d", got, err, n)
	}
}

func wantError(t *testing.T, p Pending[number], want error) {
	t.Helper()
	if err := p.Err(t.Context()); !errors.Is(err, want) {
		t.Errorf("error = %v, want %v", err, want)
	}
}

func TestCommandsLeaveInOrderAndRepliesComeInAny(t *testing.T) {
	w, root := connect(t, nil)
	var calls []Pending[number]
	for n := range 50 { // nobody reads yet, and Send does not block
		calls = append(calls, Send(root, echo, number{n}))
	}
	var sent []*cdproto.Message
	for n := range calls {
		msg := <-w.sent
		if msg.ID != int64(n+1) || string(msg.Params) != fmt.Sprintf(`{"n":%d}`, n) {
			t.Fatalf("command %d has ID %d and %s", n, msg.ID, msg.Params)
		}
		sent = append(sent, msg)
	}
	for _, msg := range slices.Backward(sent) {
		w.echo(msg)
	}
	for n, p := range calls {
		wantReply(t, p, n)
	}
}

func TestEventsReachTheirSessionBeforeALaterReply(t *testing.T) {
	var heard []string
	listener := func(name string) Handler {
		return func(method string, _ []byte) { heard = append(heard, name+" "+method) }
	}
	w, root := connect(t, listener("root"))
	tab := root.Attach("tab", listener("tab"))
	call := Send(tab, echo, number{1})
	for _, event := range []*cdproto.Message{{Method: "A", SessionID: "tab"}, {Method: "B"}, {Method: "C", SessionID: "unknown"}, {Method: "D", SessionID: "tab"}} {
		w.incoming <- event
	}
	msg := <-w.sent
	w.echo(msg)
	wantReply(t, call, 1)
	if want := []string{"tab A", "root B", "tab D"}; msg.SessionID != "tab" || !slices.Equal(heard, want) {
		t.Errorf("sent to %q and heard %q, want %q", msg.SessionID, heard, want)
	}
}

func TestRefusal(t *testing.T) {
	w, root := connect(t, nil)
	call := Send(root, echo, number{})
	w.incoming <- &cdproto.Message{ID: (<-w.sent).ID, Error: &cdproto.Error{Message: "no"}}
	if err := call.Err(t.Context()); !Refused(err) || err.Error() != "Test.echo: no" {
		t.Errorf("error = %v", err)
	}
}

func TestDetachEndsOneSessionForGood(t *testing.T) {
	w, root := connect(t, nil)
	tab := root.Attach("tab", func(method string, _ []byte) { t.Errorf("%s reached a detached session", method) })
	lost, other := Send(tab, echo, number{1}), Send(root, echo, number{2})
	tab.End(ErrDetached)
	w.incoming <- &cdproto.Message{Method: "Late", SessionID: "tab"}
	w.echo(<-w.sent)
	w.echo(<-w.sent)
	wantReply(t, other, 2)
	wantError(t, lost, ErrDetached)
	wantError(t, Send(tab, echo, number{}), ErrDetached)
}

func TestCrashEndsPendingCallsAndKeepsTheSession(t *testing.T) {
	w, root := connect(t, nil)
	tab := root.Attach("tab", nil)
	before := Send(tab, echo, number{1})
	tab.Abort(ErrCrashed)
	after := Send(tab, echo, number{2})
	<-w.sent
	w.echo(<-w.sent)
	wantError(t, before, ErrCrashed)
	wantReply(t, after, 2)
}

func TestLostConnectionEndsEveryCall(t *testing.T) {
	for _, side := range []string{"read", "write"} {
		t.Run(side, func(t *testing.T) {
			w := newWire()
			root := New(w, nil)
			tab := root.Attach("tab", nil)
			first, second := Send(root, echo, number{}), Send(tab, echo, number{})
			if side == "read" {
				close(w.incoming)
				defer close(w.broken)
			} else {
				close(w.broken)
				defer close(w.incoming)
			}
			wantError(t, first, ErrClosed)
			select {
			case <-tab.Lost():
			default:
				t.Error("a call failed before the connection was known to be lost")
			}
			wantError(t, second, ErrClosed)
			wantError(t, Send(tab, echo, number{}), ErrClosed)
		})
	}
}

func TestCancellation(t *testing.T) {
	w, root := connect(t, nil)
	why := errors.New("given up")
	ctx, cancel := context.WithCancelCause(t.Context())
	call := Send(root, echo, number{1})
	cancel(why)
	if err := call.Err(ctx); !errors.Is(err, why) || len(root.conn.pending) > 0 {
		t.Errorf("error = %v, with %d calls pending", err, len(root.conn.pending))
	}
	if _, err := Call(ctx, root, echo, number{2}); !errors.Is(err, why) {
		t.Errorf("a call after the end: %v", err)
	}
	next := Send(root, echo, number{3})
	w.echo(<-w.sent) // too late for its caller
	w.echo(<-w.sent) // the second call was never sent
	wantReply(t, next, 3)
}
