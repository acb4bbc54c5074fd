package cdp

import (
	"encoding/json"
	"reflect"
	"testing"
)

func FuzzStorageStateSurvivesSaving(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[]`, `null`, ``, `{"cookies": [{"name": "a", "value": "b", "url": "https://A.example/x/y", "sameSite": "no_restriction"}]}`,
		`{"Cookies": [], "origins": [{"origin": "HTTP://localhost:80/", "localStorage": [{"name": "k", "value": " v "}]}]}`,
		`{"cookies": [{"name": "p", "domain": ".a.example", "partitionKey": "https://b.example", "_crHasCrossSiteAncestor": false, "expires": -1}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		state, err := ParseStorageState(text)
		if err != nil || len(state.Cookies)+len(state.Origins) == 0 {
			return
		}
		saved, err := json.Marshal(state)
		if err != nil {
			t.Fatal(err)
		}
		state.Notes = nil
		if again, err := ParseStorageState(string(saved)); err != nil || !reflect.DeepEqual(again, state) {
			t.Fatalf("%s was read as %+v, and then as %+v (%v)", text, state, again, err)
		}
	})
}
