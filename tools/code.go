package tools

import (
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/selector"
	"github.com/axwright/axwright/internal/codegen"
)

const (
	// maxCodeText keeps a long argument from coming back in full with the reply.
	maxCodeText = 4000
	// maxCode caps the code of a whole batch or form.
	maxCode = maxText
)

// js writes a JavaScript string.
func js(text string) string { return selector.Quote(axtree.Clip(text, maxCodeText)) }

func jsList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = js(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// jsOptions writes an object literal from "key: value" entries, or "" for none.
func jsOptions(entries ...string) string {
	if len(entries) == 0 {
		return ""
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

// typed writes text that went into a field, unless it is a password or a secret.
func typed(o cdp.Outcome, text string) string {
	if o.SecretName != "" {
		return "process.env[" + js(o.SecretName) + "]"
	}
	if o.Secret {
		return js(cdp.Redacted)
	}
	return js(text)
}

// statement writes one call on the action's first locator.
func statement(o cdp.Outcome, method, arguments string) string {
	return "await " + o.Locators[0] + "." + method + "(" + arguments + ");"
}

// codeBlock returns the lines of the reply's code section, fence included.
func (c *call) codeBlock() []string {
	if len(c.code) == 0 || c.cfg.Codegen == "none" {
		return nil
	}
	if c.cfg.Codegen == "" || c.cfg.Codegen == "typescript" {
		return []string{fence("js", strings.Join(c.code, "\n"))}
	}
	lines := make([]string, len(c.code))
	for i, code := range c.code {
		// Redacted first, as another language escapes a secret in its own way.
		// What cannot be translated comes back as a comment that says so.
		lines[i], _ = codegen.Translate(c.cfg.Codegen, c.redact(code))
	}
	return []string{fence(c.cfg.Codegen, strings.Join(lines, "\n"))}
}
