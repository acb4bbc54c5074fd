package injected

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/rpc"
)

var worldImport = regexp.MustCompile(`(?m)^import \{ (.*) \} from '\.\./world/`)

// lent lists the exports of world/ that the modules in ondemand/ import.
func lent() string {
	var names []string
	paths, _ := fs.Glob(files, "ondemand/*.js") // the pattern is valid
	for _, path := range paths {
		source, _ := files.ReadFile(path) // it is embedded
		for _, m := range worldImport.FindAllSubmatch(source, -1) {
			names = append(names, strings.Split(string(m[1]), ", ")...)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// onDemand is the script of ondemand/. It takes what the world has lent, and so runs once.
var onDemand = sync.OnceValue(func() string {
	return fmt.Sprintf("(() => {'use strict'; if (!axwright.lent) return;\nconst {%s} = axwright.lent;\ndelete axwright.lent;\n%s})()", lent(), mustAssemble("ondemand"))
})

// LoadOnDemand adds the entries that few documents need: those of audit.go, record.go and vitals.go.
func (c *Client) LoadOnDemand(ctx context.Context) error {
	ctx, cancel := c.Limit(ctx)
	defer cancel()
	r, err := c.SendOnDemand().Wait(ctx)
	if err == nil && r.ExceptionDetails != nil {
		err = ErrAbsent
	}
	return c.Translate(err)
}

// SendOnDemand is LoadOnDemand without waiting.
func (c *Client) SendOnDemand() rpc.Pending[runtime.EvaluateResult] {
	return rpc.Send(c.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: onDemand(), UniqueContextID: c.UniqueID})
}

// Region is a time zone and a locale.
type Region struct {
	Timezone string `json:"timezone"`
	Locale   string `json:"locale"`
}

// SpellRegion returns each part as the browser spells it, or empty if that does not know it.
func (c *Client) SpellRegion(r Region) Call[Region] { return call[Region](c, "spellRegion", r) }
