package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/storagestate"
	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/internal/step"
)

// webStorage is localStorage or sessionStorage, which have the same five tools.
type webStorage string

type keyArgs struct {
	Key string `arg:"key,required"`
}

type itemArgs struct {
	keyArgs
	Value string `arg:"value,required"`
}

func (area webStorage) spec(verb string, e effect, description string) spec {
	return spec{
		name: "browser_" + strings.ToLower(string(area)) + "_" + verb, title: string(area) + ": " + verb,
		effect: e, capability: capStorage, description: fmt.Sprintf(description, area),
	}
}

func (area webStorage) change(ctx context.Context, c *call, change cdp.StorageChange, method string, args ...any) error {
	p, err := c.page(ctx)
	if err != nil {
		return err
	}
	before, err := p.WebStorage(ctx, string(area))
	if err == nil {
		err = p.ChangeWebStorage(ctx, string(area), change)
	}
	if err != nil {
		return err
	}
	if len(change.Set) > 0 {
		c.resultf("Set %s in %s.", quote(change.Set[0].Name, 100), area)
	} else {
		removed := slices.DeleteFunc(before, func(item cdp.StorageItem) bool { return !change.Clear && !slices.Contains(change.Remove, item.Name) })
		c.resultf("Items removed: %d.", len(removed))
	}
	c.ran(step.Page.Then(string(area)).Do(method, args...))
	return nil
}

func (area webStorage) list(ctx context.Context, c *call, p *cdp.Page, _ *noArgs) error {
	p.NotePasswords(ctx)
	items, err := p.WebStorage(ctx, string(area))
	if err != nil {
		return err
	}
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = pair(c, item.Name, item.Value, maxListedValue)
	}
	listLines(c, lines, "This site's "+string(area)+" is empty.")
	c.ran(step.Page.Then(string(area)).Do("items"))
	return nil
}

func (area webStorage) get(ctx context.Context, c *call, p *cdp.Page, a *keyArgs) error {
	p.NotePasswords(ctx)
	items, err := p.WebStorage(ctx, string(area))
	if err != nil {
		return err
	}
	c.ran(step.Page.Then(string(area)).Do("getItem", a.Key))
	if i := slices.IndexFunc(items, func(item cdp.StorageItem) bool { return item.Name == a.Key }); i >= 0 {
		listLines(c, []string{pair(c, a.Key, items[i].Value, maxText)}, "")
		if len(items[i].Value) > maxText {
			c.resultf("Cut at %d of %d bytes. Use browser_evaluate with filename to save all of it.", maxText, len(items[i].Value))
		}
	} else {
		c.resultf("This site's %s has no key %s.", area, quote(a.Key, 100))
	}
	return nil
}

func (area webStorage) tools() []*tool {
	return []*tool{
		define(area.spec("list", reads, "List the page's %s."), onPage(area.list)),
		define(area.spec("get", reads, "Show one item of the page's %s."), onPage(area.get)),
		define(area.spec("set", changes, "Store an item in the page's %s."), func(ctx context.Context, c *call, a *itemArgs) error {
			return area.change(ctx, c, cdp.StorageChange{Set: []cdp.StorageItem{{Name: a.Key, Value: a.Value}}}, "setItem", a.Key, a.Value)
		}),
		define(area.spec("delete", changes, "Remove an item from the page's %s."), func(ctx context.Context, c *call, a *keyArgs) error {
			return area.change(ctx, c, cdp.StorageChange{Remove: []string{a.Key}}, "removeItem", a.Key)
		}),
		define(area.spec("clear", changes, "Empty the page's %s."), func(ctx context.Context, c *call, _ *noArgs) error {
			return area.change(ctx, c, cdp.StorageChange{Clear: true}, "clear")
		}),
	}
}

var saveStateTool = define(spec{
	name: "browser_storage_state", title: "Save the storage state", effect: reads, replaces: true, capability: capStorage,
	description: "Save cookies, local storage and IndexedDB to a file, to log in with later.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *toFile) error {
	state, err := tabs.StorageStateWithIndexedDB(ctx)
	if err != nil {
		return err
	}
	named, lost := tabs.MaskState(state)
	var data bytes.Buffer
	_ = plainjson.Write(&data, state, "  ") // plain data
	if err := c.attach(ctx, "Storage state", a.Filename, "json", data.Bytes()); err != nil {
		return err
	}
	c.Results = append(c.Results, state.Notes...)
	c.resultf("Cookies: %d. Origins with local storage: %d.", len(state.Cookies), len(state.Origins))
	if len(named) > 0 {
		c.resultf("A secret is saved by its name in %s. Load the file with the same --secrets.", quote(strings.Join(named, ", "), 300))
	}
	if len(lost) > 0 {
		c.resultf("A password or secret is masked in %s, which therefore cannot be restored.", quote(strings.Join(lost, ", "), 300))
	}
	options := step.With("path", cmp.Or(a.Filename, "storage-state.json"))
	if slices.ContainsFunc(state.Origins, func(o cdp.OriginState) bool { return len(o.IndexedDB) > 0 }) {
		options = options.And("indexedDB", true)
	}
	c.ran(step.Context.Do("storageState", options))
	return nil
}))

type loadStateArgs struct {
	Filename string `arg:"filename,required" help:"From browser_storage_state or Playwright"`
}

var loadStateTool = define(spec{
	name: "browser_set_storage_state", title: "Load a storage state", effect: changes, capability: capStorage,
	description: "Replace all cookies, local storage and IndexedDB with those of a file.",
}, func(ctx context.Context, c *call, a *loadStateArgs) error {
	path, err := c.files(ctx).Readable(a.Filename)
	if err != nil {
		return err
	}
	state, err := storagestate.Read(path)
	if err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	tabs, err := c.context(ctx)
	if err != nil {
		return err
	}
	if err := tabs.SetStorageState(ctx, state); err != nil {
		return err
	}
	c.resultf("Loaded the storage state. Cookies: %d. Origins: %d. Navigate for a page to use it.", len(state.Cookies), len(state.Origins))
	c.ran(step.Context.Do("setStorageState", a.Filename))
	return nil
})
