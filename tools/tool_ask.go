package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/axwright/axwright/pool"
)

type liveViewKey struct{}

// WithLiveView sets the address at which a person can watch the sessions of the calls made with ctx.
func WithLiveView(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, liveViewKey{}, address)
}

// Invitation is a request that no person knows of yet.
type Invitation struct {
	Message string
	// URL opens the session in the live view. It holds no credential.
	URL string
}

// askWait is the argument of the tools that wait for a person.
type askWait struct {
	Time float64 `arg:"time" default:"45" min:"0" max:"45" help:"Seconds until the reply says that it is still waiting"`
}

type askArgs struct {
	Message string `arg:"message,required" help:"What the person should do"`
	askWait
}

func (a *askArgs) check(*Executor) error {
	if strings.TrimSpace(a.Message) == "" {
		return errors.New("message is empty. Say what the person should do")
	}
	return checkAskText(a.Message)
}

type annotateArgs struct {
	Message string `arg:"message" help:"What the person should point at"`
	askWait
}

func (a *annotateArgs) check(*Executor) error { return checkAskText(a.Message) }

func checkAskText(message string) error {
	if len(message) > maxAskText {
		return fmt.Errorf("message has %d bytes, and the limit is %d. Shorten it", len(message), maxAskText)
	}
	return nil
}

var askTool = define(spec{
	name: "browser_ask_person", title: "Ask a person", effect: reads, asks: true, notInScenarios: true,
	description: "Ask a person to do something in the page, such as a sign-in or a second factor, and wait until they hand back. If it is still waiting, repeat the call.",
}, func(ctx context.Context, c *call, a *askArgs) error {
	return askPerson(ctx, c, Ask{Message: strings.TrimSpace(a.Message)}, a.askWait)
})

var annotateTool = define(spec{
	name: "browser_annotate", title: "Ask for notes", effect: reads, capability: capDevtools, asks: true, notInScenarios: true,
	description: "Ask a person to point at elements and add notes, and get each ref and note. If it is still waiting, repeat the call.",
}, func(ctx context.Context, c *call, a *annotateArgs) error {
	return askPerson(ctx, c, Ask{Message: cmp.Or(strings.TrimSpace(a.Message), "Point at what the agent should look at."), Annotate: true}, a.askWait)
})

var (
	errNothingToShow = errors.New("there is no page to show to a person. Use browser_navigate first")
	errNobody        = errors.New("no person can be reached: the browser has no window, and no live view is open. Ask your user in the conversation. " +
		"They can run axwright with a window (without --headless), with --port for the live view, or watch a shell session with axwright view")
)

func askPerson(ctx context.Context, c *call, ask Ask, wait askWait) error {
	if err := refuseAsStep(c); err != nil {
		return err
	}
	if c.current() == nil {
		return errNothingToShow
	}
	link, _ := ctx.Value(liveViewKey{}).(string)
	if link != "" && c.session.Key().Name != "" {
		link += "?session=" + url.QueryEscape(c.session.Key().Name)
	}
	a := pool.State[viewers](c.session)
	q, invite, err := a.raise(c, ask, link != "")
	if err != nil {
		return err
	}
	again := fmt.Sprintf("call %s again with the same message", c.tool.name)
	if invite {
		c.invitation = &Invitation{Message: c.redact(ask.Message), URL: link}
		c.resultf("Nobody is watching yet. Give the person this link, and then %s: %s", again, link)
		return nil
	}
	c.session.Yield(func() { q.await(ctx, c.session, wait.limit(ctx)) })
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	a.mu.Lock()
	if q.outcome == askOpen && q.pageless() {
		q.end(askWithdrawn, "")
		err = errors.New("the browser was closed before the person had answered. Use browser_navigate to start again")
	}
	open, lines := q.outcome == askOpen, q.answer()
	if open {
		lines = []string{fmt.Sprintf("Still waiting: %s. To go on waiting, %s. To act in the page withdraws the request.", a.whereabouts(q, link), again)}
	} else if a.asked == q {
		a.asked, a.returned = nil, false
	}
	driven := a.driver != nil
	a.mu.Unlock()
	if err != nil {
		return err
	}
	c.Results = append(c.Results, lines...)
	if p := c.current(); p != nil && !open && !driven {
		p.AwaitArrival(ctx)
		c.show(lookChanges)
	}
	return nil
}

// raise returns the request, which is the last one if that was the same. invite
// is set once for one that nobody can see.
func (a *viewers) raise(c *call, ask Ask, hasLink bool) (q *asking, invite bool, _ error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	tabs := c.session.Running()
	unseen := len(a.all) == 0 && !tabs.Windowed()
	if q = a.asked; q == nil || q.Message != ask.Message || q.Annotate != ask.Annotate || q.tabs != tabs {
		if unseen && !hasLink {
			return nil, false, errNobody
		}
		if q != nil {
			q.end(askWithdrawn, "")
			a.tellAnswer(c)
		}
		a.asks++
		ask.ID = a.asks
		q = &asking{Ask: ask, tabs: tabs, over: make(chan struct{})}
		a.asked = q
		if tabs.Windowed() {
			c.session.SetPrivate(true)
			q.bar = tabs.NewBar()
			q.showBar("")
			a.offerChoosers()
			go a.attendBar(c.executor.pool, c.session, q)
		}
	}
	invite = unseen && hasLink && !q.invited && q.outcome == askOpen
	q.invited = q.invited || invite
	return q, invite, nil
}

// limit leaves time for the reply before the call's own limit.
func (w askWait) limit(ctx context.Context) time.Duration {
	limit := time.Duration(w.Time * float64(time.Second))
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		limit = min(limit, max(left-replyTime, left/2))
	}
	return limit
}

// browserPause is how often a waiting call looks whether its browser is still there.
const browserPause = 250 * time.Millisecond

func (q *asking) await(ctx context.Context, s *pool.Session, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for !q.pageless() {
		select {
		case <-time.After(browserPause):
			continue
		case <-q.over:
		case <-s.Done():
		case <-ctx.Done():
		}
		return
	}
}

func (q *asking) pageless() bool { return q.tabs.Lost() || len(q.tabs.Tabs()) == 0 }

// whereabouts needs mu.
func (a *viewers) whereabouts(q *asking, link string) string {
	switch {
	case a.driver != nil:
		return "a person has taken over"
	case len(a.all) > 0:
		return "the request is shown in the live view"
	case q.bar != nil:
		return "the request is shown in the browser's window"
	case link != "":
		return "nobody has the live view open, at " + link
	}
	return "nobody has the live view open"
}
