package launch

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/cft"
	"github.com/axwright/axwright/internal/remedy"
)

const (
	headlessShell    = "headless-shell"
	chromeForTesting = "chrome-for-testing"
)

// downloads are the products that `axwright install` fetches.
var downloads = map[string]cft.Binary{headlessShell: cft.HeadlessShell, chromeForTesting: cft.Chrome}

// product is a browser and the places where it is installed.
type product struct {
	name string
	// commands are looked up on PATH, unless they are absolute.
	commands []string
	// macApp names the bundle in an Applications folder, and its executable.
	macApp string
	// windowsPath is relative to Program Files or to LocalAppData.
	windowsPath string
}

// products is in order of preference.
var products = []product{
	{headlessShell, []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell", "/usr/lib64/chromium-browser/headless_shell"}, "", ""},
	{chromeForTesting, nil, "", ""},
	{"chrome", []string{"google-chrome-stable", "google-chrome", "/opt/google/chrome/chrome"}, "Google Chrome", `Google\Chrome\Application\chrome.exe`},
	{"chromium", []string{"chromium", "chromium-browser", "/snap/bin/chromium"}, "Chromium", `Chromium\Application\chrome.exe`},
	{"msedge", []string{"microsoft-edge-stable", "microsoft-edge", "/opt/microsoft/msedge/msedge"}, "Microsoft Edge", `Microsoft\Edge\Application\msedge.exe`},
	{"chrome-beta", []string{"google-chrome-beta", "/opt/google/chrome-beta/chrome"}, "Google Chrome Beta", `Google\Chrome Beta\Application\chrome.exe`},
	{"chrome-dev", []string{"google-chrome-unstable", "/opt/google/chrome-unstable/chrome"}, "Google Chrome Dev", `Google\Chrome Dev\Application\chrome.exe`},
	{"chrome-canary", []string{"google-chrome-canary", "/opt/google/chrome-canary/chrome"}, "Google Chrome Canary", `Google\Chrome SxS\Application\chrome.exe`},
	{"msedge-beta", []string{"microsoft-edge-beta", "/opt/microsoft/msedge-beta/msedge"}, "Microsoft Edge Beta", `Microsoft\Edge Beta\Application\msedge.exe`},
	{"msedge-dev", []string{"microsoft-edge-dev", "/opt/microsoft/msedge-dev/msedge"}, "Microsoft Edge Dev", `Microsoft\Edge Dev\Application\msedge.exe`},
	{"msedge-canary", []string{"microsoft-edge-canary"}, "Microsoft Edge Canary", `Microsoft\Edge SxS\Application\msedge.exe`},
}

// executable is an installed browser.
type executable struct {
	path string
	// name is the product's name if that is known, else the file's.
	name string
}

func (e executable) isShell() bool { return e.name == headlessShell }

// Find returns the path of the named browser: chrome or msedge (each also with
// -beta, -dev or -canary), chromium, chrome-for-testing or headless-shell. With
// no name it returns the first one installed. The headless shell, which starts
// fastest, is then the first choice if headless is set and the last otherwise.
func Find(browser string, headless bool) (string, error) {
	exe, err := find(browser, headless)
	return exe.path, err
}

func find(browser string, headless bool) (executable, error) {
	wanted, err := candidates(browser, headless)
	if err != nil {
		return executable{}, err
	}
	for _, p := range wanted {
		for _, place := range p.places(runtime.GOOS) {
			if path, err := exec.LookPath(place); err == nil {
				return executable{path, p.name}, nil
			}
		}
	}
	missing, install := "no Chrome, Chromium or Edge was found", "chromium"
	if browser != "" {
		missing, install = wanted[0].name+" was not found", wanted[0].name
	}
	how := howToInstall(install, runtime.GOOS)
	if binary, ok := Download(browser); ok {
		command := "with `axwright install`"
		if binary == cft.HeadlessShell {
			command = "with `axwright install headless-shell`"
		}
		how = strings.TrimSuffix(command+" or "+how, " or ")
	}
	return executable{}, remedy.NameExecutable.Errorf("%s. Install it %s", missing, how)
}

// Download returns the binary of Chrome for Testing that Find would accept as
// the named browser.
func Download(browser string) (cft.Binary, bool) {
	wanted, _ := candidates(browser, false) // An unknown name has no download.
	for _, p := range wanted {
		if binary, ok := downloads[p.name]; ok {
			return binary, true
		}
	}
	return "", false
}

// Program returns the path of the browser that Start would launch.
func (o Options) Program() (string, error) {
	o.Headless = o.Headless || !hasDisplay()
	exe, err := o.executable()
	return exe.path, err
}

func candidates(browser string, headless bool) ([]product, error) {
	name := strings.ToLower(browser)
	switch name {
	case "":
		if headless {
			return products, nil
		}
		return slices.Concat(products[1:], products[:1]), nil
	case "firefox", "webkit", "safari":
		return nil, remedy.UseChromium.Errorf("%s is not supported, as axwright speaks the Chrome DevTools Protocol", name)
	case "edge":
		name = "msedge"
	case "chromium-headless-shell", "chrome-headless-shell":
		name = headlessShell
	}
	var names []string
	for _, p := range products {
		switch {
		case p.name != name:
		case name == "chrome" || name == "chromium":
			return []product{p, {name: chromeForTesting}}, nil
		default:
			return []product{p}, nil
		}
		names = append(names, p.name)
	}
	return nil, remedy.NameExecutable.Errorf("unknown browser %q: use one of %s", browser, strings.Join(names, ", "))
}

func (p product) places(goos string) []string {
	var places []string
	if binary, ok := downloads[p.name]; ok {
		if path, ok := cft.Installed(binary); ok {
			places = append(places, path)
		}
	}
	switch {
	case goos == "darwin" && p.macApp != "":
		app := filepath.Join("Applications", p.macApp+".app", "Contents", "MacOS", p.macApp)
		places = append(places, "/"+app)
		if home, err := os.UserHomeDir(); err == nil {
			places = append(places, filepath.Join(home, app))
		}
	case goos == "windows" && p.windowsPath != "":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			if dir := os.Getenv(variable); dir != "" {
				places = append(places, dir+`\`+p.windowsPath)
			}
		}
	}
	return append(places, p.commands...)
}

// howToInstall names the way that does not need `axwright install`, if there is one.
func howToInstall(name, goos string) string {
	switch {
	case strings.HasPrefix(name, "msedge"):
		return "from https://www.microsoft.com/edge/download"
	case name == headlessShell && goos == "linux":
		return "with `sudo apt-get install chromium-headless-shell` (Debian) or `sudo dnf install chromium-headless` (Fedora)"
	case name == headlessShell || name == chromeForTesting:
		return ""
	case name != "chromium":
		return "from https://www.google.com/chrome/" + strings.TrimPrefix(strings.TrimPrefix(name, "chrome"), "-")
	case goos == "darwin":
		return "get Chrome with `brew install --cask google-chrome`"
	case goos == "windows":
		return "with `winget install Hibbiki.Chromium` (for Chrome, `winget install Google.Chrome`)"
	default:
		return "with `sudo apt-get install chromium` (Debian), `sudo dnf install chromium` (Fedora), " +
			"`sudo apk add chromium` (Alpine), `sudo pacman -S chromium` (Arch) or `sudo snap install chromium` (Ubuntu)"
	}
}

// executable returns the browser that the options ask for.
func (o Options) executable() (executable, error) {
	if o.ExecutablePath == "" {
		return find(o.Browser, o.Headless)
	}
	if _, err := candidates(o.Browser, o.Headless); err != nil {
		return executable{}, err
	}
	path, err := exec.LookPath(o.ExecutablePath)
	if err != nil {
		return executable{}, remedy.CorrectExecutable.Errorf("cannot run %s: %w",
			o.ExecutablePath, errors.Unwrap(err))
	}
	return executable{path, productName(path)}, nil
}

// productName tells from its path which browser an executable is.
func productName(path string) string {
	base := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe")
	if strings.Contains(strings.ReplaceAll(base, "_", "-"), headlessShell) {
		return headlessShell
	}
	for _, p := range products {
		if places := p.places(runtime.GOOS); slices.Contains(places, path) || slices.Contains(places, base) {
			return p.name
		}
	}
	return "custom-" + base
}
