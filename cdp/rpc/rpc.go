// Package rpc routes DevTools protocol messages over one transport.
//
// It differs from chromedp's Browser in serving every session that Chrome
// attaches by itself, and in ending every pending call: Chrome never answers
// after a crash, a detach or a close.
package rpc

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// The reasons for which a call ends without a reply.
var (
	ErrClosed   = errors.New("the connection to the browser was lost")
	ErrDetached = errors.New("the tab or frame was closed")
	ErrCrashed  = errors.New("the page crashed")
)

// Error is Chrome's refusal of a command.
type Error struct{ Method, Message string }

func (e *Error) Error() string { return e.Method + ": " + e.Message }

// Handler receives a session's events in wire order, on the reader's
// goroutine. It may send commands but must not wait for their replies.
type Handler func(method string, params []byte)

// conn is a connection to a browser. Whoever made the transport closes it.
type conn struct {
	transport chromedp.Transport
	wake      chan struct{}
	done      chan struct{}
	heard     atomic.Int64

	mu       sync.Mutex
	lastID   int64
	outbox   []*cdproto.Message
	pending  map[int64]*call
	sessions map[target.SessionID]*Session
	closed   bool
}

// Session is the browser itself or one attached target.
type Session struct {
	conn    *conn
	id      target.SessionID
	handler Handler
	err     error // guarded by conn.mu
}

type call struct {
	id      int64
	session *Session
	method  string
	done    chan struct{}
	result  []byte
	err     error
}

// New starts serving t and returns the browser's own session.
func New(t chromedp.Transport, h Handler) *Session {
	c := &conn{
		transport: t,
		wake:      make(chan struct{}, 1),
		done:      make(chan struct{}),
		pending:   map[int64]*call{},
		sessions:  map[target.SessionID]*Session{},
	}
	root := &Session{conn: c, handler: h}
	c.sessions[""] = root
	go c.read()
	go c.write()
	return root
}

// Lost is closed when the connection has ended.
func (s *Session) Lost() <-chan struct{} { return s.conn.done }

// Heard counts the messages that the connection has received.
func (s *Session) Heard() int64 { return s.conn.heard.Load() }

// ID is "" for the browser's own session.
func (s *Session) ID() target.SessionID { return s.id }

// Attach starts routing for a session that Chrome has announced.
func (s *Session) Attach(id target.SessionID, h Handler) *Session {
	child := &Session{conn: s.conn, id: id, handler: h}
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.conn.sessions[id] = child
	return child
}

// End fails the session's pending and later calls with err.
func (s *Session) End(err error) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.err = err
	delete(s.conn.sessions, s.id)
	s.conn.fail(s, err)
}

// Abort fails the session's pending calls with err, and keeps the session.
func (s *Session) Abort(err error) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.conn.fail(s, err)
}

// fail ends the pending calls of s, or all of them when s is nil.
func (c *conn) fail(s *Session, err error) {
	for id, p := range c.pending {
		if s == nil || p.session == s {
			delete(c.pending, id)
			p.err = err
			close(p.done)
		}
	}
}

func (c *conn) shut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.closed = true
		close(c.done) // first, so that whoever gets the error finds the connection lost
		c.fail(nil, ErrClosed)
	}
}

func (c *conn) read() {
	defer c.shut()
	for {
		var msg cdproto.Message
		if err := c.transport.Read(context.Background(), &msg); err != nil {
			return
		}
		c.heard.Add(1)
		c.mu.Lock()
		p, s := c.pending[msg.ID], c.sessions[msg.SessionID]
		delete(c.pending, msg.ID)
		c.mu.Unlock()
		switch {
		case p != nil:
			p.result = msg.Result
			if msg.Error != nil {
				p.err = &Error{p.method, msg.Error.Message}
			}
			close(p.done)
		case msg.Method != "" && s != nil:
			s.handler(string(msg.Method), msg.Params)
		}
	}
}

func (c *conn) write() {
	for {
		select {
		case <-c.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, msg := range batch {
			if err := c.transport.Write(context.Background(), msg); err != nil {
				c.shut()
				return
			}
		}
	}
}

// Pending is a command that has been queued.
type Pending[R any] struct{ call *call }

// Send queues a command and never blocks. Commands reach Chrome in the order
// sent, so a caller may send many before it waits for the first.
func Send[P, R any](s *Session, cmd cdp.Command[P, R], params P) Pending[R] {
	p := &call{session: s, method: cmd.Method, done: make(chan struct{})}
	raw, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case err != nil:
		p.err = fmt.Errorf("encoding %s: %w", cmd.Method, err)
	case c.closed:
		p.err = ErrClosed
	default:
		p.err = s.err
	}
	if p.err != nil {
		close(p.done)
		return Pending[R]{p}
	}
	c.lastID++
	p.id = c.lastID
	c.pending[p.id] = p
	c.outbox = append(c.outbox, &cdproto.Message{ID: p.id, SessionID: s.id, Method: cdproto.MethodType(cmd.Method), Params: raw})
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return Pending[R]{p}
}

// Wait returns the reply, or the cause of ctx's end. Call it once.
func (p Pending[R]) Wait(ctx context.Context) (R, error) {
	var result R
	select {
	case <-p.call.done:
	case <-ctx.Done():
		c := p.call.session.conn
		c.mu.Lock()
		delete(c.pending, p.call.id)
		c.mu.Unlock()
		return result, context.Cause(ctx)
	}
	raw := p.call.result
	p.call.result = nil // a long pipeline must not hold every reply
	if p.call.err != nil || len(raw) == 0 {
		return result, p.call.err
	}
	if err := Decode(raw, &result); err != nil {
		return result, fmt.Errorf("decoding %s: %w", p.call.method, err)
	}
	return result, nil
}

// Err waits like Wait and drops the result.
func (p Pending[R]) Err(ctx context.Context) error {
	_, err := p.Wait(ctx)
	return err
}

// Call sends a command and waits for its reply.
func Call[P, R any](ctx context.Context, s *Session, cmd cdp.Command[P, R], params P) (R, error) {
	if ctx.Err() != nil {
		var zero R
		return zero, context.Cause(ctx)
	}
	return Send(s, cmd, params).Wait(ctx)
}

// Decode reads protocol JSON, in which page text may hold lone surrogates.
func Decode(data []byte, v any) error {
	return jsonv2.Unmarshal(data, v, chromedp.DefaultUnmarshalOptions)
}

// Refused reports whether Chrome answered the command with an error.
func Refused(err error) bool {
	var refusal *Error
	return errors.As(err, &refusal)
}
