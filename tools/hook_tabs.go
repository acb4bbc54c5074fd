package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

// knownTabs are a session's tabs as its caller knows them: from the latest reply,
// and from what it has asked for since. A step that changes something is held
// against them, so it makes no difference why the tabs are no longer the same.
type knownTabs struct {
	open    []*cdp.Page
	current *cdp.Page
}

// errRestored stops input that was meant for the page as it was before a crash.
var errRestored = withKind(KindTransient, errors.New("the browser crashed, and the page has been loaded again, so the action was not done. Check the page, and repeat what is missing"))

// checkTab refuses a step that would change p, which may be nil, and was meant for another tab.
func (c *call) checkTab(tabs *cdp.Context, p *cdp.Page) error {
	if c.tool.effect == reads || c.tool.byAction {
		return nil
	}
	// To load a page into a blank tab, or into the heir of a crashed one, loses nothing.
	if c.tool.navigates && (p == nil || c.session.News().Restored != nil || slices.Contains([]string{"", blankURL}, p.Info().URL)) {
		c.choseTab(p)
	}
	return c.checkCurrent(tabs, p)
}

func (c *call) checkCurrent(tabs *cdp.Context, p *cdp.Page) error {
	if known := pool.Existing[knownTabs](c.session); known != nil && known.current != p && !c.tabsForeseen() {
		return c.refuseStray(tabs, "the current tab is no longer the one that this call was meant for")
	}
	c.choseTab(p)
	return nil
}

// checkIndex refuses a number that no longer stands for the tab that it did.
func (c *call) checkIndex(tabs *cdp.Context, i int, p *cdp.Page) error {
	if known := pool.Existing[knownTabs](c.session); known != nil && i < len(known.open) && known.open[i] != p && !c.tabsForeseen() {
		return c.refuseStray(tabs, fmt.Sprintf("tab %d is no longer the one that had that number", i))
	}
	return nil
}

// refuseStray refuses only once, as its reply shows the tabs.
func (c *call) refuseStray(tabs *cdp.Context, reason string) error {
	c.show(lookPage)
	if c.session.News().Restored != nil {
		return errRestored
	}
	c.strayed = true
	p := tabs.Current()
	if p == nil {
		return fmt.Errorf("%s, so nothing was done. %s", reason, noTabs)
	}
	return fmt.Errorf("%s, so nothing was done. Tab %d is current now: %s. Repeat the action to do it there, or choose a tab with browser_tabs",
		reason, slices.Index(tabs.Tabs(), p), inline(c.redact(p.Info().URL), 300))
}

// choseTab notes that the caller means p from now on.
func (c *call) choseTab(p *cdp.Page) { pool.State[knownTabs](c.session).current = p }

// closedTab notes that the caller has closed p.
func (c *call) closedTab(tabs *cdp.Context, p *cdp.Page) {
	known := pool.State[knownTabs](c.session)
	known.open = slices.DeleteFunc(known.open, func(open *cdp.Page) bool { return open == p })
	if known.current == p {
		known.current = tabs.Current()
	}
}

// tellTabs notes the tabs for a reply, and reports whether that has to list them.
func (c *call) tellTabs(tabs *cdp.Context) (news bool) {
	now := knownTabs{open: tabs.Tabs(), current: tabs.Current()}
	known := pool.Existing[knownTabs](c.session)
	news = c.strayed || known != nil && known.current != now.current && len(now.open) > 1
	*pool.State[knownTabs](c.session) = now
	return news
}

// tabsForeseen reports whether a macro is running, whose author has seen its
// popups come and go, in the browser in which it began.
func (c *call) tabsForeseen() bool { return c.inMacro && !c.session.News().Died }

func isMacro(t *tool) bool { return t.composite && t.name != batchName && t.name != profileName }

func enterMacro(_ context.Context, c *call, b boundCall) error {
	if isMacro(b.tool) {
		known := pool.Existing[knownTabs](c.session)
		c.inMacro = known == nil || known.current == c.current()
	}
	return nil
}

func leaveMacro(c *call, b boundCall, _ error) { c.inMacro = c.inMacro && !isMacro(b.tool) }
