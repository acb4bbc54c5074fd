package cdp

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/tracing"
	"github.com/tidwall/gjson"

	"github.com/axwright/axwright/cdp/rpc"
)

const maxTraceBytes = 256 << 20

// traceCategories are those that the Performance panel draws.
var traceCategories = strings.Fields(`devtools.timeline disabled-by-default-devtools.timeline disabled-by-default-devtools.timeline.frame
	disabled-by-default-devtools.timeline.stack disabled-by-default-v8.cpu_profiler v8.execute blink.user_timing loading latencyInfo`)

// traceState is kept for a tab.
type traceState struct {
	running  bool
	complete *tracing.EventTracingComplete
}

func init() {
	listen(sessionEvents, tracing.TracingComplete.Method, func(s *session, e *tracing.EventTracingComplete) {
		kept[traceState](s.page).complete = e
	})
}

func (p *Page) startTrace(ctx context.Context) error {
	ctx, cancel := p.withLongTimeout(ctx)
	defer cancel()
	_, err := rpc.Call(ctx, p.session.Session, tracing.Start, tracing.StartParams{
		TransferMode: "ReturnAsStream", TraceConfig: &tracing.TraceConfig{IncludedCategories: traceCategories, ExcludedCategories: []string{"*"}},
	})
	if rpc.Refused(err) {
		return fmt.Errorf("a browser records one trace at a time, and this one could not start, so nothing was done (%w). Try again", err)
	}
	p.b.update(func() { *kept[traceState](p) = traceState{running: true} })
	if err != nil {
		p.endTrace()
	}
	return err
}

// endTrace is safe to repeat.
func (p *Page) endTrace() {
	p.b.update(func() {
		if t := kept[traceState](p); t.running {
			t.running = false
			rpc.Send(p.session.Session, tracing.End, proto.Empty{})
		}
	})
}

func (p *Page) takeTrace(ctx context.Context) ([]byte, error) {
	p.endTrace()
	var complete *tracing.EventTracingComplete
	if err := p.b.wait(ctx, func() bool { complete = kept[traceState](p).complete; return complete != nil }); err != nil {
		return nil, err
	}
	data, err := readStream(ctx, p.session.Session, complete.Stream, maxTraceBytes)
	if err != nil {
		return nil, fmt.Errorf("reading the trace: %w", err)
	}
	return ownEvents(gjson.GetBytes(data, "traceEvents").Array(), read(p.b, func() map[string]bool {
		frames := map[string]bool{}
		for id := range p.frames.byID {
			frames[string(id)] = true
		}
		return frames
	})), nil
}

// ownEvents keeps the events of the frames' processes, and those that say which
// these are. The browser's own process serves other sessions too.
func ownEvents(events []gjson.Result, frames map[string]bool) []byte {
	processes, naming := map[int64]bool{}, map[int]bool{}
	for i, e := range events {
		if !strings.HasSuffix(e.Get("name").Str, "InBrowser") {
			continue
		}
		for _, f := range append(e.Get("args.data.frames").Array(), e.Get("args.data")) {
			if frames[f.Get("frame").Str] {
				processes[f.Get("processId").Int()], naming[i] = true, true
			}
		}
	}
	var own [][]byte
	for i, e := range events {
		if naming[i] || processes[e.Get("pid").Int()] || e.Get("ph").Str == "M" && e.Get("name").Str != "process_labels" {
			own = append(own, []byte(e.Raw))
		}
	}
	return fmt.Appendf(nil, "{\"traceEvents\":[\n%s\n]}\n", bytes.Join(own, []byte(",\n")))
}
