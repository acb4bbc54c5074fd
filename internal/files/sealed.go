package files

import (
	"fmt"
	"os"
	"path/filepath"
)

// Sealed are files that no tool may read or write, wherever they lie: an upload
// would hand the secrets to a page, and a saved result would erase the audit log.
type Sealed []string

// Check refuses the real path of a sealed file, or of a folder that holds one.
// name is the path as the caller gave it.
func (s Sealed) Check(abs, name string) error {
	if len(s) == 0 {
		return nil
	}
	asked, _ := os.Stat(abs) // nil, and like no file, if it does not exist
	for _, path := range s {
		path, _ = filepath.Abs(path)
		if resolved, err := resolve(path); err == nil {
			path = resolved
		}
		sealed, _ := os.Stat(path)
		if _, holds := within(abs, path); holds || os.SameFile(asked, sealed) {
			return fmt.Errorf("%q is, or holds, axwright's config file, secrets or audit log, which tools cannot use: give another path", name)
		}
	}
	return nil
}
