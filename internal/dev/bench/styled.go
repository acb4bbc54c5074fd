package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// costPage is a large page on which one button changes one line.
type costPage struct {
	title, path string
	// steps is how many small-page steps a click on it may cost.
	steps float64
	rows  int
	html  func(rows int, sheetURL string) string
}

var costPages = []costPage{
	{"1,000 rows, foreign sheet", "/cost/styled/1000", 2, 1_000, styledRows},
	{"5,000 rows, foreign sheet", "/cost/styled/5000", 4, 5_000, styledRows},
	{"1,000 shadow roots", "/cost/shadows", 2, 1_000, shadowRows},
	{"10,000 plain rows", "/cost/plain", 6, 10_000, plainRows},
}

func (p costPage) open() metric { return metric(p.title + ": open and view") }
func (p costPage) step() metric { return metric(p.title + ": click and view") }
func (p costPage) find() metric { return metric(p.title + ": first `browser_find`") }

// cost measures what a step pays for the parts of a page that it leaves alone.
func (t *trial) cost(ctx context.Context, p costPage) error {
	return t.withSession(ctx, func(s *session) error {
		for range min(t.rounds, 3) {
			if _, err := t.measureOpen(ctx, s, p.open(), p.path, "Total 0 items"); err != nil {
				return err
			}
			last := shipButton(p.rows)
			if _, err := t.measure(p.find(), func() (string, error) { return s.locate(ctx, []string{last}) }, `button "`+last); err != nil {
				return err
			}
		}
		return t.addItems(ctx, s, p.step())
	})
}

func costScenario(name string, p costPage) scenario {
	return scenario{name: name, large: true, alone: func(t *trial, ctx context.Context) error { return t.cost(ctx, p) }}
}

const counter = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Orders</title><link rel="icon" href="data:,">%s
<main class="container"><h1>Orders</h1>
<button class="btn btn-k1" onclick="total.textContent = 'Total ' + ++total.dataset.n + ' items'">Add one</button>
<p id="total" data-n="0">Total 0 items</p>%s</main>`

func orderTable(rows int) string {
	var b strings.Builder
	b.WriteString(`<table class="table table-striped table-hover"><thead><tr><th>Order<th>Customer<th>Action<tbody>`)
	for row := 1; row <= rows; row++ {
		fmt.Fprintf(&b, `<tr><td>%05d<td><a class="link-k2" href="/customers/%d">Customer %[2]d</a><td><button class="btn btn-k3">%s</button>`, row, row, shipButton(row))
	}
	return b.String() + "</table>"
}

func plainRows(rows int, _ string) string { return fmt.Sprintf(counter, "", orderTable(rows)) }

func styledRows(rows int, sheetURL string) string {
	return fmt.Sprintf(counter, `<link rel="stylesheet" href="`+sheetURL+`">`, orderTable(rows))
}

func shadowRows(rows int, _ string) string {
	const define = `<script>customElements.define('order-row', class extends HTMLElement {
  constructor() {
    super();
    this.attachShadow({mode: 'open'}).innerHTML = '<style>:host { display: block } :host(:hover) { opacity: .9 } button { cursor: pointer }' +
      'div:hover > a { text-transform: uppercase }</style><div><a href="/customers"><slot></slot></a> <button>' + this.dataset.action + '</button></div>';
  }
})</script>`
	var b strings.Builder
	for row := 1; row <= rows; row++ {
		fmt.Fprintf(&b, `<order-row data-action="%s">Customer %d</order-row>`, shipButton(row), row)
	}
	return fmt.Sprintf(counter, "", b.String()+define)
}

// serveKit serves a sheet with the proportions of a CSS framework's: 2,500
// rules, of which 600 depend on hover, focus or siblings.
func serveKit(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/css")
	_, _ = io.WriteString(w, `
:root { --ink: #212529; --faded: .65; --divider: "/" }
*, ::before, ::after { box-sizing: border-box }
body { margin: 0; font: 1rem/1.5 sans-serif; color: var(--ink) }
button:not(:disabled), [type=button]:not(:disabled), [role=button] { cursor: pointer }
[hidden] { display: none !important }
.container { margin: 0 auto; max-width: 1140px }
.table { width: 100%; border-collapse: collapse }
.table > :not(caption) > * > * { padding: .5rem; border-bottom: 1px solid #dee2e6; box-shadow: inset 0 0 0 9999px var(--state, var(--stripe, transparent)) }
.table-striped > tbody > tr:nth-of-type(odd) > * { --stripe: #0000000d }
.table-hover > tbody > tr:hover > * { --state: #00000013 }
.btn { display: inline-block; padding: .375rem .75rem; border: 1px solid; cursor: pointer; transition: color .15s, background-color .15s }
.btn:disabled, fieldset:disabled .btn { opacity: var(--faded) }
`)
	for k := range 100 {
		_, _ = io.WriteString(w, strings.ReplaceAll(`
.btn-kN { --fill: hsl(N 60% 40%); color: #fff; background-color: var(--fill) }
.btn-kN:hover, .btn-kN:focus-visible { --fill: hsl(N 60% 30%) }
.link-kN { color: hsl(N 60% 40%) } .link-kN:hover { text-decoration: none }
.menu-kN { display: none; position: absolute } .drop-kN:hover > .menu-kN, .drop-kN:focus-within > .menu-kN { display: block }
.check-kN:checked + .btn { opacity: .8 } .field-kN:invalid ~ .feedback-kN { display: block }
.crumb-kN + .crumb-kN::before { float: left; content: var(--divider) }
.d-kN { display: flex } .clip-kN { overflow: hidden } .at-kN { position: relative; top: Npx }
.m-kN { margin: Npx } .mx-kN { margin-inline: Npx } .p-kN { padding: Npx } .px-kN { padding-inline: Npx }
.w-kN { width: N% } .text-kN { color: hsl(N 50% 50%) } .bg-kN { background: hsl(N 50% 90%) } .row-kN > * { flex: 0 0 auto; width: N% }
@media (min-width: 576px) { .d-sm-kN { display: grid } .m-sm-kN { margin: Npx } }
@media (min-width: 992px) { .d-lg-kN { display: none } .m-lg-kN { margin: Npx } .gap-lg-kN { gap: Npx } }
`, "N", fmt.Sprint(k)))
	}
}
