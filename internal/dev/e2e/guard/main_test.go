// Package guard tests the guard rails through the built binary.
package guard

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type args = browsertest.Args

// trap is a loopback port that notes the connections, packets and requests that reach it.
type trap struct {
	address string

	hit, served atomic.Bool
}

func newTrap(t *testing.T) *trap {
	t.Helper()
	for {
		p := &trap{}
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			p.served.Store(true)
			w.Header().Set("Access-Control-Allow-Origin", "*")
			_, _ = w.Write([]byte("trapped"))
		}))
		p.address = server.Listener.Addr().String()
		packets, err := net.ListenPacket("udp", p.address)
		if err != nil { // the port is taken for UDP
			server.Close()
			continue
		}
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				p.hit.Store(true)
			}
		}
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.Start()
		go func() {
			for buffer := make([]byte, 2048); ; p.hit.Store(true) {
				if _, _, err := packets.ReadFrom(buffer); err != nil {
					return
				}
			}
		}()
		t.Cleanup(func() {
			_ = packets.Close()
			server.CloseClientConnections()
			server.Close()
		})
		return p
	}
}

func (p *trap) reached() bool { return p.hit.Load() }

func (p *trap) url() string { return "http://" + p.address }

func (p *trap) port() string { return p.address[strings.LastIndex(p.address, ":")+1:] }
