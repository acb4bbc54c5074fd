package wire

import (
	"io"
	"net"
	"os"
)

func dial(path string) (io.ReadWriteCloser, error) { return net.Dial("unix", path) }

// private is always true, as each Windows user has a temporary folder.
func private(os.FileInfo) bool { return true }
