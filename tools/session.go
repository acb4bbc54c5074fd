package tools

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

const maxSessionName = 200

// sessionParam is on every tool. The server's instructions explain it once.
var sessionParam = param{name: "session", typ: reflect.TypeFor[string]()}

// takeSessionName removes the session argument from args, and returns it.
func takeSessionName(args object) (name string, err error) {
	raw := args[sessionParam.name]
	delete(args, sessionParam.name)
	var number json.Number
	switch {
	case isNull(raw), json.Unmarshal(raw, &name) == nil:
		return name, nil
	case json.Unmarshal(raw, &number) == nil:
		return number.String(), nil
	}
	return "", fmt.Errorf("session must be a name, not %s", excerpt(raw))
}

// SessionKey checks a session's name, and returns the key that calls with it use.
func (e *Executor) SessionKey(caller, name string) (pool.Key, error) {
	name = strings.TrimSpace(name)
	switch {
	case len(name) > maxSessionName || strings.ContainsFunc(name, unicode.IsControl):
		return pool.Key{}, fmt.Errorf("a session's name must be one line of at most %d bytes", maxSessionName)
	case e.cfg.SharedSession || name == "":
		return pool.Key{}, nil
	}
	return pool.Key{Caller: caller, Name: name}, nil
}

// SessionOf returns the name of the session that a request is for, if it names one.
func SessionOf(req Request) string {
	args, _ := parseObject(req.Arguments) // the call itself reports what is wrong
	name, _ := takeSessionName(args)
	return cmp.Or(strings.TrimSpace(name), req.Session)
}

func (c *call) nameSession(args object) (pool.Key, error) {
	name, err := takeSessionName(args)
	if err != nil {
		return pool.Key{}, err
	}
	name = cmp.Or(strings.TrimSpace(name), strings.TrimSpace(c.req.Session))
	if c.madeUp = name == "" && c.req.Remote && !c.cfg.SharedSession; c.madeUp {
		name = c.cfg.NamePrefix + strings.ToLower(rand.Text())
	}
	key, err := c.executor.SessionKey(c.req.Caller, name)
	if c.name = name; err != nil {
		c.name = ""
	}
	return key, err
}

// checkTurn refuses a call that counts on a page which its session does not have.
func (c *call) checkTurn(s step) error {
	switch news := c.session.News(); {
	case s.tool.effect == changes || s.tool.pageless:
	case c.madeUp:
		return withKind(KindInvalid, errors.New("this call names no session, so it has no page. Pass the session that browser_navigate gave you, or call that first"))
	case c.session.Running() == nil && !news.Restorable && news.Ended == "" && c.req.Remote && c.name != "":
		// Its first call may have gone to a server that has since been replaced.
		c.events = append(c.events, "- The session is new to this server. If it had a page before, that is gone.")
	case news.Expired():
		return withKind(KindTransient, errors.New("the session has ended, so nothing was done. Use browser_navigate to start again"))
	}
	return nil
}

// errRestored stops input that was meant for the page as it was before a crash.
var errRestored = withKind(KindTransient, errors.New("the browser crashed, and the page has been loaded again, so the action was not done. Check the page, and repeat what is missing"))

func (c *call) checkRestored() error {
	if c.session.News().Restored == nil || c.navigated {
		return nil
	}
	c.show(lookPage)
	return errRestored
}

// reportNews says what befell the session since its last reply.
func (c *call) reportNews() {
	news := c.session.TakeNews()
	say := func(format string, args ...any) { c.events = append(c.events, "- "+fmt.Sprintf(format, args...)) }
	if news.Ended != "" {
		say("The session was %s. Its tabs, cookies and refs are gone.", news.Ended)
	}
	switch {
	case news.Died && news.Restorable:
		say("The browser exited or the connection to it was lost. The next call restores the session's cookies and tabs.")
	case news.Died && news.Restored != nil:
		say("The browser exited or the connection to it was lost.")
	case news.Died:
		say("The browser exited or the connection to it was lost. Its tabs and refs are gone.")
	}
	if r := news.Restored; r != nil {
		c.restored = !c.navigated
		say("Restored in a new browser, from the last checkpoint: %s and %s. Refs, form input, history and page storage are gone.",
			plural(r.Cookies, "cookie"), plural(r.Tabs, "tab"))
		if r.FailedTabs > 0 {
			say("Could not load %s again.", plural(r.FailedTabs, "tab"))
		}
	}
	if news.Died && errors.Is(c.err, cdp.ErrLost) {
		c.err = fmt.Errorf("%w, so the call may or may not have had its effect. Take a browser_snapshot, or use browser_navigate to start again", c.err)
	}
	if c.madeUp && c.session.Running() != nil {
		c.results = append(c.results, fmt.Sprintf("Session %q is new. Pass it as session in every later call, or that call will not see this page.", c.name))
	}
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
