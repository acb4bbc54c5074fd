package cdp

import (
	"context"
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
)

// This file lets a person watch the current tab, and media_steer.go steer it.
// Unlike the rest, their methods may be called beside a running call: they touch
// guarded state alone.

// Frame is a picture of a tab.
type Frame struct {
	JPEG          string // in base64, as it comes and as it is sent on
	Width, Height float64
}

// Scene is what an onlooker sees of the current tab. Each pointer stays the same
// until what it points to is replaced.
type Scene struct {
	Frame  *Frame // nil until the first is drawn
	URL    string
	Dialog *Dialog
	// Default is what a prompt offers as its answer.
	Default string
	Tabs    *[]Tab
	// Back and Forward say where the tab's history leads.
	Back, Forward    bool
	Loading, Crashed bool
	// Picker is one that Steer's input has opened.
	Picker *Picker
	// Choosing is set while a file chooser is open, and Multiple if it takes several.
	Choosing, Multiple bool
	// Copied is the text that Steer's input last had the page copy.
	Copied *string
}

// Tab is an entry of a Scene's tab strip.
type Tab struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Current bool   `json:"current"`
}

// screencast is guarded by b.mu.
type screencast struct {
	viewers       int
	frame         *Frame
	back, forward bool
	multiple      bool // of the last file chooser
	picker        *Picker
	copied        *string
}

// framePause holds the picture to about 15 frames a second.
const framePause = 66 * time.Millisecond

// surveyPause is how often Chrome is asked for what it sends no event about.
const surveyPause = 400 * time.Millisecond

type frameEvent struct {
	Data     string `json:"data"`
	ID       int64  `json:"sessionId"`
	Metadata struct {
		Width  float64 `json:"deviceWidth"`
		Height float64 `json:"deviceHeight"`
	} `json:"metadata"`
}

func init() {
	listen(sessionEvents, page.ScreencastFrame.Method, (*session).onScreencastFrame)
	listen(sessionEvents, page.FileChooserOpened.Method, func(s *session, e *page.EventFileChooserOpened) {
		kept[screencast](s.page).multiple = e.Mode == "selectMultiple"
	})
}

func (s *session) onScreencastFrame(e *frameEvent) {
	if cast := kept[screencast](s.page); cast.viewers > 0 {
		cast.frame = &Frame{e.Data, e.Metadata.Width, e.Metadata.Height}
	}
	time.AfterFunc(framePause, func() { rpc.Send(s.Session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.ID}) })
}

// Watch calls show whenever the current tab looks different. It returns when
// another tab becomes current or none is, when show fails, or when ctx ends.
func (c *Context) Watch(ctx context.Context, show func(Scene) error) error {
	p := c.Current()
	if p == nil {
		return nil
	}
	cast := read(p.b, func() *screencast { return kept[screencast](p) })
	p.b.update(func() {
		if cast.viewers++; cast.viewers == 1 {
			rpc.Send(p.session.Session, page.StartScreencast, page.StartScreencastParams{
				Format: "jpeg", Quality: new(int64(70)), MaxWidth: 1920, MaxHeight: 1920, SendLastFrame: new(true),
			})
		}
	})
	defer p.b.update(func() {
		if cast.viewers--; cast.viewers == 0 {
			cast.frame, cast.picker, cast.copied = nil, nil, nil
			rpc.Send(p.session.Session, page.StopScreencast, proto.Empty{})
		}
	})
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for p.survey(ctx, cast); sleep(ctx, surveyPause) == nil; {
			p.survey(ctx, cast)
		}
	}()
	var shown, now Scene
	for current := true; ; shown = now {
		err := p.b.wait(ctx, func() bool {
			now, current = p.scene(cast, shown), c.current == p
			return now != shown || !current
		})
		if err != nil || !current {
			return err
		}
		if err := show(now); err != nil {
			return err
		}
	}
}

// scene needs b.mu.
func (p *Page) scene(cast *screencast, last Scene) Scene {
	now := Scene{
		Frame: cast.frame, URL: p.frames.main.url, Dialog: p.modal.blockingDialog(), Tabs: last.Tabs, Back: cast.back, Forward: cast.forward,
		Loading: p.frames.main.navigating(), Crashed: p.crashed, Copied: cast.copied,
	}
	if now.Dialog != nil {
		now.Default = now.Dialog.defaultText
	}
	if c := p.modal.chooser; c != nil && c.doc.frame.doc == c.doc {
		now.Choosing, now.Multiple = true, cast.multiple
	}
	if k := cast.picker; k != nil && k.doc.frame.doc == k.doc {
		now.Picker = k
	}
	tabs := make([]Tab, len(p.c.pages))
	for i, tab := range p.c.pages {
		tabs[i] = Tab{string(tab.id), tab.title, tab.frames.main.url, tab == p}
	}
	if last.Tabs == nil || !slices.Equal(tabs, *last.Tabs) {
		now.Tabs = &tabs
	}
	return now
}

// survey reads the titles and the history. The browser answers even for a blocked page.
func (p *Page) survey(ctx context.Context, cast *screencast) {
	p.c.RefreshTitles(ctx)
	if history, err := rpc.Call(ctx, p.session.Session, page.GetNavigationHistory, proto.Empty{}); err == nil {
		at := int(history.CurrentIndex)
		p.b.update(func() { cast.back, cast.forward = at > 0, at < len(history.Entries)-1 })
	}
}
