//go:build apps && compat

package apps

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/dev/compat/differ"
	"github.com/axwright/axwright/internal/dev/peers"
)

// selectorTours are the pages on which selectors are compared. With a user, the first is where to sign in.
var selectorTours = []struct {
	app   *application
	user  string
	paths []string
	ready string // a text that shows once a page's scripts have drawn it
}{
	{app: &django, user: "admin", paths: []string{"/admin/login/", "/admin/shop/product/?q=vase", "/admin/shop/product/add/"}},
	{app: &gitea, user: "tester", paths: []string{"/user/login", "/tester/garden", "/tester/garden/issues/1"}},
	{app: &tiddlywiki, paths: []string{"/", "/#%24%3A%2FControlPanel"}},
	{app: &nodered, paths: []string{"/"}, ready: "read file"},
}

func TestSelectors(t *testing.T) {
	s := newSuite(t)
	for _, tour := range selectorTours {
		t.Run(tour.app.name, func(t *testing.T) {
			site := (&instance{t: t, app: tour.app, cache: s.Cache}).get(t)
			server := func(command string, args ...string) differ.Server {
				client, err := mcpclient.Start(t.Context(), mcpclient.Options{Command: command, Dir: t.TempDir(),
					Args: append(args, "--caps", "testing", "--viewport-size", "1280x720", "--snapshot-mode", "none")})
				must(t, err)
				t.Cleanup(func() { _ = client.Close() })
				return differ.Server{T: t, Client: client}
			}
			c := differ.Comparison{
				Ours: server(s.Binary, "--headless", "--isolated", "--executable-path", s.Browser),
				Peer: server("node", peers.PlaywrightArgs(filepath.Join(s.Cache, peer), s.Browser)...),
			}
			both := func(script string, args ...any) {
				c.Ours.Run(fmt.Sprintf(script, args...), nil)
				c.Peer.Run(fmt.Sprintf(script, args...), nil)
			}
			for i, path := range tour.paths {
				both("await page.goto(%q); await page.getByText(%q).first().waitFor({ state: 'attached' })", site.url+path, tour.ready)
				browsertest.Eventually(t, path+" is the same in both", func() bool { return c.Ours.Shape() == c.Peer.Shape() })
				c.Compare(uint64(i), 200)
				c.CheckLocators(uint64(i), 20)
				if i == 0 && tour.user != "" {
					both(`const field = page.locator('[type=password]');
						await page.locator('form').filter({ has: field }).getByRole('textbox').first().fill(%q);
						await field.fill(%q); await field.press('Enter'); await field.waitFor({ state: 'detached' })`, tour.user, password)
				}
			}
			c.Report()
		})
	}
}
