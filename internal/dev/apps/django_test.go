//go:build apps

package apps

import "os/exec"

// The system's Python, for which its package manager installs Django.
const systemPython = "/usr/bin/python3"

// password is that of every application's account.
const password = "correct-horse"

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
	},
}

// shopHas checks the values that a query returns.
func shopHas(sql, want string) func(*site) error {
	const script = `import sqlite3, sys; print(*(v for row in sqlite3.connect("shop.db").execute(sys.argv[1]) for v in row))`
	return func(s *site) error {
		got, err := s.command(systemPython, "-c", script, sql).Output()
		return same(string(got), want, err)
	}
}

func signInToDjango(a *agent) {
	a.open("/admin/", shows("Username"))
	a.fillForm([]entry{{named("textbox", "Username"), "textbox", "admin"}, {named("textbox", "Password"), "textbox", password}})
	a.click(named("button", "Log in"), shows("Recent actions"))
}

func repriceProduct(a *agent) {
	signInToDjango(a)
	a.click(named("link", "Products"), shows("Ash basket"), shows("240 products"))
	a.submit(role("textbox"), "oak spoon", shows("1 result"))
	a.click(named("link", "Oak spoon"), shows("Add another Variant"))
	a.fillForm([]entry{
		{named("spinbutton", "Price"), "textbox", "42.50"},
		{named("combobox", "Status"), "combobox", "On sale"},
		{named("checkbox", "Fragile"), "checkbox", "true"},
	})
	a.click(role("button").And(exactly("Save")), shows("was changed successfully"))
}
