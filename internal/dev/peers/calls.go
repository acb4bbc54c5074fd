package peers

import "regexp"

// Arguments holds those of every tool that the suites call on both servers.
type Arguments struct {
	URL         string   `json:"url,omitempty"`
	Target      string   `json:"target,omitempty"`
	StartTarget string   `json:"startTarget,omitempty"`
	EndTarget   string   `json:"endTarget,omitempty"`
	Text        string   `json:"text,omitempty"`
	Key         string   `json:"key,omitempty"`
	Function    string   `json:"function,omitempty"`
	Values      []string `json:"values,omitempty"`
	Paths       []string `json:"paths,omitempty"`
	Fields      []Field  `json:"fields,omitempty"`
	Button      string   `json:"button,omitempty"`
	Modifiers   []string `json:"modifiers,omitempty"`
	Accept      *bool    `json:"accept,omitempty"`
	Slowly      bool     `json:"slowly,omitempty"`
	Submit      bool     `json:"submit,omitempty"`
	DoubleClick bool     `json:"doubleClick,omitempty"`
}

// Field is one field of browser_fill_form.
type Field struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Target string `json:"target"`
	Value  string `json:"value"`
}

var snapshotLink = regexp.MustCompile(`^- \[Snapshot\]\((.+)\)$`)

// LinkedFile returns the file that a reply's Snapshot section links to, if any.
func LinkedFile(section string) string {
	if link := snapshotLink.FindStringSubmatch(section); link != nil {
		return link[1]
	}
	return ""
}
