package main

import (
	"fmt"
	"slices"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/storagestate"
)

type storageFlags struct {
	StorageState string `group:"Browser" placeholder:"FILE" help:"Cookies and local storage that every session starts with, as browser_storage_state and Playwright save them."`
}

func (f *storageFlags) configure(s *setup) error {
	// browser_verify_request may ask for a body after the page has moved on.
	s.pool.Browser.Storage.KeepBodies = slices.Contains(s.tools.Capabilities, "testing")
	var state cdp.StorageState
	var err error
	switch inline := s.cli.sources.File.StorageState; {
	case f.StorageState != "":
		state, err = storagestate.Read(f.StorageState)
	case inline != nil:
		state, err = storagestate.Parse(string(inline))
	default:
		return nil
	}
	if err != nil {
		return fmt.Errorf("--storage-state: %w", err)
	}
	s.pool.Browser.Storage.State = &state
	return nil
}
