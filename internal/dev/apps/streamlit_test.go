//go:build apps

package apps

import "os/exec"

var streamlit = application{
	name:  "streamlit",
	conda: []string{"python=3.12", "streamlit=1.65.0"},
	command: func(s *site) *exec.Cmd {
		return s.command("streamlit", "run", "orders.py", "--server.port", s.port)
	},
	warm: []string{"/_stcore/health", "/"},
	jobs: []job{
		{"order", placeOrder, fileHas("orders.json", `[{"customer": "Corner shop", "product": "Rice", "quantity": 25, "shipping": "Express", "gift": true}]`)},
		{"upload", importStock, fileHas("stock.json", `["rice", "sugar"]`)},
		{"notes", keepNotes, fileHas("notes.json", `["Order jars\nTwo sizes"]`)},
	},
}

func openOrderDesk(a *agent) {
	a.open("/", shows("Quote for nobody"), showsLine(role("slider"), "input[type=range]"), shows("Gift wrap"), shows("Place order"))
}

func placeOrder(a *agent) {
	openOrderDesk(a)
	a.submit(named("textbox", "Customer"), "Corner shop", shows("Quote for Corner shop"))
	product, rice := named("combobox", "Product"), shows("10 of Rice, 40 EUR")
	a.either(func() { a.choose(product, "Rice", rice) }, "it chooses only in a select", func() {
		a.click(product)
		a.click(named("option", "Rice"), rice)
	})
	slider, quote := role("slider"), shows("25 of Rice, 100 EUR")
	a.either(func() { a.fillForm([]entry{{slider, "slider", "25"}}, quote) }, "the slider commits only keys and the pointer", func() {
		a.press("ArrowLeft")
		a.press("ArrowRight", quote)
	})
	a.click(a.orForPeer(named("radio", "Express"), called("paragraph", "Express")), shows("115 EUR"))
	a.click(a.orForPeer(named("checkbox", "Gift wrap"), called("paragraph", "Gift wrap")), shows("119 EUR"))
	a.click(named("button", "Place order"), shows("Order 1 was placed"))
}

func importStock(a *agent) {
	openOrderDesk(a)
	a.click(named("link", "Stock"), shows("200MB per file"))
	a.click(named("button", "Upload"), opensModal)
	a.upload("stock.csv", "item,count\nrice,30\nflour,2\nsalt,12\nsugar,8\n", shows("4 of 4 rows"), shows("Leave out"), shows("Least count"))
	a.submit(named("spinbutton", "Least count"), "5", shows("3 of 4 rows"))
	skipped, two := named("combobox", "Leave out"), shows("2 of 4 rows")
	a.either(func() { a.choose(skipped, "salt", two) }, "it chooses only in a select", func() {
		a.click(skipped)
		a.click(named("option", "salt"))
		a.press("Escape", two)
	})
	a.click(named("button", "Import"), shows("Imported 2 rows"))
}

func keepNotes(a *agent) {
	openOrderDesk(a)
	a.click(named("link", "Notes"), shows("Notes kept: 0"), showsLine(named("textbox", "Note"), "textarea"))
	a.fill(named("textbox", "Note"), "Call the mill")
	a.click(named("button", "Add note"), shows("Notes kept: 1"))
	a.fill(named("textbox", "Note"), "Order jars\nTwo sizes")
	a.click(named("button", "Add note"), shows("Notes kept: 2"))
	a.click(text("Call the mill"), shows("Delete note 1"))
	a.click(named("button", "Delete note 1"), shows("Delete for good"))
	a.click(named("button", "Delete for good"), shows("Notes kept: 1"), gone(shows("Delete for good")))
}
