package tools

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/files"
	"github.com/axwright/axwright/internal/wholefile"
)

type fileLinksKey struct{}

// WithFileLinks sets the address under which the remote calls made with ctx
// link to their sessions' files.
func WithFileLinks(ctx context.Context, base string) context.Context {
	return context.WithValue(ctx, fileLinksKey{}, base)
}

// files returns where the caller may read and write. For a remote one that is
// its session's folder, whatever the flags allow.
func (rq *request) files(ctx context.Context) files.Policy {
	if rq.req.Remote {
		dir, err := rq.session.Dir()
		if err != nil {
			dir = filepath.Join(os.DevNull, "session") // where every use fails
		}
		base, _ := ctx.Value(fileLinksKey{}).(string)
		return files.Policy{Roots: []string{dir}, OutputDir: dir, Remote: &files.Link{Base: base, Session: rq.name}}
	}
	policy := files.Policy{OutputDir: rq.cfg.OutputDir, Unrestricted: rq.cfg.UnrestrictedFiles, AbsolutePaths: rq.cfg.AbsolutePaths, Sealed: rq.cfg.Policy.Sealed}
	if rq.req.Roots != nil {
		policy.Roots = rq.req.Roots(ctx)
	}
	return policy
}

// readable returns the absolute paths of files that the caller may use.
func (rq *request) readable(ctx context.Context, paths []string) ([]string, error) {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		var err error
		if resolved[i], err = rq.files(ctx).Readable(path); err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

// save is write for a reply: it returns a Markdown link to the file.
func (c *call) save(ctx context.Context, title, name, extension string, data []byte) (string, error) {
	path, err := c.write(ctx, name, extension, data)
	return link(title, path), err
}

// attach saves a file and adds its link to the results.
func (c *call) attach(ctx context.Context, title, name, extension string, data []byte) error {
	link, err := c.save(ctx, title, name, extension, data)
	if err == nil {
		c.Results = append(c.Results, link)
	}
	return err
}

// write stores data under the caller's name for it, or else in the output
// folder, and returns the path or address by which the caller knows it.
func (c *call) write(ctx context.Context, name, extension string, data []byte) (path string, err error) {
	policy := c.files(ctx)
	// A client may run a read-only tool without asking its user. To close a tab saves the video that one has named.
	policy.Preserve = c.cfg.Policy.ReadOnly || (c.tool.readOnly() || c.tool.browses) && !c.req.Replace
	var renamed bool
	if name != "" {
		path, renamed, err = policy.Write(name, data)
	} else {
		path, err = policy.Create("page-"+fileStamp(time.Now())+"."+extension, wholefile.Bytes(data))
	}
	if err != nil {
		return "", err
	}
	if renamed {
		c.resultf("Saved as %s, since %s exists and is not from this run of axwright.", quote(filepath.Base(path), 300), quote(name, 300))
	}
	return axtree.Inline(policy.Display(path)), nil
}

func fileStamp(t time.Time) string {
	return strings.ReplaceAll(t.UTC().Format("2006-01-02T15-04-05.000Z"), ".", "-")
}

// toFile is the argument of every tool whose result can be long.
type toFile struct {
	Filename string `arg:"filename" help:"Save to this file"`
}

func (a toFile) outputs() []string {
	if a.Filename == "" {
		return nil
	}
	return []string{a.Filename}
}

// checkOutputs refuses a call, before it has any effect, if it could not save its result.
func checkOutputs(ctx context.Context, c *call, s boundCall) error {
	for _, name := range s.outputs {
		if err := c.files(ctx).Writable(name); err != nil {
			return err
		}
	}
	return nil
}
