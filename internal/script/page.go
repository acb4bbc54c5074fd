package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

type none struct{}

type textArgs struct {
	Text string `json:"text"`
}

type shotArgs struct {
	subject
	Timeout  float64   `json:"timeout"`
	Path     string    `json:"path"`
	Type     string    `json:"type"`
	FullPage bool      `json:"fullPage"`
	Scale    string    `json:"scale"`
	Quality  *int      `json:"quality"`
	Clip     *cdp.Clip `json:"clip"`
}

type pdfArgs struct {
	cdp.PDFOptions
	Path string `json:"path"`
}

const maxSide = 16384

type navigationArgs struct {
	Text    string  `json:"text"`
	Frame   string  `json:"frame"`   // "" for the top one
	Timeout float64 `json:"timeout"` // milliseconds; it can only shorten the server's own limit
}

// within ends the operation after some milliseconds, unless they are 0.
func (a *asking) within(ms float64) (cancel context.CancelFunc) {
	if ms <= 0 {
		return func() {}
	}
	a.ctx, cancel = context.WithTimeoutCause(a.ctx, time.Duration(min(ms, 1e9)*float64(time.Millisecond)), fmt.Errorf("%w after %vms", cdp.ErrTimeout, ms))
	return cancel
}

func navigation(tool string, do func(*asking, navigationArgs) error) operation {
	return onPage(tool, func(a *asking, args navigationArgs) (any, error) {
		defer a.within(args.Timeout)()
		return nil, do(a, args)
	})
}

func pageOperations() map[string]operation {
	return map[string]operation{
		"goto": navigation("navigate", func(a *asking, args navigationArgs) error {
			address, err := a.rules.URL(args.Text)
			if err != nil {
				return err
			} else if args.Frame != "" {
				return a.tab.NavigateFrame(a.ctx, args.Frame, address)
			}
			return a.tab.Navigate(a.ctx, address)
		}),
		"back":    navigation("navigate_back", func(a *asking, _ navigationArgs) error { return a.tab.Go(a.ctx, -1) }),
		"forward": navigation("navigate_forward", func(a *asking, _ navigationArgs) error { return a.tab.Go(a.ctx, 1) }),
		"reload":  navigation("reload", func(a *asking, _ navigationArgs) error { return a.tab.Reload(a.ctx) }),

		"progress": anyTime(onPage("", func(a *asking, _ none) (any, error) { return a.tab.Progress(), nil })),
		"frames":   anyTime(onPage("", func(a *asking, _ none) (any, error) { return a.tab.Frames(a.ctx), nil })),
		"frame":    onPage("", func(a *asking, args textArgs) (any, error) { return a.tab.FrameLocator(a.ctx, args.Text) }),
		"title":    onPage("", func(a *asking, _ none) (any, error) { return a.tab.Title(a.ctx) }),
		"content":  onPage("snapshot read", func(a *asking, _ none) (any, error) { return a.tab.HTML(a.ctx) }),
		"inspect": onPage("snapshot", func(a *asking, q cdp.Inspection) (any, error) {
			if q.Property == "value" {
				defer a.tab.NotePasswords(a.ctx)
			}
			return a.tab.Inspect(a.ctx, q)
		}),
		"snapshot": onPage("snapshot", snapshot),
		"evaluate": onPage("evaluate", evaluate),
		"console": anyTime(onPage("console_messages", func(a *asking, args switchArgs) (any, error) {
			messages, _ := a.tab.Console(args.On)
			return messages, nil
		})),

		"screenshot": onPage("take_screenshot", screenshot),
		"pdf": onPage("pdf_save", func(a *asking, args pdfArgs) (any, error) {
			data, err := a.tab.PDF(a.ctx, args.PDFOptions)
			if err != nil {
				return nil, err
			}
			return a.hand(args.Path, data)
		}),
		"resize": onPage("resize", func(a *asking, size cdp.Size) (any, error) {
			if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > maxSide {
				return nil, fmt.Errorf("width and height must be from 1 to %d", maxSide)
			}
			return nil, a.tab.Resize(a.ctx, size)
		}),
		"media": onPage("emulate_media", emulateMedia),
	}
}

