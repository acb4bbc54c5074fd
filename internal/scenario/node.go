package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/axwright/axwright/internal/plainjson"
)

type kind int

const (
	null    kind = iota
	text         // a string
	literal      // a number or a boolean, in JSON's spelling
	list
	mapping
)

// node is a YAML value with its line, and with aliases resolved.
type node struct {
	kind    kind
	line    int
	text    string
	items   []*node
	entries []entry
}

type entry struct {
	key   string
	line  int
	value *node
}

func (n *node) scalar() bool { return n.kind == text || n.kind == literal }

func (n *node) get(key string) *node {
	if i := slices.IndexFunc(n.entries, func(e entry) bool { return e.key == key }); i >= 0 {
		return n.entries[i].value
	}
	return nil
}

// weight returns how many values and bytes n stands for.
func (n *node) weight() (values, size int) {
	values, size = 1, len(n.text)
	for _, item := range n.items {
		v, s := item.weight()
		values, size = values+v, size+s
	}
	for _, e := range n.entries {
		v, s := e.value.weight()
		values, size = values+v, size+s+len(e.key)
	}
	return values, size
}

// json keeps the order of keys, so that reports show a step as it was written.
func (n *node) json() string {
	var parts []string
	switch n.kind {
	case text:
		return plainjson.Line(n.text)
	case literal:
		return n.text
	case list:
		for _, item := range n.items {
			parts = append(parts, item.json())
		}
		return "[" + strings.Join(parts, ",") + "]"
	case mapping:
		for _, e := range n.entries {
			parts = append(parts, plainjson.Line(e.key)+":"+e.value.json())
		}
		return "{" + strings.Join(parts, ",") + "}"
	default:
		return "null"
	}
}

// reader turns one file's syntax tree into nodes.
type reader struct {
	file         string
	anchors      map[string]*node
	values, size int
}

func (r *reader) problem(line int, format string, args ...any) error {
	return &Problem{Position{r.file, line}, fmt.Sprintf(format, args...)}
}

func readYAML(file, source string) (*node, error) {
	r := &reader{file: file, anchors: map[string]*node{}}
	if len(source) > maxFileBytes {
		return nil, r.problem(0, "the file is over the limit of %d MB. Split it, and use include", maxFileBytes>>20)
	}
	tokens := lexer.Tokenize(source)
	if err := r.checkNesting(tokens); err != nil {
		return nil, err
	}
	if err := r.checkWidth(tokens); err != nil {
		return nil, err
	}
	if err := r.checkComments(tokens); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, r.syntax(err, source)
	}
	root := &node{line: 1}
	for _, doc := range parsed.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.kind != null {
			return nil, r.problem(lineOf(doc.Body), "a second document starts here. Give each scenario its own file")
		}
		if root, err = r.read(doc.Body, 0); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// checkNesting comes before the parser, whose memory grows with the square of the depth.
func (r *reader) checkNesting(tokens token.Tokens) error {
	flow, onLine, line := 0, 0, 0
	for _, t := range tokens {
		if t.Position.Line != line {
			line, onLine = t.Position.Line, 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			flow++
		case token.SequenceEndType, token.MappingEndType:
			flow = max(flow-1, 0)
		case token.SequenceEntryType, token.MappingKeyType, token.TagType:
			onLine++
		}
		if flow+onLine > maxNesting {
			return r.tooDeep(line)
		}
	}
	return nil
}

// checkWidth comes before the parser too, whose time grows with the square of
// the keys that a mapping has on lines of their own.
func (r *reader) checkWidth(tokens token.Tokens) error {
	type level struct{ column, keys int }
	var open []level
	line, column := 0, 0 // where the line begins; column is 0 once the rest of it does not count
	for _, t := range tokens {
		if t.Type == token.CommentType || t.Position.Line == line && column == 0 {
			continue
		}
		if t.Position.Line != line {
			line, column = t.Position.Line, t.Position.Column
			open = slices.DeleteFunc(open, func(l level) bool { return l.column > column })
		}
		switch t.Type {
		case token.SequenceEntryType:
			column = 0
		case token.MappingValueType, token.MappingKeyType:
			if len(open) == 0 || open[len(open)-1].column < column {
				open = append(open, level{column: column})
			}
			if open[len(open)-1].keys++; open[len(open)-1].keys > maxKeys {
				return r.problem(line, "a mapping has more than %d keys. Split the file, and use include", maxKeys)
			}
			column = 0
		}
	}
	return nil
}

// checkComments refuses a text such as Order #12, of which YAML keeps only the start.
func (r *reader) checkComments(tokens token.Tokens) error {
	for i := 2; i < len(tokens); i++ {
		colon, value, comment := tokens[i-2], tokens[i-1], tokens[i]
		if colon.Type == token.MappingValueType && value.Type == token.StringType && comment.Type == token.CommentType &&
			comment.Position.Line == value.Position.Line && comment.Value != "" && !strings.ContainsAny(comment.Value[:1], " \t#") {
			return r.problem(value.Position.Line, "# starts a comment, so the value is only %s. Put the whole text in quotes, or a space after the #", show(value.Value))
		}
	}
	return nil
}

