package mcpclient

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// Reply is a tool's result.
type Reply struct {
	Text    string // all text parts, joined by newlines
	IsError bool
	Images  []Image
}

// Image is a decoded image part of a reply.
type Image struct {
	MIME string
	Data []byte
}

// NewReply reads a result that came by way of Client.MCP.
func NewReply(result *mcp.CallToolResult) (Reply, error) {
	reply := Reply{IsError: result.IsError}
	var texts []string
	for _, part := range result.Content {
		switch part := part.(type) {
		case mcp.TextContent:
			texts = append(texts, part.Text)
		case mcp.ImageContent:
			data, err := base64.StdEncoding.DecodeString(part.Data)
			if err != nil {
				return Reply{}, fmt.Errorf("decode %s in reply: %w", part.MIMEType, err)
			}
			reply.Images = append(reply.Images, Image{MIME: part.MIMEType, Data: data})
		}
	}
	reply.Text = strings.Join(texts, "\n")
	return reply, nil
}

// Only these headings end a section, because a result may be Markdown with
// headings of its own.
var sections = []string{"Result", "Error", "Ran Playwright code", "Open tabs", "Page", "Modal state", "Snapshot", "Events"}

// Section returns the body of "### name", fences included, or "" if there is none.
func (r Reply) Section(name string) string {
	var body strings.Builder
	inside := false
	for line := range strings.Lines(r.Text) {
		title, heading := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "### ")
		switch {
		case !inside:
			inside = heading && title == name
		case heading && slices.Contains(sections, title):
			return strings.Trim(body.String(), "\n")
		default:
			body.WriteString(line)
		}
	}
	return strings.Trim(body.String(), "\n")
}

// refOnLine steps over the quoted name, which is page text and may look like a ref.
var refOnLine = regexp.MustCompile(`^\s*- '?[\w-]+(?: "(?:[^"\\]|\\.)*")?(?: \[[^\]]*\])*? \[ref=(\w+)\]`)

// Ref returns the ref on the first snapshot line that contains text and has
// one. Lines that a diff marks as removed are skipped.
func (r Reply) Ref(text string) (string, bool) {
	inDiff := false
	for line := range strings.Lines(r.Text) {
		if strings.HasPrefix(line, "```") {
			inDiff = strings.TrimSpace(strings.TrimLeft(line, "`")) == "diff"
			continue
		}
		if inDiff {
			if len(line) < 2 || line[0] == '-' {
				continue
			}
			line = line[2:]
		}
		if !strings.Contains(line, text) {
			continue
		}
		if m := refOnLine.FindStringSubmatch(line); m != nil {
			return m[1], true
		}
	}
	return "", false
}
