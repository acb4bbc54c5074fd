package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

const (
	scratchPrefix = "axwright-run-"
	lockName      = "axwright.lock"
	// maxTempPath leaves room for the socket that Chrome makes under TMPDIR:
	// it aborts when that path is longer than a socket address.
	maxTempPath = 56
)

var (
	scratchName = regexp.MustCompile(`^` + scratchPrefix + `\d+$`)
	errInUse    = errors.New("it is in use by another browser")
)

// profileError is a reason why a persistent profile cannot be used.
type profileError struct {
	dir string
	err error
}

func (e *profileError) Error() string {
	return fmt.Sprintf("cannot use the profile %s: %v", e.dir, e.err)
}

func (e *profileError) Unwrap() error { return e.err }

// profile is the disk space of one browser. Each folder is held by a file
// lock, which the system releases when this program dies.
type profile struct {
	// dir is Chrome's user data folder. A temporary one lies inside scratch.
	dir  string
	lock *os.File
	// scratch takes Chrome's temporary files, so that they go with it.
	scratch     string
	scratchLock *os.File
}

func defaultProfile(exe executable) (string, error) {
	// One for each browser, as none can read a profile of a newer version.
	name := "profile-" + exe.name
	if snap := snapFolder(exe.path); snap != "" {
		return filepath.Join(snap, name), nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the default profile: %w", err)
	}
	return filepath.Join(cache, "axwright", name), nil
}

// openProfile locks the profile in dir, or makes a temporary one if dir is empty.
// What is temporary goes in tempDir, or if that is empty in the system's.
func openProfile(dir, tempDir string) (*profile, error) {
	p := &profile{}
	var err error
	if dir != "" {
		if p.dir, p.lock, err = lockProfile(dir); err != nil {
			return nil, &profileError{dir, err}
		}
	}
	if p.scratch, p.scratchLock, err = newScratch(tempDir); err != nil {
		if p.persistent() {
			_ = p.lock.Close()
		}
		return nil, fmt.Errorf("cannot make a temporary folder for the browser: %w; point TMPDIR at a writable folder", err)
	}
	if dir == "" {
		p.dir = filepath.Join(p.scratch, "profile")
	}
	return p, nil
}

func lockProfile(dir string) (abs string, lock *os.File, err error) {
	if abs, err = filepath.Abs(dir); err != nil {
		return "", nil, err
	}
	if err = os.MkdirAll(abs, 0o700); err != nil {
		return "", nil, err
	}
	if lock, err = tryLock(filepath.Join(abs, lockName)); err != nil {
		return "", nil, err
	}
	// A second Chrome would open a tab in the first one's window and exit.
	if chromeHolds(abs) {
		_ = lock.Close()
		return "", nil, errInUse
	}
	dropForeignLock(abs)
	return abs, lock, nil
}

// dropForeignLock removes the lock of a Chrome that died under another host name,
// as in a container. Chrome itself clears only those of its own host.
func dropForeignLock(dir string) {
	holder, err := os.Readlink(filepath.Join(dir, "SingletonLock")) // HOST-PID
	host, _ := os.Hostname()                                        // Without one, every lock is foreign.
	if err != nil || holder[:max(strings.LastIndex(holder, "-"), 0)] == host {
		return
	}
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		_ = os.Remove(filepath.Join(dir, name)) // Chrome complains of one that stays.
	}
}

func newScratch(parent string) (dir string, lock *os.File, err error) {
	if parent != "" {
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return "", nil, err
		}
	}
	for range 5 {
		if dir, err = os.MkdirTemp(parent, scratchPrefix); err != nil {
			break
		}
		// Another server's Sweep can take the folder before it is locked.
		lock, err = tryLock(filepath.Join(dir, lockName))
		if !errors.Is(err, errInUse) && !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return dir, lock, err
}

func (p *profile) persistent() bool { return p.lock != nil }

// environ returns the browser's environment.
func (p *profile) environ() []string {
	switch {
	case runtime.GOOS == "windows":
		return append(os.Environ(), "TMP="+p.scratch, "TEMP="+p.scratch)
	case len(p.scratch) > maxTempPath:
		return append(os.Environ(), "TMPDIR=/tmp")
	default:
		return append(os.Environ(), "TMPDIR="+p.scratch)
	}
}

// release removes what is temporary and unlocks the rest.
func (p *profile) release() error {
	if p.persistent() {
		defer p.lock.Close()
	}
	defer p.scratchLock.Close()
	// A process that is still dying can add a file, or on Windows hold one.
	var err error
	for range 20 {
		if err = os.RemoveAll(p.scratch); err == nil {
			return nil
		}
		time.Sleep(50 * time.Millisecond)
	}
	return fmt.Errorf("removing the browser's temporary files: %w", err)
}

// Sweep removes the temporary profiles and files that this user's dead servers
// left behind. Those of live servers are locked, and stay.
func Sweep() {
	for _, parent := range append(snapFolders(), os.TempDir()) {
		sweep(parent)
	}
}

func sweep(parent string) {
	// What cannot be listed or removed now is left to the next sweep.
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !scratchName.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err != nil || !ownedByUser(info) {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		if lock, err := tryLock(filepath.Join(dir, lockName)); err == nil {
			_ = os.RemoveAll(dir)
			_ = lock.Close()
		}
	}
}
