//go:build apps

package apps

import (
	"os/exec"
	"path/filepath"
)

var wordpress = application{
	name: "wordpress",
	debian: []string{
		"wordpress", "wordpress-theme-twentytwentythree", "libjs-cropper", "libjs-underscore", "php-getid3",
		"php8.2-cli", "php8.2-common", "php8.2-mysql", "php8.2-opcache", "libargon2-1", "libsodium23",
		"mariadb-server-core", "libaio1", "libnuma1", "liburing2",
	},
	command: func(s *site) *exec.Cmd { return wordpressCommand(s, "sh", "serve.sh", "127.0.0.1:"+s.port) },
	warm:    []string{"/wp-login.php", "/", "/?rest_route=/wp/v2/posts"},
	jobs: []job{
		{"publish", publishPost, postHas("Lentil soup", "publish: Soak the lentils. Boil them. <h2>Serving</h2> (Uncategorized)")},
		{"edit", reorderPost, postHas("Flatbread", "publish: <strong>Knead the dough.</strong> Bake for ten minutes. (bread, Recipes, Uncategorized)")},
		{"list", tidyPosts, postHas("Winter %", "trash: Soup and stew. (Uncategorized)\ndraft: Closed on Mondays. (Uncategorized)")},
	},
}

func wordpressCommand(s *site, program string, args ...string) *exec.Cmd {
	cmd := s.command(program, args...)
	libraries, err := filepath.Glob(filepath.Join(s.debianRoot(), "usr", "lib", "*-linux-gnu"))
	must(s.t, err)
	cmd.Env = append(cmd.Env, "DEBIAN_ROOT="+s.debianRoot(), "LD_LIBRARY_PATH="+libraries[0],
		"PHPRC="+s.data, "PHP_INI_SCAN_DIR=", "WP_URL="+s.url, "WP_PASSWORD="+password)
	return cmd
}

// postHas checks the status, content and terms of the posts whose title is like a pattern.
func postHas(title, want string) func(*site) error {
	return func(s *site) error {
		got, err := wordpressCommand(s, filepath.Join(s.debianRoot(), "usr", "bin", "php8.2"), "posts.php", title).Output()
		return same(string(got), want, err)
	}
}

// signInToWordPress ends in the list of posts.
func signInToWordPress(a *agent) {
	a.open("/wp-admin/edit.php", shows("Username or Email Address"))
	a.signIn("admin", "Log In", shows("Flatbread"))
}

func publishPost(a *agent) {
	signInToWordPress(a)
	a.click(named("link", "Add New").Within(role("main")), shows("Add title"), shows("Add default block"))
	a.fill(named("textbox", "Add title"), "Lentil soup")
	a.click(named("button", "Add default block"), shows("Empty block"))
	a.either(func() {
		a.fill(text("Empty block"), "Soak the lentils.\nBoil them.", shows("Boil them."), gone(shows("lentils.Boil")))
	}, "the line break is lost", func() {
		a.fill(exactly("Paragraph block"), "Soak the lentils.")
		a.press("Enter", shows("Empty block"))
		a.fill(text("Empty block"), "Boil them.")
	})
	a.click(named("button", "Toggle block inserter"), shows("Preformatted"))
	a.fill(role("searchbox"), "heading", gone(shows("Preformatted")))
	a.click(named("option", "Heading"), shows("Block: Heading"))
	a.fill(exactly("Block: Heading"), "Serving")
	publish := called("button", "Publish")
	a.click(publish.Within(named("region", "Editor top bar")), shows("Are you ready to publish?"))
	a.click(publish.Within(named("region", "Editor publish")), shows("is now live"))
}

func reorderPost(a *agent) {
	signInToWordPress(a)
	categories := called("button", "Categories")
	a.click(named("link", "“Flatbread” (Edit)"), shows("Knead the dough."), showsLine(categories, "h2 button").saying("Categories"))
	a.click(categories, shows("Recipes"))
	a.click(named("checkbox", "Recipes"))
	a.click(called("button", "Tags"), shows("Separate with commas"))
	a.submit(named("combobox", "Add New Tag"), "bread", shows("Remove Tag"))
	a.click(text("Knead the dough."), shows("Move up"))
	a.press("ControlOrMeta+a")
	bold := named("button", "Bold")
	a.click(bold, showsLine(bold.And(attr("pressed")), "[aria-label=Bold][aria-pressed=true]"))
	up := named("button", "Move up")
	a.click(up, showsLine(up.And(attr("disabled")), "[aria-label='Move up'][aria-disabled=true]"))
	a.click(named("button", "Update"), shows("Post updated."))
}

func tidyPosts(a *agent) {
	signInToWordPress(a)
	a.submit(role("searchbox"), "winter", shows("Search results for"), shows("2 items"))
	clickRowAction(a, "Winter opening hours", named("button", "Quick edit “Winter opening hours”"), shows("Make this post sticky"))
	a.choose(named("combobox", "Status"), "Draft")
	a.click(named("button", "Update"), shows("— Draft"))
	clickRowAction(a, "Winter menu", named("link", "Move “Winter menu” to the Trash"), shows("1 post moved to the Trash"))
}

// clickRowAction clicks a control that shows only while the pointer is over its post's row.
func clickRowAction(a *agent, title string, control query, effects ...effect) {
	a.either(func() { a.click(control, effects...) }, "the row must be hovered first", func() {
		a.hover(named("link", "“"+title+"” (Edit)"))
		a.click(control, effects...)
	})
}
