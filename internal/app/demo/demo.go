// Package demo shows an MCP client using a browser server on a small to-do app.
package demo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/plainjson"
)

// Run serves the app on loopback, starts command as an MCP server, adds three
// tasks, ticks one and checks the page. It writes each call and reply to out.
func Run(ctx context.Context, out io.Writer, command string, args []string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("serve the to-do app: %w", err)
	}
	site := &http.Server{Handler: NewApp(), ReadHeaderTimeout: 10 * time.Second}
	go site.Serve(listener) //nolint:errcheck // A failure shows as a failed navigation.
	defer site.Close()

	var log bytes.Buffer
	began := time.Now()
	stdio := []string{"AXWRIGHT_PORT=", "PLAYWRIGHT_MCP_PORT="} // a container image sets a port
	client, err := mcpclient.Start(ctx, mcpclient.Options{Command: command, Args: args, Env: stdio, Stderr: &log})
	if err == nil {
		fmt.Fprintf(out, "Connected to the MCP server in %s.\n\n", since(began))
		a := agent{client: client, out: out}
		err = a.work(ctx, "http://"+listener.Addr().String()+"/")
		if closeErr := client.Close(); err == nil && closeErr != nil {
			err = fmt.Errorf("stop the server: %w", closeErr)
		}
	}
	if err != nil && log.Len() > 0 {
		return fmt.Errorf("%w\nserver log:\n%s", err, bytes.TrimSpace(log.Bytes()))
	}
	return err
}

// arguments holds those of every tool that the demo calls.
type arguments struct {
	URL      string `json:"url,omitempty"`
	Target   string `json:"target,omitempty"`
	Text     string `json:"text,omitempty"`
	Submit   bool   `json:"submit,omitempty"`
	Function string `json:"function,omitempty"`
}

// agent plays the model: all it knows of the page comes from replies.
type agent struct {
	client  *mcpclient.Client
	out     io.Writer
	replies []mcpclient.Reply
}

func (a *agent) work(ctx context.Context, url string) error {
	tasks := []string{"Buy milk", "Walk the dog", "Water the plants"}
	ticked := tasks[1]

	began := time.Now()
	if _, err := a.call(ctx, "browser_navigate", arguments{URL: url}); err != nil {
		return err
	}
	field, err := a.ref(ctx, `textbox "New task"`)
	if err != nil {
		return err
	}
	for _, task := range tasks {
		if _, err := a.call(ctx, "browser_type", arguments{Target: field, Text: task, Submit: true}); err != nil {
			return err
		}
	}
	box, err := a.ref(ctx, fmt.Sprintf("checkbox %q", ticked))
	if err != nil {
		return err
	}
	if _, err := a.call(ctx, "browser_click", arguments{Target: box}); err != nil {
		return err
	}
	want := pageState{Tasks: tasks, Done: []string{ticked}, Count: "2 items left"}
	if err := a.check(ctx, want); err != nil {
		return err
	}
	fmt.Fprintf(a.out, "Added %d tasks and ticked %q; the page says %q. %d calls in %s.\n",
		len(tasks), ticked, want.Count, len(a.replies), since(began))
	return nil
}

type pageState struct {
	Tasks []string `json:"tasks"`
	Done  []string `json:"done"`
	Count string   `json:"count"`
}

const readState = `() => { const texts = css => [...document.querySelectorAll(css)].map(e => e.textContent); ` +
	`return { tasks: texts('li'), done: texts('li:has(:checked)'), count: texts('#count')[0] }; }`

// check reads the DOM, so that it does not depend on the snapshots being right.
func (a *agent) check(ctx context.Context, want pageState) error {
	reply, err := a.call(ctx, "browser_evaluate", arguments{Function: readState})
	if err != nil {
		return err
	}
	var got pageState
	if err := json.NewDecoder(strings.NewReader(reply.Section("Result"))).Decode(&got); err != nil {
		return fmt.Errorf("browser_evaluate did not return the page's state as JSON: %w", err)
	}
	if got.Count != want.Count || !slices.Equal(got.Tasks, want.Tasks) || !slices.Equal(got.Done, want.Done) {
		return fmt.Errorf("the page holds %+q, want %+q", got, want)
	}
	return nil
}

// ref finds a line in the replies so far, newest first. It asks for a snapshot
// only if the server is set to leave them out of its replies.
func (a *agent) ref(ctx context.Context, line string) (string, error) {
	for _, reply := range slices.Backward(a.replies) {
		if ref, ok := reply.Ref(line); ok {
			return ref, nil
		}
	}
	reply, err := a.call(ctx, "browser_snapshot", arguments{})
	if err != nil {
		return "", err
	}
	ref, ok := reply.Ref(line)
	if !ok {
		return "", fmt.Errorf("the snapshot has no %s", line)
	}
	return ref, nil
}

func (a *agent) call(ctx context.Context, tool string, args arguments) (mcpclient.Reply, error) {
	fmt.Fprintf(a.out, "→ %s ", tool)
	if err := plainjson.Write(a.out, args, ""); err != nil {
		return mcpclient.Reply{}, fmt.Errorf("print the call: %w", err)
	}

	began := time.Now()
	reply, err := a.client.Call(ctx, tool, args)
	if err != nil {
		return reply, err
	}
	fmt.Fprintf(a.out, "← %s, %d bytes\n", since(began), len(reply.Text))
	for line := range strings.SplitSeq(strings.TrimRight(reply.Text, "\n"), "\n") {
		fmt.Fprintf(a.out, "  %s\n", line)
	}
	fmt.Fprintln(a.out)

	if reply.IsError {
		return reply, errors.New(tool + " failed: " + cmp.Or(reply.Section("Error"), reply.Text))
	}
	a.replies = append(a.replies, reply)
	return reply, nil
}

func since(t time.Time) time.Duration { return time.Since(t).Round(time.Millisecond) }
