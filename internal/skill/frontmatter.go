package skill

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

// maxNesting keeps a file of brackets from exhausting the parser.
const maxNesting = 200

var (
	separators = strings.NewReplacer("-", "", "_", "", " ", "")
	// likeALimit matches a key that its author will expect to be enforced.
	likeALimit = regexp.MustCompile(`orig|tool|allow|block|deny|denied`)
	// limitKey matches a line that sets a limit, wherever it stands.
	limitKey = regexp.MustCompile(`(?im)^[ \t{]*(allowed|blocked|denied|disallowed)[-_ ]?(tools|origins)[ \t]*:`)
	// hostPrefix is what some clients put before the name of a server's tool.
	hostPrefix = regexp.MustCompile(`^mcp__.+?__`)
)

// readFrontMatter takes the keys that are ours. Skills are shared with other
// programs, so other keys are skipped, unless they look like a misspelt limit.
func (s *Skill) readFrontMatter(text string) (line int, err error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxNesting {
		return 1, fmt.Errorf("the front matter has more than %d brackets", maxNesting)
	}
	file, err := parser.ParseBytes([]byte(text), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return syntax.GetToken().Position.Line, fmt.Errorf("%s. Put quotes around a value that has a colon or starts with *", syntax.GetMessage())
	} else if err != nil {
		return 1, err
	}
	if len(file.Docs) == 0 || file.Docs[0].Body == nil {
		return 0, nil
	}
	mapping, ok := file.Docs[0].Body.(*ast.MappingNode)
	if !ok {
		return file.Docs[0].Body.GetToken().Position.Line, errors.New("the front matter must be lines of key: value")
	}
	lists := map[string]*[]string{
		"allowedorigins": &s.AllowedOrigins, "origins": &s.AllowedOrigins, "blockedorigins": &s.BlockedOrigins,
		"allowedtools": &s.AllowedTools, "allowtools": &s.AllowedTools, "tools": &s.AllowedTools,
		"deniedtools": &s.DeniedTools, "denytools": &s.DeniedTools, "disallowedtools": &s.DeniedTools,
	}
	for _, pair := range mapping.Values {
		written := pair.Key.GetToken().Value
		switch key := separators.Replace(strings.ToLower(written)); {
		case key == "description":
			if yaml.NodeToValue(pair.Value, &s.Description) != nil {
				err = errors.New("must be text")
			}
		case lists[key] != nil:
			err = readList(pair.Value, lists[key])
		case likeALimit.MatchString(key):
			err = errors.New("is not a limit that can be enforced. Use allowed-origins, blocked-origins, allowed-tools or denied-tools")
		case pair.Value.Type() == ast.MappingType && limitKey.MatchString(pair.Value.String()):
			err = errors.New("holds a limit, which would not be enforced there. Move it to the top level")
		}
		if err != nil {
			return pair.Key.GetToken().Position.Line, fmt.Errorf("%s %w", written, err)
		}
	}
	return 0, nil
}

// readList reads a YAML list, or text with spaces, commas or semicolons.
func readList(node ast.Node, list *[]string) error {
	if *list != nil {
		return errors.New("is given twice")
	}
	items := []ast.Node{node}
	if sequence, ok := node.(*ast.SequenceNode); ok {
		items = sequence.Values
	}
	for _, item := range items {
		var text string
		if yaml.NodeToValue(item, &text) != nil {
			return errors.New("must be a list of names. Put quotes around one that starts with *")
		}
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
			*list = append(*list, hostPrefix.ReplaceAllString(name, ""))
		}
	}
	if len(*list) == 0 {
		return errors.New("is empty. List something, or remove the key")
	}
	return nil
}
