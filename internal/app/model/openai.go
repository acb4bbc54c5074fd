package model

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
)

// openAI talks to OpenAI, and to the servers that are compatible with it.
type openAI struct {
	Config
	// These are functions so that reflection cannot reach the services' other methods.
	complete func(context.Context, openai.ChatCompletionNewParams, ...option.RequestOption) (*openai.ChatCompletion, error)
	create   func(context.Context, responses.ResponseNewParams, ...option.RequestOption) (*responses.Response, error)
	// dialect is the last that worked.
	dialect atomic.Pointer[dialect]
}

func newOpenAI(c Config) Model {
	options := []option.RequestOption{option.WithBaseURL(c.BaseURL), option.WithAPIKey(c.APIKey), option.WithMaxRetries(0), option.WithMiddleware(c.screen)}
	completions, created := openai.NewChatCompletionService(options...), responses.NewResponseService(options...)
	m := &openAI{Config: c, complete: completions.New, create: created.New}
	m.dialect.Store(new(dialectAt(c.BaseURL)))
	return m
}

// dialect is how a server and its model want to be asked. No list of names could
// stay right, so it is learnt from their refusals.
type dialect struct {
	responses bool // the Responses API, and not Chat Completions
	maxTokens bool // max_tokens, and not max_completion_tokens
	// noReasoning leaves out the request for encrypted reasoning.
	noReasoning bool
}

func dialectAt(baseURL string) dialect {
	u, err := url.Parse(strings.ToLower(baseURL))
	return dialect{responses: err == nil && strings.HasSuffix("."+u.Hostname(), ".api.openai.com")}
}

var (
	namesResponses = regexp.MustCompile(`(?i)/responses\b|\bresponses (api|endpoint)`)
	namesEncrypted = regexp.MustCompile(`(?i)encrypted.content.* not supported`)
)

// after returns the dialect that a refusal asks for, which may be the same.
func (d dialect) after(e *Error) dialect {
	limit := "max_completion_tokens"
	if d.maxTokens {
		limit = "max_tokens"
	}
	switch {
	case e.Transient || e.TooLong || e.Status == http.StatusUnauthorized:
	case d.responses:
		d.noReasoning = d.noReasoning || namesEncrypted.MatchString(e.said)
	case namesResponses.MatchString(e.said):
		d.responses = true
	case strings.Contains(e.said, limit):
		d.maxTokens = !d.maxTokens
	}
	return d
}

func (m *openAI) Complete(ctx context.Context, req Request) (Reply, error) {
	var tried []dialect
	var earlier *Error
	for d := *m.dialect.Load(); ; d = d.after(earlier) {
		ask := m.chat
		if d.responses {
			ask = m.respond
		}
		reply, err := ask(ctx, req, d)
		refused, ok := errors.AsType[*Error](err)
		if err == nil {
			m.dialect.Store(new(d))
		}
		if !ok {
			return reply, err
		}
		if tried = append(tried, d); slices.Contains(tried, d.after(refused)) {
			if earlier != nil && earlier.text != refused.text {
				refused.text = earlier.text + ". Asked in that way, " + refused.text
			}
			return reply, refused
		}
		earlier = refused
	}
}
