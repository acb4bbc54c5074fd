//go:build widgets

package widgets

import "strconv"

// task is a piece of work on the page testdata/pages/NAME.
type task struct {
	name  string
	steps func(*agent) // ends by confirming the result in the snapshot, as an agent would
	want  string       // JSON that the page's window.state must then return
}

var tasks = []task{
	{"quill", writeReleaseNote, `[
		{"insert": "Version 2"}, {"insert": "\n", "attributes": {"header": 1}},
		{"insert": "Now "}, {"insert": "faster", "attributes": {"bold": true}}, {"insert": "\n"}]`},
	{"tiptap", writePackingList, `["Passport", "Café crème"]`},
	{"codemirror", rewriteInCodeMirror, rewrittenScript},
	{"ace", rewriteInAce, rewrittenScript},
	{"monaco", rewriteInMonaco, rewrittenScript},
	{"ag-grid", raiseSalary, `{"selected": [{"name": "Lena Costa", "salary": 91000}], "rows": 500}`},
	{"tabulator", moveToTeam, `{"edited": ["Lena Costa: Legal"], "rows": 20, "sort": ["salary asc"]}`},
	{"flatpickr", pickArrival, `["Fri May 17 2024"]`},
	{"react-datepicker", planTrip, `["Thu Apr 18 2024", "Thu May 02 2024"]`},
	{"react-select", changeCountries, `["portugal", "norway"]`},
	{"tom-select", assignTicket, `{"owner": "rosa", "tags": ["bug", "urgent"]}`},
	{"sortablejs", moveCards, `{"todo": ["review", "build"], "done": ["design", "plan"]}`},
	{"dnd-kit", reorderPlaylist, `["Nocturne", "Waltz", "Overture", "Finale"]`},
	{"dropzone", uploadToDropzone, `["success: taxi.txt=18 euros"]`},
	{"filepond", uploadToFilePond, `["taxi.txt=18 euros"]`},
	{"shoelace", createProject, `{"name": "Atlas", "region": "eu", "backups": "on", "terms": "on"}`},
	{"radix", moveAndRename, `{"name": "Budget 2025", "folder": "Archive"}`},
	{"mui", inviteMember, `{"person": "Rosa Novak", "role": "Editor", "notify": true}`},
	{"bootstrap", deleteServer, `{"servers": ["alpha", "charlie"], "open": false}`},
	{"react-hook-form", signUp, `{"name": "Zoë Weber", "email": "zoe@example.com", "phone": "(415) 555-0123", "plan": "team"}`},
	{"element-plus", createEvent, `{
		"title": "Launch", "city": "Oslo", "seats": 40, "public": true, "extras": ["parking"], "venue": "outdoor"}`},
}

// label matches the styled label around a hidden input, as Playwright MCP shows it.
func label(words string) query { return named("generic", words).And(attr("cursor=pointer")) }

func writeReleaseNote(a *agent) {
	a.fill(a.control(named("textbox", "Old draft"), text("Old draft")), "Version 2")
	a.press("Enter")
	editor := a.pinned(role("textbox").Or(attr("active")))
	a.typeKeys(editor, "Now ")
	a.click(named("button", "bold"))
	a.typeKeys(editor, "faster")
	a.press("ControlOrMeta+Home")
	a.click(named("button", "Normal"))
	a.click(named("button", "Heading 1"))
	a.see(text("faster"))
}

func writePackingList(a *agent) {
	editor := a.pinned(role("textbox"))
	a.fill(editor, "Passport")
	a.click(named("button", "Bullet list"))
	a.press("Enter")
	a.typeKeys(editor, "Café crème")
	a.see(text("Café crème"))
}

// Typed key by key, script would be changed by automatic indents and brackets.
const script = "function add(a, b) {\n  return a + b;\n}"

var rewrittenScript = strconv.Quote(script + " // checked")

