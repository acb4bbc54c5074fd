package script

import (
	"encoding/json"
	"errors"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/textfile"
)

type headerArgs struct {
	Headers map[string]string `json:"headers"`
}

type permissionArgs struct {
	Names  []string `json:"names"`
	Origin string   `json:"origin"`
}

type positionArgs struct {
	At *cdp.Position `json:"at"`
}

type clockArgs struct {
	Change cdp.ClockChange `json:"change"`
	MS     int64           `json:"ms"`
}

type returnArgs struct {
	ID    int             `json:"id"`
	Value json.RawMessage `json:"value"`
	Error *string         `json:"error"`
}

// emulationOperations change what pages see. Those that name no page are for the whole context.
func emulationOperations() map[string]operation {
	return map[string]operation{
		"headers": onContext("route", func(a *asking, args headerArgs) (any, error) {
			return nil, a.tabs.SetHeaders(a.ctx, a.tab, args.Headers)
		}),
		"position": onContext("evaluate", func(a *asking, args positionArgs) (any, error) { return nil, a.tabs.SetPosition(a.ctx, args.At) }),
		"grant": onContext("evaluate", func(a *asking, args permissionArgs) (any, error) {
			return nil, a.tabs.GrantPermissions(a.ctx, args.Names, args.Origin)
		}),
		"revoke": onContext("evaluate", func(a *asking, _ none) (any, error) { return nil, a.tabs.ClearPermissions(a.ctx) }),
		"clock": onContext("evaluate", func(a *asking, args clockArgs) (any, error) {
			return nil, a.tabs.ChangeClock(a.ctx, args.Change, args.MS)
		}),
		"initScript": onContext("evaluate", func(a *asking, args textArgs) (any, error) { return nil, a.tabs.AddInitScript(a.ctx, a.tab, args.Text) }),
		// The text goes to a page, as an upload's does.
		"source": onContext("evaluate file_upload", func(a *asking, args fileArgs) (any, error) {
			paths, err := a.rules.Readable([]string{args.Path})
			if err != nil {
				return nil, err
			}
			return textfile.Read(paths[0])
		}),
		"expose": onContext("evaluate", func(a *asking, args textArgs) (any, error) { return nil, a.tabs.Expose(a.ctx, a.tab, args.Text) }),
		"return": anyTime(onContext("", func(a *asking, args returnArgs) (any, error) {
			call, ok := lookUp(a.Engine, a.things.calls, args.ID, true)
			if !ok {
				return nil, errors.New("the call has been answered already")
			}
			call.Return(args.Value, args.Error)
			return nil, nil
		})),
	}
}
