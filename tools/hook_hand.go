package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
	"github.com/axwright/axwright/pool"
)

// hand is a recording of what a person does. All but current is owned by the running call.
type hand struct {
	current atomic.Pointer[handRecording]
}

// handRecording lasts from browser_start_recording until it has been handed over.
type handRecording struct {
	recorder *cdp.Recorder
	stop     context.CancelFunc
	// ended is closed once the recorder has stopped. The person can stop it too.
	ended chan struct{}

	// Owned by the running call.
	recording
	drained bool // the recorder has ended, and all its acts are steps
	told    bool
}

func handOf(s *pool.Session) *handRecording {
	if h := pool.Existing[hand](s); h != nil {
		return h.current.Load()
	}
	return nil
}

// Close ends the recording with its session.
func (h *hand) Close() {
	if r := h.current.Load(); r != nil {
		r.stop()
	}
}

func (h *handRecording) running() bool {
	select {
	case <-h.ended:
		return false
	default:
		return true
	}
}

// Recording reports whether what a person does in the session is being recorded.
func Recording(s *pool.Session) bool {
	h := handOf(s)
	return h != nil && h.running()
}

// AwaitRecording returns once the session has no running recording, as when the
// person has pressed Stop or closed the window, or when ctx ends.
func AwaitRecording(ctx context.Context, s *pool.Session) {
	if h := handOf(s); h != nil {
		select {
		case <-h.ended:
		case <-ctx.Done():
		}
	}
}

var errNoRecording = errors.New("nothing is being recorded. Begin with browser_start_recording")

var startRecordingTool = define(spec{
	name: "browser_start_recording", title: "Record a person", effect: reads, pageless: true, capability: capDevtools, notInScenarios: true,
	description: "Record what a person does in the browser's window or the live view, until browser_stop_recording.",
}, onPage(func(ctx context.Context, c *call, _ *cdp.Page, _ *noArgs) error {
	if handOf(c.session) != nil {
		return errors.New("there is a recording already. End it with browser_stop_recording")
	}
	tabs := c.session.Running()
	if tabs == nil {
		return cdp.ErrLost
	}
	recorder, opening, err := tabs.Record(ctx)
	if err != nil {
		return err
	}
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	h := &handRecording{recorder: recorder, stop: stop, ended: make(chan struct{}), recording: recording{byHand: true, tab: tabs.Current()}}
	for _, act := range opening {
		h.addAct(ctx, c, act)
	}
	pool.State[hand](c.session).current.Store(h)
	bar := tabs.NewBar()
	if tabs.Windowed() {
		bar.Show(recordingBar("Recording"))
		c.resultf("Recording. Ask the person to do the steps in the browser's window, where Verify adds a check. When they have finished, call browser_stop_recording.")
	} else {
		c.resultf("Recording. The browser has no window, so the person has to take over in the live view. When they have finished, call browser_stop_recording.")
	}
	go h.attend(lasting, bar, c.session.Redact)
	return nil
}))

// The buttons of the bar.
const (
	verifyButton = "Verify"
	stopButton   = "Stop"
)

func recordingBar(message string) cdp.BarState {
	return cdp.BarState{Message: message, Buttons: []string{verifyButton, stopButton}}
}

// attend answers the bar until the recording ends.
func (h *handRecording) attend(ctx context.Context, bar *cdp.Bar, redact func(string) string) {
	defer close(h.ended)
	defer h.recorder.Stop(context.WithoutCancel(ctx))
	defer h.stop()
	go func() {
		h.recorder.AwaitEmpty(ctx)
		bar.Close()
	}()
	for e := range bar.Events {
		switch {
		case e.Button == stopButton:
			bar.Close()
		case e.Button == verifyButton:
			bar.Show(cdp.BarState{Message: "Click what the test should check.", Buttons: []string{"Cancel"}, Picking: true})
		case e.Pick == nil:
			bar.Show(recordingBar("Recording"))
		default:
			act, err := h.recorder.Verify(ctx, e.Pick)
			message := "Recording. It now checks " + checked(act, redact) + "."
			if err != nil {
				message = "Recording. No check was added: " + redact(err.Error()) + "."
			}
			bar.Show(recordingBar(message))
		}
	}
}

