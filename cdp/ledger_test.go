package cdp

import (
	"encoding/json"
	"html"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/selector"
)

func TestRedactEscapedAndClippedSecrets(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune(`aZ9 '"\&<>%+/é😀`)
	asJSON := func(s string) string {
		raw, _ := json.Marshal(s) // a string always encodes
		return string(raw)
	}
	escapes := []func(string) string{
		strings.Clone, url.QueryEscape, url.PathEscape, html.EscapeString, asJSON, axtree.Quote, selector.Quote,
		func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
		func(s string) string { return axtree.Quote(asJSON(s)) },
		func(s string) string { return axtree.Quote(html.EscapeString(s)) },
	}
	for range 2000 {
		secret := "Head"
		for range r.IntN(8) {
			secret += string(alphabet[r.IntN(len(alphabet))])
		}
		secret += "Tail"
		var l Ledger
		l.keepSecret(secret)
		text := "before " + escapes[r.IntN(len(escapes))](secret) + " after"
		if got := l.Redact(text); strings.Contains(got, "Head") || strings.Contains(got, "Tail") || !strings.HasPrefix(got, "before ") || !strings.HasSuffix(got, " after") {
			t.Fatalf("%q: %q became %q", secret, text, got)
		}
		clipped := axtree.Clip(text, strings.Index(text, "Head")+minSecret+r.IntN(20))
		if got := l.Redact(clipped); strings.Contains(got, "Head") {
			t.Fatalf("%q: %q became %q", secret, clipped, got)
		}
	}
}

func TestRedactShortSecrets(t *testing.T) {
	var l Ledger
	for _, secret := range []string{"abc", "word", "secret"} {
		l.keepSecret(secret)
	}
	const want = `abc words sword p=<secret>&q%3D<secret> "\n<secret>" <secret>`
	if got := l.Redact(l.Redact(`abc words sword p=word&q%3Dword "\nword" secret`)); got != want {
		t.Errorf("got %s", got)
	}
}
