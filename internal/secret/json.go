package secret

import (
	"encoding/json"
	"io"
	"regexp"
	"sync"

	"github.com/axwright/axwright/internal/plainjson"
)

var jsonValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`) })

// RedactJSON puts each string and number of a JSON text through redact, so
// that the text stays JSON. A number that changes becomes a string.
func RedactJSON(text []byte, redact func(string) string) []byte {
	return jsonValue().ReplaceAllFunc(text, func(token []byte) []byte {
		plain := string(token)
		_ = json.Unmarshal(token, &plain) // a number stays as it is written
		masked := redact(plain)
		if masked == plain {
			return token
		}
		return []byte(plainjson.Line(masked))
	})
}

// LogWriter returns a writer that masks the secrets in a log of JSON lines.
// Each write must hold whole lines.
func (s *Set) LogWriter(w io.Writer) io.Writer {
	if s == nil {
		return w
	}
	return logWriter{s, w}
}

type logWriter struct {
	set *Set
	to  io.Writer
}

func (w logWriter) Write(lines []byte) (int, error) {
	if _, err := w.to.Write(RedactJSON(lines, w.set.Redact)); err != nil {
		return 0, err
	}
	return len(lines), nil
}
