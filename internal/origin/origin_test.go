package origin

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func allows(t *testing.T, p Policy, address string) bool {
	t.Helper()
	o, ok := Of(address)
	if !ok {
		t.Fatalf("%s has no origin", address)
	}
	return p.Refusal(o) == ""
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, in, out string }{
		{"https://example.com", "https://example.com/a%zz wss://EXAMPLE.com.:443 https://u:p@example.com", `http://example.com https://example.com:8443 https://a.example.com https://example.com@other.test https://other.test\@example.com`},
		{"example.com", "http://example.com https://example.com view-source:https://example.com", "http://example.com:81 http://example.com:443 https://notexample.com"},
		{"*.example.com", "https://a.example.com https://a.b.example.com", "https://example.com https://aexample.com https://a.example.com.other.test"},
		{"http://localhost:*", "http://localhost http://localhost:3000 ws://localhost:1", "https://localhost:3000 http://127.0.0.1:3000"},
		{" HTTP://LocalHost:3000/ ; b.test,c.test", "http://localhost:3000 https://b.test http://c.test", "http://localhost:3001"},
		{"https://*", "https://a.test:8443", "http://a.test"},
		{"10.0.0.*:*", "http://10.0.0.7:81 http://[::ffff:a00:7]", "http://10.0.0.other.test http://10.0.1.7"},
		{"[0:0::1]:80", "http://[::1]", "http://[::2]"},
		{"*.bücher.test", "https://a.xn--bcher-kva.test https://a.BÜCHER.test", "https://a.bucher.test"},
	} {
		p, err := Policy{}.Narrow("the list", []string{c.pattern})
		if err != nil {
			t.Fatal(err)
		}
		for want, addresses := range map[bool]string{true: c.in, false: c.out} {
			for address := range strings.FieldsSeq(addresses) {
				if allows(t, p, address) != want {
					t.Errorf("%s allows %s: want %v", c.pattern, address, want)
				}
			}
		}
	}
}

func TestListsIntersect(t *testing.T) {
	wide, _ := Policy{}.Block("blocked", []string{"ads.a.test"})
	wide, _ = wide.Narrow("allowed", []string{"*.a.test:*"})
	narrow, _ := wide.Narrow("the skill", []string{"shop.a.test", "ads.a.test", "b.test"})
	for address, want := range map[string]string{
		"https://shop.a.test": "", "https://ads.a.test:8443": "listed in blocked", "https://b.test": "not in allowed", "https://www.a.test": "not in the skill",
	} {
		if o, _ := Of(address); narrow.Refusal(o) != want {
			t.Errorf("%s: got %q, want %q", address, narrow.Refusal(o), want)
		}
	}
	if !allows(t, wide, "https://www.a.test") {
		t.Error("narrowing changed the wider policy")
	}
}

func TestBadPatterns(t *testing.T) {
	for _, bad := range []string{"ftp://a.test", "https://a.test/admin", "a.test:0", "a.test:70000", "https://", "u@a.test", "[:::]", "a[b", " ; ", ".", "3000"} {
		if _, err := (Policy{}).Narrow("--flag", []string{bad}); err == nil || !strings.HasPrefix(err.Error(), "--flag") {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

// Whatever the text, an origin's own spelling allows it and blocks it.
func TestOriginsMatchThemselves(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "B", "é", ".", "-", "1", ":", "80", "*", "[", "]", "::1", "/", "@", "%", "x.test"}
	checked := 0
	for range 3000 {
		text := []string{"http://", "wss://"}[r.IntN(2)]
		for range 1 + r.IntN(5) {
			text += parts[r.IntN(len(parts))]
		}
		_, err := parsePattern(text)
		o, ok := Of(text)
		if err != nil || !ok || strings.Contains(text, "*") {
			continue
		}
		checked++
		allow, _ := Policy{}.Narrow("a", []string{text})
		block, _ := Policy{}.Block("b", []string{o.String()})
		if allow.Refusal(o) != "" || block.Refusal(o) == "" {
			t.Errorf("%q does not match %v", text, o)
		}
	}
	if checked < 200 {
		t.Errorf("only %d origins were valid", checked)
	}
}

func TestSocketRules(t *testing.T) {
	p, _ := Policy{}.Narrow("wide", []string{"https://*.a.test:*", "http://[::1]:3000"})
	p, _ = p.Narrow("narrow", []string{"https://shop.a.test", "b.test", "http://*:*"})
	p, _ = p.Block("blocked", []string{"ads.a.test"})
	want := []SocketRule{
		{"ws://ads.a.test:*", true}, {"wss://ads.a.test:*", true},
		{`ws://[\:\:1]:3000`, false}, {"wss://shop.a.test:443", false},
		{"ws://*:*", true}, {"wss://*:*", true},
	}
	if got := p.SocketRules(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
