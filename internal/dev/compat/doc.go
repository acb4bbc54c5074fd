// Package compat compares axwright with Playwright MCP, which it installs from
// npm and runs as a black box. Its tests have the build tag compat: make compat.
package compat
