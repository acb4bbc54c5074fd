package cdp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// Navigate loads an address, whatever dialog or script holds the page now.
func (p *Page) Navigate(ctx context.Context, address string) error {
	address, err := p.c.takeLogin(ctx, address)
	if err != nil {
		return err
	}
	if _, err := p.dismissPrompt(ctx); err != nil {
		return err
	}
	return p.load(ctx, address)
}

func (p *Page) load(ctx context.Context, address string) error {
	err := p.leave(ctx, func(ctx context.Context, since int64) error {
		reply, err := rpc.Call(ctx, p.session.Session, page.Navigate, page.NavigateParams{URL: address})
		switch {
		case rpc.Refused(err):
			return fmt.Errorf("%s is not a valid address. Check its spelling", quoted(address))
		case err != nil:
			return err
		case reply.IsDownload:
			return p.b.waitUntil(ctx, time.Now().Add(time.Second), func() bool { return p.downloaded > since })
		case reply.ErrorText == "net::ERR_ABORTED":
			return remedy.Snapshot.Errorf("the browser did not load a page: the server sent no content, or another navigation took over")
		case reply.ErrorText != "" && reply.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
			// Let the error page commit, or it would interrupt the next call.
			_ = p.b.waitUntil(ctx, time.Now().Add(time.Second), func() bool { return p.frames.main.committed > since })
			return p.loadError(address, reply.ErrorText)
		case reply.LoaderID == "": // only the fragment changed
			return p.b.wait(ctx, func() bool { return !p.frames.main.navigating() })
		}
		var failure error
		err = p.b.wait(ctx, func() bool {
			if p.closed || p.crashed && p.crashedAt > since {
				failure = p.blocked()
			}
			// What commits first may be a new tab's own blank page, or an earlier error page.
			f := p.frames.main
			overtaken := f.url != "about:blank" && f.navigation.loader != reply.LoaderID
			arrived := f.committed > since && (f.loader == reply.LoaderID || overtaken)
			return arrived || failure != nil
		})
		return errors.Join(err, failure)
	})
	if errors.Is(err, errFrozen) {
		return p.reopen(ctx, address)
	}
	if err == nil {
		p.b.update(p.noteChallenge)
	}
	return err
}

var cutOff = []string{
	"net::ERR_CONNECTION_RESET", "net::ERR_CONNECTION_CLOSED", "net::ERR_CONNECTION_ABORTED", "net::ERR_EMPTY_RESPONSE",
	"net::ERR_NETWORK_CHANGED", "net::ERR_SOCKET_NOT_CONNECTED",
}

func (p *Page) loadError(address, failure string) error {
	if err := p.explainFailure(address, failure); err != nil {
		return err
	}
	err := fmt.Errorf("could not load %s: %s", axtree.Inline(axtree.Clip(strings.TrimSuffix(address, originTabPath), 200)), failure)
	switch failure {
	case "net::ERR_CERT_AUTHORITY_INVALID", "net::ERR_CERT_COMMON_NAME_INVALID", "net::ERR_CERT_DATE_INVALID":
		return remedy.TrustCertificate.Errorf("%w", err)
	case "net::ERR_SSL_CLIENT_AUTH_CERT_NEEDED", "net::ERR_BAD_SSL_CLIENT_AUTH_CERT":
		return remedy.ClientCertificate.Errorf("%w. The site asks for a client certificate, and has not had one that it accepts", err)
	case "net::ERR_INVALID_AUTH_CREDENTIALS":
		return fmt.Errorf("%w. %s", err, passwordAdvice)
	case "net::ERR_SSL_PROTOCOL_ERROR":
		return fmt.Errorf("%w. The server may speak plain HTTP: try http://", err)
	}
	err = fmt.Errorf("%w. Check the address, and that the server is running", err)
	if slices.Contains(cutOff, failure) {
		return classed{err, ErrCutOff}
	}
	return err
}

const passwordAdvice = "The site asks for a login, and has not had one that it accepts. Give it as https://user:password@host/"

// noteChallenge says how to log in, if the page is a request for a password. It needs b.mu.
func (p *Page) noteChallenge() {
	if p.frames.status != http.StatusUnauthorized {
		return
	}
	for _, r := range p.network.requests.Since(p.frames.loadedAt) {
		for name := range r.ResponseHeaders {
			if r.loader == p.frames.main.loader && r.Type == "document" && strings.EqualFold(name, "WWW-Authenticate") {
				p.c.emit(Event{Kind: Notice, Text: passwordAdvice})
			}
		}
	}
}

