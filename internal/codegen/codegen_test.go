package codegen

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/step"
)

func TestPrint(t *testing.T) {
	page, with := step.Page, step.With
	for _, c := range []struct {
		step                             step.Step
		typescript, python, java, csharp string
	}{
		{page.Do("goto", "http://a/"), `await page.goto('http://a/');`, `page.goto("http://a/")`, `page.navigate("http://a/");`, `await page.GotoAsync("http://a/");`},
		{
			page.Then("getByRole", "button", with("name", `Go "x"`).And("exact", true)).Do("dblclick", with("button", "right").And("modifiers", step.List{"ControlOrMeta"})),
			`await page.getByRole('button', { name: 'Go "x"', exact: true }).dblclick({ button: 'right', modifiers: ['ControlOrMeta'] });`,
			`page.get_by_role("button", name="Go \"x\"", exact=True).dblclick(button="right", modifiers=["ControlOrMeta"])`,
			`page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName("Go \"x\"").setExact(true)).dblclick(new Locator.DblclickOptions().setButton(MouseButton.RIGHT).setModifiers(Arrays.asList(KeyboardModifier.CONTROLORMETA)));`,
			`await page.GetByRole(AriaRole.Button, new() { Name = "Go \"x\"", Exact = true }).DblClickAsync(new() { Button = MouseButton.Right, Modifiers = new[] { KeyboardModifier.ControlOrMeta } });`,
		},
		{
			page.Then("locator", "iframe").Then("contentFrame").Then("getByText", "a", with("exact", true)).
				Then("filter", with("hasText", step.Regexp{Source: `^\d+$`, Flags: "i"}).And("has", page.Then("getByTestId", "t"))).Then("first").Do("fill", step.Env{Name: "PW"}),
			`await page.locator('iframe').contentFrame().getByText('a', { exact: true }).filter({ hasText: /^\d+$/i, has: page.getByTestId('t') }).first().fill(process.env['PW']);`,
			`page.locator("iframe").content_frame.get_by_text("a", exact=True).filter(has_text=re.compile(r"^\d+$", re.IGNORECASE), has=page.get_by_test_id("t")).first.fill(os.environ["PW"])`,
			`page.locator("iframe").contentFrame().getByText("a", new FrameLocator.GetByTextOptions().setExact(true)).filter(new Locator.FilterOptions().setHasText(Pattern.compile("^\\d+$", Pattern.CASE_INSENSITIVE)).setHas(page.getByTestId("t"))).first().fill(System.getenv("PW"));`,
			`await page.Locator("iframe").ContentFrame.GetByText("a", new() { Exact = true }).Filter(new() { HasTextRegex = new Regex("^\\d+$", RegexOptions.IgnoreCase), Has = page.GetByTestId("t") }).First.FillAsync(Environment.GetEnvironmentVariable("PW"));`,
		},
		{
			step.Step{On: page.Then("getByLabel", "C"), Call: step.NewCall("toBeChecked", with("timeout", 500)), Expect: true, Not: true, Note: "why"},
			`await expect(page.getByLabel('C')).not.toBeChecked({ timeout: 500 }); // why`,
			`expect(page.get_by_label("C")).not_to_be_checked(timeout=500)  # why`,
			`assertThat(page.getByLabel("C")).not().isChecked(new LocatorAssertions.IsCheckedOptions().setTimeout(500));  // why`,
			`await Expect(page.GetByLabel("C")).Not.ToBeCheckedAsync(new() { Timeout = 500 });  // why`,
		},
		{
			page.Then("locator", "s").Do("selectOption", step.Object(with("label", "2"))),
			`await page.locator('s').selectOption({ label: '2' });`,
			`page.locator("s").select_option(label="2")`,
			`page.locator("s").selectOption(new SelectOption().setLabel("2"));`,
			`await page.Locator("s").SelectOptionAsync(new SelectOptionValue { Label = "2" });`,
		},
		{
			page.Then("locator", "s").Do("selectOption", step.List{step.Object(with("label", "a")), step.Object(with("index", 3)), step.Object(with("label", "b"))}),
			`await page.locator('s').selectOption([{ label: 'a' }, { index: 3 }, { label: 'b' }]);`,
			`page.locator("s").select_option(label=["a", "b"], index=[3])`,
			`page.locator("s").selectOption(new SelectOption[] {new SelectOption().setLabel("a"), new SelectOption().setIndex(3), new SelectOption().setLabel("b")});`,
			`await page.Locator("s").SelectOptionAsync(new[] { new SelectOptionValue { Label = "a" }, new SelectOptionValue { Index = 3 }, new SelectOptionValue { Label = "b" } });`,
		},
		{
			step.Context.Do("addCookies", step.List{step.Object(with("name", "a").And("value", "b").And("path", "/").And("sameSite", "Lax"))}),
			`await page.context().addCookies([{ name: 'a', value: 'b', path: '/', sameSite: 'Lax' }]);`,
			`page.context.add_cookies([{"name": "a", "value": "b", "path": "/", "sameSite": "Lax"}])`,
			`page.context().addCookies(Arrays.asList(new Cookie("a", "b").setPath("/").setSameSite(SameSiteAttribute.LAX)));`,
			`await page.Context.AddCookiesAsync(new[] { new Cookie { Name = "a", Value = "b", Path = "/", SameSite = SameSiteAttribute.Lax } });`,
		},
		{
			page.Then("locator", "a").Do("click", with("position", step.Point{X: 1.5, Y: 2})),
			`await page.locator('a').click({ position: { x: 1.5, y: 2 } });`,
			`page.locator("a").click(position={"x": 1.5, "y": 2})`,
			`page.locator("a").click(new Locator.ClickOptions().setPosition(1.5, 2));`,
			`await page.Locator("a").ClickAsync(new() { Position = new() { X = 1.5f, Y = 2 } });`,
		},
		{
			step.Step{On: step.Mouse, Call: step.NewCall("wheel", 0, 9), Until: page.Then("getByText", "a")},
			`for (let i = 0; i < 1000 && !(await page.getByText('a').isVisible()); i++) { await page.mouse.wheel(0, 9); await page.waitForTimeout(50); }`,
			"for _ in range(1000):\n    if page.get_by_text(\"a\").is_visible():\n        break\n    page.mouse.wheel(0, 9)\n    page.wait_for_timeout(50)",
			`for (int i = 0; i < 1000 && !(page.getByText("a").isVisible()); i++) { page.mouse().wheel(0, 9); page.waitForTimeout(50); }`,
			`for (var i = 0; i < 1000 && !(await page.GetByText("a").IsVisibleAsync()); i++) { await page.Mouse.WheelAsync(0, 9); await page.WaitForTimeoutAsync(50); }`,
		},
		{
			page.Do("emulateMedia", with("colorScheme", nil).And("reducedMotion", "no-preference")),
			`await page.emulateMedia({ colorScheme: null, reducedMotion: 'no-preference' });`,
			`page.emulate_media(color_scheme="null", reduced_motion="no-preference")`,
			`page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(null).setReducedMotion(ReducedMotion.NO_PREFERENCE));`,
			`await page.EmulateMediaAsync(new() { ColorScheme = ColorScheme.Null, ReducedMotion = ReducedMotion.NoPreference });`,
		},
		{
			page.Do("evaluate", step.Written{Function: "() => 1", Text: "() => 1 /* one */"}),
			`await page.evaluate(() => 1 /* one */);`, `page.evaluate("() => 1")`, `page.evaluate("() => 1");`, `await page.EvaluateAsync("() => 1");`,
		},
		{
			page.Do("setViewportSize", step.Object(with("width", 5).And("height", 4))),
			`await page.setViewportSize({ width: 5, height: 4 });`, `page.set_viewport_size({"width": 5, "height": 4})`,
			`page.setViewportSize(5, 4);`, `await page.SetViewportSizeAsync(5, 4);`,
		},
		{
			step.FileChooser.Do("setFiles", step.List{"a"}),
			`await fileChooser.setFiles(['a']);`, `file_chooser.set_files(["a"])`,
			`fileChooser.setFiles(new Path[] {Paths.get("a")});`, `await fileChooser.SetFilesAsync(new[] { "a" });`,
		},
		{
			step.Mouse.Do("wheel", 0.0, -1.5),
			`await page.mouse.wheel(0, -1.5);`, `page.mouse.wheel(0, -1.5)`, `page.mouse().wheel(0, -1.5);`, `await page.Mouse.WheelAsync(0, -1.5f);`,
		},
		{
			page.Then("request").Then("get", "/a").Expect("toBeOK"),
			`await expect(await page.request.get('/a')).toBeOK();`, `expect(page.request.get("/a")).to_be_ok()`,
			`assertThat(page.request().get("/a")).isOK();`, `await Expect(await page.APIRequest.GetAsync("/a")).ToBeOKAsync();`,
		},
	} {
		for language, want := range map[string]string{"typescript": c.typescript, "python": c.python, "java": c.java, "csharp": c.csharp} {
			if got, whole := Print(language, c.step); got != want || whole != (c.step.Note == "") {
				t.Errorf("%s:\n got %s (whole: %t)\nwant %s", language, got, whole, want)
			}
		}
	}
}

