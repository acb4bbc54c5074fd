// Package har writes network logs in the HTTP Archive format, version 1.2.
package har

import (
	"cmp"
	"encoding/base64"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/axwright/axwright/internal/buildinfo"
	"github.com/axwright/axwright/internal/plainjson"
)

// Log is the content of a file.
type Log struct {
	Exchanges []Exchange
	Comment   string
}

// Exchange is one request and what came of it.
type Exchange struct {
	Began                    time.Time
	Duration                 time.Duration
	Phases                   Phases
	Method, URL, Type        string
	Protocol                 string // as Chrome names it: http/1.1, h2…
	Status                   int
	StatusText, MIME         string
	Failure                  string
	Headers, ResponseHeaders map[string]string
	// Sent and Received are the bodies, or empty where they were not kept.
	Sent, Received string
	// Size is the length of the decoded response, whether or not it was kept.
	Size int
	// Comment says why something is missing.
	Comment string
}

// Phases are the measured parts of an exchange, in milliseconds.
type Phases struct {
	DNS     float64 `json:"dns"`
	Connect float64 `json:"connect"`
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// message is what requests and responses share. Sizes of -1 mean unknown.
type message struct {
	HTTPVersion string `json:"httpVersion"`
	Cookies     []pair `json:"cookies"`
	Headers     []pair `json:"headers"`
	HeadersSize int    `json:"headersSize"`
	BodySize    int    `json:"bodySize"`
}

type postData struct {
	MIME string `json:"mimeType"`
	Text string `json:"text"`
	// The format has no place for a request body that is not text.
	Encoding string `json:"_encoding,omitempty"`
}

type content struct {
	Size     int    `json:"size"`
	MIME     string `json:"mimeType"`
	Text     string `json:"text,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

type entry struct {
	Started string  `json:"startedDateTime"`
	Time    float64 `json:"time"`
	Request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
		message
		Query []pair    `json:"queryString"`
		Body  *postData `json:"postData,omitempty"`
	} `json:"request"`
	Response struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
		message
		Content  content `json:"content"`
		Redirect string  `json:"redirectURL"`
		Failure  string  `json:"_error,omitempty"`
	} `json:"response"`
	Cache   struct{} `json:"cache"`
	Timings struct {
		Phases
		Receive float64 `json:"receive"`
	} `json:"timings"`
	Type    string `json:"_resourceType,omitempty"`
	Comment string `json:"comment,omitempty"`
}

var versions = map[string]string{"h2": "HTTP/2.0", "h3": "HTTP/3", "": "unknown"}

func newMessage(headers map[string]string, protocol string) (message, http.Header) {
	m := message{HTTPVersion: cmp.Or(versions[protocol], strings.ToUpper(protocol)), Cookies: []pair{}, Headers: []pair{}, HeadersSize: -1, BodySize: -1}
	all := http.Header{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for value := range strings.SplitSeq(headers[name], "\n") { // as Chrome joins repeats
			all.Add(name, value)
			m.Headers = append(m.Headers, pair{http.CanonicalHeaderKey(name), value})
		}
	}
	return m, all
}

// queryOf reads a query as browsers do. net/url drops a pair with a semicolon or a stray percent sign.
func queryOf(address string) []pair {
	unescape := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil {
			return plain
		}
		return text
	}
	_, query, _ := strings.Cut(address, "?")
	pairs := []pair{}
	for part := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(part, "=")
		pairs = append(pairs, pair{unescape(name), unescape(value)})
	}
	return pairs
}

func encode(body string) (text, encoding string) {
	if utf8.ValidString(body) {
		return body, ""
	}
	return base64.StdEncoding.EncodeToString([]byte(body)), "base64"
}

func newEntry(x Exchange) entry {
	e := entry{Started: x.Began.UTC().Format("2006-01-02T15:04:05.000Z"), Type: x.Type, Comment: x.Comment}
	measured := x.Phases.DNS + x.Phases.Connect + x.Phases.Send + x.Phases.Wait
	e.Time = max(float64(x.Duration.Microseconds())/1000, measured)
	e.Timings.Phases, e.Timings.Receive = x.Phases, e.Time-measured

	var sent, received http.Header
	e.Request.message, sent = newMessage(x.Headers, x.Protocol)
	e.Request.Method = x.Method
	e.Request.URL, _, _ = strings.Cut(x.URL, "#")
	e.Request.Query = queryOf(e.Request.URL)
	if x.Sent != "" {
		e.Request.Body, e.Request.BodySize = &postData{MIME: sent.Get("Content-Type")}, len(x.Sent)
		e.Request.Body.Text, e.Request.Body.Encoding = encode(x.Sent)
	}

	e.Response.message, received = newMessage(x.ResponseHeaders, x.Protocol)
	e.Response.Status, e.Response.StatusText, e.Response.Failure = x.Status, x.StatusText, x.Failure
	e.Response.Redirect = received.Get("Location")
	body := &e.Response.Content
	body.Size, body.MIME = cmp.Or(x.Size, len(x.Received)), cmp.Or(received.Get("Content-Type"), x.MIME, "x-unknown")
	body.Text, body.Encoding = encode(x.Received)
	return e
}

// Redacted returns a copy with no login in an address, and with redact applied to all that a page or a server wrote.
func (l Log) Redacted(redact func(string) string) Log {
	headers := func(given map[string]string) map[string]string {
		clean := map[string]string{}
		for name, value := range given {
			clean[redact(name)] = redact(value)
		}
		return clean
	}
	l.Exchanges = slices.Clone(l.Exchanges)
	for i := range l.Exchanges {
		x := &l.Exchanges[i]
		if u, err := url.Parse(x.URL); err == nil && u.User != nil {
			u.User = nil
			x.URL = u.String()
		}
		x.URL, x.StatusText, x.Sent, x.Received = redact(x.URL), redact(x.StatusText), redact(x.Sent), redact(x.Received)
		x.Headers, x.ResponseHeaders = headers(x.Headers), headers(x.ResponseHeaders)
	}
	return l
}

// Write writes the exchanges in the order in which they began.
func (l Log) Write(w io.Writer) error {
	var file struct {
		Log struct {
			Version string `json:"version"`
			Creator struct {
				Name    string `json:"name"`
				Version string `json:"version"`
			} `json:"creator"`
			Entries []entry `json:"entries"`
			Comment string  `json:"comment,omitempty"`
		} `json:"log"`
	}
	log := &file.Log
	log.Version, log.Entries, log.Comment = "1.2", []entry{}, l.Comment
	log.Creator.Name, log.Creator.Version = "axwright", buildinfo.Version()
	for _, x := range slices.SortedStableFunc(slices.Values(l.Exchanges), func(a, b Exchange) int { return a.Began.Compare(b.Began) }) {
		log.Entries = append(log.Entries, newEntry(x))
	}
	return plainjson.Write(w, file, " ")
}
