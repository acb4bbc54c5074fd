// Package injected holds the scripts that run in pages.
package injected

import (
	"crypto/rand"
	"embed"
	"fmt"
	"strings"
	"time"

	"github.com/axwright/axwright/cdp/selector"
)

//go:embed world/*.js
var worldFiles embed.FS

//go:embed hook/hook.js
var hookSource string

//go:embed hook/unrecorded.js
var unrecordedSource string

// Evaluate is a function that calls the caller's own and flattens its result.
//
//go:embed evaluate.js
var Evaluate string

// NoWorkers keeps a page from registering service workers.
//
//go:embed noworkers.js
var NoWorkers string

// DelegateListeners is the number of listeners from which an element is a
// framework's root, which listens for all below it.
const DelegateListeners = 20

// PressEvents make an element that listens for them clickable.
var PressEvents = []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"}

const worldOrder = "dom registry watch listeners rules scan search selectors styles survey walk facts gaps icons hidden viewport query actionability hittarget fields keys evidence settle markdown inspect verify properties storage highlight overlay"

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
	var world strings.Builder
	for name := range strings.FieldsSeq(worldOrder) {
		source, _ := worldFiles.ReadFile("world/" + name + ".js")
		world.Write(source)
	}
	return Scripts{
		WorldName: name,
		World:     "(() => {" + constants + "if (globalThis.axwright instanceof Function) return;\n" + world.String() + "})()",
		Hook:      "(() => {" + constants + unrecordedSource + hookSource + "})()",
	}
}
