package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/axwright/axwright/internal/dev/peers"
)

const sampleInterval = 500 * time.Millisecond

// server is a command line that takes --host and --port.
type server struct {
	name    string
	command []string
}

func (c *config) axwright() server {
	// Every session must get in: one that waits in the queue costs no memory.
	room := strconv.Itoa(slices.Max(c.levels))
	return server{"axwright", append([]string{c.Binary, "--headless", "--executable-path", c.Browser, "--max-sessions", room}, c.BinaryArgs...)}
}

func (c *config) playwright() server {
	return server{"playwright", append([]string{"node"}, peers.PlaywrightArgs(c.Cache, c.Browser)...)}
}

// outcome is one server at one number of sessions.
type outcome struct {
	times    []time.Duration // of the flows that succeeded
	failures []error
	took     time.Duration
	memory   int // the server process's highest resident size, browsers left out
}

func (o *outcome) throughput() float64 { return float64(len(o.times)) / o.took.Seconds() }

func (o *outcome) leaks() (n int) {
	for _, err := range o.failures {
		if errors.Is(err, errLeak) {
			n++
		}
	}
	return n
}

// measure starts the server afresh, warms it with one flow, and repeats that.
func (c *config) measure(ctx context.Context, s server, site string, sessions int) (*outcome, error) {
	logPath := filepath.Join(c.Cache, fmt.Sprintf("load-%s-%d.log", s.name, sessions))
	endpoint, pid, stop, err := s.start(ctx, logPath)
	if err == nil {
		defer stop()
		err = flow(ctx, endpoint, site, "warm-up")
	}
	if err != nil {
		return nil, fmt.Errorf("%s, whose log is %s: %w", s.name, logPath, err)
	}

	var o *outcome
	done := make(chan struct{})
	go func() {
		defer close(done)
		o = c.repeat(ctx, s.name, sessions, func(mark string) error { return flow(ctx, endpoint, site, mark) })
	}()
	memory, err := peakMemory(ctx, pid, done)
	<-done
	o.memory = memory
	return o, errors.Join(err, ctx.Err())
}

// repeat keeps so many sessions busy until their flows are done.
func (c *config) repeat(ctx context.Context, name string, sessions int, visit func(mark string) error) *outcome {
	flows := max(sessions*c.rounds, c.minFlows)
	fmt.Fprintf(os.Stderr, "%s: %d flows, %d at once\n", name, flows, sessions)
	o := &outcome{}
	var mu sync.Mutex
	var next atomic.Int64
	var running sync.WaitGroup
	began := time.Now()
	for range sessions {
		running.Go(func() {
			for n := next.Add(1); n <= int64(flows) && ctx.Err() == nil; n = next.Add(1) {
				start := time.Now()
				err := visit(fmt.Sprintf("flow%05d", n))
				mu.Lock()
				o.took = time.Since(began)
				if err != nil {
					o.failures = append(o.failures, err)
				} else {
					o.times = append(o.times, time.Since(start))
				}
				mu.Unlock()
			}
		})
	}
	running.Wait()
	return o
}

func peakMemory(ctx context.Context, pid int, done <-chan struct{}) (peak int, err error) {
	for last := false; !last; {
		select {
		case <-time.After(sampleInterval):
		case <-done:
			last = true
		}
		size, err := peers.Memory(ctx, pid)
		if err != nil {
			return 0, err
		}
		peak = max(peak, size)
	}
	return peak, nil
}

// start runs the server in a folder of its own, and waits until it listens.
func (s server) start(ctx context.Context, logPath string) (endpoint string, pid int, stop func(), err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", 0, nil, err
	}
	address := free.Addr().(*net.TCPAddr)
	log, logErr := os.Create(logPath)
	dir, dirErr := os.MkdirTemp("", "axload")
	if err := errors.Join(free.Close(), logErr, dirErr); err != nil {
		return "", 0, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, s.command[0], slices.Concat(s.command[1:], []string{"--host", "127.0.0.1", "--port", strconv.Itoa(address.Port)})...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, log, log, 30*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	exited := make(chan struct{})
	stop = func() {
		cancel()
		<-exited
		_, _ = log.Close(), os.RemoveAll(dir)
	}
	err = cmd.Start()
	go func() {
		_ = cmd.Wait() // it ends by our signal; an earlier end fails the flows
		close(exited)
	}()
	for deadline := time.Now().Add(time.Minute); err == nil; {
		conn, refused := net.Dial("tcp", address.String())
		if refused == nil {
			_ = conn.Close()
			return "http://" + address.String() + "/mcp", cmd.Process.Pid, stop, nil
		}
		select {
		case <-exited:
			err = errors.New("it ended before it listened")
		case <-time.After(50 * time.Millisecond):
			if time.Now().After(deadline) {
				err = refused
			}
		}
	}
	stop()
	return "", 0, nil, err
}
