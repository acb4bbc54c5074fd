package doctor

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

const patience = time.Minute

//go:embed probe.js
var probeScript string

// sight is what probe.js returns.
type sight struct {
	Agent string `json:"agent"`
	// Missing are the scripts that no font draws.
	Missing []string `json:"missing"`
	// notes are what the first reply said of the browser, such as that it is too old.
	notes []string
}

func (r report) browser(ctx context.Context, o launch.Options) {
	o.Isolated, o.UserDataDir = true, ""
	if !o.Connects() {
		path, err := o.Program()
		if err != nil {
			r.add("browser", finding{level: failure, text: tools.Advise(err).Error()})
			r.add("launch", finding{level: skipped, text: "there is no browser, so sandbox and fonts are not checked either"})
			return
		}
		r.add("browser", finding{level: fine, text: path})
	}

	sandbox := finding{level: fine, text: "on"}
	switch {
	case o.Connects():
		sandbox = finding{level: skipped, text: "a running browser has its own settings"}
	case os.Geteuid() == 0:
		sandbox = finding{warning, "off, because Chrome has none for root", "run axwright as another user"}
	case o.NoSandbox || slices.Contains(o.Args, "--no-sandbox"):
		sandbox = finding{warning, "off, as asked", "for pages that you do not trust, leave out --no-sandbox and AXWRIGHT_NO_SANDBOX"}
	}
	seen, took, err := probe(ctx, o)
	if err != nil && sandbox.level == fine {
		// If that is all it takes, the sandbox is at fault.
		o.NoSandbox = true
		if without, tookWithout, errWithout := probe(ctx, o); errWithout == nil {
			sandbox = finding{failure, "the browser starts only without it",
				"allow unprivileged user namespaces (in a container, by its seccomp profile; on Ubuntu, by an AppArmor profile),\n" +
					"or install the system's Chrome or chromium-sandbox. For pages that you trust, pass --no-sandbox"}
			seen, took, err = without, tookWithout, nil
		}
	}
	if err != nil {
		r.add("launch", finding{level: failure, text: tools.Advise(err).Error()})
		r.add("sandbox", finding{level: skipped, text: "the browser did not start, so fonts are not checked either"})
		return
	}
	r.add("launch", finding{level: fine, text: fmt.Sprintf("%s ran a script after %v", seen.Agent, took.Round(time.Millisecond))})
	for _, note := range seen.notes {
		r.add("launch", finding{level: warning, text: note})
	}
	r.add("sandbox", sandbox)
	r.add("fonts", fonts(seen.Missing))
}

// probe starts the browser and runs probe.js in a session of its own, which
// leaves the tabs of a running browser alone.
func probe(ctx context.Context, o launch.Options) (seen sight, took time.Duration, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the browser did not answer within %v. Check that it starts by itself", patience))
	defer cancel()
	sessions := pool.New(pool.Config{Browser: cdp.Config{Launch: o, ActionTimeout: patience, NavigationTimeout: patience}})
	defer sessions.Close()
	arguments, err := json.Marshal(map[string]string{"function": probeScript})
	if err != nil {
		return seen, 0, err
	}
	start := time.Now()
	executor := tools.New(tools.Config{}, sessions)
	request := tools.Request{Tool: "browser_evaluate", Arguments: arguments, Session: "doctor", NoSnapshot: true}
	result := executor.Call(ctx, request)
	if errors.Is(result.Err, cdp.ErrOnlyWindows) {
		request.Session = ""
		result = executor.Call(ctx, request)
	}
	for _, e := range result.Reply.Events {
		if e.Kind == "notice" {
			seen.notes = append(seen.notes, e.Text)
		}
	}
	if result.IsError {
		return seen, 0, errors.New(result.Error)
	}
	err = json.Unmarshal([]byte(result.JSON), &seen)
	return seen, time.Since(start), err
}

func fonts(missing []string) finding {
	if len(missing) == 0 {
		return finding{level: fine, text: "Latin, CJK and emoji"}
	}
	debian := map[string]string{"Latin": "fonts-liberation", "CJK": "fonts-noto-cjk", "emoji": "fonts-noto-color-emoji"}
	var packages []string
	for _, script := range missing {
		packages = append(packages, debian[script])
	}
	f := finding{warning, "none for " + strings.Join(missing, ", ") + ", so screenshots show boxes for such text",
		"install them where the browser runs (Debian: sudo apt-get install " + strings.Join(packages, " ") + ")"}
	if slices.Contains(missing, "Latin") {
		f.level = failure
	} else if slices.Contains(missing, "CJK") {
		f.fix += ",\nor build the image with --build-arg CJK=true"
	}
	return f
}
