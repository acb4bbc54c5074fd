package cdp

import (
	"github.com/axwright/axwright/cdp/keys"
	"github.com/axwright/axwright/internal/remedy"
)

// A browser has one clipboard for all its contexts. So pages say when they write
// to it, and no session may paste what another has copied.

// copiedBinding is the function through which the isolated world says so.
const copiedBinding = "axwrightCopied"

var errForeignClipboard = remedy.CopyOrType.Errorf("nothing was pasted: sessions share the browser's clipboard, and another one wrote to it last")

func init() {
	onSetUp(func(s *session) {
		if s.page.c.id != "" {
			s.addBinding(copiedBinding)
		}
	})
	onBinding(copiedBinding, func(s *session, _ string) { s.page.b.copier = s.page.c.id })
}

// checkPaste refuses a chord that would paste another session's text.
func (c *Context) checkPaste(chord keys.Chord) error {
	if chord.Pastes() && read(c.b, func() bool { return c.b.copier != "" && c.b.copier != c.id }) {
		return errForeignClipboard
	}
	return nil
}
