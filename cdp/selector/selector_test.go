package selector

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// targets pairs each form of target with the code of its steps.
var targets = [][2]string{
	{`#a > b.c, d`, `locator('#a > b.c, d')`},
	{`css=e5`, `locator('css=e5')`},
	{`a[title=">> :visible"]`, `locator('a[title=">> :visible"]')`},
	{`.md\:visible:focus-visible`, `locator('.md\\:visible:focus-visible')`},
	{`page.wide`, `locator('page.wide')`},
	{`(//a[@b="c"])[1] >> ..`, `locator('xpath=(//a[@b="c"])[1]').locator('xpath=..')`},
	{`text=Don't >> text=won't`, `getByText('Don\'t').getByText('won\'t')`},
	{`text="a >> b"`, `locator('text="a >> b"')`},
	{`'Sa"ve'`, `locator('text="Sa\\"ve"')`},
	{`text=/a/b\d/gi`, `getByText(/a\/b\d/i)`},
	{`text=/usr/bin`, `getByText('/usr/bin')`},
	{`id=a"b`, `locator('[id="a\\"b"]')`},
	{`data-testid=row >> nth=-1 >> visible=false`, `getByTestId('row').last().filter({ visible: false })`},
	{`role=checkbox[name="a]"][checked]`, `getByRole('checkbox', { name: 'a]', exact: true, checked: true })`},
	{`role=heading[name='a' i][level=2]`, `getByRole('heading', { name: /^a$/i, level: 2 })`},
	{`role=link[name^="a."][include-hidden]`, `getByRole('link', { name: /^a\./, includeHidden: true })`},
	{`role=link[name="a"][description="b"]`, `getByRole('link', { name: 'a', description: 'b', exact: true })`},
	{`internal:role=link[name="a"i] >> internal:has-text="b"i`, `getByRole('link', { name: 'a' }).filter({ hasText: 'b' })`},
	{`internal:text="a"s >> internal:attr=[alt="b"i] >> internal:testid=[data-testid="c"s]`, `getByText('a', { exact: true }).getByAltText('b').getByTestId('c')`},
	{`a >> internal:has="b >> nth=-2" >> internal:or="c"`, `locator('a').filter({ has: page.locator('b').nth(-2) }).or(page.locator('c'))`},
	{`*css=a >> text=b >> c`, `locator('a').filter({ has: page.getByText('b').locator('c') })`},
	{`css:light=a b`, `locator(':light(a b)')`},
	{`role=button[name=/^[ab]/][pressed=mixed]`, `getByRole('button', { name: /^[ab]/, pressed: 'mixed' })`},
	{`button "Save"`, `getByRole('button', { name: 'Save', exact: true })`},
	{`e5 >> > li`, `locator('aria-ref=e5').locator('> li')`},
	{`[ref=e5]`, `locator('aria-ref=e5')`},
	{`x-app >>> a`, `locator('x-app').locator('a')`},

	{`ul li:has-text("a, b").done a`, `locator('ul li:has-text("a, b").done a')`},
	{`a:not(:text-is("b"), :has(> :visible)), :nth-match(:text-matches("c", "i"), 2)`, `locator('a:not(:text-is("b"), :has(> :visible)), :nth-match(:text-matches("c", "i"), 2)')`},
	{`a:near(b, c, 12):is(:left-of(text=d))`, `locator('a:near(b, c, 12):is(:left-of(text=d))')`},
	{`locator('a').locator(page.locator('b').first(), { hasText: /(?<!c)(d)\1/ })`, `locator('a').locator(page.locator('b').first()).filter({ hasText: /(?<!c)(d)\1/ })`},
	{`a >> internal:chain="b >> c"`, `locator('a').locator(page.locator('b').locator('c'))`},

	{"await page\n.getByRole(\"button\", {exact: true, 'name': `a`,}).nth(0);", `getByRole('button', { name: 'a', exact: true }).first()`},
	{`getByLabel('\x41\u{1F600}\ud83d\ude00\n')`, `getByLabel('A😀😀\n')`},
	{`getByPlaceholder(/[/]/).getByAltText('a').getByTitle('b').nth(2)`, `getByPlaceholder(/[\/]/).getByAltText('a').getByTitle('b').nth(2)`},
	{`locator('li', { hasNotText: /a/, has: page.getByText('b') })`, `locator('li').filter({ hasNotText: /a/, has: page.getByText('b') })`},
	{`frameLocator('iframe').last().locator('a >> b')`, `locator('iframe').last().contentFrame().locator('a').locator('b')`},
}

func TestParse(t *testing.T) {
	for _, test := range targets {
		steps, err := Parse(test[0])
		if got := Code(steps); err != nil || got != test[1] {
			t.Errorf("Parse(%#q)\n got %s, %v\nwant %s", test[0], got, err, test[1])
		}
	}
}

