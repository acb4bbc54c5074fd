// Package har writes network logs in the HTTP Archive format, version 1.2.
package har

import (
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/plainjson"
)

// Exchange is one request and what came of it.
type Exchange struct {
	Began                    time.Time
	Duration                 time.Duration
	Method, URL, Type        string
	Status                   int
	StatusText, MIME         string
	Failure                  string
	Headers, ResponseHeaders map[string]string
	// Sent and Received are the bodies, or empty where they were not kept.
	Sent, Received string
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

type body struct {
	Size int    `json:"size"`
	MIME string `json:"mimeType"`
	Text string `json:"text,omitempty"`
}

type entry struct {
	Started string  `json:"startedDateTime"`
	Time    float64 `json:"time"`
	Request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
		message
		Query []pair `json:"queryString"`
		Body  *body  `json:"postData,omitempty"`
	} `json:"request"`
	Response struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
		message
		Content  body   `json:"content"`
		Redirect string `json:"redirectURL"`
		Failure  string `json:"_error,omitempty"`
	} `json:"response"`
	Cache   struct{} `json:"cache"`
	Timings struct {
		Send    float64 `json:"send"`
		Wait    float64 `json:"wait"`
		Receive float64 `json:"receive"`
	} `json:"timings"`
	Type string `json:"_resourceType,omitempty"`
}

func pairs(values map[string][]string) []pair {
	list := []pair{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			list = append(list, pair{name, value})
		}
	}
	return list
}

func newMessage(headers map[string]string) (message, http.Header) {
	all := http.Header{}
	for name, values := range headers {
		all[http.CanonicalHeaderKey(name)] = strings.Split(values, "\n") // as Chrome joins repeats
	}
	return message{Cookies: []pair{}, Headers: pairs(all), HeadersSize: -1, BodySize: -1}, all
}

func newEntry(x Exchange) entry {
	e := entry{Started: x.Began.UTC().Format("2006-01-02T15:04:05.000Z"), Time: float64(x.Duration.Microseconds()) / 1000, Type: x.Type}
	e.Timings.Wait = e.Time // its parts are not measured
	var sent, received http.Header
	e.Request.message, sent = newMessage(x.Headers)
	e.Request.Method, e.Request.URL, e.Request.Query = x.Method, x.URL, []pair{}
	if u, err := url.Parse(x.URL); err == nil {
		e.Request.Query = pairs(u.Query())
	}
	if x.Sent != "" {
		e.Request.Body = &body{len(x.Sent), sent.Get("Content-Type"), x.Sent}
	}
	e.Response.message, received = newMessage(x.ResponseHeaders)
	e.Response.Status, e.Response.StatusText, e.Response.Failure = x.Status, x.StatusText, x.Failure
	e.Response.Content, e.Response.Redirect = body{len(x.Received), x.MIME, x.Received}, received.Get("Location")
	return e
}

// Write writes the exchanges in the order in which they began.
func Write(w io.Writer, exchanges []Exchange) error {
	var file struct {
		Log struct {
			Version string `json:"version"`
			Creator struct {
				Name    string `json:"name"`
				Version string `json:"version"`
			} `json:"creator"`
			Entries []entry `json:"entries"`
		} `json:"log"`
	}
	log := &file.Log
	log.Version, log.Creator.Name, log.Entries = "1.2", "axwright", []entry{}
	for _, x := range slices.SortedStableFunc(slices.Values(exchanges), func(a, b Exchange) int { return a.Began.Compare(b.Began) }) {
		log.Entries = append(log.Entries, newEntry(x))
	}
	return plainjson.Write(w, file, " ")
}
