// Package tools is the browser_* contract: the tools' names, arguments and
// replies, and the one executor through which every caller runs them.
package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
)

// all is every tool, in the order of the reference.
func all() []*tool {
	return slices.Concat([]*tool{
		navigateTool, backTool, forwardTool, reloadTool,
		snapshotTool, findTool, readTool,
		clickTool, hoverTool, dragTool, dropTool,
		typeTool, pressKeyTool, fillFormTool, selectTool, uploadTool, dialogTool,
		evaluateTool, waitTool, batchTool, screenshotTool,
		consoleTool, requestsTool, requestTool,
		tabsTool, resizeTool, mediaTool, closeTool,
	}, scriptTools(), capabilityTools(), []*tool{
		startTraceTool, stopTraceTool, startVideoTool, stopVideoTool, chapterTool,
	}, recordTools(), configTools(), restTools(), installTools())
}

// effect is what a tool may do to the page.
type effect int

const (
	reads   effect = iota
	changes        // it changes the browser's state
	inputs         // it acts in the page, which an open file chooser forbids
)

// spec is the part of a tool's declaration that does not depend on its arguments.
type spec struct {
	name, title, description string
	effect                   effect
	capability               string // "" for a tool that is always there
	unlisted                 bool
	aliases                  []string // older names, which are not advertised
	verifies                 bool     // it fails unless something holds
	pageless                 bool     // it reads without needing a page
	quiet                    bool     // it leaves the events and the page's changes for the next reply
	composite                bool     // it only runs other tools, each of which the policy checks
	untimed                  bool     // it has a time limit of its own, and the tool timeout does not apply
}

type tool struct {
	spec
	params []param
	// bind decodes and checks arguments, and returns the call ready to run.
	bind func(e *Executor, args object) (step, error)
}

// checker is implemented by arguments that need more than their tags say.
type checker interface{ check(*Executor) error }

// writer is implemented by arguments that name files to write.
type writer interface{ outputs() []string }

// define declares a tool. The tags of A's fields are the single source of its
// schema, its decoding and its reference page.
func define[A any](s spec, run func(context.Context, *call, *A) error) *tool {
	t := &tool{spec: s, params: paramsOf(reflect.TypeFor[A]())}
	t.bind = func(e *Executor, args object) (step, error) {
		a := new(A)
		if err := decodeStruct(reflect.ValueOf(a).Elem(), t.params, args, ""); err != nil {
			return step{}, err
		}
		if c, ok := any(a).(checker); ok {
			if err := c.check(e); err != nil {
				return step{}, err
			}
		}
		bound := step{tool: t, args: args, decoded: a, run: func(ctx context.Context, c *call) error { return run(ctx, c, a) }}
		if w, ok := any(a).(writer); ok {
			bound.outputs = w.outputs()
		}
		return bound, nil
	}
	return t
}

// Definition describes a tool to a client.
type Definition struct {
	Name, Title, Description string
	Schema                   json.RawMessage
	ReadOnly                 bool
	// Verifies marks a tool that fails unless something holds.
	Verifies bool `json:",omitempty"`
	// Unlisted tools are not advertised, but calls to them are answered: they
	// are for older clients, or their capability is off and the reply says so.
	Unlisted bool
}

// Definitions returns every tool that e answers for.
func (e *Executor) Definitions() []Definition {
	var defs []Definition
	for _, t := range e.tools {
		defs = append(defs, Definition{
			Name: t.name, Title: t.title, Description: t.description, Schema: schemaOf(append(slices.Clip(t.params), sessionParam)),
			ReadOnly: t.effect == reads, Verifies: t.verifies, Unlisted: t.unlisted || !e.offers(t) || !e.cfg.Policy.lists(t),
		})
		for _, name := range t.aliases {
			defs = append(defs, Definition{Name: name, Schema: schemaOf(nil), Unlisted: true})
		}
	}
	for name := range toolAliases {
		defs = append(defs, Definition{Name: name, Schema: schemaOf(nil), Unlisted: true})
	}
	return defs
}

func (e *Executor) offers(t *tool) bool {
	return t.capability == "" || slices.Contains(e.cfg.Capabilities, t.capability)
}

// Capabilities lists the optional groups of tools.
func Capabilities() []string {
	var names []string
	for _, t := range all() {
		if t.capability != "" && !slices.Contains(names, t.capability) {
			names = append(names, t.capability)
		}
	}
	return names
}
