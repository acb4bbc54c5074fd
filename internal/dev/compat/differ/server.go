package differ

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
)

// Server is axwright or Playwright MCP.
type Server struct {
	T      *testing.T
	Client *mcpclient.Client
}

// Run runs the body of a script, and decodes what it returns into result, if that is not nil.
func (s Server) Run(body string, result any) {
	s.T.Helper()
	reply, err := s.Client.Call(s.T.Context(), "browser_run_code_unsafe", map[string]string{"code": "async (page) => {\n" + body + "\n}"})
	if err == nil && !reply.IsError && result != nil {
		err = json.Unmarshal([]byte(reply.Section("Result")), result)
	}
	if err != nil || reply.IsError {
		s.T.Fatalf("%v\n%.2000s", err, reply.Text)
	}
}

// inPage has what the functions that run in the page share. An element's place is its position in each ancestor.
const inPage = `const within = (root) => [...root.querySelectorAll('*')].flatMap((el) => [el, ...(el.shadowRoot ? within(el.shadowRoot) : [])]);
const place = (n) => n === document ? '' : n instanceof ShadowRoot ? place(n.host) + 's' : place(n.parentNode) + '.' + [...n.parentNode.children].indexOf(n);
const hash = (text) => [...text].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) >>> 0, 0).toString(36);`

// failed is the answer to a query that is refused.
const failed = "error"

// Answers returns, for each query, the number of its matches and a hash of their places in order.
func (s Server) Answers(queries []string) []string {
	s.T.Helper()
	var all []string
	for batch := range slices.Chunk(queries, 50) {
		var answers []string
		s.Run(fmt.Sprintf(`const answers = [], sum = (found) => { %s return found.length + ' ' + hash(found.map(place).join()) };
			for (const query of [() => %s]) {
				try { answers.push(await query().count() ? await query().evaluateAll(sum) : '0') } catch { answers.push(%q) }
			}
			return answers`, inPage, strings.Join(batch, ",\n() => "), failed), &answers)
		all = append(all, answers...)
	}
	return all
}

// explain lists a query's matches, or gives its error.
func (s Server) explain(query string) (matches []string) {
	s.T.Helper()
	s.Run(fmt.Sprintf(`try {
			return await %s.evaluateAll((found) => { %s return found.slice(0, 400).map((el, i) => place(el) + (found.length < 60 ? ' ' + el.outerHTML.slice(0, 300) : '')) });
		} catch (error) { return [error.message.slice(0, 300)] }`, query, inPage), &matches)
	return matches
}

// Shape returns a hash of the page's elements, which two browsers must share to be compared.
func (s Server) Shape() (shape string) {
	s.T.Helper()
	s.Run(fmt.Sprintf(`return page.evaluate(() => { %s return hash(within(document.body).map((el) => el.localName + el.childElementCount + el.checkVisibility()).join()) })`, inPage), &shape)
	return shape
}

// vocabulary must be asked of Playwright MCP.
func (s Server) vocabulary() (v vocabulary) {
	s.T.Helper()
	s.Run(fmt.Sprintf(`return { outline: await page.locator('body').ariaSnapshot(), ...await page.evaluate(() => { %s
		const all = within(document.body), tidy = (texts) => texts.map((text) => text?.replace(/\s+/g, ' ').trim()).filter((text) => text && text.length < 60);
		const simple = (el, i) => (i %% 5 === 0 && /^[a-z_-]+$/i.test(el.getAttribute('id') ?? '') ? '#' + el.getAttribute('id') :
			i %% 2 === 0 && el.classList[0] ? '.' + CSS.escape(el.classList[0]) : CSS.escape(el.localName));
		const outer = (el) => el.parentElement ?? el.getRootNode().host ?? el;
		return {
			simple: all.map(simple), nested: all.map((el, i) => simple(i %% 3 ? outer(el) : outer(outer(el)), i) + (i %% 3 === 1 ? ' > ' : ' ') + simple(el, i)),
			texts: tidy(all.flatMap((el) => [el.textContent, el.firstChild?.data])), testIDs: tidy(all.map((el) => el.getAttribute('data-testid'))),
			attributes: tidy(all.flatMap((el) => ['aria-label', 'placeholder', 'alt', 'title'].map((name) => el.getAttribute(name)))),
		};
	}) }`, inPage), &v)
	return v
}

// locatorFor returns the locator that axwright generates for the one match of a query, or "".
func (s Server) locatorFor(query string) string {
	s.T.Helper()
	reply, err := s.Client.Call(s.T.Context(), "browser_generate_locator", map[string]string{"target": query})
	if err != nil {
		s.T.Fatal(err)
	}
	if reply.IsError {
		return ""
	}
	code, _, _ := strings.Cut(reply.Section("Result"), "\n")
	return "page." + code
}
