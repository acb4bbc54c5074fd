// Package files confines the files that tools read and write to the workspace
// roots and the output folder.
package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/axwright/axwright/internal/wholefile"
)

const (
	maxPath  = 4096
	maxLinks = 40
)

// Policy says where files may be read and written. The zero value allows the
// working folder. Every path that it returns has its symlinks resolved.
type Policy struct {
	// Roots are the allowed folders. Relative names start from the first or,
	// where there is no workspace, from the output folder.
	Roots []string
	// OutputDir takes the files that the caller did not name. The default is
	// .axwright under the first root or, if that cannot be written, a private
	// folder under the system's temporary folder.
	OutputDir string
	// Unrestricted allows every path.
	Unrestricted bool
	// Sealed files are refused even then.
	Sealed Sealed
	// Preserve keeps Write from replacing a file that this process did not write.
	Preserve bool
	// AbsolutePaths makes Display leave paths as they are.
	AbsolutePaths bool
	// Remote is set for a caller on another machine, which is shown links and
	// never the server's paths.
	Remote *Link
}

// Readable returns the real path of an existing file or folder that may be
// read. A folder must not hold a link that leads outside the allowed ones.
func (p Policy) Readable(path string) (abs string, err error) {
	if p.Remote != nil {
		path = p.Remote.name(path)
	}
	abs, _, err = p.confine(path)
	if err != nil && p.Remote == nil {
		return "", err
	}
	info, err := os.Stat(abs)
	switch {
	case err != nil && p.Remote != nil:
		return "", p.Remote.missing(path)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%q does not exist: give an absolute path, or one relative to %s", path, p.base())
	case err != nil:
		return "", fmt.Errorf("cannot read %q: %w", path, err)
	case info.IsDir():
		if err := p.checkLinks(abs); err != nil {
			return "", err
		}
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%q is a device, pipe or socket: give a regular file or a folder", path)
	}
	return abs, nil
}

// Writable reports why Write would refuse name, without writing anything.
func (p Policy) Writable(name string) error {
	_, _, err := p.destination(name)
	return err
}

func (p Policy) destination(name string) (abs, root string, err error) {
	if abs, root, err = p.confine(name); err != nil {
		return "", "", err
	}
	info, err := os.Stat(abs)
	if err == nil && !info.Mode().IsRegular() || os.IsPathSeparator(name[len(name)-1]) {
		return "", "", fmt.Errorf("%q is not a regular file: give a file name", name)
	}
	return abs, root, nil
}

// Write stores data under a name that the caller chose, making its folders. It
// replaces a file of that name unless Preserve forbids it: a.txt then becomes
// a-1.txt, and renamed is set.
func (p Policy) Write(name string, data []byte) (abs string, renamed bool, err error) {
	asked, root, err := p.destination(name)
	if err != nil {
		return "", false, err
	}
	var instead func(int) string
	if p.Preserve && !isOurs(asked) {
		instead = numbered(splitName(filepath.Base(asked)))
	}
	rel, _ := within(root, asked)
	if abs, err = wholefile.Write(root, rel, wholefile.Bytes(data), instead); err != nil {
		return "", false, fmt.Errorf("cannot write %q: %w", name, err)
	}
	remember(abs, false)
	return abs, abs != asked, nil
}

// Display returns abs relative to the first root if it lies inside, else abs.
// A remote caller gets a link.
func (p Policy) Display(abs string) string {
	root := p.roots()[0]
	rel, ok := within(root, abs)
	switch {
	case ok && p.Remote != nil:
		return p.Remote.To(filepath.ToSlash(rel))
	case ok && !isVolumeRoot(root) && !p.AbsolutePaths:
		return rel
	}
	return abs
}

