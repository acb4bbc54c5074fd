package launch

import (
	"os"
	"slices"
	"strings"
)

var commonSwitches = []string{
	"--remote-debugging-pipe=cbor",

	// No traffic but the page's own.
	"--disable-background-networking",
	"--disable-breakpad",
	"--disable-client-side-phishing-detection",
	"--disable-component-extensions-with-background-pages",
	"--disable-component-update",
	"--disable-default-apps",
	"--disable-domain-reliability",
	"--disable-field-trial-config",
	"--disable-sync",
	"--metrics-recording-only",
	"--no-pings",

	// No prompts that the protocol cannot answer.
	"--disable-hang-monitor",
	"--disable-popup-blocking",
	"--disable-prompt-on-repost",
	"--disable-search-engine-choice-screen",
	"--hide-crash-restore-bubble",
	"--no-default-browser-check",
	"--no-first-run",
	"--password-store=basic",
	"--use-mock-keychain",

	// Every tab runs at full speed, seen or not.
	"--disable-background-timer-throttling",
	"--disable-backgrounding-occluded-windows",
	"--disable-ipc-flooding-protection",
	"--disable-renderer-backgrounding",

	// Going back loads a document, scrolling ends at once, and input is not
	// dropped while a new page waits for its first paint.
	"--allow-pre-commit-input",
	"--disable-back-forward-cache",
	"--disable-smooth-scrolling",

	// navigator.webdriver is false, since some sign-ins refuse a browser in which it is true.
	"--disable-blink-features=AutomationControlled",

	// Chrome's default, but not the headless shell's.
	"--site-per-process",
	// WebGL on a machine without a GPU.
	"--enable-unsafe-swiftshader",
}

var disabledFeatures = []string{
	"AutofillServerCommunication",
	"CalculateNativeWinOcclusion",
	"DialMediaRouteProvider",
	"MediaRouter",
	"NetworkTimeServiceQuerying",
	"OptimizationHints",
	"PaintHolding",
	"RenderDocument",                 // With it, a dialog that opens during a redirect cannot be answered.
	"SpareRendererForSitePerProcess", // It competes with the first page for the processor.
	"Translate",
}

var windowsSwitches = []string{
	// Chrome and Edge would start themselves again, and the new process lacks our pipe.
	"--do-not-de-elevate",
	"--edge-skip-compat-layer-relaunch",
	// It crashes Chrome for Testing.
	"--disable-stack-profiler",
	"--disable-features=TcpPortRandomizationWin",
}

// mouse makes a headless browser match (hover: hover) and (pointer: fine).
const mouse = "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"

// noMiddlePaste keeps a middle click from pasting what was selected last, in any session.
const noMiddlePaste = "middleClickPasteAllowed=false,selectionClipboardBufferAvailable=false"

// switches returns the browser's command line.
func switches(o Options, shell bool, profileDir, goos string) []string {
	args := slices.Concat(commonSwitches, []string{
		"--user-data-dir=" + profileDir,
		"--disable-features=" + strings.Join(disabledFeatures, ","),
	})
	if o.Headless {
		// A full-page capture hides scrollbars, which would move the page from under the pointer.
		args = append(args, "--hide-scrollbars", "--mute-audio", "--blink-settings="+mouse)
		if !shell {
			args = append(args, "--headless")
		}
	} else if goos == "linux" && os.Getenv("DISPLAY") == "" {
		args = append(args, "--ozone-platform=wayland")
	}
	if o.Headless || o.Isolated { // a person's own browser keeps it
		args = addSwitch(args, "--blink-settings="+noMiddlePaste)
	}
	if goos == "linux" {
		// One process fewer to start. Other systems sandbox it, so there it stays.
		args = append(args, "--enable-features=NetworkServiceInProcess2")
	}
	if goos == "windows" {
		for _, arg := range windowsSwitches {
			args = addSwitch(args, arg)
		}
	}
	if o.NoSandbox {
		args = append(args, "--no-sandbox")
	}
	if smallSharedMemory() {
		args = append(args, "--disable-dev-shm-usage")
	}
	args = slices.DeleteFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		needed := name == "--remote-debugging-pipe" || name == "--user-data-dir"
		return !needed && (slices.Contains(o.WithoutArgs, arg) || slices.Contains(o.WithoutArgs, name))
	})
	for _, arg := range o.Args {
		args = addSwitch(args, arg)
	}
	return append(args, "about:blank")
}

// addSwitch appends arg. Chrome reads only the last of a repeated switch, so
// those that hold lists are joined instead.
func addSwitch(args []string, arg string) []string {
	name, value, _ := strings.Cut(arg, "=")
	switch name {
	case "--disable-features", "--enable-features", "--blink-settings", "--disable-blink-features":
		i := slices.IndexFunc(args, func(a string) bool { return strings.HasPrefix(a, name+"=") })
		if i >= 0 {
			args[i] += "," + value
			return args
		}
	}
	return append(args, arg)
}
