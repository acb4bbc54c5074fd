// Package storagestate reads and checks cookies, local storage and IndexedDB in Playwright's file format.
package storagestate

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/remedy"
	"github.com/axwright/axwright/internal/textfile"
)

// State is cookies and local storage, in Playwright's file format.
type State struct {
	Cookies []Cookie      `json:"cookies"`
	Origins []OriginState `json:"origins"`
	// Notes say what the state leaves out.
	Notes []string `json:"-"`
}

// OriginState is one origin's local storage and IndexedDB.
type OriginState struct {
	Origin       string     `json:"origin"`
	LocalStorage []Item     `json:"localStorage"`
	IndexedDB    []Database `json:"indexedDB,omitempty"`
}

// Item is an entry of local or session storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// MaxOrigins bounds the origins whose local storage is saved and restored.
const MaxOrigins = 500

const maxCookies = 10_000

// OriginOf returns the origin of a web address as a browser writes it, or "".
func OriginOf(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return ""
	}
	port := ":80"
	if u.Scheme == "https" {
		port = ":443"
	}
	return u.Scheme + "://" + strings.ToLower(strings.TrimSuffix(u.Host, port))
}

func quoted(text string) string { return axtree.Quote(axtree.Clip(text, 200)) }

// Rewrite changes each name and value in place. change also gets the entry's name.
func (s State) Rewrite(change func(entry, text string) string) {
	for i, k := range s.Cookies {
		s.Cookies[i].Name, s.Cookies[i].Value = change(k.Name, k.Name), change(k.Name, k.Value)
	}
	for _, o := range s.Origins {
		for i, item := range o.LocalStorage {
			o.LocalStorage[i] = Item{change(item.Name, item.Name), change(item.Name, item.Value)}
		}
		for _, d := range o.IndexedDB {
			d.rewrite(change)
		}
	}
}

// Normalize returns a copy that has been checked, so that a bad state changes nothing.
func (s State) Normalize() (State, error) {
	if len(s.Cookies) > maxCookies || len(s.Origins) > MaxOrigins {
		return s, fmt.Errorf("a storage state can have %d cookies and %d origins", maxCookies, MaxOrigins)
	}
	s.Cookies, s.Origins = slices.Clone(s.Cookies), slices.Clone(s.Origins)
	for i, k := range s.Cookies {
		var err error
		if s.Cookies[i], err = k.Normalize(); err != nil {
			return s, fmt.Errorf("cookie %d (%s): %w", i+1, quoted(k.Name), err)
		}
	}
	for i, o := range s.Origins {
		s.Origins[i].LocalStorage, s.Origins[i].IndexedDB = slices.Clone(o.LocalStorage), cloneDatabases(o.IndexedDB)
		if s.Origins[i].Origin = OriginOf(o.Origin); s.Origins[i].Origin == "" {
			return s, fmt.Errorf("origin %d must look like https://example.com, not %s", i+1, quoted(o.Origin))
		}
	}
	return s, nil
}

// Read reads and checks a file. Its errors name the file.
func Read(path string) (State, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return State{}, err
	}
	state, err := Parse(text)
	if err != nil {
		return state, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// Parse reads and checks the JSON of a storage state.
func Parse(text string) (State, error) {
	const form = `A storage state is {"cookies": […], "origins": […]}`
	var file struct {
		Cookies     []Cookie          `json:"cookies"`
		Origins     []OriginState     `json:"origins"`
		Credentials []json.RawMessage `json:"credentials"`
	}
	err := json.Unmarshal([]byte(text), &file)
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return State{}, remedy.StorageStateForm.Errorf("line %d is not valid JSON. %s", line(e.Offset), form)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && e.Field != "" {
		return State{}, fmt.Errorf("line %d: %s cannot be a JSON %s", line(e.Offset), e.Field, e.Value)
	}
	if err != nil || file.Cookies == nil && file.Origins == nil && strings.Join(strings.Fields(text), "") != "{}" {
		return State{}, remedy.StorageStateForm.Errorf("it has no cookies and no origins. %s", form)
	}
	state := State{Cookies: file.Cookies, Origins: file.Origins}
	if len(file.Credentials) > 0 {
		state.Notes = append(state.Notes, "The storage state's credentials were not restored: only cookies, local storage and IndexedDB are.")
	}
	return state.Normalize()
}
