package config

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/axwright/axwright/cdp"
)

// This file reads the keys whose shape is not that of a flag.

// MaxTimeout is the longest that any timeout may be.
const MaxTimeout = time.Hour

const maxSide = 16384

func (r *reader) browserName(n node) error {
	name, err := n.choice("chromium", "firefox", "webkit")
	if err == nil && name != "chromium" && r.Level("browser") < FromEnvironment {
		return n.errorf(`axwright drives only Chromium browsers. Write "chromium", or use Playwright MCP for %s`, name)
	}
	return err
}

func (r *reader) sandbox(n node) error {
	on, err := n.boolean()
	if err != nil {
		return err
	}
	return r.set(sandboxFlag(on), n, "true")
}

func sandboxFlag(on bool) string {
	if on {
		return "sandbox"
	}
	return "no-sandbox"
}

func (r *reader) args(n node) (err error) {
	if r.File.Args, err = n.texts(); err != nil {
		return err
	}
	for i, arg := range r.File.Args {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case !strings.HasPrefix(arg, "-"):
			return n.errorf("item %d is not a switch. Write it as --name or --name=value", i+1)
		case name == "user-data-dir":
			return n.errorf("set the profile with browser.userDataDir, not with a switch")
		case name == "remote-debugging-pipe":
			return n.errorf("axwright sets --remote-debugging-pipe itself. Remove it")
		}
	}
	return nil
}

func (r *reader) ignoreDefaultArgs(n node) (err error) {
	switch {
	case n.is("true"):
		return n.errorf("axwright cannot drive a browser without its switches. List those to leave out")
	case !n.is("false"):
		r.File.WithoutArgs, err = n.texts()
	}
	return err
}

func (r *reader) env(n node) error {
	pairs, err := n.pairs()
	for name, value := range pairs {
		r.File.Env = append(r.File.Env, name+"="+value)
	}
	return err
}

func (r *reader) launchTimeout(n node) error {
	ms, err := n.number(0, float64(MaxTimeout.Milliseconds()))
	r.File.LaunchTimeout = time.Duration(ms) * time.Millisecond
	if ms == 0 {
		r.File.LaunchTimeout = MaxTimeout
	}
	return err
}

func (r *reader) proxy(n node) error {
	fields, err := n.fields(1, "server", "bypass", "username", "password")
	if err != nil {
		return err
	}
	values, err := exactly(fields)
	if err != nil {
		return err
	}
	server := strings.TrimSpace(values["server"])
	if !strings.Contains(server, "://") {
		server = "http://" + server
	}
	// The login is for this server alone, so it travels in its address.
	if u, err := url.Parse(server); err == nil && values["username"] != "" {
		u.User = url.UserPassword(values["username"], values["password"])
		server = u.String()
	}
	if bypass, ok := fields["bypass"]; ok {
		if err := r.set("proxy-bypass", bypass, values["bypass"]); err != nil {
			return err
		}
	}
	return r.set("proxy-server", fields["server"], server)
}

func exactly(fields map[string]node) (values map[string]string, err error) {
	values = map[string]string{}
	for name, field := range fields {
		if values[name], err = field.exact(); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func headers(n node) (map[string]string, error) {
	members, err := n.members()
	all := map[string]string{}
	for _, m := range members {
		value, err := m.text()
		if err != nil {
			return nil, err
		}
		if !httpguts.ValidHeaderFieldName(m.name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, m.errorf("not a valid header: the name must be one word, and the value one line")
		}
		all[m.name] = value
	}
	return all, err
}

func (r *reader) cdpHeaders(n node) error {
	all, err := headers(n)
	if err != nil {
		return err
	}
	var lines []string
	for name, value := range all {
		lines = append(lines, name+": "+value)
	}
	return r.set("cdp-header", n, lines...)
}

func (r *reader) credentials(n node) (err error) {
	entries := []node{n}
	if n.isList() {
		if entries, err = n.children(); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		fields, err := entry.fields(2, "username", "password", "origin", "send")
		if err != nil {
			return err
		}
		values, err := exactly(fields)
		if err != nil {
			return err
		}
		login := cdp.Login{User: values["username"], Password: values["password"]}
		if origin, ok := fields["origin"]; ok {
			u, err := webAddress(origin)
			if err != nil {
				return err
			}
			login.Origin = u.Scheme + "://" + strings.ToLower(strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme]))
		}
		if send, ok := fields["send"]; ok {
			when, err := send.choice("unauthorized", "always")
			if err != nil {
				return err
			}
			if when == "always" {
				r.warnf("%v has no effect: the browser sends a login when a server asks for it. Put an Authorization header in extraHTTPHeaders", send)
			}
		}
		r.File.Emulation.Logins = append(r.File.Emulation.Logins, login)
	}
	return nil
}

