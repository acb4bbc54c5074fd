package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	protoio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// StartVideo begins an MP4 recording of the tab. A zero size is the viewport's.
func (p *Page) StartVideo(ctx context.Context, size Size, fps int) error {
	if to := p.b.cfg.Recording; to != nil && to.VideoDir != "" {
		return errors.New("the browser records a tab only once, and every tab is being recorded already, as recordVideo asks")
	}
	return p.startVideo(ctx, size, fps)
}

func (p *Page) startVideo(ctx context.Context, size Size, fps int) error {
	if size == (Size{}) {
		size = read(p.b, func() Size { return p.viewport })
	}
	ctx, cancel := p.withLongTimeout(ctx)
	defer cancel()
	_, err := rpc.Call(ctx, p.session.Session, page.StartScreenRecording,
		page.StartScreenRecordingParams{MaxWidth: int64(size.Width), MaxHeight: int64(size.Height), FrameRate: int64(fps)})
	return videoError(err)
}

func videoError(err error) error {
	if refusal, ok := errors.AsType[*rpc.Error](err); ok && strings.Contains(refusal.Message, "wasn't found") {
		return remedy.Trace.Errorf("this browser cannot record video: it lacks Page.startScreenRecording")
	}
	return err
}

// StopVideo ends the recording and writes it to w.
func (p *Page) StopVideo(ctx context.Context, w io.Writer) error {
	ctx, cancel := p.withLongTimeout(ctx)
	defer cancel()
	s := p.session.Session
	// A page that has not changed since the start has drawn no frame yet.
	if p.Blocked() == nil {
		drawn, stop := p.withShortTimeout(ctx)
		_ = rpc.Send(s, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(1))}).Err(drawn)
		stop()
	}
	stopped, err := rpc.Call(ctx, s, page.StopScreenRecording, proto.Empty{})
	if errors.Is(err, rpc.ErrDetached) {
		return errors.New("its tab closed itself, and took the recording with it")
	} else if err != nil {
		return err
	}
	defer rpc.Send(s, protoio.Close, protoio.CloseParams{Handle: stopped.Stream})
	for total := 0; ; {
		chunk, err := rpc.Call(ctx, s, protoio.Read, protoio.ReadParams{Handle: stopped.Stream, Size: 1 << 20})
		if err != nil {
			return fmt.Errorf("reading the video: %w", err)
		}
		if _, err := w.Write(chunk.Data); err != nil {
			return err
		}
		if total += len(chunk.Data); chunk.EOF && total == 0 {
			return errors.New("the browser recorded no frame. Record for longer")
		} else if chunk.EOF {
			return nil
		}
	}
}
