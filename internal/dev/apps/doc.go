// Package apps holds an optional test suite: ordinary jobs in real applications,
// done from the replies alone by axwright and by Playwright MCP, and judged by
// each application's own data. It needs the build tag "apps".
//
//	make test-apps
//	go test -tags apps -count=1 -v ./internal/dev/apps -run TestApps/gitea
//	go test -tags apps -count=1 -v ./internal/dev/apps -run TestApps/django//edit
//
// Subtests are named APPLICATION/DRIVER/JOB. The environment can change a run:
//
//	AXWRIGHT_TEST_DRIVERS  some of axwright,floor,playwright (default all). "hand" only
//	                       starts the application and prints its address, until interrupted
//	AXWRIGHT_TEST_REPEAT   how often axwright does the jobs (default 1)
//	AXWRIGHT_TEST_OUTPUT   the folder for the results (default bin/apps)
//	AXWRIGHT_TEST_BINARY   the axwright binary (default bin/axwright)
//	AXWRIGHT_TEST_BROWSER  the browser of every driver (default chromium-headless-shell)
//	AXWRIGHT_TEST_TRACE    if set, print every call and reply
//
// The results are report.txt, steps.txt with each step's times and bytes, and
// APPLICATION/JOB.DRIVER.md with every call and reply.
//
// # Method
//
// Each driver gets the application newly started on fresh data and warmed by the
// same requests, and each job gets a browser that is running but has seen nothing.
//
// A step is one action and the effects that must then show. An effect is missing if
// the action's reply, with the snapshot file that it links, lacks it; the job then
// polls with snapshots. An error whose effect comes is a false error, and a success
// whose effect never comes a false success. A step is charged the time and bytes of
// all its calls, those that find its target included; of its polls only the last costs
// bytes. A step without effects, such as filling a field, needs no snapshot. Only
// steps that both servers did are compared.
//
// A step's floor is axwright's input by bare CDP, with no hook and no accessibility
// tree, timed until the first frame in which a person could see and use the step's
// effects; without effects that is the next frame. So nothing counts in a document
// before its DOMContentLoaded, in an inert part, or under a cover: a modal dialog, or
// anything that fills over half the viewport, as splash screens and backdrops do.
// Before each step the page rests and the target is found. Neither is timed, nor
// is the look that finds the effects.
//
// Where the targets are in the DOM is noted in a pass of its own through axwright, and
// kept in .cache/apps until the application's files or the way of noting change.
//
// # The audit and the vitals
//
// TestAudit compares browser_audit with axe-core in each application, and TestVitals
// browser_vitals with the web-vitals package. -run TestAudit/django picks one.
//
// # Recording by hand
//
// TestRecording has xdotool do a job in Django under axwright record, and replays it
// twenty times. It needs Linux, Xvfb and Openbox.
//
// # Adding an application
//
// Describe it in NAME_test.go, put its files in testdata/NAME, and list it in
// applications. Its jobs must not depend on each other.
package apps
