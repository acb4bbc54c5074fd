// Package widgets holds an optional test suite: one realistic task in each of
// many UI libraries from npm, done by axwright and by Playwright MCP from the
// snapshot text alone. It needs Node and the build tag "widgets".
//
//	make test-widgets
//	go test -tags widgets -count=1 -v ./internal/dev/widgets -run TestWidgets/axwright/quill
//
// The environment can change a run:
//
//	AXWRIGHT_TEST_BINARY   the axwright binary (default bin/axwright)
//	AXWRIGHT_TEST_BROWSER  the browser for both servers (default chromium-headless-shell)
//	AXWRIGHT_TEST_TRACE    if set, print every call and reply
//
// To add a task, put its page in testdata/pages and its steps in tasks. The page
// renders into the element "root" and defines window.state, which returns the
// library's own state for the final check.
package widgets