// Reload loads the page again.
func (p *Page) Reload(ctx context.Context) error {
	address := p.Info().URL
	switch dismissed, err := p.dismissPrompt(ctx); {
	case err != nil:
		return err
	case dismissed:
		return p.load(ctx, address)
	}
	destination := p.destination()
	err := p.leave(ctx, func(ctx context.Context, since int64) error {
		if _, err := rpc.Call(ctx, p.session.Session, page.Reload, page.ReloadParams{}); err != nil {
			return err
		}
		return p.arrive(ctx, since)
	})
	if errors.Is(err, errFrozen) {
		return p.reopen(ctx, destination)
	}
	return err
}

// Go moves through the tab's history: -1 is back, 1 is forward.
func (p *Page) Go(ctx context.Context, delta int) error {
	return p.leave(ctx, func(ctx context.Context, since int64) error {
		history, err := rpc.Call(ctx, p.session.Session, page.GetNavigationHistory, proto.Empty{})
		if err != nil {
			return err
		}
		to := int(history.CurrentIndex) + delta
		if to < 0 || to >= len(history.Entries) {
			return remedy.Navigate.Errorf("the tab's history has no page in that direction")
		}
		if _, err := rpc.Call(ctx, p.session.Session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID}); err != nil {
			return err
		}
		return p.arrive(ctx, since)
	})
}

// arrive waits for a navigation whose command does not.
func (p *Page) arrive(ctx context.Context, since int64) error {
	if err := p.b.waitUntil(ctx, time.Now().Add(time.Second), func() bool { return p.activity > since }); err != nil {
		return err
	}
	return p.b.wait(ctx, func() bool { return !p.frames.main.navigating() })
}

// leave runs a navigation up to its commit, and then lets the new page settle.
func (p *Page) leave(ctx context.Context, navigate func(ctx context.Context, since int64) error) error {
	p.wake()
	restore := p.modal.hush(ctx)
	// A document that loads before the set-up is done would go unobserved.
	setUp := p.b.cfg.ActionTimeout
	fresh := read(p.b, func() bool {
		return p.opener == nil && (p.frames.main.url == "" || p.frames.main.url == "about:blank") && !p.stuck
	})
	if fresh {
		setUp = max(setUp, patience(ctx, p.b.cfg.NavigationTimeout)) // no script holds it up, only a slow machine
	}
	if err := p.b.waitUntil(ctx, time.Now().Add(setUp), func() bool { return p.session.ready }); err != nil {
		return err
	}
	var since int64
	var docs []*document
	p.b.update(func() { since, docs = p.b.clock, p.frames.liveDocuments() })
	for _, d := range docs {
		d.script.Arm().Send() // the address may differ only in its fragment
	}
	limit := patience(ctx, p.b.cfg.NavigationTimeout)
	timeout := classed{remedy.RaiseNavigationTimeout.Errorf("the server did not answer within %v, so the navigation was stopped", limit), ErrTimeout}
	limited, cancel := context.WithTimeoutCause(ctx, limit, timeout)
	defer cancel()
	watched, giveUp := context.WithCancelCause(limited)
	if !fresh {
		p.unstick(watched, since, giveUp)
	}
	err := navigate(watched, since)
	giveUp(nil)
	p.b.update(func() { p.modal.leaving = false })
	restore()
	if limited.Err() != nil {
		rpc.Send(p.session.Session, page.StopLoading, proto.Empty{})
	}
	if errors.Is(err, timeout) || rpc.Refused(err) {
		// A new tab that is silent is slow, and another would be no faster.
		if cause := p.diagnose(ctx, frozenCheck); cause != nil && (!fresh || errors.Is(cause, errSilent)) {
			return cause
		}
	}
	if errors.Is(err, rpc.ErrCrashed) {
		return ErrCrashed
	}
	if err != nil {
		return err
	}
	return p.sent(since).await(ctx)
}

// unstick ends a script that hangs unnoticed, which would hold a same-site
// navigation for ever, and gives up on a tab that is frozen. A slow server must not
// set it off: the termination could then hit the new page's first script.
func (p *Page) unstick(ctx context.Context, since int64, giveUp context.CancelCauseFunc) {
	ping := rpc.Send(p.session.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	go func() {
		if sleep(ctx, frameGrace*3) != nil {
			return
		}
		brief, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
		defer cancel()
		silent := errors.Is(ping.Err(brief), context.DeadlineExceeded)
		p.b.update(func() {
			asked := slices.ContainsFunc(p.network.requests.Since(since), func(r *request) bool { return r.Type == "document" && r.frame == p.frames.main.id })
			// A page that answered and has sent no request hangs in beforeunload.
			if ctx.Err() == nil && p.frames.main.committed < since && (silent || !asked) {
				rpc.Send(p.session.Session, runtime.TerminateExecution, proto.Empty{})
			}
		})
		for !errors.Is(p.diagnose(ctx, frozenAfter), errFrozen) {
			if sleep(ctx, frozenCheck) != nil {
				return
			}
		}
		giveUp(errFrozen)
	}()
}
