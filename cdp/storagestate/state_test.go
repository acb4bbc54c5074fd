package storagestate

import (
	"encoding/json"
	"reflect"
	"strings"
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
		state, err := Parse(text)
		if err != nil || len(state.Cookies)+len(state.Origins) == 0 {
			return
		}
		saved, err := json.Marshal(state)
		if err != nil {
			t.Fatal(err)
		}
		state.Notes = nil
		if again, err := Parse(string(saved)); err != nil || !reflect.DeepEqual(again, state) {
			t.Fatalf("%s was read as %+v, and then as %+v (%v)", text, state, again, err)
		}
	})
}

func TestABadStateIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n,":                                            "line 2 is not valid JSON",
		`{"origins": [{"localStorage": 1}]}`:              "localStorage cannot be a JSON number",
		`{"origins": [{"origin": "a.example"}]}`:          "origin 1 must look like",
		`{"cookies": [{"name": "a"}]}`:                    `cookie 1 ("a"): it needs a domain`,
		`{"cookies": [{"domain": "a", "expires": 2e12}]}`: "not milliseconds",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "OriginState") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestWhereACookieIsSent(t *testing.T) {
	k := Cookie{Domain: ".a.example", Path: "/app", Secure: true}
	for address, want := range map[string]bool{
		"https://a.example/app": true, "https://www.a.example/app/x": true,
		"http://a.example/app": false, "https://a.example/apple": false, "https://ba.example/app": false,
	} {
		if k.SentTo(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}
