package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/axwright/axwright/internal/remedy"
)

// portFile is where a browser that allows debugging names its port and its socket.
const portFile = "DevToolsActivePort"

var portFileForm = regexp.MustCompile(`^\x{FEFF}?\s*(\d{1,5})\s+(/devtools/browser[\w/-]*)\s*$`)

// usualProfiles are the browsers' own profile folders, below the folder of a system's settings.
var usualProfiles = []struct{ browser, linux, darwin, windows string }{
	{"chrome", "google-chrome", "Google/Chrome", "Google/Chrome/User Data"},
	{"chrome-beta", "google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta/User Data"},
	{"chrome-dev", "google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev/User Data"},
	{"chrome-canary", "google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS/User Data"},
	{"chromium", "chromium", "Chromium", "Chromium/User Data"},
	{"msedge", "microsoft-edge", "Microsoft Edge", "Microsoft/Edge/User Data"},
	{"msedge-beta", "microsoft-edge-beta", "Microsoft Edge Beta", "Microsoft/Edge Beta/User Data"},
	{"msedge-dev", "microsoft-edge-dev", "Microsoft Edge Dev", "Microsoft/Edge Dev/User Data"},
	{"msedge-canary", "microsoft-edge-canary", "Microsoft Edge Canary", "Microsoft/Edge SxS/User Data"},
}

// packagedProfiles are those of snaps and Flatpaks, below the home folder.
var packagedProfiles = map[string][]string{
	"chrome":   {".var/app/com.google.Chrome/config/google-chrome"},
	"chromium": {"snap/chromium/common/chromium", ".var/app/org.chromium.Chromium/config/chromium"},
	"msedge":   {".var/app/com.microsoft.Edge/config/microsoft-edge"},
}

// profilesOf returns where a browser, or with "" any, keeps a person's profile.
func profilesOf(browser, goos string, getenv func(string) string) (dirs []string) {
	home := getenv("HOME")
	for _, p := range usualProfiles {
		switch {
		case browser != "" && !strings.EqualFold(browser, p.browser):
		case goos == "windows":
			dirs = append(dirs, filepath.Join(getenv("LOCALAPPDATA"), p.windows))
		case goos == "darwin":
			dirs = append(dirs, filepath.Join(home, "Library/Application Support", p.darwin))
		default:
			dirs = append(dirs, filepath.Join(cmp.Or(getenv("CHROME_CONFIG_HOME"), getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), p.linux))
			for _, dir := range packagedProfiles[p.browser] {
				dirs = append(dirs, filepath.Join(home, dir))
			}
		}
	}
	return dirs
}

// socketOf reads a profile's port file.
func socketOf(dir string) (*url.URL, error) {
	f, err := os.Open(filepath.Join(dir, portFile))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, 1<<10))
	if err != nil {
		return nil, err
	}
	m := portFileForm.FindStringSubmatch(string(text))
	if m == nil {
		return nil, fmt.Errorf("%s does not name a port and a socket", f.Name())
	}
	return &url.URL{Scheme: "ws", Host: net.JoinHostPort("127.0.0.1", m[1]), Path: m[2]}, nil
}

// attach connects to the first of a person's browsers that listens. Each connection
// has the browser ask its user, so none is made only to look.
func (o Options) attach(ctx context.Context) (*Browser, error) {
	dirs, where := profilesOf(o.Browser, runtime.GOOS, os.Getenv), "the usual profiles of "+cmp.Or(o.Browser, "Chrome, Chromium and Edge")
	if o.AttachProfile != "" {
		if _, err := os.Stat(o.AttachProfile); err != nil {
			return nil, fmt.Errorf("%w. Give the Profile Path that the browser shows at chrome://version", err)
		}
		// That page names a folder inside the one that has the file.
		dirs, where = []string{o.AttachProfile, filepath.Dir(filepath.Clean(o.AttachProfile))}, o.AttachProfile
	}
	var remarks strings.Builder
	for _, dir := range dirs {
		socket, err := socketOf(dir)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				fmt.Fprintf(&remarks, " (%v)", err)
			}
			continue
		}
		conn, err := dialSocket(ctx, socket, nil)
		switch {
		case err == nil:
			return greet(ctx, conn)
		case ctx.Err() != nil:
			return nil, fmt.Errorf("nobody allowed the connection in the browser's window (%w). Ask the user to press Allow there, and try again", context.Cause(ctx))
		case statusOf(err) == http.StatusForbidden:
			return nil, errors.New("the user did not allow the connection to their browser. Ask them before you try again")
		}
		// The file outlives the browser.
		fmt.Fprintf(&remarks, " (the browser of %s no longer listens)", dir)
	}
	return nil, remedy.AllowDebugging.Errorf("no running browser allows debugging in %s%s", where, &remarks)
}
