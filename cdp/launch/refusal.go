package launch

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/internal/secret"
)

// refusal is an endpoint's answer of another status than the one wanted.
type refusal struct {
	by     string
	status int
	reason string
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("%s answered HTTP %d", r.by, r.status)
	if r.reason != "" {
		text += fmt.Sprintf(" (%.200q)", r.reason)
	}
	return text
}

// statusOf returns the status of the first refusal in err, or 0.
func statusOf(err error) int {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.status
	}
	return 0
}

// minPathToken is the length from which a part of a path may be a token.
const minPathToken = 16

// newRefusal keeps the body's first line, without the tokens that it may echo.
func newRefusal(by string, status int, body string, u *url.URL, headers http.Header) error {
	password, _ := u.User.Password()
	tokens := slices.DeleteFunc(strings.Split(u.Path, "/"), func(part string) bool { return len(part) < minPathToken })
	tokens = append(tokens, u.RawQuery, u.User.Username(), password)
	for _, values := range u.Query() {
		tokens = append(tokens, values...)
	}
	for _, values := range headers {
		for _, value := range values {
			tokens = append(tokens, value[strings.LastIndex(value, " ")+1:])
		}
	}
	var secrets *secret.Set
	for _, token := range tokens {
		secrets = secrets.WithPassword(token)
	}
	line, _, _ := strings.Cut(strings.TrimSpace(secrets.Redact(body)), "\n")
	return &refusal{by, status, strings.TrimSpace(line)}
}

// socketRefusal reads the dialer's error, which has no type to ask.
var socketRefusal = regexp.MustCompile(`unexpected status "(\d+).*?", body (".*")$`)

func asRefusal(err error, u *url.URL, headers http.Header) error {
	m := socketRefusal.FindStringSubmatch(err.Error())
	if m == nil {
		return err
	}
	status, _ := strconv.Atoi(m[1])  // It is digits.
	body, _ := strconv.Unquote(m[2]) // The status alone will do.
	return newRefusal("its WebSocket", status, body, u, headers)
}