func replaceScript(a *agent, editor query) {
	a.see(text("retries"))
	a.fill(editor, script)
	a.seeNo(text("retries"))
}

func appendComment(a *agent, editor query) {
	a.press("ControlOrMeta+End")
	a.typeKeys(editor, " // checked")
	a.see(text("checked"))
}

func rewriteInCodeMirror(a *agent) {
	editor := a.pinned(role("textbox"))
	replaceScript(a, editor)
	appendComment(a, editor)
}

func rewriteInAce(a *agent) {
	// Not pinned: its name follows the cursor, and Playwright MCP's ref follows the name.
	editor := role("textbox")
	a.either(func() { replaceScript(a, editor) }, "emptied the editor first", func() {
		a.press("ControlOrMeta+a", "Delete")
		a.fill(editor, script)
	})
	appendComment(a, editor)
}

func rewriteInMonaco(a *agent) {
	editor := a.pinned(a.control(named("textbox", "Editor content"), role("code")))
	a.either(func() { replaceScript(a, editor) }, "typed keys, leaving indent and brace to the editor", func() {
		a.click(editor)
		a.press("ControlOrMeta+a", "Delete")
		a.typeKeys(editor, "function add(a, b) {\nreturn a + b;")
	})
	appendComment(a, editor)
}

// scrollTo moves down a virtual grid until it renders row.
func scrollTo(a *agent, row query) {
	a.repeatUntil(row, 10, func() { a.hoverLast(role("gridcell")) })
}

func raiseSalary(a *agent) {
	row := named("row", "Lena Costa")
	scrollTo(a, row)
	a.click(role("checkbox").Within(row))
	a.doubleClick(named("gridcell", "88700").Within(row))
	a.submit(role("spinbutton"), "91000")
	a.see(named("gridcell", "91000"))
}

func moveToTeam(a *agent) {
	row := named("row", "Lena Costa")
	scrollTo(a, row)
	a.click(named("gridcell", "Support").Within(row))
	a.submit(role("textbox"), "Legal")
	a.typeKeys(role("searchbox"), "Costa")
	a.click(named("columnheader", "Salary"))
	a.see(named("gridcell", "Legal"))
}

func pickArrival(a *agent) {
	a.click(named("textbox", "Arrival"))
	a.do("browser_select_option", arguments{Target: a.ref(named("combobox", "Month")), Values: []string{"May"}})
	a.click(text("May 17, 2024"))
	a.see(text("2024-05-17"))
}

func planTrip(a *agent) {
	a.click(named("textbox", "Departure"))
	a.click(named("button", "Next Month"))
	a.click(text("April 18th, 2024"))
	a.submit(named("textbox", "Return"), "05/02/2024")
	a.see(text("04/18/2024"))
}

func changeCountries(a *agent) {
	countries := a.pinned(role("combobox"))
	a.click(named("button", "Remove Austria"))
	a.fill(countries, "port")
	a.click(named("option", "Portugal"))
	a.choose(countries, "Norway")
	a.see(named("button", "Remove Norway"))
}

func assignTicket(a *agent) {
	owner := a.pinned(named("combobox", "Owner"))
	a.click(owner)
	a.typeKeys(owner, "nov")
	a.click(named("option", "Rosa").Within(role("listbox")))
	a.typeKeys(named("combobox", "Tags"), "urgent")
	a.click(text("Add").Within(role("listbox")))
	a.see(text("urgent").Without(role("combobox")))
}

func moveCards(a *agent) {
	card := func(title string) query { return named("listitem", title) }
	a.drag(card("Design"), card("Plan"))
	a.drag(card("Review"), card("Build"))
	a.see(card("Build").After(card("Review")))
}

func reorderPlaylist(a *agent) {
	track := func(title string) query { return named("button", title) }
	moved := track("Overture").After(track("Waltz"))
	a.either(func() {
		a.drag(track("Overture"), track("Waltz"))
		a.see(moved)
	}, "moved it with the keyboard", func() {
		a.click(track("Overture"))
		a.press("Space")
		a.repeatUntil(text("over droppable area Waltz"), 5, func() { a.press("ArrowDown") })
		a.press("Space")
		a.see(moved)
	})
}

