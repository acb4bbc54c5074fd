package files

import "io/fs"

// ownerOnly is always true, as each Windows user has a temporary folder.
func ownerOnly(fs.FileInfo) bool { return true }
