package tools

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
	"github.com/axwright/axwright/pool"
)

const navigateName = "browser_navigate"

type noArgs struct{}

type navigateArgs struct {
	URL string `arg:"url,required" strict:"true" doc:"The scheme may be left out. A user:password@ in it answers HTTP authentication"`
}

func (a *navigateArgs) check(e *Executor) (err error) {
	a.URL, err = normalizeURL(e.cfg.fromBase(a.URL), e.cfg.UnrestrictedFiles)
	return err
}

var navigateTool = define(spec{
	name: navigateName, title: "Open a URL", effect: changes, browses: true, navigates: true, export: exporting.opened,
	description: "Load a URL in the current tab and show its snapshot.",
}, func(ctx context.Context, c *call, a *navigateArgs) error {
	return navigate(ctx, c, a.URL)
})

func navigate(ctx context.Context, c *call, address string) error {
	if err := checkReach(c, address); err != nil {
		return err
	}
	// A GET is safe to repeat, and a browser's death can become known only with the next call to it.
	transient := func(err error) bool {
		// Another tool meant the tab that it had, which is gone.
		lost := errors.Is(err, cdp.ErrLost) && !errors.Is(err, pool.ErrNoBrowser) && c.tool.navigates
		return lost || errors.Is(err, cdp.ErrCutOff)
	}
	return pool.Retry(ctx, transient, func() error {
		return move(ctx, c, step.Page.Do("goto", withoutLogin(address)), func(p *cdp.Page) error { return p.Navigate(ctx, address) })
	})
}

var onTheWeb = regexp.MustCompile(`(?i)^(view-source:)?(https?:|data:|blob:|about:blank($|[?#]))`)

// checkReach keeps a remote caller from the browser's own pages and the server's
// files. address has been through normalizeURL.
func checkReach(c *call, address string) error {
	if c.req.Remote && !onTheWeb.MatchString(address) {
		return withKind(KindDenied, fmt.Errorf("%s is on the server's own machine, which remote callers cannot open. Use http or https", quote(address, 100)))
	}
	return nil
}

func move(ctx context.Context, c *call, s step.Step, do func(*cdp.Page) error) error {
	p, err := c.page(ctx)
	if err == nil {
		err = do(p)
	}
	if err != nil {
		return err
	}
	c.ran(s)
	c.show(lookPage)
	return nil
}

var backTool = define(spec{
	name: "browser_navigate_back", title: "Go back", effect: changes, browses: true,
	description: "Go back one page in the tab's history.",
}, func(ctx context.Context, c *call, _ *noArgs) error {
	return move(ctx, c, step.Page.Do("goBack"), func(p *cdp.Page) error { return p.Go(ctx, -1) })
})

var forwardTool = define(spec{
	name: "browser_navigate_forward", effect: changes, unlisted: true, browses: true,
	description: "Go forward one page in the tab's history.",
}, func(ctx context.Context, c *call, _ *noArgs) error {
	return move(ctx, c, step.Page.Do("goForward"), func(p *cdp.Page) error { return p.Go(ctx, 1) })
})

var reloadTool = define(spec{
	name: "browser_reload", effect: changes, unlisted: true, browses: true,
	description: "Load the page again.",
}, func(ctx context.Context, c *call, _ *noArgs) error {
	return move(ctx, c, step.Page.Do("reload"), func(p *cdp.Page) error { return p.Reload(ctx) })
})

var (
	schemePrefix = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	hostAndPort  = regexp.MustCompile(`^([^/?#]*@)?[^/?#:]+:\d+([/?#]|$)|^[^/?#:]+:[^/?#]*@`)
	number       = regexp.MustCompile(`^[-+]?\d+(\.\d+)?$`)
	localPath    = regexp.MustCompile(`^(/[^/]|\.\.?[/\\]|~|[a-zA-Z]:[/\\]|\\)`)
)

var login = regexp.MustCompile(`^((?:view-source:)?[a-zA-Z]+://)?[^/?#]*@`)

var loginInText = regexp.MustCompile(`(https?://)[^/?#"\s]*@`)

// withoutLogin drops the user and password from an address that is to be shown.
func withoutLogin(address string) string {
	if strings.HasPrefix(address, "data:") {
		return address
	}
	return login.ReplaceAllString(address, "$1")
}

// maxURLBytes is Chrome's own limit.
const maxURLBytes = 2 << 20

// normalizeURL adds a missing scheme and refuses those that are not for the
// web. It works from a list of what is allowed, since the browser reads a
// scheme more loosely than any parser here.
func normalizeURL(address string, allowFiles bool) (string, error) {
	address = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(strings.TrimFunc(address, func(r rune) bool { return r <= ' ' || r == 0xFEFF }))
	switch {
	case address == "":
		return "", errors.New("url is empty. Give an address such as https://example.com")
	case len(address) > maxURLBytes:
		return "", errors.New("url is over the browser's limit of 2 MB. Serve the content instead")
	case number.MatchString(address):
		return "", fmt.Errorf("%s is a number, not a URL. For a port, give localhost:%[1]s", inline(address, 30))
	case localPath.MatchString(address):
		return "", fmt.Errorf("%s is a path, not a URL. Give the host too, or serve the file over HTTP", quote(address, 100))
	}
	scheme := ""
	if m := schemePrefix.FindStringSubmatch(address); m != nil {
		scheme = strings.ToLower(m[1])
	}
	switch scheme {
	case "http", "https", "about", "data", "blob", "chrome", "chrome-extension", "edge":
		return address, nil
	case "view-source":
		inner := address[len("view-source:"):]
		if strings.Contains(strings.ToLower(inner), "view-source:") {
			return "", errors.New("view-source: cannot be nested. Give it once")
		}
		inner, err := normalizeURL(inner, allowFiles)
		return "view-source:" + inner, err
	case "file":
		if allowFiles {
			return address, nil
		}
		return "", errors.New("file:// URLs are refused. Serve the folder over HTTP, or start axwright with --allow-unrestricted-file-access")
	}
	if scheme != "" && (scheme == "javascript" || scheme == "mailto" || !hostAndPort.MatchString(address)) {
		return "", fmt.Errorf("%s: URLs cannot be opened. Use http or https; for scripts, browser_evaluate", inline(scheme, 30))
	}
	address = strings.TrimPrefix(address, "//")
	u, err := url.Parse("http://" + address[:strings.IndexAny(address+"/", "/?#")])
	if err != nil || u.Hostname() == "" {
		return "", fmt.Errorf("%s is not a URL. Give an address such as https://example.com", quote(withoutLogin(address), 100))
	}
	// Development servers rarely have certificates.
	host := strings.ToLower(u.Hostname())
	if u.Port() != "443" && (net.ParseIP(host) != nil || !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost") || u.Port() == "80") {
		return "http://" + address, nil
	}
	return "https://" + address, nil
}
