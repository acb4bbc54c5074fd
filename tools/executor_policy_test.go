package tools

import (
	"encoding/json"
	"testing"
)

func TestPolicyReadsArgumentsAsTheDecoderDoes(t *testing.T) {
	e := New(Config{Policy: Policy{}.Deny("--deny-tools", []string{"navigate", "tab_close"})}, nil)
	for arguments, want := range map[string]Kind{
		`{"action": "new", "URL": "http://localhost"}`: KindDenied,
		`{"ACTION": "close"}`:                          KindDenied,
		`{"Action": "list"}`:                           "",
		`{"action": "new", "url": ""}`:                 "",
	} {
		if err := e.Check("browser_tabs", json.RawMessage(arguments)); kindOf(err) != want {
			t.Errorf("%s: %v", arguments, err)
		}
	}
}

func TestReadOnlyPassesOnlyMacrosOnToTheirSteps(t *testing.T) {
	for _, composite := range []bool{false, true} {
		err := Policy{ReadOnly: true}.permit(&tool{spec: spec{name: "run_something", effect: changes, composite: composite}}, nil)
		if (err == nil) != composite {
			t.Errorf("composite %v: %v", composite, err)
		}
	}
}
