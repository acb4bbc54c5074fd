package config

// key is a key of Playwright MCP's config file. A key with only a flag stands
// for that flag; read handles any other.
type key struct {
	path, flag string
	read       func(*reader, node) error
}

const (
	launchOptions  = "browser.launchOptions."
	contextOptions = "browser.contextOptions."
)

// What to do in place of the things that axwright lacks.
const (
	NoExtension = "axwright has no browser extension. To work in the browser that you have open, pass --attach; to take over its tabs, --cdp-endpoint"
	NoEndpoint  = "axwright does not speak Playwright's own protocol. Pass --cdp-endpoint with the browser's DevTools address"
	NoInitPage  = "axwright cannot run TypeScript on a Playwright page at start. Use --init-script for code that runs in pages, the config file's contextOptions for emulation, or browser_run_code_unsafe"
	noSignals   = "axwright always ends its browser when it gets a signal. Use --cdp-endpoint for a browser that outlives it"
	noFolders   = "axwright has one folder for all that it saves. Set outputDir"
)

// keys lists the keys. What no flag stands for is read into f.
func keys(f *File) []key {
	return []key{
		{"browser.browserName", "", (*reader).browserName},
		{"browser.isolated", "isolated", nil},
		{"browser.userDataDir", "user-data-dir", nil},
		{"browser.cdpEndpoint", "cdp-endpoint", nil},
		{"browser.cdpHeaders", "cdp-header", (*reader).cdpHeaders},
		{"browser.cdpTimeout", "cdp-timeout", nil},
		{"browser.remoteEndpoint", "", refuse(NoEndpoint)},
		{"browser.remoteHeaders", "", warn(NoEndpoint)},
		{"browser.initPage", "", refuse(NoInitPage)},
		{"browser.initScript", "init-script", nil},

		{launchOptions + "args", "", (*reader).args},
		{launchOptions + "artifactsDir", "", warn(noFolders)},
		{launchOptions + "channel", "browser", nil},
		{launchOptions + "chromiumSandbox", "", (*reader).sandbox},
		{launchOptions + "downloadsPath", "", warn(noFolders)},
		{launchOptions + "env", "", (*reader).env},
		{launchOptions + "executablePath", "executable-path", nil},
		{launchOptions + "firefoxUserPrefs", "", warn("axwright drives only Chromium browsers. Pass their switches in args")},
		{launchOptions + "handleSIGHUP", "", warnIf("false", noSignals)},
		{launchOptions + "handleSIGINT", "", warnIf("false", noSignals)},
		{launchOptions + "handleSIGTERM", "", warnIf("false", noSignals)},
		{launchOptions + "headless", "headless", nil},
		{launchOptions + "ignoreDefaultArgs", "", (*reader).ignoreDefaultArgs},
		{launchOptions + "logger", "", warn("use --log-level debug")},
		{launchOptions + "proxy", "proxy-server", (*reader).proxy},
		{launchOptions + "slowMo", "", warn("axwright waits for what each action causes, and no longer. Use browser_wait_for to pause")},
		{launchOptions + "timeout", "", (*reader).launchTimeout},
		{launchOptions + "tracesDir", "", warn(noFolders)},

		{contextOptions + "acceptDownloads", "", store(&f.Emulation.NoDownloads, negated)},
		{contextOptions + "baseURL", "", (*reader).baseURL},
		{contextOptions + "bypassCSP", "", store(&f.Emulation.BypassCSP, node.boolean)},
		{contextOptions + "clientCertificates", "", (*reader).clientCertificates},
		{contextOptions + "colorScheme", "", store(&f.Emulation.Media.ColorScheme, oneOf("light", "dark", "no-preference"))},
		{contextOptions + "contrast", "", store(&f.Emulation.Media.Contrast, oneOf("more", "no-preference"))},
		{contextOptions + "defaultBrowserType", "", warnUnless(`"chromium"`, "axwright emulates every device in Chromium")},
		{contextOptions + "deviceScaleFactor", "", store(&f.Emulation.Scale, scale)},
		{contextOptions + "extraHTTPHeaders", "", store(&f.Emulation.Headers, headers)},
		{contextOptions + "forcedColors", "", store(&f.Emulation.Media.ForcedColors, oneOf("active", "none"))},
		{contextOptions + "geolocation", "", (*reader).geolocation},
		{contextOptions + "hasTouch", "", store(&f.Touch, optional)},
		{contextOptions + "httpCredentials", "", (*reader).credentials},
		{contextOptions + "ignoreHTTPSErrors", "ignore-https-errors", nil},
		{contextOptions + "isMobile", "", store(&f.Mobile, optional)},
		{contextOptions + "javaScriptEnabled", "", store(&f.Emulation.NoScripts, negated)},
		{contextOptions + "locale", "", (*reader).locale},
		{contextOptions + "locateOnlyVisible", "", refuse("axwright has no such switch. Add >> visible=true to a selector, or use refs")},
		{contextOptions + "logger", "", warn("use --log-level debug")},
		{contextOptions + "offline", "", store(&f.Emulation.Offline, node.boolean)},
		{contextOptions + "permissions", "grant-permissions", nil},
		{contextOptions + "proxy", "", (*reader).proxy},
		{contextOptions + "recordHar", "", (*reader).recordHar},
		{contextOptions + "recordVideo", "", (*reader).recordVideo},
		{contextOptions + "reducedMotion", "", store(&f.Emulation.Media.ReducedMotion, oneOf("reduce", "no-preference"))},
		{contextOptions + "screen", "", store(&f.Emulation.Screen, size)},
		{contextOptions + "serviceWorkers", "block-service-workers", (*reader).serviceWorkers},
		{contextOptions + "storageState", "storage-state", (*reader).storageState},
		{contextOptions + "strictSelectors", "", warnIf("false", "a selector that matches several elements is always an error. Add >> nth=0 for the first")},
		{contextOptions + "timezoneId", "", (*reader).timezone},
		{contextOptions + "userAgent", "user-agent", nil},
		{contextOptions + "viewport", "viewport-size", (*reader).viewport},

		{"extension", "", refuse(NoExtension)},
		{"tabGroup", "", warnIf("true", NoExtension)},
		{"sessionName", "", warn(NoExtension)},
		{"sessionColor", "", warn(NoExtension)},
		{"background", "", warn(NoExtension)},
		{"webmcp", "no-webmcp", (*reader).webMCP},

		{"server.port", "port", nil},
		{"server.host", "host", nil},
		{"server.allowedHosts", "allowed-hosts", nil},
		{"sharedBrowserContext", "shared-browser-context", nil},
		{"capabilities", "caps", nil},
		{"saveSession", "save-session", nil},
		{"secrets", "", (*reader).secrets},
		{"redactUrlParams", "redact-url-params", nil},
		{"outputDir", "output-dir", nil},
		{"outputMaxSize", "output-max-size", nil},
		{"console.level", "console-level", nil},
		{"network.allowedOrigins", "allowed-origins", nil},
		{"network.blockedOrigins", "blocked-origins", nil},
		{"testIdAttribute", "test-id-attribute", nil},
		{"timeouts.action", "timeout-action", nil},
		{"timeouts.navigation", "timeout-navigation", nil},
		{"timeouts.expect", "timeout-expect", nil},
		{"timeouts.settle", "timeout-settle", nil},
		{"timeouts.idle", "idle-timeout", nil},
		{"imageResponses", "image-responses", nil},
		{"filePaths", "file-paths", nil},
		{"snapshot.mode", "snapshot-mode", nil},
		{"snapshot.boxes", "snapshot-boxes", nil},
		{"allowUnrestrictedFileAccess", "allow-unrestricted-file-access", nil},
		{"ignoreRoots", "ignore-roots", nil},
		{"codegen", "codegen", nil},
	}
}

