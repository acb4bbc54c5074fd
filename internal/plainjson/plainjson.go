// Package plainjson writes JSON for people and models to read: <, > and & stay
// as they are.
package plainjson

import (
	"encoding/json"
	"io"
	"strings"
)

// Write writes a value and a line break. With no indent, that is one line.
func Write(w io.Writer, value any, indent string) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// Line returns a value that cannot fail to encode, without the line break.
func Line(value any) string {
	var b strings.Builder
	_ = Write(&b, value, "")
	return strings.TrimSuffix(b.String(), "\n")
}