func (r *reader) tooDeep(line int) error {
	return r.problem(line, "values are nested more than %d deep. Flatten them", maxNesting)
}

func (r *reader) syntax(err error, source string) error {
	located, ok := errors.AsType[yaml.Error](err)
	if !ok || located.GetToken() == nil {
		return r.problem(0, "this is not valid YAML: %v", err)
	}
	line, hint := located.GetToken().Position.Line, ""
	if lines := strings.Split(source, "\n"); line >= 1 && line <= len(lines) {
		switch at := lines[line-1]; {
		case strings.HasPrefix(strings.TrimLeft(at, " "), "\t"):
			hint = ". Indent with spaces, not tabs"
		case strings.Contains(at, "\u00a0"):
			hint = ". Replace the no-break space in this line by a plain one"
		case strings.HasPrefix(at, "```"):
			hint = ". Remove the Markdown fence"
		case strings.Contains(at, "${") || strings.Contains(at, "getBy") || strings.Contains(at, " *"):
			hint = `. Put a locator, a glob or a ${variable} in double quotes`
		}
	}
	return r.problem(line, "this is not valid YAML: %s%s", located.GetMessage(), hint)
}

func lineOf(n ast.Node) int {
	if t := n.GetToken(); t != nil && t.Position != nil {
		return t.Position.Line
	}
	return 0
}

func (r *reader) read(from ast.Node, depth int) (n *node, err error) {
	if from == nil {
		return &node{}, nil
	}
	n = &node{line: lineOf(from)}
	r.values++
	if depth > maxNesting {
		return nil, r.tooDeep(n.line)
	}
	switch v := from.(type) {
	case *ast.NullNode:
	case *ast.StringNode:
		n.kind, n.text = text, v.Value
	case *ast.LiteralNode:
		n.kind, n.text = text, v.Value.Value
	case *ast.BoolNode:
		n.kind, n.text = literal, fmt.Sprint(v.Value)
	case *ast.IntegerNode, *ast.FloatNode, *ast.InfinityNode, *ast.NanNode:
		// As written: 007 and 1.50 are typed as they stand.
		if n.kind, n.text = text, v.GetToken().Value; json.Valid([]byte(n.text)) {
			n.kind = literal
		}
	case *ast.AnchorNode:
		if n, err = r.read(v.Value, depth); err == nil {
			r.anchors[v.Name.GetToken().Value] = n
		}
	case *ast.AliasNode:
		return r.alias(v)
	case *ast.TagNode:
		if v.Start.Value != "!!str" {
			return nil, r.problem(n.line, "the tag %s has no meaning here. Put a text that starts with ! in quotes", show(v.Start.Value))
		}
		if n, err = r.read(v.Value, depth+1); err == nil && n.kind == literal {
			n = &node{kind: text, line: n.line, text: n.text}
		}
	case *ast.SequenceNode:
		n.kind, n.items = list, make([]*node, len(v.Values))
		for i := 0; i < len(v.Values) && err == nil; i++ {
			n.items[i], err = r.read(v.Values[i], depth+1)
		}
	case *ast.MappingNode:
		err = r.readMapping(n, v.Values, depth)
	case *ast.MappingValueNode:
		err = r.readMapping(n, []*ast.MappingValueNode{v}, depth)
	default:
		err = r.problem(n.line, "expected a text, a number, a list or a mapping")
	}
	return n, err
}

func (r *reader) alias(a *ast.AliasNode) (*node, error) {
	name := a.Value.GetToken().Value
	n := r.anchors[name]
	if n == nil {
		return nil, r.problem(lineOf(a), "there is no anchor %s above. Put a text that starts with * in quotes", show(name))
	}
	values, size := n.weight()
	if r.values, r.size = r.values+values, r.size+size; r.values > maxValues || r.size > maxExpanded {
		return nil, r.problem(lineOf(a), "aliases expand to more than %d values or %d MB. Use fewer", maxValues, maxExpanded>>20)
	}
	return n, nil
}

func (r *reader) readMapping(n *node, pairs []*ast.MappingValueNode, depth int) error {
	n.kind = mapping
	var merged []entry
	has := map[string]bool{}
	for _, pair := range pairs {
		value, err := r.read(pair.Value, depth+1)
		if err != nil {
			return err
		}
		line := lineOf(pair.Key)
		if value.kind == null {
			value = &node{line: line}
		}
		if pair.Key.IsMergeKey() {
			for _, source := range append([]*node{value}, value.items...) {
				merged = append(merged, source.entries...)
			}
			continue
		}
		key, err := r.read(pair.Key, depth+1)
		if err != nil {
			return err
		}
		if !key.scalar() || has[key.text] {
			return r.problem(line, "a key must be a name that is used once")
		}
		n.entries, has[key.text] = append(n.entries, entry{key.text, line, value}), true
	}
	for _, e := range merged {
		if !has[e.key] {
			n.entries, has[e.key] = append(n.entries, e), true
		}
	}
	return nil
}
