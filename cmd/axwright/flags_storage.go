package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/storagestate"
)

type storageFlags struct {
	StorageState string `group:"Browser" placeholder:"FILE" help:"Cookies, local storage and IndexedDB that every session starts with, as browser_storage_state and Playwright save them."`
}

func (f *storageFlags) configure(s *setup) error {
	// browser_verify_request may ask for a body after the page has moved on.
	s.pool.Browser.Storage.KeepBodies = slices.Contains(s.tools.Capabilities, "testing")
	var err error
	switch inline := s.cli.sources.File.StorageState; {
	case f.StorageState != "":
		s.pool.Browser.Storage.File = f.StorageState
		if _, missing := os.Stat(f.StorageState); errors.Is(missing, fs.ErrNotExist) {
			s.log.Warn().Str("file", f.StorageState).Msg("the --storage-state file is not there yet, and no browser can start until it is")
			return nil
		}
		_, err = storagestate.Read(f.StorageState)
	case inline != nil:
		var state cdp.StorageState
		state, err = storagestate.Parse(string(inline))
		s.pool.Browser.Storage.State = &state
	}
	if err != nil {
		return fmt.Errorf("--storage-state: %w", err)
	}
	return nil
}
