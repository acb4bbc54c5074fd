// Package chrome tests what the headless shell hides: a full browser's prompts,
// zoom, PDF viewer and discarded tabs. Its tests find a full browser and start
// Xvfb themselves, so they run on Linux only.
package chrome
