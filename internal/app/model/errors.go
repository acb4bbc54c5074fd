package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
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
	// said is all that the provider said of it.
	said string
}

func (e *Error) Error() string { return e.text }

// maxAnswer is far above the longest reply that is asked for.
const maxAnswer = 32 << 20

// screen turns each failure that a server reports into an *Error, before an SDK
// reads the answer: they know only their own provider's form, and trust a 200.
func (c Config) screen(r *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	response, err := next(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if found, ok := complaintIn(response.StatusCode, body); ok {
		return nil, c.refusal(found, response)
	} else if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// complaint is a failure as a server tells of it.
type complaint struct {
	// status is the answer's, or what an error inside a 200 stands for.
	status        int
	message, code string
}

var passing = regexp.MustCompile(`server_error|api_error|overloaded|rate_limit|timeout`)

func complaintIn(status int, body []byte) (_ complaint, found bool) {
	var answer gjson.Result
	if gjson.ValidBytes(body) {
		answer = gjson.ParseBytes(body)
	}
	inner := first(answer, "error", "0.error", "choices.0.error")
	broke := answer.Get("choices.0.finish_reason").Str == "error" || answer.Get("status").Str == "failed"
	if status < 400 && !inner.Exists() && !broke && answer.Get("object").Str != "error" {
		return complaint{}, false
	}
	if !inner.IsObject() {
		inner = answer
	}
	c := complaint{status: status, code: first(inner, "details.error_code", "code", "type").String()}
	// A gateway keeps its provider's words in metadata.raw.
	c.message = strings.TrimSpace(first(inner, "message", "detail", "error").String() + " " + inner.Get("metadata.raw").String())
	switch code, _ := strconv.Atoi(c.code); {
	case status >= 400:
		c.message = cmp.Or(c.message, strings.TrimSpace(string(body)), http.StatusText(status))
	case code >= 400 && code < 600:
		c.status = code
	case passing.MatchString(c.code) || broke && c.code == "":
		c.status = http.StatusBadGateway
	}
	c.message = cmp.Or(c.message, "the reply broke off, and no reason was given")
	return c, true
}

// first returns the first of these members that holds anything.
func first(object gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if member := object.Get(path); !slices.Contains([]string{"", "{}", "false"}, member.String()) {
			return member
		}
	}
	return gjson.Result{}
}

var (
	tooLong = regexp.MustCompile(`(?i)context.length|context (size|window)|prompt is too long|input token count.*exceeds`)
	spent   = regexp.MustCompile(`insufficient_quota|spend_limit_reached`)
)

// refusal describes a complaint. What may be tried again is as in the SDKs.
func (c Config) refusal(found complaint, response *http.Response) *Error {
	e := &Error{Status: found.status, RetryAfter: retryAfter(response.Header), said: found.code + " " + found.message}
	prefix, advice := c.prefix(), ""
	switch s := e.Status; {
	case spent.MatchString(found.code):
		advice = ". Check the account's credit and spending limits"
	case tooLong.MatchString(e.said):
		e.TooLong = true
	case s == http.StatusUnauthorized || s == http.StatusForbidden:
		advice = ". Check " + prefix + "_API_KEY"
	case s == http.StatusNotFound:
		advice = fmt.Sprintf(". Check --llm-model (%s) and %s_BASE_URL", c.Name, prefix)
	default:
		e.Transient = s == http.StatusRequestTimeout || s == http.StatusConflict || s == http.StatusTooManyRequests || s >= 500
	}
	if retry, err := strconv.ParseBool(response.Header.Get("X-Should-Retry")); err == nil && !spent.MatchString(found.code) {
		e.Transient = retry
	}
	how := strconv.Itoa(response.StatusCode)
	if response.StatusCode < 400 {
		how = strings.TrimSpace("with an error " + c.quote(found.code))
	}
	e.text = fmt.Sprintf("%s answered %s: %s%s", c.Endpoint(), how, c.quote(found.message), advice)
	return e
}

// failure describes a request that got no usable answer.
func (c Config) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused
	}
	prefix := c.prefix()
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

// prefix starts the names of the provider's variables.
func (c Config) prefix() string { return strings.ToUpper(c.Provider) }

// quote makes a provider's words one short line. Some repeat the key in them.
func (c Config) quote(text string) string {
	if c.APIKey != "" {
		text = strings.ReplaceAll(text, c.APIKey, "<"+c.prefix()+"_API_KEY>")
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
