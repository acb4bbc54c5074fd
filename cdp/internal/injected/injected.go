// Package injected holds the scripts that run in pages.
//
// Every file in world/ is a module of the script for an isolated world, which
// the page can neither see nor alter. Every file in hook/ is a module of the
// script for the page's own world. They are read line by line, so a module keeps
// to this much of the syntax:
//
//	import { a, b } from './file.js';
//	export const c = …   (or let, function or class; one name each, unique in the folder)
//
// The modules in ondemand/ join the isolated world only at [Client.LoadOnDemand].
// They may import constants, functions and classes from '../world/file.js'.
//
// Lines lose their indentation and comments, so no template literal spans lines.
package injected

import (
	"crypto/rand"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/axwright/axwright/cdp/selector"
)

//go:embed world/*.js hook/*.js ondemand/*.js
var files embed.FS

// assembled has the script of each folder.
var assembled = sync.OnceValues(func() (world, hook string) {
	return mustAssemble("world") + "axwright.lent = {" + lent() + "};\n", mustAssemble("hook")
})

func mustAssemble(name string) string {
	folder, _ := fs.Sub(files, name) // the name is valid
	script, err := assemble(folder)
	if err != nil {
		panic(err) // the files are part of the binary, and a test assembles them
	}
	return script
}

// Evaluate is a function that calls the caller's own and flattens its result.
//
//go:embed evaluate.js
var Evaluate string

// NoWorkers keeps a page from registering service workers.
//
//go:embed noworkers.js
var NoWorkers string

// Expose is a function that gives a page one that a script answers.
//
//go:embed expose.js
var Expose string

// Clock is a function that replaces a page's clock and timers.
//
//go:embed clock.js
var Clock string

// DelegateListeners is the number of listeners from which an element is a
// framework's root, which listens for all below it.
const DelegateListeners = 20

// PressEvents make an element that listens for them clickable.
var PressEvents = []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"}

// PDFViewer is the origin of Chrome's PDF viewer, and PDFBinding the function
// through which the isolated world there says that the text can be read.
const (
	PDFViewer  = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai"
	PDFBinding = "axwrightPDF"
)

// Scripts are what is injected into every document of one browser.
type Scripts struct {
	WorldName   string
	World, Hook string
}

// New assembles the scripts.
func New(settleLimit time.Duration, testID string) Scripts {
	// Random, so that neither a page nor a second server on the same browser
	// can take part.
	name := rand.Text()
	constants := fmt.Sprintf("'use strict'; const CHANNEL = %s, SETTLE_LIMIT = %d, TEST_ID = %s;\n",
		selector.Quote(name), settleLimit.Milliseconds(), selector.Quote(testID))
	constants += fmt.Sprintf("const PRESS_EVENTS = ['%s'], DELEGATE_LISTENERS = %d;\n", strings.Join(PressEvents, "', '"), DelegateListeners)
	constants += fmt.Sprintf("const BROWSER_SCHEMES = ['%s'], PROBE_KEY = %d, PDF_VIEWER = '%s';\n", strings.Join(BrowserSchemes, "', '"), ProbeKey, PDFViewer)
	world, hook := assembled()
	// A frame's first navigation can keep the window, and so both scripts.
	return Scripts{
		WorldName: name,
		World:     "(() => {" + constants + "if (globalThis.axwright instanceof Function) return;\n" + world + "})()",
		Hook:      "(() => {" + constants + "if (!performance.dispatchEvent(new Event(CHANNEL + '-installed', { cancelable: true }))) return;\n" + hook + "})()",
	}
}
