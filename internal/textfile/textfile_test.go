package textfile

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	const text = "name: Café 𝄞\n\nsteps: []\n"
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			saved, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", end))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := Decode([]byte(saved)); got != text || err != nil {
				t.Errorf("%v with %q: got %q, %v", e, end, got, err)
			}
		}
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	latin, _ := charmap.Windows1252.NewEncoder().String("Café au lait")
	for _, saved := range []string{latin, "PK\x03\x04\x00\x00"} {
		if got, err := Decode([]byte(saved)); err == nil {
			t.Errorf("%q was read as %q", saved, got)
		}
	}
}
