package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/axwright/axwright/internal/wholefile"
)

const (
	defaultOutput = ".axwright"
	// maxStem and maxExt keep a name, with its counter, under 255 bytes.
	maxStem = 180
	maxExt  = 20
)

// device matches the names that Windows reserves, whatever their extension.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// Create writes a new file in the output folder, named after an untrusted
// suggestion, and returns its path. It never overwrites: a second a.txt becomes a-1.txt.
func (p Policy) Create(suggested string, content wholefile.Content) (string, error) {
	stem, ext := safeName(suggested)
	var path string
	var err error
	var begun bool // content can be written only once
	for dir, unusable := range p.outputDirs {
		if err = unusable; err == nil {
			path, err = wholefile.Write(dir, stem+ext, func(w io.Writer) error {
				begun = true
				return content(w)
			}, numbered(stem, ext))
		}
		if begun {
			break
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot write to the output folder: %w; set --output-dir to a writable folder", err)
	}
	remember(path, true)
	return path, nil
}

// outputDirs yields the output folder, and then the one that stands in for it.
func (p Policy) outputDirs(yield func(string, error) bool) {
	if p.OutputDir != "" {
		yield(realPath(p.OutputDir), nil)
		return
	}
	if !isVolumeRoot(p.roots()[0]) {
		// A checkout can bring along a .axwright that links elsewhere.
		if dir, _, err := p.confine(defaultOutput); !yield(dir, err) {
			return
		}
	}
	yield(privateDir(), makePrivateDir())
}

func makePrivateDir() error {
	dir := privateDir()
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if !isPrivate(dir) {
		return fmt.Errorf("%s is not private to this user", dir)
	}
	return nil
}

// privateDir names the output folder of last resort.
func privateDir() string {
	return filepath.Join(realPath(os.TempDir()), "axwright-output-"+strconv.Itoa(max(os.Geteuid(), 0)))
}

// isPrivate reports whether dir is a real folder that only this user can enter.
func isPrivate(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && ownerOnly(info)
}

func numbered(stem, ext string) func(int) string {
	return func(n int) string { return stem + "-" + strconv.Itoa(n) + ext }
}

// safeName turns any text into a plain, visible file name that every system accepts.
func safeName(suggested string) (stem, ext string) {
	name := suggested[strings.LastIndexAny(suggested, `/\`)+1:]
	name = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == unicode.ReplacementChar || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name)
	name = strings.TrimRight(strings.TrimLeft(name, ". -"), ". ")
	if name == "" {
		return "file", ""
	}
	stem, ext = splitName(name)
	if len(stem) > maxStem {
		stem = strings.TrimRight(strings.ToValidUTF8(stem[:maxStem], ""), ". ")
	}
	if device.MatchString(stem) {
		stem = "_" + stem
	}
	return stem, ext
}

func splitName(name string) (stem, ext string) {
	if ext = filepath.Ext(name); len(ext) > maxExt || ext == name {
		ext = ""
	}
	stem = strings.TrimSuffix(name, ext)
	if before, ok := strings.CutSuffix(stem, ".tar"); ok {
		stem, ext = before, ".tar"+ext
	}
	return stem, ext
}
