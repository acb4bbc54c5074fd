//go:build unix

package configuring_test

import (
	"os"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// The stand-in browser prints how it was started, and the launch's error shows that.
func TestLaunchOptions(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	script := write(t, dir, "browser", "#!/bin/sh\nprintf 'got %s' \"$GREETING\"\n"+
		"for arg; do case $arg in --no-pings|--no-first-run|--no-sandbox|--mine) printf ' %s' $arg; esac; done; echo ' end'; exit 1\n")
	if err := os.Chmod(script, 0o700); err != nil {
		t.Fatal(err)
	}
	config := write(t, dir, "config.json", `{"browser": {"isolated": true, "launchOptions": {"executablePath": "./browser", "chromiumSandbox": true,
		"env": {"GREETING": "hello"}, "args": ["--mine"], "ignoreDefaultArgs": ["--no-pings"]}}}`)
	browsertest.StartWith(t, mcpclient.Options{Args: []string{"--config", config}}).Fail("snapshot", nil, "got hello --no-first-run --mine end")
}

func TestConnectionTimeout(t *testing.T) {
	t.Parallel()
	silent := browsertest.NewSite(t)
	browsertest.Start(t, "--cdp-endpoint", silent.URL+"/?delay=600000", "--cdp-timeout", "150").Fail("snapshot", nil, "no answer within 150ms")
}
