package wire

import (
	"errors"
	"hash/fnv"
	"io"
	"os"
	"strconv"
	"syscall"
)

// The extensions of a session's files.
const (
	Socket   = ".sock"
	Commands = ".commands" // the names that it answers to, each between two line breaks
	Log      = ".log"
)

// Session says which session a command is for: the one with the name, wherever
// it was started, or with no name the working folder's.
type Session struct {
	Name   string `json:"name,omitempty"`
	Folder string `json:"folder"`
}

// Here returns the session for a caller in this working folder. name is the
// flag's value, or nil to take the variable's.
func Here(name *string) (Session, error) {
	folder, err := syscall.Getwd() // os.Getwd would keep the symlinks of $PWD
	s := Session{os.Getenv("AXWRIGHT_SESSION"), folder}
	if name != nil {
		s.Name = *name
	}
	for s.Name != "" && s.Name[0] <= ' ' {
		s.Name = s.Name[1:]
	}
	for s.Name != "" && s.Name[len(s.Name)-1] <= ' ' {
		s.Name = s.Name[:len(s.Name)-1]
	}
	return s, err
}

// Scan returns the command of a line that has at most --session before it, and
// that flag's value. It does not know which other flags take a value, so the
// session checks that the line is for it.
func Scan(args []string) (command string, session *string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch flag, value, joined := cut(args[i], "="); {
		case flag == "--session" && joined:
			session = &value
		case flag == "--session" && i+1 < len(args):
			i++
			session = &args[i]
		case command == "":
			command = args[i]
		}
	}
	return command, session
}

// Dir is the folder of this user's sockets.
func Dir() string {
	// A socket's path has room for 103 bytes on macOS.
	const longestTemp = 56
	temp := os.TempDir()
	if len(temp) > longestTemp && os.PathSeparator == '/' {
		temp = "/tmp"
	}
	return temp + string(os.PathSeparator) + "axwright.shell" + strconv.Itoa(max(os.Geteuid(), 0))
}

// CheckDir fails unless Dir is a real folder that only this user can enter.
func CheckDir() error {
	info, err := os.Lstat(Dir())
	if err == nil && (!info.IsDir() || !private(info)) {
		return errors.New(Dir() + " is not a folder that only you can enter. Remove it, or point TMPDIR elsewhere")
	}
	return err
}

// Path returns the session's file with the extension.
func (s Session) Path(extension string) string {
	key := "folder " + s.Folder
	if s.Name != "" {
		key = "name " + s.Name
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(key)) // it cannot fail
	return Dir() + string(os.PathSeparator) + strconv.FormatUint(hash.Sum64(), 36) + extension
}

// Offers reports whether the session has such a command, without asking its
// process: no other use of the program must depend on that.
func (s Session) Offers(command string) bool {
	if CheckDir() != nil {
		return false
	}
	list, _ := os.ReadFile(s.Path(Commands)) // no file, no commands
	_, _, found := cut(string(list), "\n"+command+"\n")
	return found
}

// Dial connects to the session's process.
func (s Session) Dial() (io.ReadWriteCloser, error) {
	if err := CheckDir(); err != nil {
		return nil, err
	}
	return dial(s.Path(Socket))
}
