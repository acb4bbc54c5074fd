package cdp

import (
	"crypto/rand"
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/axwright/axwright/cdp/selector"
)

//go:embed js/world/*.js
var worldFiles embed.FS

//go:embed js/hook.js
var hookSource string

//go:embed js/unrecorded.js
var unrecordedSource string

//go:embed js/evaluate.js
var evaluateSource string

// scripts are what is injected into every document of one browser.
type scripts struct {
	worldName   string
	world, hook string
}

func newScripts(cfg Config) scripts {
	// Random, so that neither a page nor a second server on the same browser
	// can take part.
	name := rand.Text()
	constants := fmt.Sprintf("'use strict'; const CHANNEL = %s, SETTLE_LIMIT = %d, TEST_ID = %s;\n",
		selector.Quote(name), cfg.SettleLimit.Milliseconds(), selector.Quote(cfg.TestIDAttribute))
	constants += fmt.Sprintf("const PRESS_EVENTS = ['%s'], DELEGATE_LISTENERS = %d;\n", strings.Join(pressEvents, "', '"), delegateListeners)
	var world strings.Builder
	files, _ := fs.Glob(worldFiles, "js/world/*.js") // the pattern is valid and the files are embedded
	for _, file := range files {
		source, _ := worldFiles.ReadFile(file)
		world.Write(source)
	}
	return scripts{
		worldName: name,
		world:     "(() => {" + constants + "if (globalThis.axwright instanceof Function) return;\n" + world.String() + "})()",
		hook:      "(() => {" + constants + unrecordedSource + hookSource + "})()",
	}
}