// Verify adds to the recording a check of the element at a point of the current tab, and says what it checks.
func (v *Viewer) Verify(ctx context.Context, x, y float64) (string, error) {
	ctx, s, release, err := v.pool.Acquire(ctx, v.Session.Key())
	if err != nil {
		return "", err
	}
	defer release()
	h, tabs := handOf(v.Session), s.Running()
	if s != v.Session || h == nil || !h.running() || tabs == nil || tabs.Current() == nil {
		return "", errors.New("nothing is being recorded")
	}
	pick, err := tabs.Current().PickAt(ctx, x, y)
	if err != nil {
		return "", err
	}
	act, err := h.recorder.Verify(ctx, pick)
	if err != nil {
		return "", err
	}
	return checked(act, s.Redact), nil
}

type stopRecordingArgs struct {
	Filename string `arg:"filename" help:"Save as a scenario (.yaml) or a Playwright test (.ts, .py)"`
}

func (a *stopRecordingArgs) outputs() []string { return toFile{a.Filename}.outputs() }

func (a *stopRecordingArgs) check(e *Executor) error {
	_, err := a.saving(e)
	return err
}

func (a *stopRecordingArgs) saving(e *Executor) (*saveArgs, error) {
	save := &saveArgs{toFile: toFile{a.Filename}}
	if a.Filename == "" {
		save.Format = cmp.Or(map[string]string{"python": formatPytest, "none": formatYAML}[e.cfg.Codegen], formatTypeScript)
	}
	if err := save.check(e); err != nil {
		return nil, fmt.Errorf("%s does not end in .yaml, .ts or .py", quote(a.Filename, 100))
	}
	return save, nil
}

var stopRecordingTool = define(spec{
	name: "browser_stop_recording", title: "Stop recording", effect: reads, replaces: true, pageless: true, capability: capDevtools, notInScenarios: true, mayWriteCode: true,
	description: "End the recording of a person, and return its steps as Playwright code or save them.",
}, func(ctx context.Context, c *call, a *stopRecordingArgs) error {
	h := handOf(c.session)
	if h == nil {
		return errNoRecording
	}
	h.stop()
	<-h.ended
	collectActs(ctx, c)
	h.told = true
	save, err := a.saving(c.executor)
	switch {
	case err != nil:
	case len(h.steps) == 0:
		c.Results = append(append(c.Results, "Nothing was recorded."), h.remarks...)
	case a.Filename == "" && (c.cfg.Codegen == "java" || c.cfg.Codegen == "csharp"):
		listSteps(c, publishable(c, &h.recording, save))
	default:
		err = saveRecording(ctx, c, &h.recording, save)
	}
	if err != nil {
		return fmt.Errorf("%w. The recording is kept for another browser_stop_recording", err)
	}
	pool.Forget[hand](c.session)
	c.show(lookIfChanged)
	return nil
})

// listSteps is for the languages in which no whole test is written.
func listSteps(c *call, t *savedTest) {
	for _, s := range t.steps {
		if len(s.steps) == 0 {
			c.steps = append(c.steps, step.Step{Note: s.tool.name + " " + string(s.arguments)})
		}
		c.steps = append(c.steps, s.steps...)
	}
	c.resultf("Recorded %s.", plural(len(t.steps), "step"))
	c.Results = append(c.Results, t.remarks...)
}

// collectActs makes steps of what the person has done so far. The next act
// cannot join those, so it runs only when the order of steps depends on it.
func collectActs(ctx context.Context, c *call) {
	h := handOf(c.session)
	if h == nil || h.drained {
		return
	}
	ended := !h.running()
	for _, act := range h.recorder.Take(ctx) {
		for _, r := range recordings(c) {
			r.addAct(ctx, c, act)
			r.tab = c.current()
		}
	}
	h.drained = ended
}

// pauseHand puts the person's steps before an agent's, whose input is not taken for theirs.
func pauseHand(ctx context.Context, c *call, b boundCall) error {
	h, t := handOf(c.session), b.tool
	if h == nil || t.composite {
		return nil
	}
	if repeatable(t) && !t.waits {
		h.recorder.Rejoin()
		collectActs(ctx, c)
	}
	if t.effect != reads || t.presses {
		h.recorder.Pause()
	}
	return nil
}

func resumeHand(c *call, _ boundCall, _ error) {
	if h := handOf(c.session); h != nil {
		h.recorder.Resume()
	}
}

// reportHand tells the agent, once, that the recording has ended without it.
func reportHand(_ context.Context, c *call, _ boundCall) {
	if h := handOf(c.session); h != nil && !h.running() && !h.told {
		h.told = true
		c.newsf("The recording has ended, by its Stop button or with the browser. browser_stop_recording returns its steps.")
	}
}