func TestJSON(t *testing.T) {
	steps, err := Parse(`getByRole('row', { name: /a/i, selected: true }).filter({ hasText: 'b', visible: false }).first()`)
	if err != nil {
		t.Fatal(err)
	}
	const want = `[{"kind":"role","value":"row","text":{"value":"a","regex":true,"flags":"i"},"index":0,"states":{"selected":"true"}},` +
		`{"kind":"filter","index":0,"hasText":{"value":"b"},"visible":false},{"kind":"nth","index":0}]`
	if got, err := json.Marshal(steps); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestParseErrors(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat("locator('a', { has: ", depth) + "locator('a')" + strings.Repeat("})", depth)
	}
	if _, err := Parse(nested(maxDepth)); err != nil {
		t.Errorf("at the nesting limit: %v", err)
	}
	for _, test := range [][2]string{
		{" ", "is empty"},
		{"a >> ", "is empty"},
		{"\xff", "UTF-8"},
		{strings.Repeat("a", maxLength+1), "longer than"},
		{strings.Repeat("a >> ", maxSteps) + "a", "more than 64 steps"},
		{nested(maxDepth + 1), "nested"},
		{"locator(" + strings.Repeat("{a:", 2000), "nested"},
		{"react=App", "unknown selector engine"},
		{"text=", "has no value"},
		{"nth=0", "needs a selector before it"},
		{"a >> nth=last", "-1 for the last"},
		{"a >> aria-ref=e1", "can only come first"},
		{"a[b", "closing ] is missing"},
		{"a >", "selector is missing"},
		{`a:not(:has-text("b")`, "closing )"},
		{`a:visible, , b`, "selector is missing before"},
		{`a)`, "no opening bracket"},
		{`a:nth-match(b, 0)`, "counted from 1"},
		{`a` + strings.Repeat(`:not(a`, 1000), "nested"},
		{strings.Repeat("*css=a >> ", 20) + "a", "nested"},
		{`internal:has=a`, "double quotes"},
		{`a:near()`, "takes a selector"},
		{`a:near(b`, "closing )"},
		{`a:near(nth=0)`, "needs a selector before"},
		{`a` + strings.Repeat(`:near(a`, 20) + strings.Repeat(`)`, 20), "nested"},
		{`a:has-text(/b/)`, "one quoted text"},
		{`role=button[colour=red]`, "no option"},
		{`role=button[checked=maybe]`, "true, false or mixed"},
		{`getByRole('button').click()`, "only finds elements"},
		{`getByRole('button'`, "expected a comma or ) at the end"},
		{`getByText('a', { exact: 1 })`, "true or false"},
		{`getByText(name)`, "expected a quoted text"},
		{"getByText(`${a}`)", "not run as code"},
		{`getByText('a'); alert(1)`, "a dot or the end"},
		{`locator('iframe').contentFrame()`, "ends at a frame"},
	} {
		if _, err := Parse(test[0]); err == nil || !strings.Contains(err.Error(), test[1]) || len(err.Error()) > 400 {
			t.Errorf("Parse(%s): %v; want %q", brief(test[0]), err, test[1])
		}
	}
}

func TestPortable(t *testing.T) {
	for target, want := range map[string]bool{
		`a:not(:near(:text("b"), 5))`: true, `a:not(:near(text=b))`: false, `a:near(e5)`: false, `e5 >> a`: false,
		`a:contains("b")`: false, `locator('a', { has: locator(':has-text(b)') })`: false,
	} {
		if steps, err := Parse(target); err != nil || Portable(steps) != want {
			t.Errorf("%s: portable is not %v: %v", target, want, err)
		}
	}
}

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		text Text
		s    string
		want bool
	}{
		{Text{Value: "żółw  IN"}, "a ŻÓŁW\n in b", true},
		{Text{Value: "ab"}, "a b", false},
		{Text{Value: "a bc", Exact: true}, " a\u00a0b\u00adc ", true},
		{Text{Value: "a", Exact: true}, "A", false},
		{Text{Value: "a", Exact: true}, "a b", false},
		{Text{Value: `^\u0061\/\d$`, Regex: true, Flags: "iu"}, " A/1 ", true},
		{Text{Value: `^\u0061\/\d$`, Regex: true}, " A/1 ", false},
		{Text{Value: `(?<=a)(b)\1(?!c)`, Regex: true}, "abb", true},
		{Text{Value: `^(a+)+$`, Regex: true}, strings.Repeat("a", 50) + "b", false},
		{Text{Value: `(`, Regex: true}, "(", false},
		{*wholeText("$1 (a/b)"), "$1\n(a/b)", true},
	} {
		if got := test.text.Match(test.s); got != test.want {
			t.Errorf("%+v on %q = %v", test.text, test.s, got)
		}
	}
}

func TestQuote(t *testing.T) {
	const want = `'\'"\\\n\u000d\u0000\u2028\u202eą'`
	if got := Quote("'\"\\\n\r\x00\u2028\u202eą"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// roundTrip checks that any text survives as a name, and that the code of any
// valid target reads back as the same steps.
func roundTrip(t *testing.T, s string) (valid bool) {
	t.Helper()
	named := []Step{{Kind: Role, Value: "link", Text: &Text{Value: string([]rune(s))}}}
	steps, err := Parse(s)
	for _, want := range [][]Step{named, steps} {
		code := Code(want)
		if want == nil || len(code) > maxLength {
			continue
		}
		if strings.ContainsFunc(code, needsEscape) {
			t.Fatalf("%q: the code %q is not one plain line", s, code)
		}
		if got, err := Parse(code); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: the code %s reads back as %s, %v", s, code, Code(got), err)
		}
	}
	return err == nil
}

func TestRoundTripOfSplicedTargets(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	valid := 0
	for range 5000 {
		a, b := targets[r.IntN(len(targets))][r.IntN(2)], targets[r.IntN(len(targets))][r.IntN(2)]
		if roundTrip(t, a[:r.IntN(len(a)+1)]+b[r.IntN(len(b)):]) {
			valid++
		}
	}
	if valid < 500 {
		t.Errorf("only %d targets were valid, so little was checked", valid)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, test := range targets {
		f.Add(test[0])
		f.Add(test[1])
	}
	f.Fuzz(func(t *testing.T, s string) { roundTrip(t, s) })
}
