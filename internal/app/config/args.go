package config

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// variadic are the flags after which Playwright MCP takes several values.
var variadic = []string{"--allowed-hosts", "--cdp-header", "--grant-permissions", "--init-page", "--init-script", "--remote-header"}

// Spread rewrites "--init-script a b" as "--init-script a --init-script b". It
// stops at a command, after which a bare word may be the command's argument.
func Spread(model *kong.Application, args []string) []string {
	var spread []string
	var open string // the variadic flag that further words belong to
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--" || slices.ContainsFunc(model.Children, func(n *kong.Node) bool { return n.Name == arg }):
			return append(spread, args[i:]...)
		case !strings.HasPrefix(arg, "-") && open != "":
			spread = append(spread, open, arg)
			continue
		}
		spread, open = append(spread, arg), ""
		takesValue := slices.ContainsFunc(allFlags(model.Node), func(f *kong.Flag) bool { return "--"+f.Name == arg && !f.IsBool() })
		if takesValue && i+1 < len(args) {
			i++
			spread = append(spread, args[i])
			if slices.Contains(variadic, arg) {
				open = arg
			}
		}
	}
	return spread
}
