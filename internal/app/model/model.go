// Package model talks to language models that can call tools. It is the only
// package that imports the providers' SDKs, and it builds one service of each
// and not their whole clients. The SDKs' versions decide the binary's size: those
// that register their types in init keep them all, and with openai-go 3.105 and
// anthropic-sdk-go 2.19 the binary was over 20 MB larger.
package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// Model answers a conversation. It makes one attempt: an *Error says whether
// another is worth making.
type Model interface {
	Complete(context.Context, Request) (Reply, error)
}

// Request is a conversation so far.
type Request struct {
	System    string
	Tools     []Tool
	Messages  []Message
	MaxTokens int
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
}

// The roles of a Message.
const (
	User      = "user"
	Assistant = "assistant"
)

// Message is one turn. The turn after one with Calls must hold a Result for each.
type Message struct {
	Role    string   `json:"role"`
	Results []Result `json:"results,omitempty"`
	Text    string   `json:"text,omitempty"`
	Calls   []Call   `json:"calls,omitempty"`

	// Reasoning must go back as it came. blocks are the whole turn, in an API that
	// has it as a list; members are what Chat Completions has beside the text.
	blocks  []json.RawMessage
	members map[string]any
}

// Call is the model's request to run a tool.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is what the model wrote, which may not be JSON.
	Arguments string `json:"arguments"`

	// members hold a compatible endpoint's signature of the call, which must go back too.
	members map[string]any
}

// Result answers a Call.
type Result struct {
	CallID  string `json:"call_id"`
	Text    string `json:"text"`
	IsError bool   `json:"is_error,omitempty"`
}

// Reply is the model's turn.
type Reply struct {
	Message
	// CutOff is set when the reply ended at a token limit, so its calls may be incomplete.
	CutOff  bool  `json:"cut_off,omitempty"`
	Refused bool  `json:"refused,omitempty"`
	Usage   Usage `json:"-"`
}

// Usage counts tokens, as the provider reports them. Input includes Cached.
type Usage struct {
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Input += other.Input
	u.Cached += other.Cached
	u.Output += other.Output
}

// The providers.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
)

type provider struct {
	baseURL, model string
	open           func(Config) Model
}

var providers = map[string]provider{
	OpenAI:    {"https://api.openai.com/v1", "gpt-5.4-mini", newOpenAI},
	Anthropic: {"https://api.anthropic.com", "claude-sonnet-4-6", newAnthropic},
}

// Config names a model and where it is served.
type Config struct {
	Provider, Name, BaseURL, APIKey string
}

// Resolve completes a choice of provider and model, either of which may be
// empty, from the environment.
func Resolve(providerName, name string, getenv func(string) string) (Config, error) {
	env := func(provider, suffix string) string {
		return strings.TrimSpace(getenv(Config{Provider: provider}.prefix() + suffix))
	}
	isSet := func(provider string) bool { return env(provider, "_API_KEY")+env(provider, "_BASE_URL") != "" }
	if providerName == "" {
		providerName = OpenAI
		// A gateway at OPENAI_BASE_URL may serve Claude too.
		if claude := strings.HasPrefix(strings.ToLower(name), "claude"); claude && (isSet(Anthropic) || env(OpenAI, "_BASE_URL") == "") ||
			name == "" && isSet(Anthropic) && !isSet(OpenAI) {
			providerName = Anthropic
		}
	}
	p, ok := providers[providerName]
	if !ok {
		return Config{}, fmt.Errorf("there is no provider %q. Use openai or anthropic", providerName)
	}
	if !isSet(providerName) {
		if providerName == OpenAI {
			return Config{}, errors.New("no model is set up. Set OPENAI_API_KEY, ANTHROPIC_API_KEY, or OPENAI_BASE_URL for a local model")
		}
		return Config{}, fmt.Errorf("%s needs ANTHROPIC_API_KEY. Set it", cmp.Or(name, providerName))
	}
	cfg := Config{Provider: providerName, Name: cmp.Or(name, p.model), BaseURL: cmp.Or(env(providerName, "_BASE_URL"), p.baseURL), APIKey: env(providerName, "_API_KEY")}
	if u, err := url.Parse(cfg.BaseURL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return Config{}, fmt.Errorf("%s_BASE_URL must be an http or https address, such as http://localhost:11434/v1", cfg.prefix())
	}
	return cfg, nil
}

// Open returns the model of a Config from Resolve. It makes no request.
func (c Config) Open() Model { return providers[c.Provider].open(c) }

// Endpoint is the base URL without any credentials, for messages and reports.
func (c Config) Endpoint() string {
	u, err := url.Parse(c.BaseURL)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host + u.Path
}
