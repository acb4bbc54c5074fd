// Package engine is the process that runs scripts: goja, an event loop and the
// Playwright-shaped API. It can do nothing but ask its parent, in JSON lines.
//
// goja cannot count a script's memory or interrupt a built-in, and a Go stack
// overflow is fatal, so only a process of its own bounds a script.
package engine

import (
	"bufio"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

// Argument is the only argument of an engine's process.
const Argument = "--internal-script-engine"

// The limits of an engine.
const (
	MaxMemory  = 256 << 20
	MaxMessage = 48 << 20
	maxDepth   = 2000
	// Between calls, handlers may compute for idleBudget in each minute.
	idleBudget = 5 * time.Second
)

// The exit codes with which an engine ends itself.
const (
	ExitMemory = 70 + iota
	ExitBusy
	exitBroken
)

// Any program that links the tools can be its own engine, test binaries too.
func init() {
	if len(os.Args) != 2 || os.Args[1] != Argument {
		return
	}
	debug.SetMaxStack(MaxMemory / 2)
	if err := serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitBroken)
	}
	os.Exit(0)
}

//go:embed api/*.js
var api embed.FS

type loop struct {
	vm      *goja.Runtime
	out     io.Writer
	inbox   chan string
	expired chan int64
	timers  map[int64]*time.Timer
	// unhandled holds the rejected promises that nothing has caught yet.
	unhandled map[*goja.Promise]bool
	// idle is set between calls, and busy while JavaScript runs.
	idle, busy atomic.Bool
}

// hooks are the functions that the API gives the loop.
type hooks struct {
	Receive   func(line string) error    `json:"receive"`
	Expire    func(timer int64) error    `json:"expire"`
	Unhandled func(err goja.Value) error `json:"unhandled"`
	Overflow  func(where string) error   `json:"overflow"`
}

func serve(in io.Reader, out io.Writer) error {
	l := &loop{
		vm: goja.New(), out: out, inbox: make(chan string), expired: make(chan int64),
		timers: map[int64]*time.Timer{}, unhandled: map[*goja.Promise]bool{},
	}
	go l.read(in)
	go l.police()
	h, err := l.load()
	for err == nil {
		l.busy.Store(false)
		select {
		case line := <-l.inbox:
			l.busy.Store(true)
			err = h.Receive(line)
		case id := <-l.expired:
			l.busy.Store(true)
			delete(l.timers, id)
			err = h.Expire(id)
		}
		// No script can catch this error, and it drops the pending continuations.
		if overflow := (*goja.StackOverflowError)(nil); errors.As(err, &overflow) {
			err = h.Overflow(overflow.String())
		}
		for promise := range l.unhandled {
			delete(l.unhandled, promise)
			err = errors.Join(err, h.Unhandled(promise.Result()))
		}
	}
	return err
}

// read also ends the process with its parent, whatever the script is doing.
func (l *loop) read(in io.Reader) {
	lines := bufio.NewReader(in)
	var backlog []string
	arrived := make(chan string)
	go func() {
		for {
			line, err := lines.ReadString('\n')
			if err != nil {
				os.Exit(0)
			}
			arrived <- line
		}
	}()
	for {
		var deliver chan string
		var next string
		if len(backlog) > 0 {
			deliver, next = l.inbox, backlog[0]
		}
		select {
		case line := <-arrived:
			backlog = append(backlog, line)
		case deliver <- next:
			backlog[0], backlog = "", backlog[1:]
		}
	}
}

// police ends a process that takes too much memory, or too much time between calls.
func (l *loop) police() {
	const tick = 10 * time.Millisecond
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	used := func() uint64 {
		metrics.Read(heap)
		return heap[0].Value.Uint64()
	}
	var spent time.Duration
	since := time.Now()
	for {
		if l.idle.Load() && !l.busy.Load() {
			time.Sleep(10 * tick)
		}
		time.Sleep(tick)
		if n := used(); n > 2*MaxMemory {
			os.Exit(ExitMemory)
		} else if n > MaxMemory {
			runtime.GC()
			if used() > MaxMemory {
				os.Exit(ExitMemory)
			}
		}
		if time.Since(since) > time.Minute {
			spent, since = 0, time.Now()
		}
		if l.idle.Load() && l.busy.Load() {
			if spent += tick; spent > idleBudget {
				os.Exit(ExitBusy)
			}
		}
	}
}

func (l *loop) load() (h hooks, err error) {
	vm := l.vm
	vm.SetMaxCallStackSize(maxDepth)
	vm.SetFieldNameMapper(goja.TagFieldNameMapper("json", true))
	// A source map comment would have goja read a file.
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	vm.SetPromiseRejectionTracker(func(p *goja.Promise, op goja.PromiseRejectionOperation) {
		l.unhandled[p] = true
		if op == goja.PromiseRejectionHandle {
			delete(l.unhandled, p)
		}
	})
	source := []string{"(function (native) { 'use strict';"}
	files, _ := fs.Glob(api, "api/*.js") // the pattern is valid and the files are embedded
	for _, file := range files {
		text, _ := api.ReadFile(file)
		source = append(source, string(text))
	}
	setUp, err := vm.RunScript("api", strings.Join(source, "\n")+"\nreturn hooks; })")
	if err != nil {
		return h, err
	}
	call, _ := goja.AssertFunction(setUp)
	exported, err := call(goja.Undefined(), vm.ToValue(native{l}))
	if err == nil {
		err = vm.ExportTo(exported, &h)
	}
	return h, err
}
