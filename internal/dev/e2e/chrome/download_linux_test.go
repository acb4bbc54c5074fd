package chrome_test

import (
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// The folder is misspelt on its way, so that the file lands elsewhere, as in a snap's own /tmp.
const withOwnTempDir = `exec "$browser" "$@" 3< <(python3 -c '
import os
while data := os.read(3, 1 << 20):
    os.write(1, data.replace(b"axwright-download-", b"axwright-elsewher-"))')`

func TestDownloadIntoAPrivateFolder(t *testing.T) {
	t.Parallel()
	a := browsertest.StartWith(t, mcpclient.Options{
		Env:  []string{"TMPDIR=" + browsertest.ShortTempDir(t)},
		Args: []string{"--headless", "--isolated", "--executable-path", browsertest.Wrapper(t, withOwnTempDir)},
	})
	a.Open(`<a download=notes.txt href="data:,hello">Notes</a>`)
	a.Click("a").Has("Download failed: notes.txt", "may be private").Lacks("the browser's machine")
}
