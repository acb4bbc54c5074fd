package script

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/storagestate"
	"github.com/axwright/axwright/internal/plainjson"
)

type cookieArgs struct {
	URLs    []string     `json:"urls"`
	Cookies []cdp.Cookie `json:"cookies"`
}

type dialogArgs struct {
	ID     int     `json:"id"`
	Accept bool    `json:"accept"`
	Text   *string `json:"text"`
}

type switchArgs struct {
	On bool `json:"on"`
}

type fileArgs struct {
	ID   string `json:"id"`
	Path string `json:"path"`
}

type stateArgs struct {
	Path      string          `json:"path"`
	State     json.RawMessage `json:"state"` // in place of a path to load
	IndexedDB bool            `json:"indexedDB"`
}

func contextOperations() map[string]operation {
	table := map[string]operation{
		"pages": anyTime(onContext("", func(a *asking, _ none) (any, error) {
			ids := []int{}
			for _, p := range a.tabs.Tabs() {
				ids = append(ids, a.pageID(p))
			}
			return ids, nil
		})),
		"newPage": onContext("tab_new", func(a *asking, _ none) (any, error) {
			if current := a.tabs.Current(); current != nil {
				defer a.tabs.Select(current) // only bringToFront changes the tab that tools act on
			}
			p, err := a.tabs.NewTab(a.ctx, "")
			return a.pageID(p), err
		}),
		"front": onPage("tab_select", func(a *asking, _ none) (any, error) { a.tabs.Select(a.tab); return nil, nil }),
		"close": onPage("tab_close", func(a *asking, _ none) (any, error) { return nil, a.tabs.CloseTab(a.ctx, a.tab) }),

		"listen": anyTime(onContext("", func(a *asking, args textArgs) (any, error) {
			if tool := eventTool(args.Text); tool != "" {
				if err := a.rules.Permit(tool); err != nil {
					return nil, err
				}
			}
			if args.Text == "websocket" {
				a.subscription.WatchSockets()
			}
			return nil, nil
		})),
		"dialogs": anyTime(onPage("handle_dialog", func(a *asking, args switchArgs) (any, error) {
			a.subscription.AnswersDialogs(a.tab, args.On)
			return nil, nil
		})),
		"answer": anyTime(onContext("handle_dialog", func(a *asking, args dialogArgs) (any, error) {
			d, ok := lookUp(a.Engine, a.things.dialogs, args.ID, true)
			if !ok {
				return nil, errors.New("the dialog has been answered already")
			}
			return nil, a.subscription.Answer(a.ctx, d, args.Accept, args.Text)
		})),
		"download": onContext("", saveDownload),

		"cookies": onContext("cookie_list", func(a *asking, args cookieArgs) (any, error) {
			cookies, err := a.tabs.Cookies(a.ctx)
			return slices.DeleteFunc(append([]cdp.Cookie{}, cookies...), func(c cdp.Cookie) bool {
				return len(args.URLs) > 0 && !slices.ContainsFunc(args.URLs, c.SentTo)
			}), err
		}),
		"addCookies": onContext("cookie_set", func(a *asking, args cookieArgs) (any, error) { return nil, a.tabs.SetCookies(a.ctx, args.Cookies) }),
		"clearCookies": onContext("cookie_clear", func(a *asking, _ none) (any, error) {
			return a.tabs.DeleteCookies(a.ctx, func(cdp.Cookie) bool { return true })
		}),
		"deleteCookies": onContext("cookie_delete", func(a *asking, args cookieArgs) (any, error) {
			return a.tabs.DeleteCookies(a.ctx, func(c cdp.Cookie) bool {
				return slices.ContainsFunc(args.Cookies, func(o cdp.Cookie) bool { return o.Name == c.Name && o.Domain == c.Domain && o.Path == c.Path })
			})
		}),
		"storageState": onContext("storage_state", func(a *asking, args stateArgs) (any, error) {
			collect := a.tabs.StorageState
			if args.IndexedDB {
				collect = a.tabs.StorageStateWithIndexedDB
			}
			state, err := collect(a.ctx)
			a.note(state.Notes...)
			if err != nil || args.Path == "" {
				return state, err
			}
			return state, saveState(a, state, args.Path)
		}),
		"setStorageState": onContext("set_storage_state", func(a *asking, args stateArgs) (any, error) {
			state, err := loadState(a, args)
			if err != nil {
				return nil, err
			}
			return nil, a.tabs.SetStorageState(a.ctx, state)
		}),
		"offline": onContext("network_state_set", func(a *asking, args switchArgs) (any, error) { return nil, a.tabs.SetOffline(a.ctx, args.On) }),
	}
	for area, tool := range map[string]string{"localStorage": "localstorage", "sessionStorage": "sessionstorage"} {
		table[area+".items"] = onPage(tool+"_list", func(a *asking, _ none) (any, error) { return a.tab.WebStorage(a.ctx, area) })
		table[area+".set"] = onPage(tool+"_set", func(a *asking, item cdp.StorageItem) (any, error) {
			return nil, a.tab.ChangeWebStorage(a.ctx, area, cdp.StorageChange{Set: []cdp.StorageItem{item}})
		})
		table[area+".remove"] = onPage(tool+"_delete", func(a *asking, args textArgs) (any, error) {
			return nil, a.tab.ChangeWebStorage(a.ctx, area, cdp.StorageChange{Remove: []string{args.Text}})
		})
		table[area+".clear"] = onPage(tool+"_clear", func(a *asking, _ none) (any, error) {
			return nil, a.tab.ChangeWebStorage(a.ctx, area, cdp.StorageChange{Clear: true})
		})
	}
	return table
}

func loadState(a *asking, args stateArgs) (cdp.StorageState, error) {
	if args.State != nil {
		return storagestate.Parse(string(args.State))
	}
	paths, err := a.rules.Readable([]string{args.Path})
	if err != nil {
		return cdp.StorageState{}, err
	}
	return storagestate.Read(paths[0])
}

// saveState writes a state with its secrets masked, as browser_storage_state does.
func saveState(a *asking, state cdp.StorageState, path string) error {
	_, lost := a.tabs.MaskState(state)
	var data bytes.Buffer
	_ = plainjson.Write(&data, state, "  ") // plain data
	if _, err := a.rules.Save(a.ctx, path, "", data.Bytes()); err != nil {
		return err
	}
	if len(lost) > 0 {
		a.note("These values held a secret and are masked, so loading the file will not restore them: " + axtree.Inline(axtree.Clip(strings.Join(lost, ", "), 300)))
	}
	return nil
}

// maxDownload is the largest download that a script may copy. Larger ones still reach the output folder.
const maxDownload = 256 << 20

func saveDownload(a *asking, args fileArgs) (any, error) {
	path, _ := lookUp(a.Engine, a.things.downloads, args.ID, false)
	data, err := readFile(path, maxDownload)
	if errors.Is(err, os.ErrNotExist) {
		return nil, errors.New("the download has failed, or its file has been removed")
	} else if err != nil {
		return nil, err
	}
	return a.rules.Save(a.ctx, args.Path, "download", data)
}

func readFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MB", filepath.Base(path), limit>>20)
	}
	return data, err
}
