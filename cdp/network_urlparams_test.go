package cdp

import "testing"

func TestURLParams(t *testing.T) {
	params := NewURLParams([]string{"code", "a[b]"})
	for text, want := range map[string]string{
		"/x?code=1&Code=2#code=3 next":       "/x?code=<redacted>&Code=<redacted>#code=<redacted> next",
		`{"url":"/x?b=1\u0026code=1"}`:       `{"url":"/x?b=1\u0026code=<redacted>"}`,
		"[a](/x?b=1&amp;code=a%2Fb)":         "[a](/x?b=1&amp;code=<redacted>)",
		"/x?a%5Bb%5D=1&a[b]=2":               "/x?a%5Bb%5D=<redacted>&a[b]=<redacted>",
		"?to=%2Fx%3Fcode%3Da%2Bb%26b%3D1":    "?to=%2Fx%3Fcode%3D<redacted>%26b%3D1",
		"code=1 ?zipcode=2 ?codes=3 ?code=&": "code=1 ?zipcode=2 ?codes=3 ?code=&",
	} {
		if got := params.redact(params.redact(text)); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}
