package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

const maxVideoTabs = 10

// video is a session's recording: a file for each tab that has been current. It
// is owned by the running call.
type video struct {
	videoArgs
	running  bool
	rolling  []*cdp.Page
	started  int
	finished []string // what to say of the tabs that have gone
	saved    int
}

type videoSize struct {
	Width  int `arg:"width,required" min:"16" max:"7680"`
	Height int `arg:"height,required" min:"16" max:"4320"`
}

type videoArgs struct {
	Filename string     `arg:"filename" help:"Save to this .mp4 file"`
	Size     *videoSize `arg:"size" doc:"The largest frame. Default: the viewport"`
	FPS      float64    `arg:"fps" default:"25" min:"1" max:"60"`
	Cursor   bool       `arg:"cursor" doc:"No cursor is drawn; the reply says so"`
}

func (a *videoArgs) outputs() []string { return toFile{a.Filename}.outputs() }

func runningVideo(c *call) *video {
	if v := pool.Existing[video](c.session); v != nil && v.running {
		return v
	}
	return nil
}

var startVideoTool = define(spec{
	name: "browser_start_video", title: "Start a video", effect: reads, pageless: true, capability: capDevtools,
	description: "Record the current tab, and those that follow it, as MP4.",
}, func(ctx context.Context, c *call, a *videoArgs) error {
	if runningVideo(c) != nil {
		return errors.New("a video is already being recorded. End it with browser_stop_video")
	}
	p, err := c.page(ctx)
	if err != nil {
		return err
	}
	v := video{videoArgs: *a, running: true}
	if err := v.roll(ctx, p); err != nil {
		return err
	}
	c.resultf("Recording. browser_stop_video writes the file.")
	if a.Filename != "" && !strings.EqualFold(filepath.Ext(a.Filename), ".mp4") {
		v.Filename = withExtension(a.Filename, ".mp4")
		c.resultf("The browser records MP4, so the file will be %s.", quote(v.Filename, 300))
	}
	if a.Cursor {
		c.resultf("No cursor is drawn. Use browser_highlight to point at an element.")
	}
	*pool.State[video](c.session) = v
	return nil
})

var errNoVideo = errors.New("no video is being recorded. Begin one with browser_start_video")

var stopVideoTool = define(spec{
	name: "browser_stop_video", title: "Stop the video", effect: reads, pageless: true, capability: capDevtools,
	description: "End the recording and write its files.",
}, func(ctx context.Context, c *call, _ *noArgs) error {
	v := runningVideo(c)
	if v == nil {
		return errNoVideo
	}
	cutVideo(ctx, c, nil)
	finished, saved := v.finished, v.saved
	*v = (video{})
	if saved == 0 {
		return errors.New(strings.Join(finished, "\n"))
	}
	c.Results = append(c.Results, finished...)
	return nil
})

type chapterArgs struct {
	Title       string  `arg:"title,required"`
	Description string  `arg:"description"`
	Duration    float64 `arg:"duration" default:"2000" min:"0" max:"30000" help:"Milliseconds"`
}

var chapterTool = define(spec{
	name: "browser_video_chapter", title: "Video chapter", effect: reads, capability: capDevtools,
	description: "Show a title card in the video.",
}, func(ctx context.Context, c *call, a *chapterArgs) error {
	if runningVideo(c) == nil {
		return errNoVideo
	}
	p, err := c.page(ctx)
	if err == nil {
		followVideo(ctx, c, boundCall{})
		err = p.ShowCard(ctx, inline(c.redact(a.Title), 200), inline(c.redact(a.Description), 1000), time.Duration(a.Duration*float64(time.Millisecond)))
	}
	if err == nil {
		c.resultf("Showed the chapter %s.", quote(a.Title, 200))
	}
	return err
})

func (v *video) roll(ctx context.Context, p *cdp.Page) error {
	var size cdp.Size
	if v.Size != nil {
		size = cdp.Size(*v.Size)
	}
	err := p.StartVideo(ctx, size, int(v.FPS))
	v.started++
	if err == nil {
		v.rolling = append(v.rolling, p)
	}
	return err
}

// followVideo begins to record a tab that has become current.
func followVideo(ctx context.Context, c *call, _ boundCall) {
	v, p := runningVideo(c), c.current()
	switch {
	case v == nil || p == nil || slices.Contains(v.rolling, p) || v.started > maxVideoTabs:
	case v.started == maxVideoTabs:
		v.started, v.finished = v.started+1, append(v.finished, fmt.Sprintf("Only the first %d tabs were recorded.", maxVideoTabs))
	default:
		if err := v.roll(ctx, p); err != nil {
			v.finished = append(v.finished, "A tab could not be recorded: "+Advise(err).Error()+".")
		}
	}
}

// cutVideo saves the recording of a tab that is about to close, or with nil of all.
func cutVideo(ctx context.Context, c *call, only *cdp.Page) {
	v := runningVideo(c)
	if v == nil {
		return
	}
	v.rolling = slices.DeleteFunc(v.rolling, func(p *cdp.Page) bool {
		if only != nil && p != only {
			return false
		}
		name := v.Filename
		if name != "" && v.saved > 0 {
			name = withExtension(name, fmt.Sprintf("-%d.mp4", v.saved))
		}
		var data bytes.Buffer
		var link string
		err := p.StopVideo(ctx, &data)
		if err == nil {
			link, err = c.save(ctx, "Video", name, "mp4", data.Bytes())
		}
		if err != nil {
			link = fmt.Sprintf("The video of %s was not saved: %v.", inline(p.Info().URL, 200), Advise(err))
		} else {
			v.saved++
		}
		v.finished = append(v.finished, link)
		return true
	})
}