// refuse is for a key without which the user would get something else than they asked for.
func refuse(why string) func(*reader, node) error {
	return func(_ *reader, n node) error {
		if n.isOff() {
			return nil
		}
		return n.errorf("%s", why)
	}
}

// warn is for a key that a session can do without.
func warn(why string) func(*reader, node) error {
	return warnWhen(func(n node) bool { return !n.isOff() }, why)
}

func warnIf(value, why string) func(*reader, node) error {
	return warnWhen(func(n node) bool { return n.is(value) }, why)
}

func warnUnless(value, why string) func(*reader, node) error {
	return warnWhen(func(n node) bool { return !n.is(value) }, why)
}

func warnWhen(asked func(node) bool, why string) func(*reader, node) error {
	return func(r *reader, n node) error {
		if asked(n) {
			r.warnf("%v has no effect: %s", n, why)
		}
		return nil
	}
}

// store is for a key whose value goes straight into a field.
func store[T any](field *T, read func(node) (T, error)) func(*reader, node) error {
	return func(_ *reader, n node) (err error) {
		*field, err = read(n)
		return err
	}
}

func optional(n node) (*bool, error) {
	value, err := n.boolean()
	return &value, err
}

func negated(n node) (bool, error) {
	value, err := n.boolean()
	return !value, err
}

func oneOf(choices ...string) func(node) (string, error) {
	return func(n node) (string, error) { return n.choice(choices...) }
}
