// Package recording tests recording by hand through the built binary. The person is
// xdotool, at a Chromium with a window on a display of the test's own. It needs Linux.
package recording
