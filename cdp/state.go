package cdp

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/textfile"
)

// StorageState is cookies and local storage, in Playwright's file format.
type StorageState struct {
	Cookies []Cookie      `json:"cookies"`
	Origins []OriginState `json:"origins"`
	// Notes say what the state leaves out.
	Notes []string `json:"-"`
}

// OriginState is one origin's local storage.
type OriginState struct {
	Origin       string        `json:"origin"`
	LocalStorage []StorageItem `json:"localStorage"`
}

const maxStateCookies = 10_000

// rewrite changes each name and value in place. change also gets the entry's name.
func (s StorageState) rewrite(change func(entry, text string) string) {
	for i, k := range s.Cookies {
		s.Cookies[i].Name, s.Cookies[i].Value = change(k.Name, k.Name), change(k.Name, k.Value)
	}
	for _, o := range s.Origins {
		for i, item := range o.LocalStorage {
			o.LocalStorage[i] = StorageItem{change(item.Name, item.Name), change(item.Name, item.Value)}
		}
	}
}

// normal returns a copy that has been checked, so that a bad state changes nothing.
func (s StorageState) normal() (StorageState, error) {
	if len(s.Cookies) > maxStateCookies || len(s.Origins) > maxOrigins {
		return s, fmt.Errorf("a storage state can have %d cookies and %d origins", maxStateCookies, maxOrigins)
	}
	s.Cookies, s.Origins = slices.Clone(s.Cookies), slices.Clone(s.Origins)
	for i, k := range s.Cookies {
		var err error
		if s.Cookies[i], err = k.normal(); err != nil {
			return s, fmt.Errorf("cookie %d (%s): %w", i+1, quoted(k.Name), err)
		}
	}
	for i, o := range s.Origins {
		s.Origins[i].LocalStorage = slices.Clone(o.LocalStorage)
		if s.Origins[i].Origin = originOf(o.Origin); s.Origins[i].Origin == "" {
			return s, fmt.Errorf("origin %d must look like https://example.com, not %s", i+1, quoted(o.Origin))
		}
	}
	return s, nil
}

// ReadStorageState reads and checks a file. Its errors name the file.
func ReadStorageState(path string) (StorageState, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return StorageState{}, err
	}
	state, err := ParseStorageState(text)
	if err != nil {
		return state, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// ParseStorageState reads and checks the JSON of a storage state.
func ParseStorageState(text string) (StorageState, error) {
	const form = `A storage state is {"cookies": […], "origins": […]}, as browser_storage_state and Playwright write it`
	var file struct {
		Cookies []Cookie `json:"cookies"`
		Origins []struct {
			OriginState
			IndexedDB []json.RawMessage `json:"indexedDB"`
		} `json:"origins"`
		Credentials []json.RawMessage `json:"credentials"`
	}
	err := json.Unmarshal([]byte(text), &file)
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return StorageState{}, fmt.Errorf("line %d is not valid JSON. %s", line(e.Offset), form)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && e.Field != "" {
		return StorageState{}, fmt.Errorf("line %d: %s cannot be a JSON %s", line(e.Offset), strings.ReplaceAll(e.Field, "OriginState.", ""), e.Value)
	}
	if err != nil || file.Cookies == nil && file.Origins == nil && strings.Join(strings.Fields(text), "") != "{}" {
		return StorageState{}, errors.New("it has no cookies and no origins. " + form)
	}
	state := StorageState{Cookies: file.Cookies}
	for _, o := range file.Origins {
		state.Origins = append(state.Origins, o.OriginState)
		if len(o.IndexedDB) > 0 {
			state.Notes = append(state.Notes, fmt.Sprintf("The storage state's IndexedDB of %s was not restored: only cookies and local storage are.", quoted(o.Origin)))
		}
	}
	if len(file.Credentials) > 0 {
		state.Notes = append(state.Notes, "The storage state's credentials were not restored: only cookies and local storage are.")
	}
	return state.normal()
}
