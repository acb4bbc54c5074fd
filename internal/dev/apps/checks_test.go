//go:build apps

package apps

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// same is the verdict of a check that reads one value.
func same(got, want string, err error) error {
	got = strings.TrimSpace(got)
	if err == nil && got != want {
		return fmt.Errorf("the application has %q, want %q", got, want)
	}
	return err
}

// judge runs a check until it passes, since a write may follow the effect that announces it.
func (s *site) judge(check func(*site) error) error {
	deadline := time.Now().Add(5 * time.Second)
	for {
		err := check(s)
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// fileHas checks a file in the application's data.
func fileHas(name, want string) func(*site) error {
	return func(s *site) error {
		got, err := os.ReadFile(filepath.Join(s.data, name))
		return same(string(got), want, err)
	}
}

// serves checks the answer at a path.
func serves(path, want string) func(*site) error {
	return func(s *site) error {
		got, err := s.get(path)
		return same(got, want, err)
	}
}

// sqliteHas checks the values that a query returns. Any Python can read the database.
func sqliteHas(python, database, sql, want string) func(*site) error {
	const script = `import sqlite3, sys; print(*(v for row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2]) for v in row))`
	return func(s *site) error {
		got, err := s.command(python, "-c", script, database, sql).Output()
		return same(string(got), want, err)
	}
}
