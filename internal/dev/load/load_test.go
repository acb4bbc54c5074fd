package main

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

func TestMissedTargetsFailTheRun(t *testing.T) {
	result := func(flows, memory int, failures ...error) *outcome {
		return &outcome{times: make([]time.Duration, flows), took: time.Second, memory: memory, failures: failures}
	}
	floor := result(30, 0)
	for _, c := range []struct {
		want string
		row  row
	}{
		{"", row{50, result(20, 25), result(10, 100), floor}},
		{"", row{50, result(17, 25), result(10, 100), result(20, 0)}},
		{"throughput target", row{50, result(16, 25), result(10, 100), result(20, 0)}},
		{"throughput target", row{50, result(19, 25), result(10, 100), floor}},
		{"the floor failed", row{50, result(17, 25), result(10, 100), result(20, 0, io.EOF)}},
		{"memory target", row{50, result(20, 26), result(10, 100), floor}},
		{"another's state", row{50, result(20, 25, errLeak), nil, floor}},
		{"nothing to compare", row{50, result(20, 25), result(0, 100, io.EOF), floor}},
	} {
		want, r := c.want, c.row
		if err := report(io.Discard, []row{r}); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLeaksAreSeen(t *testing.T) {
	for name, change := range map[string]func(*state){
		"":        func(*state) {},
		"cookie":  func(s *state) { s.Cookies += "; b=1" },
		"storage": func(s *state) { s.Stored = append(s.Stored, "b") },
		"task":    func(s *state) { s.Tasks[0] = "b milk" },
	} {
		s := state{Tasks: []string{"a milk", "a eggs"}, Count: "1 item left", Cookies: "a=1", Stored: []string{"a"}}
		change(&s)
		if err := s.check("a", "a eggs, 1 item left"); name == "" && err != nil || name != "" && !errors.Is(err, errLeak) {
			t.Errorf("%q: %v", name, err)
		}
	}
}
