package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

// ClockChange is one of the ways to set the time that pages see, under Playwright's name.
type ClockChange string

// The changes. Those that take a time take milliseconds since 1970.
const (
	ClockSetSystemTime ClockChange = "setSystemTime"
	ClockSetFixedTime  ClockChange = "setFixedTime" // Date stands still, and timers run
	ClockPauseAt       ClockChange = "pauseAt"
	ClockResume        ClockChange = "resume"
	ClockRunFor        ClockChange = "runFor"      // every timer fires as often as it would have
	ClockFastForward   ClockChange = "fastForward" // every timer that is due fires once
)

const clockGlobal = "__axwrightClock"

// clockSetting is the pages' time as it was at a real moment, both in milliseconds.
type clockSetting struct {
	Time   int64  `json:"time"`
	At     int64  `json:"at"`
	Paused bool   `json:"paused"`
	Fixed  *int64 `json:"fixed"`
}

// after returns the setting after a change at the real time now, and how far
// timers advance with it, which is negative if they do not.
func (s clockSetting) after(change ClockChange, ms, now int64) (_ clockSetting, advance int64, _ error) {
	if !s.Paused {
		s.Time += now - s.At
	}
	s.At, advance = now, -1
	switch change {
	case ClockSetSystemTime:
		s.Time, s.Fixed = ms, nil
	case ClockSetFixedTime:
		s.Time, s.Fixed = ms, &ms
	case ClockResume:
		s.Paused = false
	case ClockPauseAt:
		s.Paused, ms = true, ms-s.Time
		fallthrough
	case ClockRunFor, ClockFastForward:
		if ms < 0 {
			return s, 0, errors.New("the clock cannot move to the past. Use setSystemTime")
		}
		s.Time, advance = s.Time+ms, ms
	default:
		return s, 0, fmt.Errorf("%s is no change of the clock", quoted(string(change)))
	}
	return s, advance, nil
}

// ChangeClock changes the time in every document of the context, and in those to come.
func (c *Context) ChangeClock(ctx context.Context, change ClockChange, ms int64) error {
	before := read(c.b, func() *clockSetting { return c.overrides.clock })
	setting, advance, err := cmp.Or(before, &clockSetting{}).after(change, ms, time.Now().UnixMilli())
	if err == nil && before == nil {
		err = c.addScript(ctx, nil, invocation(injected.Clock, clockGlobal), true)
	}
	if err == nil {
		err = c.addScript(ctx, nil, invocation(clockGlobal+".start", setting), false)
	}
	if err != nil {
		return err
	}
	c.b.update(func() { c.overrides.clock = &setting })
	source := invocation("globalThis."+clockGlobal+"?.change ?? (() => {})", setting, advance, change != ClockRunFor)
	for _, p := range c.Tabs() {
		err = errors.Join(err, p.inEveryFrame(ctx, source))
	}
	return err
}

func (p *Page) inEveryFrame(ctx context.Context, expression string) error {
	return p.operate(ctx, func(ctx context.Context) error {
		ctx, cancel := p.withLongTimeout(ctx)
		defer cancel()
		for _, w := range read(p.b, func() (worlds []world) {
			for _, f := range p.frames.byID {
				if f.pageWorld.session != nil {
					worlds = append(worlds, f.pageWorld)
				}
			}
			return worlds
		}) {
			// A frame that has moved on starts with the new setting.
			if _, err := w.evaluate(ctx, expression); err != nil && !rpc.Refused(err) && !errors.Is(err, rpc.ErrDetached) {
				return err
			}
		}
		return nil
	})
}
