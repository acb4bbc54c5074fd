// Package compat compares axwright with Playwright MCP, which it installs from
// npm and runs as a black box. Its tests have the build tag compat: make compat.
// Package differ makes the pages and queries on which selectors are compared.
package compat
