package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/glob"
	"github.com/axwright/axwright/internal/step"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools/internal/args"
)

// lastAction is when a session's latest action began.
type lastAction struct{ began time.Time }

// noteAction runs before each step. A batch is no action itself, but its steps may be.
func noteAction(_ context.Context, c *call, b boundCall) error {
	if t := b.tool; t.effect != reads && !t.composite && !t.closes {
		pool.State[lastAction](c.session).began = time.Now()
	}
	return nil
}

type verifyRequestArgs struct {
	URL    string      `arg:"url,required" strict:"true" help:"Glob, such as **/api/todos or /api/*; with fetch, an address"`
	Method string      `arg:"method" doc:"Default: any; with fetch, GET"`
	Status int         `arg:"status" min:"100" max:"599" doc:"Default: any below 400; with fetch, 200 to 299"`
	JSON   args.Object `arg:"json" help:"A subset of the response body; if that is a list, of one item"`
	Fetch  bool        `arg:"fetch" help:"Ask the server now, with the session's cookies"`

	glob   *regexp.Regexp
	subset any
}

var methodName = regexp.MustCompile(`^[A-Z-]{0,20}$`)

func (a *verifyRequestArgs) check(*Executor) (err error) {
	a.URL, a.Method = strings.TrimSpace(a.URL), strings.ToUpper(strings.TrimSpace(a.Method))
	switch {
	case a.URL == "":
		return errors.New("url is empty. Give a glob, such as **/api/todos")
	case !methodName.MatchString(a.Method):
		return fmt.Errorf("method must be such as GET or POST, not %s", quote(a.Method, 40))
	case a.Fetch && !slices.Contains([]string{"", http.MethodGet, http.MethodHead}, a.Method):
		return errors.New("fetch only reads, since it is repeated: its method is GET or HEAD")
	case a.Fetch && strings.Contains(strings.Split(a.URL, "?")[0], "*"):
		return errors.New("fetch needs an address, not a glob. Give a full one, or a path such as /api/todos")
	}
	if a.JSON != nil {
		raw, _ := json.Marshal(a.JSON) // it was decoded from JSON
		if a.subset, err = decodeJSON(raw); err != nil {
			return fmt.Errorf("json cannot be read: %w", err)
		}
	}
	if a.glob, err = glob.Compile(a.URL); err != nil && !a.Fetch {
		return fmt.Errorf("url %s is not a valid glob. Check that its braces match", quote(a.URL, 60))
	}
	return nil
}

// matchesURL lets a glob leave out the origin, and the query if it has none.
func (a *verifyRequestArgs) matchesURL(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return a.glob.MatchString(address)
	}
	bare, _, _ := strings.Cut(address, "?")
	return slices.ContainsFunc([]string{address, bare, u.RequestURI(), u.EscapedPath(), u.Path}, a.glob.MatchString)
}

// fault says why an exchange with the right address does not do, or returns "".
func (a *verifyRequestArgs) fault(ctx context.Context, e cdp.Exchange) string {
	switch {
	case a.Method != "" && e.Method != a.Method:
		return "another method"
	case e.Failure != "" && (a.Fetch || a.subset != nil || a.Status != 0 && e.Status == 0):
		return "no response"
	case a.Status != 0 && e.Status != a.Status, a.Fetch && a.Status == 0 && e.Status/100 != 2:
		return "another status"
	case a.Status == 0 && e.Status == 0:
		return cmp.Or(e.Failure, "no response yet")
	case a.Status == 0 && e.Status >= 400:
		return "an error status; give status to expect one"
	case a.subset == nil && e.FinalURL != "" && !samePlace(e.URL, e.FinalURL):
		return "another address answered, as a login page would" // and with 200
	case a.subset == nil:
		return ""
	}
	body, err := e.Body(ctx)
	switch {
	case !e.Done && (err != nil || !json.Valid(body)):
		return "its body has not arrived, or the page does not read it; try fetch: true"
	case err != nil && !a.Fetch:
		return "the browser no longer has its body; try fetch: true"
	case err != nil:
		return Advise(err).Error()
	}
	got, err := decodeJSON(body)
	if err != nil {
		return "its body is not JSON: " + quote(string(body), 200)
	}
	return bodyDifference(a.subset, got)
}

// samePlace allows for a redirect that only adds or drops a last slash.
func samePlace(a, b string) bool {
	place := func(address string) string {
		if u, err := url.Parse(address); err == nil {
			return strings.TrimSuffix(u.Path, "/")
		}
		return address
	}
	return place(a) == place(b)
}

