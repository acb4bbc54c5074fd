package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

type locateArgs struct {
	Element     string `arg:"element" help:"In words"`
	Target      string `arg:"target" help:"Ref or selector"`
	Description string `arg:"description" help:"Instead of target, such as: login button near Password"`
}

const maxDescription = 500

// plainWords is what may be a selector, such as "form button", or a description.
var plainWords = regexp.MustCompile(`^[\pL\pN"'“”][\pL\pN\s"'“”-]*$`)

func (a *locateArgs) check(*Executor) error {
	switch a.Target = strings.TrimSpace(a.Target); {
	case a.Target == "" && blank(a.Description+a.Element):
		return errors.New("give target or description")
	case a.Target != "" && a.Description != "":
		return errors.New("give target or description, not both")
	case a.Target == "" && len(cmp.Or(a.Description, a.Element)) > maxDescription:
		return fmt.Errorf("the description is over %d bytes. Name the element in a few words", maxDescription)
	case a.Target != "" && !plainWords.MatchString(a.Target):
		return cdp.CheckTarget(a.Target)
	}
	return nil
}

// described returns the description, which callers also put in the other
// arguments, or "" for a target.
func (a *locateArgs) described(ctx context.Context, p *cdp.Page) (string, error) {
	if a.Target == "" {
		return cmp.Or(a.Description, a.Element), nil
	}
	if _, isRef := axtree.ParseRef(a.Target); isRef || !plainWords.MatchString(a.Target) {
		return "", nil
	}
	if cdp.CheckTarget(a.Target) == nil {
		if matches, err := p.Matches(ctx, a.Target); matches || err != nil {
			return "", err
		}
	}
	return a.Target, nil
}

var locateTool = define(spec{
	name: "browser_generate_locator", title: "Generate a locator", effect: reads, capability: capTesting,
	description: "Write a durable locator that matches one element alone. For a description, lists the best fits. Locators work as targets.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *locateArgs) error {
	description, err := a.described(ctx, p)
	if err != nil {
		return err
	}
	if description == "" {
		found, err := p.Locate(ctx, a.Target)
		if err == nil {
			c.resultf("%s", found.Locator)
		}
		return err
	}
	found, err := p.Describe(ctx, description)
	for i, f := range found {
		c.resultf("%d. %s\n   %s", i+1, f.Locator, f.Label)
	}
	return err
}))
