package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/tools/internal/args"
)

// all is every tool that needs no configuration, in the order of the reference.
func all() []*tool {
	local, session := webStorage(cdp.LocalStorage), webStorage(cdp.SessionStorage)
	return slices.Concat([]*tool{
		navigateTool, backTool, forwardTool, reloadTool,
		snapshotTool, findTool, readTool,
		clickTool, hoverTool, dragTool, dropTool, scrollTool, selectTextTool,
		typeTool, pressKeyTool, fillFormTool, selectTool, uploadTool, dialogTool,
		evaluateTool, waitTool, batchTool, screenshotTool,
		consoleTool, requestsTool, requestTool,
		tabsTool, resizeTool, mediaTool, closeTool, runCodeTool, askTool,
		mouseMoveTool, mouseClickTool, mouseDragTool, mouseDownTool, mouseUpTool, mouseWheelTool,
		pdfTool,
		routeTool, routeListTool, unrouteTool, networkStateTool,
		cookieListTool, cookieGetTool, cookieSetTool, cookieDeleteTool, cookieClearTool,
	}, local.tools(), session.tools(), []*tool{
		saveStateTool, loadStateTool,
		highlightTool, hideHighlightTool, inspectTool, profileTool, annotateTool,
		locateTool, verifyElementTool, verifyTextTool, verifyListTool, verifyValueTool, verifyRequestTool,
		verifyAccessibleTool, verifyVitalsTool, auditTool, vitalsTool, emulateTool, passkeyTool,
		startTraceTool, stopTraceTool, startVideoTool, stopVideoTool, chapterTool,
		startRecordingTool, stopRecordingTool, saveScenarioTool, configTool,
		resumeTool, showActionsTool, hideActionsTool,
		getTextTool, setCheckedTool, waitForSelectorTool, installTool, pageToolTool,
	})
}

// The optional groups of tools.
const (
	capVision   = "vision"
	capPDF      = "pdf"
	capNetwork  = "network"
	capStorage  = "storage"
	capDevtools = "devtools"
	capTesting  = "testing"
)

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

	// How the executor runs it.
	pageless  bool // it reads without needing a page
	quiet     bool // it leaves the events and the page's changes for the next reply
	untimed   bool // it has a time limit of its own, and the tool timeout does not apply
	navigates bool // it replaces the current page, so a crash's restoring of that does not matter
	closes    bool // it ends the browser
	composite bool // it only runs other tools, each of which the policy checks
	asks      bool // it waits for a person, who may have the session meanwhile
	presses   bool // it only reads, but sends keys to do so
	byAction  bool // its action argument decides what it does, and each action has an older name

	// What the guard rails allow it.
	browses      bool // read-only mode keeps it, although it changes the browser's state
	enters       bool // its text is for a field, and may be a password
	replaces     bool // it leaves the page alone, but is there to write a file, which may exist
	mayWriteCode bool // it may write files that pytest loads: they are ours, or are checked step by step

	// What it is in a test.
	notInScenarios bool      // it would hide steps from the checks, or is about the session or the machine
	verifies       bool      // it fails unless something holds
	waits          bool      // it only reads, but a replay needs it
	readsRequests  bool      // it looks at the requests since the last action
	answers        ModalKind // what the action before it has opened
	// export writes its code in a Playwright test, where its own steps would not do.
	export func(exporting) (code string, ok bool)
}

type tool struct {
	spec
	params []args.Param
	// bind decodes and checks arguments, and returns the call ready to run.
	bind func(e *Executor, given args.Object) (boundCall, error)
}

// readOnly reports whether clients are told that the tool changes nothing.
func (t *tool) readOnly() bool { return t.effect == reads && !t.replaces }

// checker is implemented by arguments that need more than their tags say.
type checker interface{ check(*Executor) error }

// writer is implemented by arguments that name files to write.
type writer interface{ outputs() []string }

// define declares a tool. The tags of A's fields are the single source of its
// schema, its decoding and its reference page.
func define[A any](s spec, run func(context.Context, *call, *A) error) *tool {
	t := &tool{spec: s, params: args.ParamsOf(reflect.TypeFor[A]())}
	t.bind = func(e *Executor, given args.Object) (boundCall, error) {
		a := new(A)
		if err := args.Decode(reflect.ValueOf(a).Elem(), t.params, given, ""); err != nil {
			return boundCall{}, err
		}
		if c, ok := any(a).(checker); ok {
			if err := c.check(e); err != nil {
				return boundCall{}, err
			}
		}
		bound := boundCall{tool: t, decoded: a, run: func(ctx context.Context, c *call) error { return run(ctx, c, a) }}
		if w, ok := any(a).(writer); ok {
			bound.outputs = w.outputs()
		}
		return bound, nil
	}
	return t
}

// onPage is for a tool that works on the current tab, which is opened if need be.
func onPage[A any](run func(context.Context, *call, *cdp.Page, *A) error) func(context.Context, *call, *A) error {
	return withSubject((*call).page, run)
}

// onTabs is for a tool that works on the session's browser, which is started if need be.
func onTabs[A any](run func(context.Context, *call, *cdp.Context, *A) error) func(context.Context, *call, *A) error {
	return withSubject((*call).context, run)
}

func withSubject[T, A any](get func(*call, context.Context) (T, error), run func(context.Context, *call, T, *A) error) func(context.Context, *call, *A) error {
	return func(ctx context.Context, c *call, a *A) error {
		subject, err := get(c, ctx)
		if err != nil {
			return err
		}
		return run(ctx, c, subject, a)
	}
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
			Name: t.name, Title: t.title, Description: t.description, Schema: args.Schema(append(slices.Clip(t.params), sessionParam)),
			ReadOnly: t.readOnly(), Verifies: t.verifies, Unlisted: t.unlisted || !e.offers(t) || !e.cfg.Policy.lists(t),
		})
		for _, name := range t.aliases {
			defs = append(defs, Definition{Name: name, Schema: args.Schema(nil), Unlisted: true})
		}
	}
	for name := range toolAliases {
		defs = append(defs, Definition{Name: name, Schema: args.Schema(nil), Unlisted: true})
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
