package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/config"
	"github.com/axwright/axwright/tools"
)

// span is a length of time: milliseconds, as Playwright MCP's flags take, or with a unit.
type span time.Duration

// maxSpan is far above real use, and keeps arithmetic from overflowing.
const maxSpan = 365 * 24 * time.Hour

func (s *span) UnmarshalText(text []byte) error {
	given := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	if _, err := strconv.ParseFloat(given, 64); err == nil {
		given += "ms"
	}
	d, err := time.ParseDuration(given)
	if err != nil || d < 0 || d > maxSpan {
		return fmt.Errorf("give milliseconds, or a time such as 90s or 15m, not %q", text)
	}
	*s = span(d)
	return nil
}

// String writes 15m for 15m0s.
func (s span) String() string { return strings.Replace(time.Duration(s).String(), "m0s", "m", 1) }

type poolFlags struct {
	TimeoutTool         *span `group:"Sessions and pool" placeholder:"TIME" env:"AXWRIGHT_TIMEOUT_TOOL,GLOBAL_OPERATION_TIMEOUT_MS" help:"The longest that one call may run; 0 for no limit. Default: twice --timeout-navigation, and at least ${toolTimeout}; 55s over MCP, unless a wait is set above 45s."`
	SessionTimeout      span  `group:"Sessions and pool" default:"${sessionTimeout}" placeholder:"TIME" env:"AXWRIGHT_SESSION_TIMEOUT,SESSION_TIMEOUT_MS" help:"End a named or remote session after this long without a call; 0 for never. Default: ${default}."`
	SessionLifetime     span  `group:"Sessions and pool" placeholder:"TIME" help:"End any session this long after its first call. Default: never."`
	SessionMaxDownloads int   `group:"Sessions and pool" default:"${downloads}" placeholder:"MB" help:"What a named or remote session may download in all; 0 for no limit. Default: ${default}."`
	IdleTimeout         *span `group:"Sessions and pool" placeholder:"TIME" help:"Close the default session's browser after this long without a call; 0 for never. Default: 1h with --headless, else never."`
	MaxSessions         int   `group:"Sessions and pool" default:"${maxSessions}" placeholder:"N" help:"Sessions that may have tabs at once. Default: ${default}."`
	MaxQueue            int   `group:"Sessions and pool" default:"${maxQueue}" placeholder:"N" help:"New sessions that may wait for room. Default: ${default}."`
	QueueTimeout        span  `group:"Sessions and pool" default:"${queueTimeout}" placeholder:"TIME" help:"How long they wait before the answer is busy. Default: ${default}."`

	MinBrowsers        int  `group:"Sessions and pool" default:"${minBrowsers}" placeholder:"N" env:"AXWRIGHT_MIN_BROWSERS,BROWSER_POOL_MIN_SIZE" help:"Browsers kept warm with --port. Default: ${default}."`
	MaxBrowsers        int  `group:"Sessions and pool" placeholder:"N" env:"AXWRIGHT_MAX_BROWSERS,BROWSER_POOL_MAX_SIZE" help:"Browsers that take new sessions; each gets an equal share of --max-sessions. Default: ${maxBrowsers}."`
	BrowserIdleTimeout span `group:"Sessions and pool" default:"${browserIdle}" placeholder:"TIME" help:"Close a browser above the minimum after this long without a session. Default: ${default}."`
	BrowserMaxSessions int  `group:"Sessions and pool" default:"${retireAfter}" placeholder:"N" help:"Retire a browser once it has served this many; 0 for never. Default: ${default}."`
	BrowserMaxMemory   int  `group:"Sessions and pool" default:"${retireMemory}" placeholder:"MB" help:"Retire a browser that uses more, on Linux with --port; 0 for never. Default: ${default}."`
	ProbeInterval      span `group:"Sessions and pool" default:"${probeInterval}" placeholder:"TIME" help:"How often each browser has to open a page, with --port. Default: ${default}."`
}

const maxPoolSize = 100_000

func (f *poolFlags) configure(s *setup) error {
	switch {
	case f.MaxSessions < 1 || min(f.MaxQueue, f.MinBrowsers, f.MaxBrowsers, f.BrowserMaxSessions, f.BrowserMaxMemory, f.SessionMaxDownloads) < 0:
		return errors.New("--max-sessions must be 1 or more, and the pool's other sizes 0 or more")
	case max(f.MaxSessions, f.MaxQueue) > maxPoolSize || max(f.MinBrowsers, f.MaxBrowsers) > 1000:
		return fmt.Errorf("one server takes at most %d sessions and 1000 browsers. Run more replicas instead", maxPoolSize)
	case f.MaxBrowsers > 0 && f.MinBrowsers > f.MaxBrowsers:
		return fmt.Errorf("--min-browsers (%d) is above --max-browsers (%d)", f.MinBrowsers, f.MaxBrowsers)
	}
	p := &s.pool
	p.MinBrowsers, p.MaxBrowsers, p.MaxSessions, p.MaxQueue = f.MinBrowsers, f.MaxBrowsers, f.MaxSessions, f.MaxQueue
	p.SessionTimeout, p.SessionLifetime = time.Duration(f.SessionTimeout), time.Duration(f.SessionLifetime)
	p.BrowserIdleTimeout, p.ProbeInterval = max(time.Duration(f.BrowserIdleTimeout), 1), time.Duration(f.ProbeInterval)
	p.QueueTimeout = max(time.Duration(f.QueueTimeout), 1)
	p.RetireAfter, p.RetireMemory = f.BrowserMaxSessions, int64(f.BrowserMaxMemory)<<20
	p.Browser.DownloadLimit = int64(min(f.SessionMaxDownloads, math.MaxInt32)) << 20
	if f.IdleTimeout != nil {
		p.OwnIdleTimeout = time.Duration(*f.IdleTimeout)
	} else if p.Browser.Launch.Headless {
		p.OwnIdleTimeout = time.Hour
	}
	s.tools.ToolTimeout = max(2*p.Browser.NavigationTimeout, tools.DefaultConfig().ToolTimeout)
	if f.TimeoutTool != nil {
		s.tools.ToolTimeout = time.Duration(*f.TimeoutTool)
	} else if s.longestChosenWait() <= longestWait {
		s.server.CallLimit = callLimit
	}
	return nil
}

// The TypeScript SDK gives a call up after 60 s, progress or not.
const (
	callLimit   = 55 * time.Second
	longestWait = 45 * time.Second // that fits in it
)

// longestChosenWait tells whether the user counts on a client that waits longer.
func (s *setup) longestChosenWait() time.Duration {
	b := s.pool.Browser
	longest := max(b.ActionTimeout, b.SettleLimit, b.ConnectTimeout, s.tools.ExpectTimeout, s.pool.QueueTimeout)
	if s.cli.sources.Level("timeout-navigation") != config.FromDefault {
		longest = max(longest, b.NavigationTimeout)
	}
	return longest
}
