// Package attach tests --attach through the built binary. The person is xdotool,
// at a Chromium with a window on a display, a home and a profile of the test's own.
// It needs Linux.
package attach
