//go:build apps

package apps

import "os/exec"

// The system's Python, for which its package manager installs Django.
const systemPython = "/usr/bin/python3"

var django = application{
	name: "django",
	prepare: func(s *site) {
		s.run(systemPython, "manage.py", "migrate", "--run-syncdb")
		s.run(systemPython, "manage.py", "shell", "-c", "import seed")
	},
	command: func(s *site) *exec.Cmd {
		return s.command(systemPython, "manage.py", "runserver", "--noreload", "127.0.0.1:"+s.port)
	},
	warm: []string{"/admin/login/"},
	jobs: []job{
		{"edit", repriceProduct, shopHas("select price, status, fragile from shop_product where name = 'Oak spoon'", "42.5 sale 1")},
		{"create", addProduct, hasTrellis},
		{"delete", deleteVases, shopHas("select count(*), sum(name in ('Cork vase', 'Linen vase')) from shop_product where name like '% vase'", "10 0")},
	},
}

var hasTrellis = shopHas(`select price, s.name, f.name, t.name, colour, manual from shop_product p
	join shop_supplier s on s.id = supplier_id join shop_shelf f on f.id = shelf_id
	join shop_product_tags pt on pt.product_id = p.id join shop_tag t on t.id = tag_id
	join shop_variant v on v.product_id = p.id where p.name = 'Willow trellis'`, "18 Nordic Timber H-12 garden Green trellis.txt")

func shopHas(sql, want string) func(*site) error {
	return sqliteHas(systemPython, "shop.db", sql, want)
}

func signInToDjango(a *agent, path string, then ...effect) {
	a.open(path, shows("Username"))
	a.signIn("admin", "Log in", then...)
}

func repriceProduct(a *agent) {
	signInToDjango(a, "/admin/", shows("Recent actions"))
	a.click(named("link", "Products"), shows("Ash basket"), shows("240 products"))
	a.submit(role("textbox"), "oak spoon", shows("1 result"))
	a.click(named("link", "Oak spoon"), shows("Add another Variant"))
	a.fillForm([]entry{
		{named("spinbutton", "Price"), "textbox", "42.50"},
		{named("combobox", "Status"), "combobox", "On sale"},
		{named("checkbox", "Fragile"), "checkbox", "true"},
	})
	a.click(called("button", "Save"), shows("was changed successfully"))
}

func addProduct(a *agent) {
	signInToDjango(a, "/admin/shop/product/add/", shows("Available tags"), shows("Add another Variant"))
	a.fillForm([]entry{
		{named("textbox", "Name"), "textbox", "Willow trellis"},
		{named("spinbutton", "Price"), "textbox", "18"},
		{named("combobox", "Shelf"), "combobox", "H-12"},
	})
	a.click(role("combobox").Without(attr("aria-hidden")).After(text("Supplier:")), showsLine(named("option", "Alpine Glass"), "[role=option]").saying("Alpine Glass"))
	a.fill(role("searchbox"), "Nordic T", shows("Nordic Timber"))
	a.click(named("option", "Nordic Timber"), gone(shows("Nordic Tools")))
	available := a.pinned(named("option", "garden"))
	a.doubleClick(available, gone(showsLine(available, "#id_tags_from option").saying("garden")))
	a.click(named("button", "Manual"), opensModal)
	a.upload("trellis.txt", "Fix it to a wall.")
	a.click(named("link", "Add another Variant"), showsLine(role("textbox").Within(role("row")), ".dynamic-variant_set input"))
	a.fill(role("textbox").Within(role("row")), "Green")
	a.click(called("button", "Save"), shows("was added successfully"))
}

func deleteVases(a *agent) {
	signInToDjango(a, "/admin/", shows("Recent actions"))
	a.open("/admin/shop/product/?q=vase", shows("12 results"))
	a.click(role("checkbox").Within(named("row", "Cork vase")), shows("1 of 12 selected"))
	a.click(role("checkbox").Within(named("row", "Linen vase")), shows("2 of 12 selected"))
	a.choose(named("combobox", "Action"), "Delete selected products")
	a.click(called("button", "Go"), shows("Are you sure you want to delete"))
	a.click(named("button", "Yes, I"), shows("Successfully deleted 2 products"))
}
