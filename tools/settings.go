package tools

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

// Settings is the rest of the configuration that tools obey or show.
type Settings struct {
	SnapshotBoxes bool
	// ImagesOnly drops the text of a reply that has an image.
	ImagesOnly    bool
	AbsolutePaths bool
	OutputMaxSize int64 // bytes; 0 for no limit
	SaveSession   bool
	// ExpectTimeout is how long a verification retries; 0 for the action timeout.
	ExpectTimeout time.Duration
	BaseURL       string
	// Report returns the configuration as JSON, with no secrets in it.
	Report func() (string, error)
}

func configTools() []*tool {
	const recorder = "records what a person does. axwright replies to each of its own actions with Playwright code, and browser_save_scenario saves a session's steps"
	const overlay = "draws actions into a video. Use browser_video_chapter and browser_highlight"
	return []*tool{
		configTool,
		lacking("browser_annotate", "has a person draw on the page. Use browser_take_screenshot, and browser_highlight to point at an element"),
		lacking("browser_resume", "steps through a paused Playwright test. Here nothing is paused: go on with the next call"),
		lacking("browser_start_recording", recorder), lacking("browser_stop_recording", recorder),
		lacking("browser_video_show_actions", overlay), lacking("browser_video_hide_actions", overlay),
	}
}

var configTool = define(spec{
	name: "browser_get_config", title: "Configuration", effect: reads, capability: "config", pageless: true,
	description: "Show the settings in force, from flags, environment and config file. Secrets are hidden.",
}, func(_ context.Context, c *call, _ *noArgs) error {
	if c.cfg.Report == nil {
		c.resultf("{}")
		return nil
	}
	text, err := c.cfg.Report()
	if err == nil {
		c.results = append(c.results, text)
	}
	return err
})

// lacking answers for a tool of Playwright MCP's that axwright does not have, whatever its arguments.
func lacking(name, instead string) *tool {
	return &tool{
		spec: spec{name: name, unlisted: true, description: "Refused: in Playwright MCP it " + instead + "."},
		bind: func(*Executor, object) (step, error) {
			return step{}, fmt.Errorf("%s is not part of axwright. In Playwright MCP it %s", name, instead)
		},
	}
}

var relativeURL = regexp.MustCompile(`^\s*(\.\.?/|/[^/]|/$)`)

// fromBase completes an address that is only a path, if there is a base URL.
func (s Settings) fromBase(address string) string {
	base, err := url.Parse(s.BaseURL)
	if s.BaseURL == "" || err != nil || !relativeURL.MatchString(address) {
		return address
	}
	whole, err := base.Parse(strings.TrimSpace(address))
	if err != nil {
		return address
	}
	return whole.String()
}

// addBoxes asks for the boxes under root, if every snapshot is to have them.
func (c *call) addBoxes(ctx context.Context, view *cdp.View, root *axtree.Node, o *axtree.Options) (err error) {
	if c.cfg.SnapshotBoxes && o.Boxes == nil {
		o.Boxes, err = view.Boxes(ctx, root)
	}
	return err
}

// shape runs on the finished reply, while the call still has its turn.
func (c *call) shape(ctx context.Context, result *Result) {
	var log string
	if c.cfg.SaveSession {
		log = c.logSession(ctx, result)
	}
	if c.cfg.OutputMaxSize > 0 {
		c.files(ctx).Trim(c.cfg.OutputMaxSize, func(name string) bool {
			return name == filepath.Base(log) || strings.Contains(result.Text, name)
		})
	}
	// A caller must not miss an error, or the name of its new session.
	if c.cfg.ImagesOnly && len(result.Images) > 0 && !result.IsError && !c.madeUp {
		result.Text = ""
	}
}
