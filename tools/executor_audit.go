package tools

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/internal/wholefile"
)

// maxAuditArguments keeps one call from filling the disk.
const maxAuditArguments = 64 << 10

// AuditLog adds a JSON line to a file for each call.
type AuditLog struct {
	path   string
	failed func(error)
	mu     sync.Mutex
}

// OpenAuditLog checks that the file can be written, and makes it if need be.
// failed hears of each line that cannot be written later.
func OpenAuditLog(path string, failed func(error)) (*AuditLog, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	l := &AuditLog{path: path, failed: failed}
	if err := l.add(nil); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		_ = os.Chmod(path, 0o600) // a file that is another user's stays as they made it
	}
	return l, nil
}

// add opens the file each time, so that it can be rotated without a signal.
func (l *AuditLog) add(line []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return wholefile.Append(l.path, line)
}

type auditLine struct {
	Time      string          `json:"time"`
	Request   string          `json:"request,omitempty"`
	Caller    string          `json:"caller"`
	Session   string          `json:"session"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Outcome   Kind            `json:"outcome"`
	Error     string          `json:"error,omitempty"`
	Duration  float64         `json:"duration_ms"`
}

// Observe is for Config.Observers.
func (l *AuditLog) Observe(r Record) {
	line := auditLine{
		Time: r.Start.UTC().Format("2006-01-02T15:04:05.000Z"), Request: r.ID, Caller: r.Caller, Session: r.Session, Tool: r.Tool,
		Arguments: r.Arguments, Outcome: "ok", Error: axtree.Clip(r.Result.Error, 1000), Duration: float64(r.Duration.Microseconds()) / 1000,
	}
	if r.Result.IsError {
		line.Outcome = r.Result.Kind
	}
	if len(r.Arguments) > maxAuditArguments {
		line.Arguments, _ = json.Marshal(axtree.Clip(string(r.Arguments), maxAuditArguments)) // a string always encodes
	}
	var out bytes.Buffer
	err := plainjson.Write(&out, line, "")
	if err == nil {
		err = l.add(out.Bytes())
	}
	if err != nil {
		l.failed(err)
	}
}
