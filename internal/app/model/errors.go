package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Error is a failed request.
type Error struct {
	Status int // 0 if there was no answer
	// Transient is set when the same request may succeed later, after
	// RetryAfter if the provider has named a time.
	Transient  bool
	RetryAfter time.Duration
	// TooLong is set when the conversation does not fit the model's context.
	TooLong bool

	text string
}

func (e *Error) Error() string { return e.text }

var tooLong = regexp.MustCompile(`(?i)context.length|context (size|window)|prompt is too long`)

// refusal describes an answer with an error status. message and code are the
// provider's, if its body had them.
func (c Config) refusal(response *http.Response, message, code string) *Error {
	e := &Error{Status: response.StatusCode, RetryAfter: retryAfter(response.Header), TooLong: tooLong.MatchString(code + " " + message)}
	prefix, advice := providers[c.Provider].prefix, ""
	switch s := e.Status; {
	case s == http.StatusUnauthorized || s == http.StatusForbidden:
		advice = ". Check " + prefix + "_API_KEY"
	case s == http.StatusNotFound:
		advice = fmt.Sprintf(". Check --llm-model (%s) and %s_BASE_URL", c.Name, prefix)
	case s == http.StatusRequestTimeout || s == http.StatusTooManyRequests || s >= 500:
		e.Transient = code != "insufficient_quota" && !e.TooLong
	}
	e.text = fmt.Sprintf("%s answered %d: %s%s", c.Endpoint(), e.Status, c.quote(cmp.Or(message, http.StatusText(e.Status))), advice)
	return e
}

// failure describes a request that got no usable answer.
func (c Config) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	prefix := providers[c.Provider].prefix
	request, unanswered := errors.AsType[*url.Error](err)
	if unanswered {
		err = request.Err // without the address, which may hold credentials
	}
	op, isNetwork := errors.AsType[*net.OpError](err)
	if isNetwork && op.Op != "dial" || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return &Error{Transient: true, text: fmt.Sprintf("the connection to %s broke: %s", c.Endpoint(), c.quote(err.Error()))}
	}
	if unanswered {
		return &Error{text: fmt.Sprintf("cannot reach %s: %s. Check %s_BASE_URL and the network", c.Endpoint(), c.quote(err.Error()), prefix)}
	}
	return &Error{text: fmt.Sprintf("%s did not answer as the %s API does: %s. Check %s_BASE_URL", c.Endpoint(), c.Provider, c.quote(err.Error()), prefix)}
}

// quote makes a provider's words one short line. Some repeat the key in them.
func (c Config) quote(text string) string {
	if c.APIKey != "" {
		text = strings.ReplaceAll(text, c.APIKey, "<"+providers[c.Provider].prefix+"_API_KEY>")
	}
	return strings.TrimSuffix(fmt.Sprintf("%.400s", strings.Join(strings.Fields(text), " ")), ".")
}

func retryAfter(h http.Header) time.Duration {
	const day = 24 * 60 * 60 // also keeps the product below from overflowing
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		return time.Duration(min(ms, day*1000) * float64(time.Millisecond))
	}
	if s, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil && s > 0 {
		return time.Duration(min(s, day) * float64(time.Second))
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