func webAddress(n node) (*url.URL, error) {
	text, _ := n.text() // the message below covers that too
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, n.errorf("must be an address such as https://example.com")
	}
	return u, nil
}

func (r *reader) baseURL(n node) error {
	u, err := webAddress(n)
	if err == nil {
		r.File.BaseURL = u.String()
	}
	return err
}

var sizeText = regexp.MustCompile(`^"\s*(\d+)\s*[xX×,]\s*(\d+)\s*"$`)

func size(n node) (cdp.Size, error) {
	n.raw = sizeText.ReplaceAll(n.raw, []byte(`{"width": "$1", "height": "$2"}`))
	fields, err := n.fields(2, "width", "height")
	if err != nil {
		return cdp.Size{}, err
	}
	width, err := fields["width"].number(1, maxSide)
	if err != nil {
		return cdp.Size{}, err
	}
	height, err := fields["height"].number(1, maxSide)
	return cdp.Size{Width: int(width), Height: int(height)}, err
}

func (r *reader) viewport(n node) error {
	if n.is("null") {
		r.File.Emulation.WindowViewport = true
		return nil
	}
	s, err := size(n)
	if err != nil {
		return err
	}
	return r.set("viewport-size", n, fmt.Sprintf("%dx%d", s.Width, s.Height))
}

func scale(n node) (float64, error) { return n.number(0.1, 10) }

func (r *reader) geolocation(n node) error {
	fields, err := n.fields(2, "latitude", "longitude", "accuracy")
	if err != nil {
		return err
	}
	var at cdp.Position
	if at.Latitude, err = fields["latitude"].number(-90, 90); err != nil {
		return err
	}
	if at.Longitude, err = fields["longitude"].number(-180, 180); err != nil {
		return err
	}
	if accuracy, ok := fields["accuracy"]; ok {
		at.Accuracy, err = accuracy.number(0, 40_000_000)
	}
	r.File.Emulation.Position = &at
	return err
}

var languageTag = regexp.MustCompile(`^[a-zA-Z]{2,3}(-[a-zA-Z0-9]{1,8})*$`)

func (r *reader) locale(n node) error {
	text, err := n.text()
	if text = strings.ReplaceAll(text, "_", "-"); err != nil || !languageTag.MatchString(text) {
		return n.errorf("must be a language tag such as de-DE")
	}
	r.File.Emulation.Locale = text
	return nil
}

func (r *reader) timezone(n node) error {
	name, err := n.text()
	if err != nil {
		return err
	}
	// On a machine with no zone database the browser is the judge.
	_, noDatabase := time.LoadLocation("Europe/Berlin")
	if _, err := time.LoadLocation(name); noDatabase == nil && err != nil && !strings.ContainsAny(name, "+:") {
		return n.errorf("there is no time zone %q. Use an IANA name such as Europe/Berlin, in its own letter case", name)
	}
	r.File.Emulation.Timezone = name
	return nil
}

func (r *reader) serviceWorkers(n node) error {
	value, err := n.choice("allow", "block")
	if err != nil {
		return err
	}
	return r.set("block-service-workers", n, strconv.FormatBool(value == "block"))
}

func (r *reader) webMCP(n node) error {
	on, err := n.boolean()
	if err != nil {
		return err
	}
	return r.set("no-webmcp", n, strconv.FormatBool(!on))
}

func (r *reader) storageState(n node) error {
	if !n.isObject() {
		return r.flag("storage-state", n)
	}
	r.File.StorageState = n.raw
	return r.set("storage-state", n, "")
}

func (r *reader) secrets(n node) (err error) {
	if !n.isObject() {
		return r.flag("secrets", n)
	}
	r.File.Secrets, err = n.pairs()
	return err
}
