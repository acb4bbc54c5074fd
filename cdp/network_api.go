package cdp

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
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/axwright/axwright/cdp/storagestate"
	"github.com/axwright/axwright/internal/egress"
)

// APIRequest is a request that this program makes in a context's name: with its
// cookies, headers, logins and certificates, and under its guard. Neither CORS
// nor routes apply to it, and no tab logs it.
type APIRequest struct {
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	Body    []byte            `json:"body"`
	// With no redirects allowed, a redirect is the response.
	MaxRedirects      int  `json:"maxRedirects"`
	IgnoreHTTPSErrors bool `json:"ignoreHTTPSErrors"`
}

// APIResponse is the answer to an APIRequest.
type APIResponse struct {
	Fulfillment
	URL        string `json:"url"`
	StatusText string `json:"statusText"`
}

// Send makes a request with the cookies of a tab, or with nil of the current
// one, and reads at most limit bytes. It is safe for any goroutine.
func (c *Context) Send(ctx context.Context, tab *Page, r APIRequest, limit int64) (APIResponse, error) {
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(r.Method), r.URL, bytes.NewReader(r.Body))
	if err != nil || request.Method == http.MethodConnect {
		return APIResponse{}, fmt.Errorf("%s %s is not a valid request", quoted(r.Method), quoted(r.URL))
	}
	if password, given := request.URL.User.Password(); given {
		credential{request.URL.User.Username(), password}.protect(c.state)
	}
	request.Header.Set("Accept", "*/*")
	request.Header.Set("User-Agent", cmp.Or(c.b.cfg.UserAgent, c.b.cfg.Emulation.DeviceAgent, c.b.process.UserAgent))
	t := &apiTransport{c: c, route: c.b.egressConfig()}
	t.route.IgnoreHTTPSErrors = t.route.IgnoreHTTPSErrors || r.IgnoreHTTPSErrors
	extra := read(c.b, func() map[string]string {
		t.home = cmp.Or(c.homes[cmp.Or(tab, c.current)], c.id)
		if c.b.contexts[t.home] == nil { // the protocol has no name for the default context
			t.home = c.id
		}
		return c.extraHeaders(nil)
	})
	for _, headers := range []map[string]string{extra, r.Headers} {
		for name, value := range headers {
			request.Header.Set(name, value)
		}
	}
	if host := request.Header.Get("Host"); host != "" && !strings.EqualFold(host, request.URL.Host) {
		return APIResponse{}, errors.New("the Host header cannot name another server than the address does")
	}
	request.Header.Del("Accept-Encoding") // only what the transport asks for itself is decoded
	client := http.Client{Transport: t, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
		if r.MaxRedirects == 0 {
			return http.ErrUseLastResponse
		} else if len(via) > r.MaxRedirects {
			return fmt.Errorf("it was redirected more than %d times", r.MaxRedirects)
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return APIResponse{}, cmp.Or(context.Cause(ctx), apiFailure(err))
	}
	defer response.Body.Close()
	answer, err := readResponse(response, limit)
	return answer, cmp.Or(context.Cause(ctx), err)
}

func apiFailure(err error) error {
	failed, ok := errors.AsType[*url.Error](err)
	if !ok {
		return err
	}
	if refusal, ok := errors.AsType[egress.Refusal](err); ok {
		return denied(failed.URL, refusal)
	}
	err = fmt.Errorf("the request to %s failed: %w", quoted(failed.URL), failed.Err)
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "read" || errors.Is(err, io.EOF) {
		return classed{err, ErrCutOff}
	}
	return err
}

func readResponse(response *http.Response, limit int64) (APIResponse, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if int64(len(body)) > limit {
		err = fmt.Errorf("the response is over %d MB", limit>>20)
	}
	headers := map[string]string{}
	for name, values := range response.Header {
		separator := ", "
		if name == "Set-Cookie" {
			separator = "\n"
		}
		headers[strings.ToLower(name)] = strings.Join(values, separator)
	}
	return APIResponse{
		Fulfillment: Fulfillment{Status: response.StatusCode, Headers: headers, Body: body},
		URL:         response.Request.URL.String(), StatusText: strings.TrimPrefix(response.Status, strconv.Itoa(response.StatusCode)+" "),
	}, err
}

// apiTransport gives each hop of a request the browser's cookies and logins.
type apiTransport struct {
	c     *Context
	home  proto.BrowserContextID
	route egress.Config
}

func (t *apiTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.send(r)
	if err != nil || response.StatusCode != http.StatusUnauthorized || r.Header.Get("Authorization") != "" ||
		!strings.HasPrefix(strings.ToLower(response.Header.Get("WWW-Authenticate")), "basic") {
		return response, err
	}
	site := storagestate.OriginOf(r.URL.String())
	login := read(t.c.b, func() credential { return cmp.Or(t.c.credentials[site], t.c.b.cfg.Emulation.login(site)) })
	if login.user == "" {
		return response, nil
	}
	_ = response.Body.Close() // only its status mattered
	again := r.Clone(r.Context())
	again.SetBasicAuth(login.user, login.password)
	if r.Body != nil && r.GetBody != nil {
		again.Body, _ = r.GetBody() // bytes in memory
	}
	return t.send(again)
}

func (t *apiTransport) send(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if r.Header.Get("Cookie") == "" {
		jar, err := t.c.cookiesIn(r.Context(), t.home)
		if err != nil {
			return nil, err
		}
		if header := cookieHeader(jar, r.URL); header != "" {
			r.Header.Set("Cookie", header)
		}
	}
	response, err := t.route.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	if err := t.c.writeCookies(r.Context(), t.home, cookiesSet(response.Header, r.URL)); err != nil {
		return nil, errors.Join(err, response.Body.Close())
	}
	return response, nil
}

func cookieHeader(jar []Cookie, to *url.URL) string {
	slices.SortStableFunc(jar, func(a, b Cookie) int { return len(b.Path) - len(a.Path) })
	var pairs []string
	for _, k := range jar {
		if k.SentTo(to.String()) {
			pairs = append(pairs, strings.TrimPrefix(k.Name+"="+k.Value, "="))
		}
	}
	return strings.Join(pairs, "; ")
}

// cookiesSet returns the cookies that a response sets, as far as its host may.
func cookiesSet(header http.Header, from *url.URL) (cookies []Cookie) {
	host := strings.ToLower(from.Hostname())
	for _, line := range header.Values("Set-Cookie") {
		// Browsers take values, such as JSON, that net/http does not.
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, _ := strings.Cut(pair, "=")
		set, err := http.ParseSetCookie("name=value;" + attributes)
		if err != nil {
			continue
		}
		k := Cookie{
			Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: host, Path: set.Path, HTTPOnly: set.HttpOnly, Secure: set.Secure,
			SameSite: map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}[set.SameSite],
		}
		if domain := strings.ToLower(strings.TrimPrefix(set.Domain, ".")); domain != "" {
			if host != domain && (!strings.HasSuffix(host, "."+domain) || !strings.Contains(domain, ".") || net.ParseIP(host) != nil) {
				continue
			}
			k.Domain = "." + domain
		}
		if !strings.HasPrefix(k.Path, "/") {
			k.Path = path.Dir(cmp.Or(from.Path, "/"))
		}
		if set.MaxAge != 0 {
			k.Expires = float64(time.Now().Unix() + int64(set.MaxAge))
		} else if !set.Expires.IsZero() {
			k.Expires = float64(max(set.Expires.Unix(), 1))
		}
		cookies = append(cookies, k)
	}
	return cookies
}
