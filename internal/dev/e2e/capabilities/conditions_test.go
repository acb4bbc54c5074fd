package capabilities

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestConditions(t *testing.T) {
	t.Parallel()
	a, site := start(t), browsertest.NewSite(t)
	site.HandleFunc("/language", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%.2s", r.Header.Get("Accept-Language"))
	})
	const region = `[Intl.DateTimeFormat().resolvedOptions().timeZone, Intl.NumberFormat().resolvedOptions().locale, navigator.language, await (await fetch('/language')).text()]`
	page := site.Page("/", "<p>Here")
	a.goTo(page)
	before := a.Eval(region)

	a.Do("emulate", args{"timezone": "asia/tokyo", "locale": "de_DE", "geolocation": "48.86, 2.35"}).Has("timezone Asia/Tokyo", "locale de-DE")
	a.Fail("emulate", args{"timezone": "Mars/Base", "locale": "fr"}, "no time zone")
	a.Fail("emulate", args{"locale": "not a locale"}, "no locale")
	a.Fail("emulate", args{"geolocation": "91,0"}, "latitude")
	a.Do("emulate", args{"network": "fast-4g", "cpu": 1.5}).Has("fast-4g", "1.5 times", "Asia/Tokyo")
	check := func() {
		t.Helper()
		a.Expect(region, list{"Asia/Tokyo", "de-DE", "de-DE", "de"})
		a.Expect(`new Promise((done, fail) => navigator.geolocation.getCurrentPosition(p => done(p.coords.latitude), fail))`, 48.86)
		a.Expect(`(async (began) => (await fetch('/language'), performance.now() - began > 150))(performance.now())`, true)
	}
	check()
	a.Do("tabs", args{"action": "new", "url": page})
	check()

	a.Do("emulate", args{"network": "default", "cpu": 1, "geolocation": nil, "timezone": "default", "locale": "default"}).Has("Emulating nothing.")
	a.goTo(page)
	if after := a.Eval(region); after != before {
		t.Errorf("the region is %s, and was %s", after, before)
	}
	a.Expect(`(await navigator.permissions.query({name: 'geolocation'})).state === 'granted'`, false)
}

func TestPasskeys(t *testing.T) {
	t.Parallel()
	a, site := start(t), browsertest.NewSite(t)
	page := site.Page("/", `<button onclick="register()">Register</button><script>
		const challenge = new Uint8Array(16);
		const register = () => window.made = navigator.credentials.create({publicKey: {
			challenge, rp: {name: 'Shop'}, user: {id: new Uint8Array([7]), name: 'ann', displayName: 'Ann'},
			pubKeyCredParams: [{type: 'public-key', alg: -7}], authenticatorSelection: {residentKey: 'required', userVerification: 'required'},
		}}).then(key => key.type, e => e.name);
		const signIn = () => navigator.credentials.get({publicKey: {challenge, userVerification: 'required'}})
			.then(({response}) => [new Uint8Array(response.userHandle)[0], new DataView(response.authenticatorData).getUint32(33)], e => e.name);
		</script>`)
	a.goTo(page)
	a.Do("passkey", nil).Has("is on, and has 0 passkeys")
	a.Click("button").Lacks("Declined", "only a person")
	a.Expect("made", "public-key")
	a.Expect("signIn()", []int{7, 2})

	// The count goes on in another tab, as a server requires.
	a.Do("tabs", args{"action": "new", "url": page})
	a.Expect("signIn()", []int{7, 3})
	a.Do("tabs", args{"action": "select", "index": 0})
	a.Expect("signIn()", []int{7, 4})
	a.Do("passkey", args{"action": "disable"}).Has("is off", `"ann" for localhost, signature count 4`)
	a.Do("passkey", nil)
	a.Expect("signIn()", []int{7, 5})
	a.Do("passkey", args{"action": "clear"}).Has("0 passkeys")
	a.Expect("signIn()", "NotAllowedError")
}
