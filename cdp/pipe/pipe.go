// Package pipe is a transport for a browser started with
// --remote-debugging-pipe=cbor.
//
// Chrome works in CBOR inside. Its conversion to JSON takes a third of the
// time of a large reply, and ours a small part of that.
package pipe

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
)

// maxMessage is above the largest screenshot and the largest tree.
const maxMessage = 1 << 30

// Conn implements chromedp.Transport.
type Conn struct {
	r     *bufio.Reader
	w     io.Writer
	close func() error
}

// New returns a transport that reads from r and writes to w, and closes both.
func New(r io.ReadCloser, w io.WriteCloser) *Conn {
	return &Conn{r: bufio.NewReaderSize(r, 64<<10), w: w, close: sync.OnceValue(func() error { return errors.Join(r.Close(), w.Close()) })}
}

// Close closes both pipes, which makes the browser exit.
func (c *Conn) Close() error { return c.close() }

// Read reads the next message. It is for one goroutine at a time.
func (c *Conn) Read(_ context.Context, msg *cdproto.Message) error {
	if first, err := c.r.Peek(1); err == nil && first[0] != tagEnvelope {
		return errMalformed // and do not wait for the rest of a header
	}
	var header [envelopeSize]byte
	if _, err := io.ReadFull(c.r, header[:]); err != nil {
		return err
	}
	size := binary.BigEndian.Uint32(header[len(envelope):])
	if string(header[:len(envelope)]) != envelope || size > maxMessage {
		return errMalformed
	}
	return decodeMessage(newDecoder(c.r, int(size)), msg)
}

// Write writes a message in one piece, so that it is safe beside other writes.
func (c *Conn) Write(_ context.Context, msg *cdproto.Message) error {
	text, err := jsonv2.Marshal(msg, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	data, err := fromJSON(text)
	if err == nil {
		_, err = c.w.Write(data)
	}
	return err
}

// decodeMessage splits a message into its fields as it converts them, which
// spares parsing a large result twice.
func decodeMessage(d *decoder, msg *cdproto.Message) error {
	if d.byte() != beginMap {
		return errMalformed
	}
	for d.err == nil && !d.end() {
		key := string(d.value(nil, 0))
		value := d.value(make([]byte, 0, max(d.peekEnvelope(), 40)), 0)
		var target any
		switch key {
		case `"result"`:
			msg.Result = value
		case `"params"`:
			msg.Params = value
		case `"id"`:
			target = &msg.ID
		case `"sessionId"`:
			target = &msg.SessionID
		case `"method"`:
			target = &msg.Method
		case `"error"`:
			target = &msg.Error
		}
		if target != nil && d.err == nil {
			d.err = jsonv2.Unmarshal(value, target, chromedp.DefaultUnmarshalOptions)
		}
	}
	if d.err == nil && d.left != 0 {
		return errMalformed
	}
	return d.err
}
