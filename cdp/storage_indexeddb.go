package cdp

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/storage"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/storagestate"
)

// maxIndexedDB is the most that a storage state keeps of one origin's databases.
const maxIndexedDB = 8 << 20

// databases returns the top document's IndexedDB, and notes on what it lacks.
func (p *Page) databases(ctx context.Context, origin string) (list []storagestate.Database, notes []string, err error) {
	dump, err := onTop(ctx, p, func(c *injected.Client) injected.Call[injected.IndexedDB] { return c.ReadIndexedDB(maxIndexedDB) })
	switch {
	case err != nil:
		return nil, nil, err
	case dump.JSON == "":
		return nil, []string{fmt.Sprintf("The IndexedDB of %s is over %d MB, and was left out.", quoted(origin), maxIndexedDB>>20)}, nil
	case len(dump.Lost) > 0:
		notes = []string{fmt.Sprintf("The IndexedDB of %s has values that a storage state cannot hold, which are saved empty: %s.", quoted(origin), quotedList(dump.Lost))}
	}
	return list, notes, json.Unmarshal([]byte(dump.JSON), &list)
}

// replaceDatabases replaces the IndexedDB of the top document's origin.
func (p *Page) replaceDatabases(ctx context.Context, origin string, list []storagestate.Database) error {
	// Unlike deleteDatabase, this does not wait for open tabs to let go.
	limited, cancel := p.withLongTimeout(ctx)
	defer cancel()
	_, err := rpc.Call(limited, p.session.Session, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: "indexeddb"})
	if err != nil || len(list) == 0 {
		return err
	}
	text, err := json.Marshal(list)
	if err == nil {
		_, err = onTop(ctx, p, func(c *injected.Client) injected.Action { return c.WriteIndexedDB(string(text)) })
	}
	return err
}
