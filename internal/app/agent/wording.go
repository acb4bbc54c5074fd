package agent

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

//go:embed words.txt
var wordList string

// words maps the first word of each line of words.txt to the rest.
var words = sync.OnceValue(func() map[string][]string {
	kinds := map[string][]string{}
	for line := range strings.Lines(wordList) {
		if fields := strings.Fields(line); len(fields) > 1 {
			kinds[fields[0]] = append(kinds[fields[0]], fields[1:]...)
		}
	}
	return kinds
})

var (
	// quotation takes no apostrophe inside a word for an opening quote.
	quotation = regexp.MustCompile("\"([^\"]+)\"|„([^“”\"]+)[“”\"]|“([^”]+)”|«([^»]+)»|»([^«]+)«|「([^」]+)」|『([^』]+)』|`([^`]+)`|‘([^’]+)’|(?:^|[\\s(])'([^']+)'")
	address   = regexp.MustCompile(`(?:\w+://|localhost|/|[\w.+-]+@|[\w-]+\.\w)[!-~]*[\w/]`)
	token     = regexp.MustCompile(`[\pL\pM\pN_]+(?:-[\pL\pN]+)*|[^\s'’]`)
)

// quoted returns what a step has in quotes.
func quoted(step string) (texts []string) {
	for _, m := range quotation.FindAllStringSubmatch(step, -1) {
		if text := strings.TrimSpace(strings.Join(m[1:], "")); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// IsAction reports whether a step is plainly nothing but actions: outside
// quotes, each clause starts with a known verb, and no word asks or states
// anything. Every other step is a check, in whatever language. The model has no
// say in this, or it could get round a check by calling it an action.
func IsAction(step string) bool {
	kinds := words()
	atStart, verbs := true, 0
	list := tokens(step)
	for i, word := range list {
		switch {
		case slices.Contains(kinds["check"], word) || strings.ContainsAny(word, "?？¿="):
			return false
		case slices.Contains(kinds["joint"], word) || isStop(word):
			atStart = true
		case atStart && (!slices.Contains(kinds["verb"], word) || states(list[i:])):
			return false
		case atStart:
			atStart, verbs = false, verbs+1
		}
	}
	return verbs > 0
}

// states reports whether a clause that starts with a verb may use it as a noun:
// no article or quotation follows, and a later word is inflected.
func states(clause []string) bool {
	kinds := words()
	if !slices.Contains(kinds["noun"], clause[0]) {
		return false
	}
	for _, word := range clause[1:] {
		if slices.Contains(kinds["lead"], word) || slices.Contains(kinds["joint"], word) || isStop(word) {
			break
		}
		if strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ed") {
			return true
		}
	}
	return false
}

// polarity reports whether a step says that something is not so, and whether
// its language is known well enough to tell.
func polarity(step string) (negates, known bool) {
	list := tokens(step)
	has := func(kind string) bool {
		return slices.ContainsFunc(list, func(word string) bool { return slices.Contains(words()[kind], word) })
	}
	return has("negation"), has("check")
}

// onlyLooks reports whether a step is plainly nothing but a check, so that input
// during it could only serve to make it come true.
func onlyLooks(step string) bool {
	kinds, list := words(), tokens(step)
	for i := 1; i < len(list); i++ {
		startsClause := slices.Contains(kinds["joint"], list[i-1]) || isStop(list[i-1])
		if startsClause && slices.Contains(kinds["verb"], list[i]) {
			return false
		}
	}
	return len(list) > 1 && (slices.Contains(kinds["looks"], list[0]) || slices.Contains(kinds["looks"], list[0]+"_"+list[1]))
}

// tokens returns a step's words and marks, with _ for each quotation and address.
func tokens(step string) []string {
	text := quotation.ReplaceAllString(norm.NFC.String(step), " _ ")
	text = address.ReplaceAllString(strings.ToLower(text), " _ ")
	// Chinese has no spaces, so its words are cut out first.
	var cuts []string
	for _, word := range slices.Concat(words()["verb"], words()["joint"], words()["check"], words()["negation"]) {
		if unicode.Is(unicode.Han, []rune(word)[0]) {
			cuts = append(cuts, word, " "+word+" ")
		}
	}
	return token.FindAllString(strings.NewReplacer(cuts...).Replace(text), -1)
}

// isStop reports whether a token is a mark that ends a clause. Keys are joined by +.
func isStop(token string) bool {
	first := []rune(token)[0]
	return first != '_' && first != '+' && (unicode.IsPunct(first) || unicode.IsSymbol(first))
}
