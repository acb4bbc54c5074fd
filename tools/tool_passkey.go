package tools

import (
	"context"

	"github.com/axwright/axwright/cdp"
)

type passkeyArgs struct {
	Action string `arg:"action" enum:"enable,list,clear,disable" default:"enable"`
}

const maxPasskeysListed = 20

var passkeyTool = define(spec{
	name: "browser_passkey", title: "Virtual passkeys", effect: changes, capability: capDevtools, export: exporting.byHand,
	description: "A virtual authenticator for all tabs. Enable it, then use the page's own buttons to register a passkey and sign in.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *passkeyArgs) (err error) {
	switch a.Action {
	case "enable", "disable":
		err = tabs.SetAuthenticator(ctx, a.Action == "enable")
	case "clear":
		err = tabs.ClearPasskeys(ctx)
	}
	if err != nil {
		return err
	}
	keys, on := tabs.Passkeys()
	state := "off"
	if on {
		state = "on"
	}
	c.resultf("The authenticator is %s, and has %s.", state, plural(len(keys), "passkey"))
	for _, key := range keys[max(len(keys)-maxPasskeysListed, 0):] {
		c.resultf("- %s for %s, signature count %d", quote(key.User, 60), inline(key.Site, 60), key.SignCount)
	}
	return nil
}))
