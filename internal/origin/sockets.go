package origin

import (
	"slices"
	"strconv"
	"strings"
)

// SocketRule allows or blocks the WebSockets that match a URL Pattern string.
type SocketRule struct {
	Pattern string
	Blocks  bool
}

// SocketRules returns p for a browser's own matching, where the first rule that matches decides.
func (p Policy) SocketRules() []SocketRule {
	var blocked, allowed, rest []SocketRule
	for i, r := range p.rules {
		if !r.blocks {
			rest = []SocketRule{{"ws://*:*", true}, {"wss://*:*", true}}
		}
		others := Policy{slices.DeleteFunc(slices.Delete(slices.Clone(p.rules), i, i+1), func(r rule) bool { return r.blocks })}
		for _, pat := range r.patterns {
			for _, secure := range []bool{false, true} {
				o := pat.widest(secure, r.blocks)
				switch {
				case secure && !pat.secure, !secure && !pat.plain:
				case r.blocks:
					blocked = append(blocked, SocketRule{o.socketPattern(), true})
				case others.Refusal(o) == "":
					allowed = append(allowed, SocketRule{o.socketPattern(), false})
				}
			}
		}
	}
	return slices.Concat(blocked, allowed, rest)
}

// widest returns the pattern as an origin with its wildcards left in, which only
// a pattern at least as wide can match.
func (p pattern) widest(secure, blocking bool) Origin {
	o := Origin{Secure: secure, Host: p.host, Port: p.port}
	if p.port == unnamedPort && blocking && p.plain && p.secure {
		o.Port = anyPort
	} else if p.port == unnamedPort {
		o.Port = defaultPort(secure)
	}
	return o
}

func (o Origin) socketPattern() string {
	scheme, host, port := "ws://", o.Host, ":"+strconv.Itoa(o.Port)
	if o.Secure {
		scheme = "wss://"
	}
	if strings.Contains(host, ":") {
		host = "[" + strings.ReplaceAll(host, ":", `\:`) + "]"
	}
	if o.Port == anyPort {
		port = ":*"
	}
	return scheme + host + port
}
