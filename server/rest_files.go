package server

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/axwright/axwright/internal/files"
	"github.com/axwright/axwright/internal/wholefile"
	"github.com/axwright/axwright/pool"
)

const (
	filesPath     = "/v1/files"
	uploadTimeout = 10 * time.Minute
	// A session takes no upload once it has this many files, or this many times
	// the limit on one.
	maxSessionFiles   = 1000
	maxSessionUploads = 10
	maxFileName       = 255
)

type fileEntry struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	URL  string `json:"url"`
}

// namedSession returns the key of the session that a request's header or query
// names. If there is none, it has answered.
func (s *service) namedSession(w http.ResponseWriter, r *http.Request) (pool.Key, bool) {
	key, err := s.executor.SessionKey(callerOf(r), exchangeOf(r.Context()).session)
	if err == nil && key.Name == "" && !s.cfg.SharedSession {
		err = errors.New("name the session with ?session= or " + headerSession)
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, sentence(err))
	}
	return key, err == nil
}

// withFiles runs use on the folder of the request's session. An os.Root keeps
// every name inside it.
func (s *service) withFiles(w http.ResponseWriter, r *http.Request, use func(*os.Root, *pool.Session, string) error) {
	// A link names its session, whatever header the client always sends.
	x := exchangeOf(r.Context())
	x.session = cmp.Or(r.URL.Query().Get("session"), x.session)
	key, ok := s.namedSession(w, r)
	if !ok {
		return
	}
	name := strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, filesPath), "/")
	if (name != "" || r.Method != http.MethodGet) && !validFileName(name) {
		refuse(w, http.StatusBadRequest, fmt.Sprintf("A file's name is a relative path such as photos/a.png, of at most %d bytes.", maxFileName))
		return
	}
	if r.Method != http.MethodPut && s.pool.Find(key) == nil {
		refuse(w, http.StatusNotFound, "You have no session of that name. A session's files go when it ends.")
		return
	}
	session, done, err := s.pool.Open(key)
	var dir string
	var root *os.Root
	if err == nil {
		defer done()
		dir, err = session.Dir()
	}
	if err == nil {
		root, err = os.OpenRoot(dir)
	}
	if err == nil {
		defer root.Close()
		err = use(root, session, name)
	}
	pathError, isPathError := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil:
	case errors.Is(err, pool.ErrBusy), errors.Is(err, pool.ErrClosed):
		x.retryAfter.Store(5)
		refuse(w, http.StatusServiceUnavailable, sentence(err))
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, pool.ErrEnded):
		refuse(w, http.StatusNotFound, fmt.Sprintf("The session has no file %q. GET %s lists them.", name, filesPath))
	case isPathError:
		refuse(w, http.StatusConflict, fmt.Sprintf("Cannot use %q: %v. Choose another name.", name, pathError.Err))
	default:
		refuse(w, http.StatusConflict, fmt.Sprintf("Cannot use %q. Choose another name.", name))
	}
}

func validFileName(name string) bool {
	return fs.ValidPath(name) && name != "." && len(name) <= maxFileName && !strings.HasPrefix(path.Base(name), wholefile.PartialPrefix) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
}

func (s *service) entry(r *http.Request, name string, size int64) fileEntry {
	x := exchangeOf(r.Context())
	return fileEntry{name, size, files.Link{Base: x.origin + filesPath, Session: x.session}.To(name)}
}

func (s *service) entries(r *http.Request, root *os.Root) (list []fileEntry, total int64) {
	list = []fileEntry{}
	_ = fs.WalkDir(root.FS(), ".", func(name string, d fs.DirEntry, err error) error { // what goes meanwhile is left out
		if err == nil && d.Type().IsRegular() && !strings.HasPrefix(path.Base(name), wholefile.PartialPrefix) {
			if info, err := d.Info(); err == nil {
				list, total = append(list, s.entry(r, name, info.Size())), total+info.Size()
			}
		}
		return nil
	})
	return list, total
}

func (s *service) listFiles(w http.ResponseWriter, r *http.Request) {
	s.withFiles(w, r, func(root *os.Root, _ *pool.Session, _ string) error {
		list, _ := s.entries(r, root)
		writeJSON(w, http.StatusOK, map[string][]fileEntry{"files": list})
		return nil
	})
}

func (s *service) getFile(w http.ResponseWriter, r *http.Request) {
	s.withFiles(w, r, func(root *os.Root, _ *pool.Session, name string) error {
		f, err := root.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		info, err := f.Stat()
		if err != nil || !info.Mode().IsRegular() {
			return fs.ErrNotExist
		}
		// A download comes from any site, and must not run as a page of the service.
		w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
		w.Header().Set("Cache-Control", "private, no-cache")
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(uploadTimeout)) // a reader that stalls would keep the session alive
		defer http.NewResponseController(w).SetWriteDeadline(time.Time{})                 //nolint:errcheck // As above.
		http.ServeContent(w, r, name, info.ModTime(), f)
		return nil
	})
}

// uploads lets a session take one at a time, so that its limits hold.
type uploads struct{ sync.Mutex }

// checkRoom fails if a session takes no more uploads. limit is that on one file.
func (s *service) checkRoom(r *http.Request, root *os.Root, limit int64) error {
	if list, total := s.entries(r, root); len(list) >= maxSessionFiles || total/maxSessionUploads >= limit {
		return fmt.Errorf("the session has %d files of %d bytes in all, and takes no more", len(list), total)
	}
	return nil
}

func (s *service) putFile(w http.ResponseWriter, r *http.Request) {
	s.withFiles(w, r, func(root *os.Root, session *pool.Session, name string) error {
		turn := pool.State[uploads](session)
		turn.Lock()
		defer turn.Unlock()
		limit := s.cfg.HTTP.MaxUploadBytes
		if err := s.checkRoom(r, root, limit); err != nil {
			refuse(w, http.StatusRequestEntityTooLarge, sentence(err)+" DELETE some first.")
			return nil
		}
		var unreceived error
		err := wholefile.ReplaceIn(root, name, func(into io.Writer) error {
			unreceived = receive(w, r, into, limit, uploadTimeout)
			return unreceived
		})
		if pathError, ok := errors.AsType[*fs.PathError](unreceived); ok {
			refuse(w, http.StatusInsufficientStorage, fmt.Sprintf("The server could not store the file: %v.", pathError.Err))
			return nil
		}
		if unreceived != nil {
			refuseBody(w, unreceived, "--max-upload-bytes")
			return nil
		}
		if err != nil {
			return err
		}
		info, err := root.Stat(name)
		if err == nil {
			writeJSON(w, http.StatusCreated, s.entry(r, name, info.Size()))
		}
		return err
	})
}

func (s *service) deleteFile(w http.ResponseWriter, r *http.Request) {
	s.withFiles(w, r, func(root *os.Root, _ *pool.Session, name string) error {
		err := root.Remove(name)
		if err == nil {
			w.WriteHeader(http.StatusNoContent)
		}
		return err
	})
}

// endSession ends a named session at once, with its files.
func (s *service) endSession(w http.ResponseWriter, r *http.Request) {
	if key, ok := s.namedSession(w, r); ok {
		s.pool.End(key)
		w.WriteHeader(http.StatusNoContent)
	}
}

// sentence writes an error for a person.
func sentence(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".") + "."
}