func (a *verifyRequestArgs) wanted() string {
	text := strings.TrimSpace(a.Method + " " + inline(a.URL, 200))
	if a.Status != 0 {
		text += fmt.Sprintf(" with status %d", a.Status)
	}
	if a.subset != nil {
		text += " with that JSON"
	}
	return text
}

func exchangeLine(e cdp.Exchange) string {
	line := fmt.Sprintf("[%s] %s => %s", inline(e.Method, 20), inline(e.URL, 300), status(e.Request))
	if e.FinalURL != "" {
		line += " after a redirect to " + inline(e.FinalURL, 300)
	}
	return line
}

// requestSearch looks for a request, and remembers what it saw instead.
type requestSearch struct {
	*verifyRequestArgs
	found        *cdp.Exchange
	near, others []string
	// judged spares reading a finished request's body again.
	judged map[string]string
}

func (s *requestSearch) look(ctx context.Context, list []cdp.Exchange) bool {
	s.near, s.others = nil, nil
	for _, e := range list {
		if !s.Fetch && !s.matchesURL(e.URL) {
			if e.Method != http.MethodGet || slices.Contains([]string{"fetch", "xhr", "document"}, e.Type) {
				s.others = append(s.others, exchangeLine(e))
			}
			continue
		}
		key := fmt.Sprint(e.Index, e.Began.UnixNano())
		fault, ok := s.judged[key]
		if !ok {
			fault = s.fault(ctx, e)
		}
		if fault == "" {
			s.found = &e
			return true
		}
		if e.Done && !s.Fetch {
			s.judged[key] = fault
		}
		s.near = append(s.near, exchangeLine(e)+": "+fault)
	}
	return false
}

func (s *requestSearch) failure(waited time.Duration) error {
	const most = 8
	text, lines := "no request "+s.wanted()+" was made since the last action began, within "+waited.String()+".", s.near
	switch {
	case s.Fetch:
		text = "the server did not answer " + s.wanted() + " as expected within " + waited.String() + ". Its last answer:"
	case len(s.near) > 0:
		text += " To that address:"
	case len(s.others) > 0:
		text, lines = text+" There were:", s.others
	default:
		return errors.New(text + " The page has made no API calls since then. browser_network_requests lists the earlier ones")
	}
	if len(lines) > most {
		lines = append([]string{fmt.Sprintf("%d earlier ones", len(lines)-most)}, lines[len(lines)-most:]...)
	}
	return errors.New(text + "\n- " + strings.Join(lines, "\n- "))
}

var verifyRequestTool = define(spec{
	name: "browser_verify_request", title: "Verify a request", effect: reads, capability: capTesting, verifies: true,
	readsRequests: true, export: exporting.requested,
	description: "Check that a request was made since the last action began. With fetch, check what the server really has.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *verifyRequestArgs) error {
	search := &requestSearch{verifyRequestArgs: a, judged: map[string]string{}}
	look := func(list []cdp.Exchange) bool { return search.look(ctx, list) }
	address := a.URL
	var waited time.Duration
	var err error
	if p := tabs.Current(); p != nil {
		p.NotePasswords(ctx)
		address = resolve(p.Info().URL, a.URL)
	}
	if a.Fetch {
		waited, err = tabs.WatchFetch(expecting(ctx, c), cdp.Fetch{Method: cmp.Or(a.Method, http.MethodGet), URL: address, WantBody: a.subset != nil}, look)
	} else {
		waited, err = tabs.WatchRequests(expecting(ctx, c), pool.State[lastAction](c.session).began, look)
	}
	if err != nil {
		return err
	}
	if search.found == nil {
		return search.failure(waited)
	}
	c.resultf("Verified: %s.", exchangeLine(*search.found))
	if a.Fetch && search.found.Status/100 == 2 {
		c.ran(step.Page.Then("request").Then("get", address).Expect("toBeOK"))
	}
	if !a.Fetch || a.subset != nil || search.found.Status/100 != 2 {
		c.ran(step.Step{Note: "Not in this code: the check of " + literal(a.wanted()) + "."})
	}
	return nil
}))

// resolve reads an address as a link on a page would be read.
func resolve(page, address string) string {
	if base, err := url.Parse(page); err == nil && base.Host != "" {
		if u, err := base.Parse(address); err == nil {
			return u.String()
		}
	}
	return address
}
