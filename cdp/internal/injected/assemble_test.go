package injected

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dop251/goja"
)

// run assembles modules named a.js, b.js and so on, and returns what they leave in result.
func run(sources ...string) (string, error) {
	folder := fstest.MapFS{}
	for i, source := range sources {
		folder[string(rune('a'+i))+".js"] = &fstest.MapFile{Data: []byte(source)}
	}
	script, err := assemble(folder)
	if err != nil {
		return "", err
	}
	value, err := goja.New().RunString("'use strict'; let result;\n" + script + "typeof result === 'function' ? result() : result")
	if err != nil {
		return "", err
	}
	return value.String(), nil
}

func TestModulesRun(t *testing.T) {
	for name, c := range map[string]struct {
		sources []string
		want    string
	}{
		"imports first": {[]string{"import { x, Y } from './b.js';\nresult = x + Y.name;", "export const x = 1;\nexport class Y {}"}, "1Y"},
		"own scopes":    {[]string{"const x = 1, y = 1;", "const x = 2;\nresult = x + typeof y;"}, "2undefined"},
		"live bindings": {[]string{"import { n, up } from './b.js';\nup();\nresult = n;", "export let n = 1;\nexport const up = () => n++;"}, "2"},
		"hoisting":      {[]string{"result = [...f()] + g.name;\nexport function* f() { yield 1; }\nexport async function g() {}"}, "1g"},
		"a cycle": {[]string{
			"import { f } from './b.js';\nexport const x = 3;\nresult = f;",
			"import { x } from './a.js';\nexport const f = () => x;",
		}, "3"},
		"comments": {[]string{"// a\n/**\nexport const a = 1;\n */\n/** @type {any} */ (result = 2\n  * 3 + '//' + /** b */ '/*'); // c"}, "6///*"},
	} {
		got, err := run(c.sources...)
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestFaultyModulesAreRefused(t *testing.T) {
	for want, sources := range map[string][]string{
		"a.js and b.js both export x":                {"export const x = 1;", "export function x() {}"},
		"a.js imports x, which b.js does not export": {"import { x } from './b.js';", "const x = 1;"},
		"a.js imports x, which c.js does not export": {"import { x } from './c.js';", "export const x = 1;"},
		"a.js: write":         {"import * as b from './b.js';"},
		"a.js: cannot export": {"export default 1;"},
		"ReferenceError":      {"import { y } from './b.js';\nexport const x = 1;", "import { x } from './a.js';\nexport const y = x;"},
	} {
		_, err := run(sources...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheScriptsAssemble(t *testing.T) {
	scripts := New(0, "data-testid")
	for _, script := range []string{scripts.World, scripts.Hook, onDemand()} {
		if _, err := goja.Parse("", script); err != nil {
			t.Error(err)
		}
	}
}
