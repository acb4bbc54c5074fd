package origin

import (
	"errors"
	"net/netip"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/idna"
)

const (
	anyPort     = -1
	unnamedPort = 0
)

// pattern is [scheme://]host[:port], with * for any of the three or for a part of the host.
type pattern struct {
	plain, secure bool
	host          string
	port          int
}

var hostAndPort = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[[0-9a-fA-F:.]+\]|[\pL\pN\pM*_.-]+)(?::(\*|\d{1,5}))?$`)
})

var errForm = errors.New("is not an origin. Write it as https://example.com, *.example.com or http://localhost:*")

func parsePattern(text string) (pattern, error) {
	p := pattern{plain: true, secure: true}
	if scheme, rest, found := strings.Cut(text, "://"); found {
		secure, known := schemes[strings.ToLower(scheme)]
		if known {
			p.plain, p.secure = !secure, secure
		} else if scheme != "*" {
			return p, errors.New("has a scheme that is not http, https, ws, wss or *")
		}
		text = rest
	}
	text, rest, _ := strings.Cut(text, "/")
	if strings.Trim(rest, "*") != "" {
		return p, errors.New("has a path. Give only the scheme, host and port")
	}
	m := hostAndPort().FindStringSubmatch(text)
	if m == nil {
		return p, errForm
	}
	if p.host = Host(m[1]); strings.HasPrefix(p.host, ".") {
		p.host = "*" + p.host
	}
	if _, err := netip.ParseAddr(p.host); err != nil && (m[1][0] == '[' || strings.Trim(p.host, "0123456789.") == "") {
		return p, errForm
	}
	switch {
	case m[2] == "*" || m[2] == "" && p.host == "*":
		p.port = anyPort
	case m[2] != "":
		if p.port, _ = strconv.Atoi(m[2]); p.port < 1 || p.port > 65535 {
			return p, errors.New("has a port that is not from 1 to 65535")
		}
	}
	return p, nil
}

// matches reads a pattern without a port as the scheme's default one. Only a
// bare host in a block list means every port, as its writer would expect.
func (p pattern) matches(o Origin, blocking bool) bool {
	if o.Secure && !p.secure || !o.Secure && !p.plain {
		return false
	}
	switch {
	case p.port == anyPort, p.port == o.Port:
	case p.port == unnamedPort && (o.Port == defaultPort(o.Secure) || blocking && p.plain && p.secure):
	default:
		return false
	}
	// 10.0.0.* must not allow the name 10.0.0.example.com.
	if strings.Trim(p.host, "0123456789.*") == "" && p.host[0] != '*' {
		if _, err := netip.ParseAddr(o.Host); err != nil {
			return false
		}
	}
	matched, _ := path.Match(p.host, o.Host) // * is the only special character that a host can hold
	return matched
}

// toASCII spells an international name as the browser sends it.
func toASCII(host string) string {
	if !strings.ContainsFunc(host, func(r rune) bool { return r >= 0x80 }) {
		return host
	}
	labels := strings.Split(host, ".")
	for i, label := range labels {
		if ascii, err := idna.Lookup.ToASCII(label); err == nil {
			labels[i] = ascii
		}
	}
	return strings.Join(labels, ".")
}
