package egress

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/origin"
)

// The part of SOCKS5 (RFC 1928) that Chrome uses: no login, CONNECT, and the
// host always as text.
const (
	socksVersion = 5
	noLogin      = 0
	connect      = 1
	byName       = 3
	byIPv4       = 1
)

var errNotSOCKS = errors.New("not a SOCKS5 request")

func readRequest(browser net.Conn) (origin.Origin, error) {
	_ = browser.SetDeadline(time.Now().Add(dialTimeout))
	defer func() { _ = browser.SetDeadline(time.Time{}) }()
	var buffer [255 + 2]byte
	// part reads a fixed start, a length, and so many bytes and some more.
	part := func(more int, start ...byte) ([]byte, error) {
		head := buffer[:len(start)+1]
		if _, err := io.ReadFull(browser, head); err != nil || !bytes.HasPrefix(head, start) {
			return nil, errNotSOCKS
		}
		body := buffer[:int(head[len(start)])+more]
		_, err := io.ReadFull(browser, body)
		return body, err
	}
	if _, err := part(0, socksVersion); err != nil {
		return origin.Origin{}, err
	}
	if _, err := browser.Write([]byte{socksVersion, noLogin}); err != nil {
		return origin.Origin{}, err
	}
	body, err := part(2, socksVersion, connect, 0, byName)
	if err != nil {
		return origin.Origin{}, err
	}
	n := len(body) - 2
	to := origin.Origin{Host: origin.Host(string(body[:n])), Port: int(binary.BigEndian.Uint16(body[n:]))}
	// WebRTC passes on any text as a host, and an upstream proxy must get none that it could misread.
	if to.Host == "" || strings.ContainsFunc(to.Host, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`/\@?#%[]`, r) }) {
		return origin.Origin{}, errNotSOCKS
	}
	return to, nil
}

func answer(browser net.Conn, connected bool) error {
	reply := []byte{socksVersion, 0, 0, byIPv4, 0, 0, 0, 0, 0, 0}
	if !connected {
		reply[1] = 1
	}
	_, err := browser.Write(reply)
	return err
}
