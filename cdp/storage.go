package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/storagestate"
	"github.com/axwright/axwright/internal/remedy"
)

// Storage is the state that every new context starts with.
type Storage struct {
	State *StorageState // nil for none
	// File stands for State, and is read again for each context.
	File string
	// KeepBodies keeps the latest response bodies outside the page, where they
	// outlive a navigation.
	KeepBodies bool
}

// contextStorage is what a context knows of its storage and its network. It is
// guarded by b.mu.
type contextStorage struct {
	origins   []string // of the documents that have been loaded, oldest first
	offline   bool
	originTab *Page
}

func (s *contextStorage) visit(address string) {
	if origin := storagestate.OriginOf(address); origin != "" {
		s.origins = slices.DeleteFunc(s.origins, func(o string) bool { return o == origin })
		s.origins = append(s.origins[max(len(s.origins)+1-storagestate.MaxOrigins, 0):], origin)
	}
}

// StorageChange is applied in the order of its fields.
type StorageChange struct {
	Clear  bool          `json:"clear"`
	Remove []string      `json:"remove"`
	Set    []StorageItem `json:"set"`
}

// The areas of web storage.
const (
	LocalStorage   = "localStorage"
	SessionStorage = "sessionStorage"
)

// WebStorage returns an area's items for the top document, by name.
func (p *Page) WebStorage(ctx context.Context, area string) (items []StorageItem, err error) {
	items, err = onTop(ctx, p, func(c *injected.Client) injected.Call[[]StorageItem] { return c.StorageItems(area) })
	return items, storageFailure(area, err)
}

// ChangeWebStorage changes an area of the top document.
func (p *Page) ChangeWebStorage(ctx context.Context, area string, change StorageChange) error {
	_, err := onTop(ctx, p, func(c *injected.Client) injected.Action {
		return c.ChangeStorage(area, change.Clear, change.Remove, change.Set)
	})
	return storageFailure(area, err)
}

func storageFailure(area string, err error) error {
	var refusal injected.ScriptError
	switch {
	case !errors.As(err, &refusal):
		return err
	case strings.Contains(string(refusal), "quota"):
		return fmt.Errorf("the site's %s is full, so nothing was stored. Remove items, or store less", area)
	}
	return remedy.OpenSite.Errorf("this page has no %s", area)
}

// knownOrigins returns the origins that may have local storage, sorted.
func (c *Context) knownOrigins() []string {
	return read(c.b, func() []string {
		// A borrowed browser's tabs were loaded before we came.
		for _, p := range c.pages {
			c.storage.visit(p.frames.main.url)
		}
		return slices.Sorted(slices.Values(c.storage.origins))
	})
}

// inOrigins runs work on a page of each origin: an open tab, or else the
// origin tab. It returns a note for each origin where that failed.
func (c *Context) inOrigins(ctx context.Context, origins []string, work func(origin string, p *Page) error) (notes []string, err error) {
	s := &originTab{c: c, home: c.home()}
	defer s.close(ctx)
	for _, origin := range origins {
		p, err := s.tabOf(ctx, origin)
		if err == nil {
			err = work(origin, p)
		}
		if ctx.Err() != nil || c.b.Lost() {
			return nil, cmp.Or(context.Cause(ctx), ErrLost)
		}
		if err != nil {
			notes = append(notes, fmt.Sprintf("The storage of %s was passed over: %v.", quoted(origin), err))
		}
	}
	return notes, nil
}

// StorageState returns the cookies of the current tab's context, and the local
// storage of the origins that this session has loaded.
func (c *Context) StorageState(ctx context.Context) (StorageState, error) {
	return c.storageState(ctx, false)
}

// StorageStateWithIndexedDB is StorageState with those origins' databases.
func (c *Context) StorageStateWithIndexedDB(ctx context.Context) (StorageState, error) {
	return c.storageState(ctx, true)
}

func (c *Context) storageState(ctx context.Context, indexedDB bool) (StorageState, error) {
	state := StorageState{Origins: []OriginState{}}
	var err error
	if state.Cookies, err = c.Cookies(ctx); err != nil {
		return state, err
	}
	failures, err := c.inOrigins(ctx, c.knownOrigins(), func(origin string, p *Page) error {
		items, err := p.WebStorage(ctx, LocalStorage)
		saved := OriginState{Origin: origin, LocalStorage: append([]StorageItem{}, items...)}
		if err == nil && indexedDB {
			var notes []string
			saved.IndexedDB, notes, err = p.databases(ctx, origin)
			state.Notes = append(state.Notes, notes...)
		}
		if len(saved.LocalStorage)+len(saved.IndexedDB) > 0 {
			state.Origins = append(state.Origins, saved)
		}
		return err
	})
	state.Notes = append(state.Notes, failures...)
	return state, err
}