func snapshot(a *asking, args subject) (any, error) {
	view, err := a.tab.Capture(a.ctx)
	if err == nil {
		err = view.Complete(a.ctx)
	}
	if err != nil {
		return nil, err
	}
	root := view.Root
	if args.Target != "" {
		if root, err = view.Subtree(a.ctx, args.Target); err != nil {
			return nil, err
		}
	}
	out := axtree.Render(root, axtree.Options{})
	view.Shown(out)
	return out.Text, nil
}

func evaluate(a *asking, f cdp.Application) (any, error) {
	result, err := a.tab.Apply(a.ctx, f)
	a.tab.NotePasswords(a.ctx)
	switch {
	case err != nil:
		return nil, err
	case !result.Finished && a.tab.Dialog() != nil:
		return nil, errors.New("a dialog holds the function. Listen for it first, with page.on('dialog')")
	case !result.Finished:
		return nil, errors.New("the page navigated or closed before the function returned")
	case len(result.JSON) > maxFile:
		return nil, fmt.Errorf("the result is over %d MB. Return less", maxFile>>20)
	}
	if f.Keep {
		return result.Handle, nil
	}
	return string(result.JSON), nil
}

func screenshot(a *asking, args shotArgs) (any, error) {
	byExtension := map[string]string{".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}
	format := cmp.Or(args.Type, byExtension[strings.ToLower(filepath.Ext(args.Path))], "png")
	if err := oneOf("type", format, "png", "jpeg", "webp"); err != nil {
		return nil, err
	}
	if q := args.Quality; q != nil && (format == "png" || *q < 0 || *q > 100) {
		return nil, errors.New("quality must be from 0 to 100, and the type jpeg or webp")
	}
	if current := a.tabs.Current(); current != a.tab {
		defer a.tabs.Select(current) // the tab comes to the front to be drawn
	}
	defer a.within(args.Timeout)()
	shot, err := a.tab.Screenshot(a.ctx, cdp.ScreenshotOptions{
		Target: args.Target, FullPage: args.FullPage, Clip: args.Clip, Format: format, Quality: args.Quality, Device: args.Scale != "css",
	})
	if err != nil {
		return nil, err
	}
	a.note(shot.Notes...)
	return a.hand(args.Path, shot.Image)
}

// hand gives the script a file's content, and saves it if there is a path.
func (a *asking) hand(path string, data []byte) (any, error) {
	if path != "" {
		if _, err := a.rules.Save(a.ctx, path, "", data); err != nil {
			return nil, err
		}
	}
	if len(data) <= maxFile {
		return data, nil
	}
	if path == "" {
		return nil, fmt.Errorf("the data is over %d MB. Give a path to save it to", maxFile>>20)
	}
	return []byte{}, nil
}

// mediaArgs has nil for a feature that stays, and "" for one that is reset.
type mediaArgs struct {
	Media, ColorScheme, ReducedMotion, ForcedColors, Contrast *string
}

func emulateMedia(a *asking, args mediaArgs) (any, error) {
	m := a.tab.Media()
	set := func(name string, feature, value *string, allowed ...string) error {
		if value == nil {
			return nil
		}
		*feature = *value
		return oneOf(name, *value, append(allowed, "")...)
	}
	if err := cmp.Or(
		set("media", &m.Type, args.Media, "screen", "print"),
		set("colorScheme", &m.ColorScheme, args.ColorScheme, "light", "dark", "no-preference"),
		set("reducedMotion", &m.ReducedMotion, args.ReducedMotion, "reduce", "no-preference"),
		set("forcedColors", &m.ForcedColors, args.ForcedColors, "active", "none"),
		set("contrast", &m.Contrast, args.Contrast, "more", "no-preference"),
	); err != nil {
		return nil, err
	}
	return nil, a.tab.EmulateMedia(a.ctx, m)
}
