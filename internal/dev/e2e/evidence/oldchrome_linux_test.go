package evidence_test

import (
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// The command is misspelt on its way, so that Chrome answers as an older one does.
const withoutRecording = `exec "$browser" "$@" 3< <(python3 -c '
import os
while data := os.read(3, 1 << 20):
    os.write(1, data.replace(b"startScreenRecording", b"startScreenRecordinX"))')`

func TestVideoOnAChromeThatLacksIt(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--caps", "devtools", "--executable-path", browsertest.Wrapper(t, withoutRecording))
	a.Open("<h1>Still</h1>")
	a.Fail("start_video", nil, "cannot record video", "Update Chrome")
	a.Snapshot().Has(`heading "Still"`)
}