func TestUntranslatedCodeBecomesAComment(t *testing.T) {
	got, whole := Print("python", step.Page.Do("reload"), step.Step{Script: "(() => {\r  x();\n})"}, step.Page.Do("goBack"))
	want := "page.reload()\n# Not translated, as only plain Playwright calls are:\n# await (() => {\n#   x();\n# })(page)\npage.go_back()"
	if got != want || whole {
		t.Errorf("got %q, %v", got, whole)
	}
	if got, _ := Print("java", step.Step{Note: `a\u000ab`}); got != `// a\\u000ab` {
		t.Errorf("javac would end the comment early: %s", got)
	}
}

// Go reads the escapes of all three languages, so it can check that text stays text.
func TestStringsSurvive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("a\"'\\u0{}$`\n\r\t\x00\x7f\u0085\u2028\u202eé😀")
	for range 300 {
		text := make([]rune, random.IntN(12))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		for _, language := range []string{"python", "java", "csharp"} {
			code, _ := Print(language, step.Page.Do("goto", string(text)))
			back, _ := strconv.Unquote(strings.ReplaceAll(code[strings.Index(code, "(")+1:strings.LastIndex(code, ")")], `\205`, `\u0085`))
			if back != string(text) || strings.ContainsFunc(code, hidden) {
				t.Fatalf("%s: %q became %s", language, string(text), code)
			}
		}
	}
}