// MaskState takes the secrets out of a state that is to leave the program. It
// returns the names of the entries that loading can put right again, given the
// same named secrets, and of those that it cannot.
func (c *Context) MaskState(state StorageState) (named, lost []string) {
	state.Rewrite(func(name, text string) string {
		masked := c.state.Redact(text)
		switch {
		case masked == text, slices.Contains(lost, name):
		case c.unmask(name, masked) == text:
			named = append(named, name)
		default:
			lost = append(lost, name)
		}
		return masked
	})
	return slices.Compact(named), lost
}

func (c *Context) unmask(_, text string) string {
	if !strings.Contains(text, Redacted) {
		return text
	}
	for _, name := range c.b.cfg.Guard.Secrets.Names() {
		value, _ := c.b.cfg.Guard.Secrets.Resolve(name)
		text = strings.ReplaceAll(text, Redacted+name+"</secret>", value)
	}
	return text
}

// SetStorageState replaces the cookies, the local storage and IndexedDB. What cannot be
// restored is reported as events.
func (c *Context) SetStorageState(ctx context.Context, state StorageState) error {
	state, err := state.Normalize()
	if err != nil {
		return err
	}
	if _, err := c.DeleteCookies(ctx, func(Cookie) bool { return true }); err != nil {
		return err
	}
	return c.addState(ctx, state, c.knownOrigins())
}

// addState stores a normal state, after it has emptied the given origins.
func (c *Context) addState(ctx context.Context, state StorageState, emptied []string) error {
	if err := c.checkProfile(c.home()); err != nil {
		return err
	}
	notes := slices.Clone(state.Notes)
	state.Rewrite(c.unmask)
	var expired []string
	for _, k := range state.Cookies {
		if k.Expired() {
			expired = append(expired, k.Name)
		}
	}
	if len(expired) > 0 {
		notes = append(notes, "These cookies of the storage state have expired: "+quotedList(expired)+".")
	}
	refused, err := c.putCookies(ctx, c.home(), slices.DeleteFunc(slices.Clone(state.Cookies), Cookie.Expired))
	if err != nil {
		return err
	}
	if len(refused) > 0 {
		notes = append(notes, "The browser refused these cookies of the storage state: "+quotedList(refused)+"; "+cookieRules+".")
	}
	items, databases := map[string][]StorageItem{}, map[string][]storagestate.Database{}
	origins := slices.Clone(emptied)
	for _, o := range state.Origins {
		items[o.Origin], origins = append(items[o.Origin], o.LocalStorage...), append(origins, o.Origin)
		databases[o.Origin] = append(databases[o.Origin], o.IndexedDB...)
	}
	slices.Sort(origins)
	failures, err := c.inOrigins(ctx, slices.Compact(origins), func(origin string, p *Page) error {
		empty := slices.Contains(emptied, origin)
		err := p.ChangeWebStorage(ctx, LocalStorage, StorageChange{Clear: empty, Set: items[origin]})
		// In a person's own browser, databases may hold their only copy of something.
		if err == nil && (len(databases[origin]) > 0 || empty && !c.Borrowed()) {
			err = p.replaceDatabases(ctx, origin, databases[origin])
		}
		return err
	})
	c.b.update(func() {
		for _, note := range append(notes, failures...) {
			c.emit(Event{Kind: Notice, Text: note})
		}
	})
	return err
}

// loadStorage runs once for a new context, before its first use.
func (c *Context) loadStorage(ctx context.Context) error {
	var state StorageState
	var err error
	switch from := c.b.cfg.Storage; {
	case from.File != "":
		state, err = storagestate.Read(from.File)
	case from.State != nil:
		state, err = from.State.Normalize()
	default:
		return nil
	}
	if err == nil {
		err = c.addState(ctx, state, nil)
	}
	if err != nil {
		return fmt.Errorf("loading the storage state: %w", err)
	}
	return nil
}

// keptBodies is how many bytes a tab keeps for Storage.KeepBodies.
const keptBodies = 8 << 20

// setUpStorage runs under b.mu for each paused tab, frame and worker.
func (s *session) setUpStorage() {
	if s.page.b.cfg.Storage.KeepBodies && s.target == s.page.id {
		rpc.Send(s.Session, network.ConfigureDurableMessages, network.ConfigureDurableMessagesParams{
			MaxTotalBufferSize: new(int64(keptBodies)), MaxResourceBufferSize: new(int64(keptBodies / 4)),
		})
	}
}
