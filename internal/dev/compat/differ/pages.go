package differ

import (
	"slices"
	"strconv"
	"strings"
)

const pageHead = `<!doctype html><meta charset=utf-8><title>Generated</title><style>
.upper { text-transform: uppercase } .pre::before { content: "Pre " } .post::after { content: attr(title) "!"; display: block }
.icon::before { content: "\e001" } .alt::before { content: "*" / "Star" } .off { position: absolute; left: -9999px }
img, svg { width: 16px; height: 16px } dialog { position: static }
</style>`

var pageGrammar = grammar{
	"word": strings.Fields("Save Cancel Inbox Send Milk Eggs Tea Name Email Total Next Back Close Menu Help Search Order Price Żółw 42 it's a.b"),
	"text": {"«word»", "«word»", "«word» «word»", "«word» «word» «word»", "\n  «word»\n  «word» ", "«word»&nbsp;«word»", "«word»&shy;«word»", "«word»<!-- -->«word»"},
	"id":   strings.Fields("a b c d e f g h i j k l m n o p"),
	"role": strings.Fields(`button link checkbox radio switch tab tabpanel tablist menu menuitem menuitemcheckbox option listbox combobox tree treeitem
		listitem list group region form alert status dialog heading img none presentation textbox searchbox slider toolbar row cell gridcell navigation
		article note tooltip generic separator bogus`),
	"flag": {"true", "true", "false", "false", "mixed"},
	"a": slices.Concat(slices.Repeat([]string{""}, 45), slices.Repeat([]string{" id=«id»", " class=«id»", " role=«role»"}, 4), []string{
		` role="bogus «role»"`, ` aria-label="«text»"`, ` aria-label="«text»"`, ` aria-label=" "`, ` aria-labelledby="«id»"`, ` aria-labelledby="«id» «id»"`,
		` aria-describedby="«id»"`, ` aria-description="«text»"`, ` title="«text»"`, ` title="«text»"`, ` data-testid=«id»`, " aria-owns=«id»", " tabindex=0",
		" hidden", " aria-hidden=true", " inert", " style=visibility:hidden", " style=visibility:visible", " style=display:contents", " style=display:block",
		" style=display:inline-block", " style=opacity:0", " class=upper", " class=pre", " class=post", " class=icon", " class=alt", " class=off",
		" aria-disabled=«flag»", " disabled", " aria-expanded=«flag»", " aria-checked=«flag»", " aria-pressed=«flag»", " aria-selected=«flag»", " aria-level=2",
	}),
	"aa":     {"«a»«a»"},
	"phrase": strings.Fields("b i span span span code em strong mark sub sup time del ins dfn abbr small"),
	"type":   strings.Fields("text text search email tel url number checkbox checkbox radio range submit reset button image file hidden date color"),
	"field": lines(`
		<input«aa» type=«type»>
		<input«aa» type=«type» value="«word»">
		<input«a» id=«id» type=«type» placeholder="«text»">
		<input«aa» type=checkbox checked>
		<input«aa» type=password>
		<input«a» type=«type» list=list>
		<textarea«aa» placeholder="«word»">«word»</textarea>
		<select«aa»><option«a»>«text»<option«a» selected>«text»</select>
		<select«a» multiple><optgroup«a» label="«word»"><option«a»>«text»</optgroup><option>«word»</select>
		<output«aa»>«word»</output>
		<progress«aa» value=1></progress>
		<meter«aa» value=1></meter>`),
	"inline": lines(`
		«text»
		«text»
		«text» «inline»
		«inline» «inline»
		<‹«phrase»«aa»>«inline»›
		<‹«phrase»«aa»>«text»›«word»
		<img«aa» alt="«text»">
		<img«aa» alt="">
		<img«aa»>
		<svg«aa»><title>«word»</title></svg>
		<svg«aa»></svg>
		«word»<br>«word»
		«field»`),
	"control": lines(`
		<button«aa»>«inline»</button>
		<button«aa»>«text»</button>
		<a«aa» href=#>«inline»</a>
		<a«aa»>«inline»</a>
		<label«a»>«text» «field»</label>
		<label«a» for=«id»>«inline»</label>
		<span role=«role»«aa»>«inline»</span>
		<div contenteditable«a»>«text»</div>
		«field»
		«inline»`),
	"box":  strings.Fields("div div div div section article aside nav main header footer form blockquote search address"),
	"leaf": strings.Fields("p p p h1 h2 h3 h6"),
	"block": lines(`
		«control»
		«control» «control»
		<‹«box»«aa»>«block»«block»›
		<‹«box»«aa»>«block»«block»«block»›
		<‹«box»«aa»>«block»›
		<div role=«role»«aa»>«block»</div>
		<‹«box» role=«role»«a»>›
		<‹«leaf»«aa»>«inline»›
		<‹«leaf»«aa»>«text» <a href=#«a»>«text»</a>›
		<ul«aa»><li«a»>«block»</li><li«a»>«text» «control»</li><li«a»></li></ul>
		<dl«a»><dt«a»>«text»<dd«a»>«control»</dl>
		<table«aa»><caption«a»>«text»</caption><thead«a»><tr><th«a»>«word»<th«a»>«word»<tbody«a»><tr«a»><th«a»>«text»<td«a»>«control»<tr«a»><td>«text»<td«a»>«block»</table>
		<table role=grid><tr«a»><th scope=row>«word»<td«a»>«control»</table>
		<fieldset«aa»><legend«a»>«inline»</legend>«block»</fieldset>
		<figure«aa»>«control»<figcaption«a»>«text»</figcaption></figure>
		<details«aa»><summary«a»>«inline»</summary>«block»</details>
		<details open«a»><summary«a»>«text»</summary>«block»</details>
		<dialog open«aa»>«block»</dialog>
		<hr«a»><script type=text/plain>«word»</script>
		<x-card«aa»><template shadowrootmode=open><div«a»>«block»<slot></slot></div></template>«control»</x-card>
		<x-button«aa»><template shadowrootmode=open><button«a»><slot>«word»</slot></button></template>«inline»<i slot=none>«word»</i></x-button>`),
}

// Page returns a page of about 250 elements.
func Page(seed uint64) string {
	r, page := random(seed), pageHead+`<datalist id=list><option>Tea</datalist>`
	for strings.Count(page, "<") < 450 {
		page += closeTags(pageGrammar.expand(r, "«block»", 4)) + "\n"
	}
	return page + "<p>Page " + strconv.FormatUint(seed, 10)
}

// closeTags turns each › into the end tag for the name after its ‹.
func closeTags(html string) string {
	var open []string
	var b strings.Builder
	for i, r := range html {
		switch r {
		case '‹':
			name := html[i+len("‹"):]
			open = append(open, name[:strings.IndexAny(name, " >")])
		case '›':
			b.WriteString("</" + open[len(open)-1] + ">")
			open = open[:len(open)-1]
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
