package codegen

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestTranslate(t *testing.T) {
	for _, c := range [][4]string{
		{`await page.goto('http://a/');`, `page.goto("http://a/")`, `page.navigate("http://a/");`, `await page.GotoAsync("http://a/");`},
		{
			`await page.getByRole('button', { name: 'Go "x"', exact: true }).dblclick({ button: 'right', modifiers: ['ControlOrMeta'] });`,
			`page.get_by_role("button", name="Go \"x\"", exact=True).dblclick(button="right", modifiers=["ControlOrMeta"])`,
			`page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName("Go \"x\"").setExact(true)).dblclick(new Locator.DblclickOptions().setButton(MouseButton.RIGHT).setModifiers(Arrays.asList(KeyboardModifier.CONTROLORMETA)));`,
			`await page.GetByRole(AriaRole.Button, new() { Name = "Go \"x\"", Exact = true }).DblClickAsync(new() { Button = MouseButton.Right, Modifiers = new[] { KeyboardModifier.ControlOrMeta } });`,
		},
		{
			`await page.locator('iframe').contentFrame().getByText('a', { exact: true }).filter({ hasText: /^\d+$/i, has: page.getByTestId('t') }).first().fill(process.env['PW']);`,
			`page.locator("iframe").content_frame.get_by_text("a", exact=True).filter(has_text=re.compile(r"^\d+$", re.IGNORECASE), has=page.get_by_test_id("t")).first.fill(os.environ["PW"])`,
			`page.locator("iframe").contentFrame().getByText("a", new FrameLocator.GetByTextOptions().setExact(true)).filter(new Locator.FilterOptions().setHasText(Pattern.compile("^\\d+$", Pattern.CASE_INSENSITIVE)).setHas(page.getByTestId("t"))).first().fill(System.getenv("PW"));`,
			`await page.Locator("iframe").ContentFrame.GetByText("a", new() { Exact = true }).Filter(new() { HasTextRegex = new Regex("^\\d+$", RegexOptions.IgnoreCase), Has = page.GetByTestId("t") }).First.FillAsync(Environment.GetEnvironmentVariable("PW"));`,
		},
		{
			`await expect(page.getByLabel('C')).not.toBeChecked({ timeout: 500 }); // why`,
			`expect(page.get_by_label("C")).not_to_be_checked(timeout=500)  # why`,
			`assertThat(page.getByLabel("C")).not().isChecked(new LocatorAssertions.IsCheckedOptions().setTimeout(500));  // why`,
			`await Expect(page.GetByLabel("C")).Not.ToBeCheckedAsync(new() { Timeout = 500 });  // why`,
		},
		{
			"// first\nawait page.evaluate(([k]) => localStorage.getItem(k), ['k']);\nawait page.setViewportSize({ width: 5, height: 4 });",
			"# first\n" + `page.evaluate("([k]) => localStorage.getItem(k)", ["k"])` + "\n" + `page.set_viewport_size({"width": 5, "height": 4})`,
			"// first\n" + `page.evaluate("([k]) => localStorage.getItem(k)", Arrays.asList("k"));` + "\npage.setViewportSize(5, 4);",
			"// first\n" + `await page.EvaluateAsync("([k]) => localStorage.getItem(k)", new[] { "k" });` + "\nawait page.SetViewportSizeAsync(5, 4);",
		},
		{
			`await page.context().addCookies([{ name: 'a', value: 'b', path: '/', sameSite: 'Lax' }]);`,
			`page.context.add_cookies([{"name": "a", "value": "b", "path": "/", "sameSite": "Lax"}])`,
			`page.context().addCookies(Arrays.asList(new Cookie("a", "b").setPath("/").setSameSite(SameSiteAttribute.LAX)));`,
			`await page.Context.AddCookiesAsync(new[] { new Cookie { Name = "a", Value = "b", Path = "/", SameSite = SameSiteAttribute.Lax } });`,
		},
		{
			`await page.emulateMedia({ colorScheme: null, reducedMotion: 'no-preference' });`,
			`page.emulate_media(color_scheme="null", reduced_motion="no-preference")`,
			`page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(null).setReducedMotion(ReducedMotion.NO_PREFERENCE));`,
			`await page.EmulateMediaAsync(new() { ColorScheme = ColorScheme.Null, ReducedMotion = ReducedMotion.NoPreference });`,
		},
		{
			`await fileChooser.setFiles(['a']); await page.mouse.wheel(0, -1.5);`,
			"file_chooser.set_files([\"a\"])\npage.mouse.wheel(0, -1.5)",
			"fileChooser.setFiles(new Path[] {Paths.get(\"a\")});\npage.mouse().wheel(0, -1.5);",
			"await fileChooser.SetFilesAsync(new[] { \"a\" });\nawait page.Mouse.WheelAsync(0, -1.5f);",
		},
		{
			"const got = await page.request.get(`${process.env.BASE!}/a`); await expect(got).toBeOK();",
			"got = page.request.get(os.environ[\"BASE\"] + \"/a\")\nexpect(got).to_be_ok()",
			"var got = page.request().get(System.getenv(\"BASE\") + \"/a\");\nassertThat(got).isOK();",
			"var got = await page.APIRequest.GetAsync(Environment.GetEnvironmentVariable(\"BASE\") + \"/a\");\nawait Expect(got).ToBeOKAsync();",
		},
	} {
		for i, language := range []string{"python", "java", "csharp"} {
			if got, err := Translate(language, c[0]); err != nil || got != c[i+1] {
				t.Errorf("%s of %s:\n got %s (%v)\nwant %s", language, c[0], got, err, c[i+1])
			}
		}
	}
}

func TestUntranslatedCodeBecomesAComment(t *testing.T) {
	got, err := Translate("python", "await page.reload();\nfor (;;) {\r  x();\n}\nawait page.goBack();")
	want := "page.reload()\n# Not translated, as only plain Playwright calls are:\n# for (;;) {\n#   x();\n# }\npage.go_back()"
	if got != want || !errors.Is(err, ErrUntranslated) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, _ := Translate("java", `// a\u000ab`); got != `// a\\u000ab` {
		t.Errorf("javac would end the comment early: %s", got)
	}
	if _, err := Translate("ruby", ""); err == nil || errors.Is(err, ErrUntranslated) {
		t.Errorf("an unknown language gave %v", err)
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
		source, _ := json.Marshal(string(text))
		for language := range dialects {
			code, err := Translate(language, "await page.goto("+string(source)+");")
			back, _ := strconv.Unquote(strings.ReplaceAll(code[strings.Index(code, "(")+1:strings.LastIndex(code, ")")], `\205`, `\u0085`))
			if err != nil || back != string(text) || strings.ContainsFunc(code, hidden) {
				t.Fatalf("%s: %q became %s (%v)", language, string(text), code, err)
			}
		}
	}
}

func TestMangledCodeNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const source = "await expect(page.getByRole('row', { name: /a/ }).nth(-1)).not.toHaveText([`a${process.env.X}`]); /* c */ const p = page.context().addCookies([{ name: 'a' }]); page.locator('s').selectOption({ label: 'x' }); // d"
	for range 3000 {
		from := random.IntN(len(source))
		mangled := source[:from] + source[min(from+random.IntN(20), len(source)):]
		for language := range dialects {
			if _, err := Translate(language, mangled); err != nil && !errors.Is(err, ErrUntranslated) {
				t.Fatalf("%s: %v", mangled, err)
			}
		}
	}
}