// confine resolves name and returns it with the allowed folder that holds it.
// The refusal is the same whether or not the file exists.
func (p Policy) confine(name string) (abs, root string, err error) {
	switch {
	case name == "":
		return "", "", errors.New("the path is empty: give a file name")
	case len(name) > maxPath || strings.ContainsRune(name, 0):
		return "", "", fmt.Errorf("a path must be at most %d bytes long and hold no NUL character", maxPath)
	}
	abs = filepath.Clean(name)
	if !filepath.IsAbs(abs) {
		abs = filepath.Join(p.base(), abs)
	}
	if abs, err = resolve(abs); err != nil {
		return "", "", fmt.Errorf("cannot use %q: %w", name, err)
	}
	if err := p.Sealed.Check(abs, name); err != nil {
		return "", "", err
	}
	if p.Unrestricted {
		return abs, filepath.Dir(abs), nil
	}
	for _, dir := range p.allowed() {
		if _, ok := within(dir, abs); ok {
			return abs, dir, nil
		}
	}
	if p.Remote != nil {
		return "", "", fmt.Errorf("%q is outside this session's files. The browser is remote: give a plain name, and fetch the file from the link in the reply", name)
	}
	return "", "", fmt.Errorf("%q is outside the allowed folders (%s): use a path inside them, or start axwright with --allow-unrestricted-file-access",
		name, cmp.Or(strings.Join(p.allowed(), ", "), "none yet; set --output-dir"))
}

// checkLinks refuses a folder through which a reader could leave the allowed ones.
func (p Policy) checkLinks(dir string) error {
	if p.Unrestricted {
		return nil
	}
	seen := map[string]bool{dir: true}
	for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
		err := filepath.WalkDir(queue[0], func(path string, entry fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			if err != nil || entry.Type()&fs.ModeSymlink == 0 {
				return err
			}
			target, _, err := p.confine(path)
			if err == nil && !seen[target] {
				seen[target] = true
				queue = append(queue, target)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// roots returns the real paths of the roots. There is at least one.
func (p Policy) roots() []string {
	if len(p.Roots) == 0 {
		return []string{realPath(".")}
	}
	roots := make([]string, len(p.Roots))
	for i, root := range p.Roots {
		roots[i] = realPath(root)
	}
	return roots
}

// homeless reports whether there is no workspace: desktop clients start servers in "/".
func (p Policy) homeless() bool { return len(p.Roots) == 0 && isVolumeRoot(realPath(".")) }

// base returns the folder from which relative names start.
func (p Policy) base() string {
	switch {
	case !p.homeless():
		return p.roots()[0]
	case p.OutputDir != "":
		return realPath(p.OutputDir)
	}
	if makePrivateDir() != nil {
		return p.roots()[0] // which is refused
	}
	return privateDir()
}

// allowed returns the real paths of the folders that may be used.
func (p Policy) allowed() (dirs []string) {
	if !p.homeless() {
		dirs = p.roots()
	}
	if p.OutputDir != "" {
		return append(dirs, realPath(p.OutputDir))
	}
	if dir := privateDir(); isPrivate(dir) {
		return append(dirs, dir)
	}
	return dirs
}

// realPath resolves a configured folder as far as it can. What is left
// unresolved contains no resolved path, so it allows nothing.
func realPath(dir string) string {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return dir
	}
	if resolved, err := resolve(abs); err == nil {
		return resolved
	}
	return abs
}

// resolve follows the symlinks in a clean absolute path whose end need not
// exist. A dangling link resolves to where a write through it would land.
func resolve(path string) (string, error) {
	rest := ""
	for links := 0; links <= maxLinks; {
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil {
			return filepath.Join(resolved, rest), nil
		}
		parent := filepath.Dir(path)
		if parent == path {
			return "", err
		}
		target, err := os.Readlink(path)
		if err != nil {
			path, rest = parent, filepath.Join(filepath.Base(path), rest)
			continue
		}
		if !filepath.IsAbs(target) {
			if parent, err = filepath.EvalSymlinks(parent); err != nil {
				return "", err
			}
			target = filepath.Join(parent, target)
		}
		// Start again: cleaning the target may have made the rest exist.
		path, rest = filepath.Join(target, rest), ""
		links++
	}
	return "", syscall.ELOOP
}

// within returns path relative to dir, and whether it lies inside.
func within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

func isVolumeRoot(dir string) bool { return filepath.IsAbs(dir) && filepath.Dir(dir) == dir }
