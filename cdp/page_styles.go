package cdp

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"

	"github.com/axwright/axwright/cdp/internal/cascade"
	"github.com/axwright/axwright/cdp/internal/sourcemap"
	"github.com/axwright/axwright/cdp/rpc"
)

// Style is a CSS property of an element.
type Style struct {
	Name, Computed string
	Declarations   []Declaration // strongest first
}

// Declaration is one rule's say on a Style.
type Declaration struct {
	Name, Value string
	// Selector is "" for the style attribute.
	Selector string
	Source   Source
	// Browser is set for the browser's own styles, Inherited for an ancestor's.
	Wins, Invalid, Browser, Inherited bool
}

// sheet is a style sheet of a session whose CSS domain is on.
type sheet struct {
	asset
	// owner is the style element of one that a script has made.
	owner proto.BackendNodeID
}

func init() {
	listen(sessionEvents, css.StyleSheetAdded.Method, func(s *session, e *css.EventStyleSheetAdded) {
		if s.sources.sheets == nil {
			return
		}
		h := e.Header
		added := &sheet{asset: asset{url: h.SourceURL, mapURL: h.SourceMapURL, frame: h.FrameID, line: int(h.StartLine), column: int(h.StartColumn)}}
		if h.SourceURL == "" {
			added.owner = h.OwnerNode
		}
		s.sources.sheets[string(h.StyleSheetID)] = added
	})
}

// withStyles runs work with the CSS domain on. Left on, it would send an event for every change of the page.
func (s *session) withStyles(ctx context.Context, work func() error) error {
	b := s.b
	b.update(func() { s.sources.sheets = map[string]*sheet{} })
	defer b.update(func() { s.sources.sheets = nil })
	rpc.Send(s.Session, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))})
	defer rpc.Send(s.Session, dom.Disable, proto.Empty{})
	defer rpc.Send(s.Session, css.Disable, proto.Empty{})
	if _, err := rpc.Call(ctx, s.Session, css.Enable, proto.Empty{}); err != nil {
		return gone(err)
	}
	return work()
}

var matchedStyles = proto.Command[css.GetMatchedStylesForNodeParams, cascade.Matches]{Method: css.CommandGetMatchedStylesForNode}

// maxStyles is how many properties are explained.
const maxStyles = 100

// styles explains the named properties, or else those that the page sets. It runs within withStyles.
func (e *element) styles(ctx context.Context, names []string) (styles []Style, err error) {
	s := e.doc.world.session
	pushed, err := rpc.Call(ctx, s.Session, dom.PushNodesByBackendIDsToFrontend, dom.PushNodesByBackendIDsToFrontendParams{
		BackendNodeIDs: []proto.BackendNodeID{proto.BackendNodeID(e.key().Node)},
	})
	if err != nil {
		return nil, gone(err)
	}
	matches, err := rpc.Call(ctx, s.Session, matchedStyles, css.GetMatchedStylesForNodeParams{NodeID: pushed.NodeIDs[0]})
	if err != nil {
		return nil, gone(err)
	}
	if len(names) == 0 {
		names = matches.Declared()
	}
	names = append([]string{}, names[:min(len(names), maxStyles)]...)
	for i, name := range names {
		names[i] = cascade.Normal(name)
	}
	values, err := e.doc.script.Computed(e.id, names).Do(ctx)
	for i, value := range values {
		style := Style{Name: names[i], Computed: value}
		for _, d := range matches.Explain(style.Name) {
			style.Declarations = append(style.Declarations, Declaration{
				Name: d.Name, Value: d.Value, Selector: d.Selector, Source: s.locateRule(ctx, d),
				Wins: d.Wins, Invalid: d.Invalid, Browser: d.Browser, Inherited: d.Inherited,
			})
		}
		styles = append(styles, style)
	}
	return styles, err
}

var styleFile = regexp.MustCompile(`^[^?]+\.(css|s[ac]ss|less|styl|vue|svelte|astro)(\?|$)`)

func (s *session) locateRule(ctx context.Context, d cascade.Declaration) Source {
	from := read(s.b, func() *sheet {
		from := s.sources.sheets[d.Sheet]
		if from != nil {
			s.startMap(&from.asset)
		}
		return from
	})
	if from == nil {
		return Source{}
	}
	// A range counts from its sheet's start.
	if d.Line == 0 {
		d.Column += from.column
	}
	at := from.locate(ctx, sourcemap.Frame{Line: from.line + d.Line, Column: d.Column}, false)
	if at.File != "" {
		return at
	}
	// Development servers name the file on the style element that they add.
	described, err := rpc.Call(ctx, s.Session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: from.owner})
	i := -1
	if err == nil {
		i = slices.IndexFunc(described.Node.Attributes, styleFile.MatchString)
	}
	if i < 0 {
		return Source{File: "a style sheet that a script made"}
	}
	file, _, compiled := strings.Cut(described.Node.Attributes[i], "?")
	if compiled || path.Ext(file) != ".css" {
		return Source{File: file} // its lines are not the sheet's
	}
	return Source{File: file, Line: at.Line}
}
