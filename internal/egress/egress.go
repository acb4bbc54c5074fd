// Package egress is the proxy through which a guarded browser makes every
// connection. It speaks SOCKS5, so it sees each connection once and then only
// copies bytes, whatever protocol they are.
package egress

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/axwright/axwright/internal/origin"
)

// Config says what a Proxy lets through, and how.
type Config struct {
	Rules    Rules
	Upstream Upstream
	// Certificates may be nil. IgnoreHTTPSErrors is for the TLS connections that are made here.
	Certificates      *Certificates
	IgnoreHTTPSErrors bool
	// Blocked hears of each connection that the rules stop, before the browser does.
	Blocked func(address, reason string)
}

// Proxy is a running proxy on a loopback port.
type Proxy struct {
	cfg      Config
	listener net.Listener
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu       sync.Mutex
	failures map[string]error // of the latest connection, by host:port
}

const maxFailures = 1000

// Start starts a proxy. The caller must Close it.
func Start(cfg Config) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the proxy that guards the browser's connections: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{cfg: cfg, listener: listener, stop: stop, failures: map[string]error{}}
	p.running.Go(func() { p.accept(ctx) })
	return p, nil
}

// URL is the proxy's address, as Chrome takes it.
func (p *Proxy) URL() string { return "socks5://" + p.listener.Addr().String() }

// Close ends the proxy and its connections, and waits for calls of Blocked.
func (p *Proxy) Close() {
	p.stop()
	_ = p.listener.Close() // fails only when closed before
	p.running.Wait()
}

// Failure returns why the latest connection to host:port was not made, or nil.
// The browser itself learns only that it was not.
func (p *Proxy) Failure(address string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[address]
}

func (p *Proxy) note(address string, err error) {
	p.mu.Lock()
	delete(p.failures, address)
	if err != nil {
		if len(p.failures) >= maxFailures {
			clear(p.failures)
		}
		p.failures[address] = err
	}
	p.mu.Unlock()
	if refusal, ok := errors.AsType[Refusal](err); ok && p.cfg.Blocked != nil {
		p.cfg.Blocked(address, string(refusal))
	}
}

func (p *Proxy) accept(ctx context.Context) {
	for ctx.Err() == nil {
		browser, err := p.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, perhaps not for long
			time.Sleep(20 * time.Millisecond)
			continue
		}
		p.running.Go(func() {
			defer closeWith(ctx, browser)()
			p.serve(ctx, browser)
		})
	}
}

// closeWith closes c when ctx ends, or when the result is called.
func closeWith(ctx context.Context, c io.Closer) func() {
	release := context.AfterFunc(ctx, func() { _ = c.Close() })
	return func() { _, _ = release(), c.Close() }
}

// tlsHandshake is the first byte of a TLS connection.
const tlsHandshake = 0x16

func (p *Proxy) serve(ctx context.Context, browser net.Conn) {
	to, err := readRequest(browser)
	if err != nil {
		return
	}
	secure := to
	secure.Secure = true
	// SOCKS does not name the scheme. Where it matters, the first byte tells,
	// and no connection is made before that.
	var first []byte
	early := p.cfg.Rules.Origins.Refusal(to) == p.cfg.Rules.Origins.Refusal(secure) && p.cfg.Upstream.via(to) == nil && p.cfg.Upstream.via(secure) == nil &&
		p.cfg.Certificates.of(secure) == nil
	if !early {
		first = make([]byte, 1)
		if answer(browser, true) != nil {
			return
		}
		if _, err := io.ReadFull(browser, first); err != nil {
			return
		}
		to.Secure = first[0] == tlsHandshake
	}
	server, relay, err := p.connect(ctx, to, browser, first)
	p.note(to.Address(), err)
	if err == nil {
		defer closeWith(ctx, server)()
	}
	if early && answer(browser, err == nil) != nil || err != nil {
		return
	}
	if p.cfg.Certificates.of(to) != nil {
		p.present(ctx, to, browser, server, first)
		return
	}
	relay()
}

const dialTimeout = 30 * time.Second

// connect returns the connection to a server, and what carries its traffic.
// first is what has been read from the browser.
func (p *Proxy) connect(ctx context.Context, to origin.Origin, browser net.Conn, first []byte) (server net.Conn, relay func(), err error) {
	if reason := p.cfg.Rules.Origins.Refusal(to); reason != "" {
		return nil, nil, Refusal(reason)
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	switch via := p.cfg.Upstream.via(to); {
	case via == nil:
		server, err = p.cfg.Rules.dial(ctx, to)
	case p.cfg.Rules.IsService(ctx, to):
		err = ErrOwnPort
	case !to.Secure && isHTTP(via):
		return p.forward(ctx, via, to, browser, first)
	default:
		server, err = tunnel(ctx, via, to)
	}
	return server, func() { join(browser, server, first) }, err
}

// join copies both ways until one side ends. Browsers do not half-close.
func join(browser, server net.Conn, first []byte) {
	both(browser, server, func() {
		if _, err := server.Write(first); err == nil {
			pump(server, browser)
		}
	}, func() { pump(browser, server) })
}

// both runs the two directions of a connection. A server may answer and close
// before it has read all, so a failed write must not cut its answer off.
func both(browser, server net.Conn, up, down func()) {
	var done sync.WaitGroup
	done.Go(func() {
		up()
		_ = server.SetReadDeadline(time.Now().Add(time.Second))
	})
	down()
	_ = browser.Close()
	_ = server.Close()
	done.Wait()
}

var buffers = sync.Pool{New: func() any { return new([16 << 10]byte) }}

// pump hides the connections' own copying: on Linux it would hold a pipe, two
// more descriptors, for each direction of each idle connection.
func pump(to io.Writer, from io.Reader) {
	buffer := buffers.Get().(*[16 << 10]byte)
	defer buffers.Put(buffer)
	_, _ = io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, buffer[:]) // either end sees the close
}
