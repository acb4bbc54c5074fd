package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/axwright/axwright/internal/origin"
)

// Rules are what a browser may not reach.
type Rules struct {
	Origins origin.Policy
	// OwnPorts are closed on every address of this machine.
	OwnPorts []int
}

// Refusal is the reason for which the rules stop a connection.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// ErrOwnPort is the Refusal of a connection to one of the OwnPorts.
const ErrOwnPort Refusal = "the port of axwright's own service"

// isLocalhost reports whether browsers take host for this machine without a look-up.
func isLocalhost(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// IsService reports whether o is one of the OwnPorts. It may look the name up.
func (r Rules) IsService(ctx context.Context, o origin.Origin) bool {
	if !slices.Contains(r.OwnPorts, o.Port) {
		return false
	}
	if isLocalhost(o.Host) {
		return true
	}
	ips, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", o.Host) // an upstream proxy may know names that we do not
	return slices.ContainsFunc(ips, isLocal)
}

func isLocal(ip netip.Addr) bool {
	if ip = ip.Unmap().WithZone(""); ip.IsLoopback() || ip.IsUnspecified() {
		return true
	}
	own, err := net.InterfaceAddrs() // not kept: addresses come and go
	return err != nil || slices.ContainsFunc(own, func(a net.Addr) bool {
		prefix, err := netip.ParsePrefix(a.String())
		return err == nil && prefix.Addr().Unmap() == ip
	})
}

// dial checks the address that is really dialled, so that a name cannot change
// its meaning between the check and the connection.
func (r Rules) dial(ctx context.Context, to origin.Origin) (net.Conn, error) {
	var dialer net.Dialer
	if slices.Contains(r.OwnPorts, to.Port) {
		dialer.Control = func(_, address string, _ syscall.RawConn) error {
			if at, err := netip.ParseAddrPort(address); err != nil || isLocal(at.Addr()) {
				return ErrOwnPort
			}
			return nil
		}
	}
	if !isLocalhost(to.Host) {
		return dialer.DialContext(ctx, "tcp", to.Address())
	}
	port := strconv.Itoa(to.Port)
	conn, err := dialer.DialContext(ctx, "tcp", "127.0.0.1:"+port)
	if err != nil {
		if conn, err := dialer.DialContext(ctx, "tcp", "[::1]:"+port); err == nil {
			return conn, nil
		}
	}
	return conn, err
}

// wsaRefused is ECONNREFUSED as Windows reports it.
const wsaRefused = syscall.Errno(10061)

// NetError returns the name that Chrome would have given a failure had it
// made the connection itself.
func NetError(err error) string {
	if named, ok := errors.AsType[netError](err); ok {
		return string(named)
	}
	if name := tlsError(err); name != "" {
		return name
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "net::ERR_NAME_NOT_RESOLVED"
	}
	if timed, ok := errors.AsType[net.Error](err); ok && timed.Timeout() {
		return "net::ERR_CONNECTION_TIMED_OUT"
	}
	switch {
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, wsaRefused):
		return "net::ERR_CONNECTION_REFUSED"
	case errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH):
		return "net::ERR_ADDRESS_UNREACHABLE"
	}
	return "net::ERR_CONNECTION_FAILED"
}

type netError string

func (e netError) Error() string { return string(e) }
