package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

const (
	defaultOutput = ".axwright"
	// maxStem and maxExt keep a name, with its counter, under 255 bytes.
	maxStem = 180
	maxExt  = 20
)

// device matches the names that Windows reserves, whatever their extension.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// Create makes a new file in the output folder, named after an untrusted
// suggestion. It never overwrites: a second a.txt becomes a-1.txt. The caller
// closes the file, whose Name is its absolute path.
func (p Policy) Create(suggested string) (*os.File, error) {
	create := p.createByDefault
	if p.OutputDir != "" {
		create = func(suggested string) (*os.File, error) { return createIn(realPath(p.OutputDir), suggested) }
	}
	f, err := create(suggested)
	if err != nil {
		return nil, fmt.Errorf("cannot write to the output folder: %w; set --output-dir to a writable folder", err)
	}
	remember(f.Name())
	return f, nil
}

func (p Policy) createByDefault(suggested string) (*os.File, error) {
	if !isVolumeRoot(p.roots()[0]) {
		// A checkout can bring along a .axwright that links elsewhere.
		if dir, _, err := p.confine(defaultOutput); err == nil {
			if f, err := createIn(dir, suggested); err == nil {
				return f, nil
			}
		}
	}
	dir := privateDir()
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if !isPrivate(dir) {
		return nil, fmt.Errorf("%s is not private to this user", dir)
	}
	return createIn(dir, suggested)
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

func createIn(dir, suggested string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	stem, ext := safeName(suggested)
	name := stem + ext
	for n := 1; ; n++ {
		// O_EXCL also refuses to follow a link of that name.
		f, err := os.OpenFile(filepath.Join(dir, name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o644)
		if !errors.Is(err, fs.ErrExist) {
			return f, err
		}
		name = stem + "-" + strconv.Itoa(n) + ext
	}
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
	if ext = filepath.Ext(name); len(ext) > maxExt {
		ext = ""
	}
	stem = strings.TrimSuffix(name, ext)
	if before, ok := strings.CutSuffix(stem, ".tar"); ok {
		stem, ext = before, ".tar"+ext
	}
	if len(stem) > maxStem {
		stem = strings.TrimRight(strings.ToValidUTF8(stem[:maxStem], ""), ". ")
	}
	if device.MatchString(stem) {
		stem = "_" + stem
	}
	return stem, ext
}
