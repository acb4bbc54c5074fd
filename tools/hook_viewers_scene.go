package tools

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

// Input is a person's use of the mouse, the keyboard or the browser's own controls.
type Input = cdp.Input

// Scene is what a viewer sees of the current tab. Its text has been redacted, and
// its pointers stay the same until what they point to changes.
type Scene struct {
	URL string `json:"url"`
	// JPEG is in base64. It and its size are left out while the picture stays the same.
	JPEG   string  `json:"jpeg,omitempty"`
	Width  float64 `json:"width,omitempty"`
	Height float64 `json:"height,omitempty"`
	// Dialog is the type of the one that is open, and Default a prompt's answer.
	Dialog  string `json:"dialog,omitempty"`
	Message string `json:"message,omitempty"`
	Default string `json:"default,omitempty"`
	// Tabs is nil while the session has none.
	Tabs    *[]cdp.Tab `json:"tabs,omitempty"`
	Back    bool       `json:"back,omitempty"`
	Forward bool       `json:"forward,omitempty"`
	Loading bool       `json:"loading,omitempty"`
	Crashed bool       `json:"crashed,omitempty"`
	// Choosing is set while a file chooser is open, and Multiple if it takes several.
	Choosing bool `json:"choosing,omitempty"`
	Multiple bool `json:"multiple,omitempty"`
	// Picker and Copied are for the viewer that drives. Copied comes once.
	Picker *cdp.Picker `json:"picker,omitempty"`
	Copied string      `json:"copied,omitempty"`
}

const (
	// tabPause is how soon a session without a tab is looked at again.
	tabPause = 100 * time.Millisecond
	// maxShownText bounds what is copied, and a prompt's default.
	maxShownText = 100_000
)

var errNoTab = errors.New("the session has no tab")

// Drives reports whether this viewer has taken over.
func (v *Viewer) Drives() bool {
	v.viewers.mu.Lock()
	defer v.viewers.mu.Unlock()
	return v.viewers.driver == v
}

// Follow sends the scenes of whichever tab is current, until ctx ends. While the
// viewer drives, a tab that opens becomes the current one, as in a window.
func (v *Viewer) Follow(ctx context.Context, scenes chan<- Scene) {
	var last cdp.Scene
	var shown Scene
	send := func(now cdp.Scene) error {
		last, shown = now, v.redactScene(now, last, shown)
		select {
		case scenes <- shown:
		case <-ctx.Done():
		}
		return ctx.Err()
	}
	for first := true; ctx.Err() == nil; first = false {
		tabs := v.Session.Running()
		if tabs != nil && tabs.Current() != nil {
			if tabs.Watch(ctx, func(now cdp.Scene) error {
				if id := tabToShow(last.Tabs, now.Tabs); id != "" && v.Drives() {
					_ = tabs.Steer(ctx, Input{Kind: "tab", Text: id}) // it may have closed already
				}
				return send(now)
			}) == nil {
				continue
			}
		}
		if first || last.Tabs != nil {
			_ = send(cdp.Scene{}) // the loop ends with ctx
		}
		select { // a lost browser may be replaced
		case <-time.After(tabPause):
		case <-ctx.Done():
		}
	}
}

// tabToShow returns a tab that has just opened or, after one has closed, the current
// one: the browser draws only the tab in front, and has its own idea of which is next.
func tabToShow(before, now *[]cdp.Tab) (id string) {
	if before == nil || before == now {
		return ""
	}
	for _, tab := range *now {
		if !slices.ContainsFunc(*before, func(old cdp.Tab) bool { return old.ID == tab.ID }) || tab.Current && len(*now) < len(*before) {
			id = tab.ID
		}
	}
	return id
}

// redactScene reuses of shown what has not changed since last.
func (v *Viewer) redactScene(now, last cdp.Scene, shown Scene) Scene {
	text := func(s string, limit int) string { return axtree.Clip(v.Session.Redact(s), limit) }
	scene := Scene{
		URL: text(now.URL, 2000), Back: now.Back, Forward: now.Forward, Loading: now.Loading, Crashed: now.Crashed,
		Choosing: now.Choosing, Multiple: now.Multiple,
	}
	if f := now.Frame; f != nil && f != last.Frame {
		scene.JPEG, scene.Width, scene.Height = f.JPEG, f.Width, f.Height
	}
	if d := now.Dialog; d != nil {
		scene.Dialog, scene.Message, scene.Default = d.Type, text(d.Message, 1000), text(now.Default, maxShownText)
	}
	if now.Tabs == last.Tabs {
		scene.Tabs = shown.Tabs
	} else if now.Tabs != nil {
		tabs := slices.Clone(*now.Tabs)
		for i, tab := range tabs {
			tabs[i].Title, tabs[i].URL = text(tab.Title, 200), text(tab.URL, 200)
		}
		scene.Tabs = &tabs
	}
	if !v.Drives() {
		return scene
	}
	if now.Copied != nil && now.Copied != last.Copied {
		scene.Copied = text(*now.Copied, maxShownText)
	}
	if now.Picker == last.Picker {
		scene.Picker = shown.Picker
	} else if k := now.Picker; k != nil {
		scene.Picker = &cdp.Picker{Type: k.Type, Value: k.Value, Options: slices.Clone(k.Options)}
		for i, o := range k.Options {
			scene.Picker.Options[i].Label, scene.Picker.Options[i].Group = text(o.Label, 200), text(o.Group, 200)
		}
	}
	return scene
}

// Steer sends the input of the viewer that has taken over.
func (v *Viewer) Steer(ctx context.Context, in Input) error {
	if err := v.admit(ctx, in); err != nil {
		return err
	}
	tabs := v.Session.Running()
	if tabs == nil {
		return errNoTab
	}
	return tabs.Steer(ctx, in)
}

// ChooseFiles answers the file chooser for the viewer that has taken over. With no
// paths it cancels. The caller answers for the paths: no file policy applies.
func (v *Viewer) ChooseFiles(ctx context.Context, paths []string) error {
	if !v.Drives() {
		return errNotDriver
	}
	ctx, s, release, err := v.pool.Acquire(ctx, v.Session.Key())
	if err != nil {
		return err
	}
	defer release()
	tabs := s.Running()
	if s != v.Session || tabs == nil || tabs.Current() == nil {
		return errNoTab
	}
	_, err = tabs.Current().Upload(ctx, paths)
	return err
}
