// Package origin decides which origins a browser may reach.
package origin

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Origin is where a connection goes. WebSockets count as HTTP.
type Origin struct {
	Secure bool
	Host   string // as Host returns it
	Port   int
}

// Of returns the origin of an address, and false for one that names no server,
// such as about:blank or a data: URL.
func Of(address string) (Origin, bool) {
	scheme, rest, found := strings.Cut(strings.TrimPrefix(address, "view-source:"), "://")
	secure, known := schemes[strings.ToLower(scheme)]
	if !found || !known {
		return Origin{}, false
	}
	// Only the authority: browsers accept paths that net/url does not.
	u, err := url.Parse("//" + rest[:strings.IndexAny(rest+"/", `/\?#`)])
	if err != nil || u.Hostname() == "" {
		return Origin{}, false
	}
	o := Origin{Secure: secure, Host: Host(u.Hostname()), Port: defaultPort(secure)}
	if u.Port() != "" {
		o.Port, err = strconv.Atoi(u.Port())
	}
	return o, err == nil
}

var schemes = map[string]bool{"http": false, "ws": false, "https": true, "wss": true}

func defaultPort(secure bool) int {
	if secure {
		return 443
	}
	return 80
}

// Address returns host:port.
func (o Origin) Address() string { return net.JoinHostPort(o.Host, strconv.Itoa(o.Port)) }

func (o Origin) String() string {
	address := strings.TrimSuffix(o.Address(), ":"+strconv.Itoa(defaultPort(o.Secure)))
	if o.Secure {
		return "https://" + address
	}
	return "http://" + address
}

// Host returns the one spelling of a host by which it is compared.
func Host(host string) string {
	host = strings.TrimRight(strings.ToLower(strings.Trim(host, "[]")), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().WithZone("").String()
	}
	return toASCII(host)
}

// Policy is a set of allowed and blocked origins. The zero value allows all.
type Policy struct {
	rules []rule // all must agree
}

type rule struct {
	name     string // for the refusal
	blocks   bool
	patterns []pattern
}

// Narrow returns a policy that allows only what p allows and the patterns
// match. name says in a refusal where the list is from. An empty list leaves p
// as it is. An entry may hold several patterns, separated by semicolons.
func (p Policy) Narrow(name string, allowed []string) (Policy, error) {
	return p.with(rule{name: name}, allowed)
}

// Block returns a policy that also refuses what the patterns match.
func (p Policy) Block(name string, blocked []string) (Policy, error) {
	return p.with(rule{name: name, blocks: true}, blocked)
}

func (p Policy) with(r rule, list []string) (Policy, error) {
	joined := strings.Join(list, ";")
	for text := range strings.FieldsFuncSeq(joined, func(r rune) bool { return strings.ContainsRune(";, \t\r\n", r) }) {
		pat, err := parsePattern(text)
		if err != nil {
			return p, fmt.Errorf("%s: %q %w", r.name, text, err)
		}
		r.patterns = append(r.patterns, pat)
	}
	if len(r.patterns) == 0 {
		if len(list) > 0 {
			return p, errors.New(r.name + " lists no origin. Give one such as https://example.com")
		}
		return p, nil
	}
	return Policy{append(slices.Clip(p.rules), r)}, nil
}

// Open reports whether p allows everything.
func (p Policy) Open() bool { return len(p.rules) == 0 }

// Refusal says why o may not be reached, or returns "".
func (p Policy) Refusal(o Origin) string {
	for _, r := range p.rules {
		switch listed := slices.ContainsFunc(r.patterns, func(pat pattern) bool { return pat.matches(o, r.blocks) }); {
		case listed && r.blocks:
			return "listed in " + r.name
		case !listed && !r.blocks:
			return "not in " + r.name
		}
	}
	return ""
}
