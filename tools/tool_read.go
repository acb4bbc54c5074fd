package tools

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/axwright/axwright/cdp"
)

type readArgs struct {
	Target target `arg:"target" help:"Only this ref or selector"`
	Page   int    `arg:"page" min:"1" help:"Which part of a long text"`
	toFile
}

var readTool = define(spec{
	name: "browser_read", title: "Read", effect: reads,
	description: "Read the page as Markdown, without refs. Best for articles and docs.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *readArgs) error {
	text, err := p.Markdown(ctx, string(a.Target))
	if err != nil {
		return err
	}
	if a.Filename != "" {
		return c.deliver(ctx, "Markdown", a.Filename, text+"\n", nil)
	}
	if text == "" {
		c.resultf("There is no visible text.")
		return nil
	}
	pages, number := paginate(c.session.Redact(text), maxText-1000), max(a.Page, 1)
	if number > len(pages) {
		return fmt.Errorf("there is no page %d: the text has %d", number, len(pages))
	}
	c.Results = append(c.Results, fence("markdown", pages[number-1]))
	switch {
	case number < len(pages):
		c.resultf("Page %d of %d. Pass page=%d for the next.", number, len(pages), number+1)
	case number > 1:
		c.resultf("Page %d of %d.", number, len(pages))
	}
	return nil
}))

// paginate cuts text into parts of at most size bytes, between paragraphs
// where it can.
func paginate(text string, size int) []string {
	var pages []string
	for len(text) > size {
		cut := size
		for !utf8.RuneStart(text[cut]) {
			cut--
		}
		for _, gap := range []string{"\n\n", "\n", " "} {
			if i := strings.LastIndex(text[:cut], gap); i > size/2 {
				cut = i + len(gap)
				break
			}
		}
		pages, text = append(pages, strings.TrimRight(text[:cut], "\n")), text[cut:]
	}
	return append(pages, text)
}
