package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/axwright/axwright/internal/scenario"
)

var inlinePage = regexp.MustCompile(`(?i)^(view-source:)?(data|javascript|blob):`)

// vet readies a model's arguments for the browser.
func (d *driver) vet(tool string, arguments json.RawMessage) (json.RawMessage, error) {
	var given struct {
		URL     string
		Fetch   bool
		Method  string
		Session json.RawMessage
	}
	_ = json.Unmarshal(arguments, &given) // the tool says what is wrong with the types
	// Browsers skip spaces and control characters in a scheme.
	squeezed := strings.Map(func(r rune) rune {
		if r <= ' ' {
			return -1
		}
		return r
	}, given.URL)
	switch {
	case given.Session != nil && string(given.Session) != "null" && string(given.Session) != `""`:
		return nil, errors.New("a test has one session. Leave that argument out")
	case inlinePage.MatchString(squeezed):
		return nil, errors.New("a page of your own making proves nothing. Open an address of the app")
	case given.Fetch && given.Method != "" && !strings.EqualFold(given.Method, "GET"):
		return nil, errors.New("a verification may fetch only with GET, so that it changes nothing")
	case effectOf(tool) != moves || d.cfg.BaseURL == "" || !strings.HasPrefix(given.URL, "/"):
		return arguments, nil
	}
	address, err := scenario.Resolve(d.cfg.BaseURL, given.URL)
	if err != nil {
		return nil, err
	}
	var object map[string]json.RawMessage
	if err := json.Unmarshal(arguments, &object); err != nil {
		return nil, err
	}
	object["url"], _ = json.Marshal(address) // a string
	return json.Marshal(object)
}

var sessionProperty = regexp.MustCompile(`,?"session":\{"type":"string"\},?`)

// withoutSession takes the session argument out of a schema, whose order it keeps.
func withoutSession(schema json.RawMessage) json.RawMessage {
	return sessionProperty.ReplaceAllFunc(schema, func(match []byte) []byte {
		if bytes.Count(match, []byte(",")) == 2 {
			return []byte(",")
		}
		return nil
	})
}
