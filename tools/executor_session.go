package tools

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools/internal/args"
)

const maxSessionName = 200

// sessionParam is on every tool. The server's instructions explain it once.
var sessionParam = args.Param{Name: "session", Type: reflect.TypeFor[string]()}

// takeSessionName removes the session argument from args, and returns it.
func takeSessionName(given args.Object) (name string, err error) {
	raw := given[sessionParam.Name]
	delete(given, sessionParam.Name)
	var number json.Number
	switch {
	case args.IsNull(raw), json.Unmarshal(raw, &name) == nil:
		return name, nil
	case json.Unmarshal(raw, &number) == nil:
		return number.String(), nil
	}
	return "", fmt.Errorf("session must be a name, not %s", args.Excerpt(raw))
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
	given, _ := args.Parse(req.Arguments) // the call itself reports what is wrong
	name, _ := takeSessionName(given)
	return cmp.Or(strings.TrimSpace(name), req.Session)
}

func (rq *request) nameSession(given args.Object) (pool.Key, error) {
	name, err := takeSessionName(given)
	if err != nil {
		return pool.Key{}, err
	}
	name = cmp.Or(strings.TrimSpace(name), strings.TrimSpace(rq.req.Session))
	if rq.madeUp = name == "" && rq.req.Remote && !rq.cfg.SharedSession; rq.madeUp {
		name = rq.cfg.NamePrefix + strings.ToLower(rand.Text())
	}
	key, err := rq.executor.SessionKey(rq.req.Caller, name)
	rq.name = name
	if err != nil {
		rq.name = ""
	}
	return key, err
}

// checkTurn refuses a call that counts on a page which its session does not have.
func (c *call) checkTurn(s boundCall) error {
	switch news := c.session.News(); {
	case s.tool.effect == changes || s.tool.pageless:
	case c.madeUp:
		return withKind(KindInvalid, errors.New("this call names no session, so it has no page. Pass the session that browser_navigate gave you, or call that first"))
	case c.session.Running() == nil && !news.Restorable && news.Ended == "" && c.req.Remote && c.name != "":
		// Its first call may have gone to a server that has since been replaced.
		c.newsf("The session is new to this server. If it had a page before, that is gone.")
	case news.Expired():
		return withKind(KindTransient, errors.New("the session has ended, so nothing was done. Use browser_navigate to start again"))
	}
	return nil
}

// reportNews says what befell the session since its last reply.
func reportNews(_ context.Context, c *call, _ boundCall) {
	news := c.session.TakeNews()
	if news.Ended != "" {
		c.newsf("The session was %s. Its tabs, cookies and refs are gone.", news.Ended)
	}
	switch {
	case news.Died && news.Restorable:
		c.newsf("The browser exited or the connection to it was lost. The next call restores the session's cookies and tabs.")
	case news.Died && news.Restored != nil:
		c.newsf("The browser exited or the connection to it was lost.")
	case news.Died:
		c.newsf("The browser exited or the connection to it was lost. Its tabs and refs are gone.")
	}
	if r := news.Restored; r != nil {
		c.restored = !c.navigated
		c.newsf("Restored in a new browser, from the last checkpoint: %s and %s. Refs, form input, history and page storage are gone.",
			plural(r.Cookies, "cookie"), plural(r.Tabs, "tab"))
		if r.FailedTabs > 0 {
			c.newsf("Could not load %s again.", plural(r.FailedTabs, "tab"))
		}
	}
	if news.Died && errors.Is(c.err, cdp.ErrLost) {
		c.err = fmt.Errorf("%w, so the call may or may not have had its effect. Take a browser_snapshot, or use browser_navigate to start again", c.err)
	}
	if c.madeUp && c.session.Running() != nil {
		c.Results = append(c.Results, fmt.Sprintf("Session %q is new. Pass it as session in every later call, or that call will not see this page.", c.name))
	}
}
