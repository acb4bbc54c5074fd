package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"maps"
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
	for range 500 {
		secret := "Head"
		for range r.IntN(8) {
			secret += string(alphabet[r.IntN(len(alphabet))])
		}
		secret += "Tail"
		l := (*Set)(nil).WithPassword(secret)
		if r.IntN(2) == 0 {
			l = named(t, "NAME", secret)
		}
		text := "before " + escapes[r.IntN(len(escapes))](secret) + " after"
		if got := l.Redact(text); strings.Contains(got, "Head") || strings.Contains(got, "Tail") || !strings.HasPrefix(got, "before ") || !strings.HasSuffix(got, " after") {
			t.Fatalf("%q: %q became %q", secret, text, got)
		}
		clipped := axtree.Clip(text, strings.Index(text, "Head")+minLength+r.IntN(20))
		if got := l.Redact(clipped); strings.Contains(got, "Head") {
			t.Fatalf("%q: %q became %q", secret, clipped, got)
		}
	}
}

func TestRedactShortSecrets(t *testing.T) {
	var l *Set
	for _, secret := range []string{"abc", "word", "secret"} {
		l = l.WithPassword(secret)
	}
	const want = `abc words sword p=<secret>&q%3D<secret> "\n<secret>" <secret>`
	if got := l.Redact(l.Redact(`abc words sword p=word&q%3Dword "\nword" secret`)); got != want {
		t.Errorf("got %s", got)
	}
}

func named(t *testing.T, pairs ...string) *Set {
	t.Helper()
	values := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	s, err := New(values)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestRedactBase64(t *testing.T) {
	const value = `s3"cr>>>???et ü`
	s := named(t, "KEY", value)
	for pad := range 3 {
		for _, inner := range []string{value, url.QueryEscape(value), strings.ReplaceAll(value, `"`, `\"`)} {
			for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
				digits := encoding.EncodeToString([]byte("user:"[:2+pad] + inner + "&more"))
				for _, text := range []string{digits, url.QueryEscape(digits), digits[:16] + "…", "…" + digits[10:]} {
					if got := s.Redact(text); !strings.Contains(got, "<secret>KEY</secret>") || strings.Contains(got, digits[10:15]) {
						t.Errorf("%q became %q", text, got)
					}
				}
			}
		}
	}
}

func TestRedactNamed(t *testing.T) {
	long := strings.Repeat("0123456789abcdef", 200) + "!"
	s := named(t, "A", "alpha-beta", "B", "beta-gamma", "CVV", "123", "EMPTY", "", "LONG", long, "PEM", "line one\n  line two\n", "WORD", "secret").
		WithPassword("alpha-beta").WithPassword("my alpha-beta!")
	for text, want := range map[string]string{
		"xALPHA-BETAx":                "x<secret>A</secret>x",
		"alpha-beta-gamma":            "<secret>A</secret><secret>B</secret>",
		"my alpha-beta!":              "<secret>",
		"cvv=123 e123 MTIz":           "cvv=<secret>CVV</secret> e123 <secret>CVV</secret>",
		long:                          "<secret>LONG</secret>",
		"…a-gamma and …ha-be…":        "…<secret>B</secret> and …<secret>A</secret>…",
		"line one line two":           "<secret>PEM</secret>",
		"<secret>alpha-beta</secret>": "<secret><secret>A</secret></<secret>WORD</secret>>",
	} {
		if got := s.Redact(text); got != want || s.Redact(got) != got {
			t.Errorf("%.40q became %.80q and then %.80q, want %q", text, got, s.Redact(got), want)
		}
	}
	const want = `{"a":"<secret>CVV</secret>","b":["<secret>A</secret>",1234]}`
	if got := RedactJSON([]byte(`{"a":123,"b":["\u0061lpha-beta",1234]}`), s.Redact); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestParseDotenv(t *testing.T) {
	got, err := ParseDotenv("# note\n export A = pa$WORD${X} # note\n\nB=\"x\\y$Z\\nw\"\nC='one\ntwo'\nD=a#b\\\nE=")
	if want := map[string]string{"A": "pa$WORD${X}", "B": "x\\y$Z\nw", "C": "one\ntwo", "D": "a#b\\", "E": ""}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, text := range []string{"A=1\nhunter2", "A=1\nB='hunter2\nC=3", "A=1\nB!=hunter2", "A=1\n=hunter2", "A=1\nB C=hunter2"} {
		if _, err := ParseDotenv(text); err == nil || !strings.HasPrefix(err.Error(), "line 2") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", text, err)
		}
	}
	r := rand.New(rand.NewPCG(3, 4))
	alphabet := []rune(`aZ9 "\$#={}é`)
	for range 1000 {
		value := ""
		for range r.IntN(12) {
			value += string(alphabet[r.IntN(len(alphabet))])
		}
		_, _ = ParseDotenv(value) // must not panic
		if got, err := ParseDotenv("A='" + value + "'"); err != nil || got["A"] != value {
			t.Fatalf("%q became %q, %v", value, got, err)
		}
	}
}

func TestRedactALatin1Form(t *testing.T) {
	if got := named(t, "PW", "wörd→ok").Redact("/?p=w%F6rd%26%238594%3Bok&q"); strings.Contains(got, "rd") || !strings.HasSuffix(got, "&q") {
		t.Error(got)
	}
}

func TestAnEscapedQuoteCanEndAValue(t *testing.T) {
	got, err := ParseDotenv(`A="pa\"ss\""` + "\n" + `export B = 'x\"y'` + "\n" + `C=x\"`)
	if want := map[string]string{"A": `pa"ss"`, "B": `x\"y`, "C": `x\"`}; err != nil || !maps.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestNormalisedTextIsMasked(t *testing.T) {
	for value, shown := range map[string]string{
		"alpha\u00a0bravo77": "alpha bravo77", "alpha\u202fbravo77": "alpha bravo77", "alpha\u3000 \u200b\tbravo77": "alpha bravo77",
		"alpha\u200bbravo77": "alphabravo77", "a\u00ad\ufeffbravo77": "abravo77", "\u200b alphabravo77\u00a0": "alphabravo77",
	} {
		for _, s := range []*Set{named(t, "A", value), (*Set)(nil).WithPassword(value)} {
			for _, text := range []string{value, shown, url.QueryEscape(value), axtree.Quote(value)} {
				if got := s.Redact("x " + text + " y"); strings.Contains(got, "bravo") || !strings.HasSuffix(got, " y") {
					t.Errorf("%q: %q became %q", value, text, got)
				}
			}
		}
	}
	if got := (*Set)(nil).WithPassword("\u200b\u200b\u200b\u200b").Redact("a b"); strings.Count(got, Mask) > 0 {
		t.Errorf("a blank password made %q", got)
	}
}

func TestWhatPagesHoldPushesOutNoGivenPassword(t *testing.T) {
	s := named(t, "A", "named-one").WithPassword("given-one").WithSeen("then-typed").WithPassword("then-typed").WithSeen("given-one")
	for i := range maxSeen + 1 {
		s = s.WithSeen(fmt.Sprintf("seen-%04d", i))
	}
	const want = "<secret>A</secret> <secret> <secret> seen-0000 <secret>"
	if got := s.Without("named-one").Redact("named-one given-one then-typed seen-0000 seen-0001"); got != want {
		t.Errorf("got %s", got)
	}
}
