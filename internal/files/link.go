package files

import (
	"fmt"
	"net/url"
	"strings"
)

// Link is where a remote caller reaches its session's files.
type Link struct {
	// Base is the address of the folder, with no slash at its end.
	Base    string
	Session string
}

// markdown escapes what would end a Markdown link.
var markdown = strings.NewReplacer("(", "%28", ")", "%29")

// To returns the address of a file, whose name has forward slashes.
func (l Link) To(name string) string {
	address := l.Base + markdown.Replace((&url.URL{Path: "/" + name}).EscapedPath())
	if l.Session != "" {
		address += "?session=" + url.QueryEscape(l.Session)
	}
	return address
}

// name undoes To, so that a link from a reply can stand for its file.
func (l Link) name(text string) string {
	if rest, ok := strings.CutPrefix(text, l.Base+"/"); ok {
		if u, err := url.Parse("./" + rest); err == nil && u.Query().Get("session") == l.Session {
			return u.Path
		}
	}
	return text
}

func (l Link) missing(name string) error {
	return fmt.Errorf("%q is not among this session's files. The browser is remote: first send the file with PUT %s, then give NAME as its path", name, l.To("NAME"))
}
