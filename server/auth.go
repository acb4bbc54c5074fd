package server

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strings"

	"github.com/axwright/axwright/internal/textfile"
)

// defaultCaller is the name of whoever holds the token of --auth-token.
const defaultCaller = "default"

// tokens maps the hash of each token to its caller. A lookup by hash takes no
// longer for a near miss.
type tokens map[[sha256.Size]byte]string

var (
	tokenLine  = regexp.MustCompile(`^([^\s:=]+)(?:\s*[:=]\s*|\s+)(\S+)(?:\s+#.*)?$`)
	tokenValue = regexp.MustCompile(`^[!-~]+$`)
)

// parseTokens reads lines of the form name:token. Its errors never quote a line.
func parseTokens(text string) (tokens, error) {
	found := tokens{}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		// Split at a trailing "=", a bare base64 token would pass for a name.
		m := tokenLine.FindStringSubmatch(strings.Join(strings.Fields(line), " "))
		if m == nil || strings.Trim(m[2], `=:"'`) == "" {
			return nil, fmt.Errorf("line %d is not of the form name:token", i+1)
		}
		name, token := m[1], m[2]
		if quote := token[0]; (quote == '"' || quote == '\'') && token[len(token)-1] == quote {
			token = token[1 : len(token)-1]
		}
		if !tokenValue.MatchString(token) {
			return nil, fmt.Errorf("line %d: a token is made of printable ASCII characters", i+1)
		}
		hash := sha256.Sum256([]byte(token))
		if other, taken := found[hash]; taken && other != name {
			return nil, fmt.Errorf("line %d: %s has the same token as %s. Give each caller its own", i+1, name, other)
		}
		found[hash] = name
	}
	return found, nil
}

// loadTokens returns nil if the service asks for no token.
func loadTokens(cfg Config) (*reloading[tokens], error) {
	single, file := strings.TrimSpace(cfg.HTTP.Token), cfg.HTTP.TokenFile
	switch {
	case cfg.HTTP.Token == "" && file == "":
		return nil, nil
	case cfg.HTTP.Token != "" && !tokenValue.MatchString(single):
		return nil, errors.New("--auth-token must be printable ASCII characters with no space")
	}
	all, err := newReloading(cfg.Log, func() (tokens, error) {
		all := tokens{}
		if single != "" {
			all[sha256.Sum256([]byte(single))] = defaultCaller
		}
		if file == "" {
			return all, nil
		}
		text, err := textfile.Read(file)
		if err != nil {
			return nil, fmt.Errorf("--auth-token-file: %w", err)
		}
		named, err := parseTokens(text)
		if err != nil {
			return nil, fmt.Errorf("--auth-token-file %s: %w", file, err)
		}
		maps.Copy(all, named)
		return all, nil
	}, file)
	// Emptied later, the file locks everybody out, as revoking the last token should.
	if err == nil && len(all.get()) == 0 {
		err = fmt.Errorf("--auth-token-file %s holds no token. Add a line of the form name:token", file)
	}
	return all, err
}

// authenticate admits the holders of a token, and names the request's caller.
func (s *service) authenticate(next http.Handler) http.Handler {
	if s.tokens == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := presentedToken(r)
		caller, known := s.tokens.get()[sha256.Sum256([]byte(token))]
		if known {
			exchangeOf(r.Context()).caller = caller
			next.ServeHTTP(w, r)
			return
		}
		challenge, message := `Bearer realm="axwright"`, "This service needs a token. Send it as Authorization: Bearer TOKEN."
		if token != "" {
			challenge, message = challenge+`, error="invalid_token"`, "The token is not valid. Ask the service's operator for one."
		}
		// A person's browser cannot send a bearer token, but asks for a password.
		if strings.Contains(r.Header.Get("Accept"), "text/html") {
			challenge = `Basic realm="axwright: any user name, and the token as password"`
		}
		w.Header().Set("WWW-Authenticate", challenge)
		refuse(w, http.StatusUnauthorized, message)
	})
}

func presentedToken(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return password
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// callerOf returns the name of a request's token, or "" if the service asks for none.
func callerOf(r *http.Request) string { return exchangeOf(r.Context()).caller }