func uploadToDropzone(a *agent) {
	a.click(text("Drop files here"))
	a.upload("taxi.txt", "18 euros")
	a.see(text("taxi.txt"))
}

func uploadToFilePond(a *agent) {
	browse := text("Browse")
	a.either(func() { a.click(browse) }, "clicked the box around the button", func() {
		a.click(holding(browse).Without(holding(role("heading"))))
	})
	a.upload("taxi.txt", "18 euros")
	a.waitFor("Upload complete")
	a.see(text("taxi.txt"))
}

func createProject(a *agent) {
	a.fill(named("textbox", "Name"), "Atlas")
	a.choose(named("combobox", "Region"), "Europe")
	a.click(a.control(named("switch", "Daily backups"), label("Daily backups")))
	a.click(a.control(named("checkbox", "Accept"), label("Accept")))
	a.click(named("button", "Create"))
	a.see(text("Created Atlas"))
}

func moveAndRename(a *agent) {
	a.click(named("button", "Actions"))
	submenu, archive := named("menuitem", "Move to"), named("menuitem", "Archive")
	a.either(func() {
		a.hover(submenu)
		a.see(archive)
	}, "clicked to open the submenu", func() { a.click(submenu) })
	a.click(archive)
	a.see(text("Archive / Budget"))
	a.click(named("button", "Actions"))
	a.click(named("menuitem", "Rename"))
	a.fill(named("textbox", "New name"), "Budget 2025")
	a.click(named("button", "Save"))
	a.see(text("Archive / Budget 2025"))
}

func inviteMember(a *agent) {
	a.click(named("button", "Invite"))
	a.fill(named("combobox", "Person"), "nov")
	a.click(named("option", "Rosa Novak"))
	a.choose(named("combobox", "Role"), "Editor")
	a.click(named("checkbox", "Notify"))
	a.click(named("button", "Send"))
	a.see(text("Invited Rosa Novak"))
}

func deleteServer(a *agent) {
	a.click(named("button", "Manage").Within(named("row", "bravo")))
	a.click(named("button", "Delete"))
	a.click(named("button", "Delete").Within(role("dialog")))
	a.see(text("Deleted bravo"))
}

func signUp(a *agent) {
	a.do("browser_fill_form", arguments{Fields: []field{
		{Name: "Name", Type: "textbox", Target: a.ref(named("textbox", "Name")), Value: "Zoë Weber"},
		{Name: "Email", Type: "textbox", Target: a.ref(named("textbox", "Email")), Value: "zoe@example"},
		{Name: "Phone", Type: "textbox", Target: a.ref(named("textbox", "Phone")), Value: "4155550123"},
		{Name: "Plan", Type: "combobox", Target: a.ref(named("combobox", "Plan")), Value: "Team"},
	}})
	a.click(named("button", "Register"))
	a.see(text("Enter a full address"))
	a.submit(named("textbox", "Email"), "zoe@example.com")
	a.see(text("Welcome, Zoë Weber"))
}

func createEvent(a *agent) {
	a.fill(named("textbox", "Title"), "Launch")
	a.either(func() { a.click(named("combobox", "City")) }, "clicked the placeholder", func() {
		a.click(text("Pick a city"))
	})
	a.click(named("option", "Oslo"))
	a.fill(named("spinbutton", "Seats"), "40")
	a.click(a.control(named("switch", "Public"), attr("cursor=pointer").After(role("switch"))))
	a.click(a.control(named("checkbox", "Parking"), label("Parking")))
	a.either(func() { a.click(named("radio", "Outdoor")) }, "clicked the label", func() {
		a.click(label("Outdoor"))
	})
	a.click(named("button", "Create"))
	a.see(text("Created Launch"))
}
