package pool_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/browsertest"
	"github.com/axwright/axwright/pool"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestSessionLeavesNoGoroutines(t *testing.T) {
	site := browsertest.NewSite(t)
	site.Page("/frame", "<p>Frame</p>")
	page := site.Page("/", `<iframe src="{{cross}}/frame"></iframe><button onclick="window.open('/frame'); alert('Hello')">Go</button>`)
	ctx := t.Context()
	session := pool.NewSession(cdp.Config{Launch: browsertest.Launch(), SettleLimit: time.Second, ActionTimeout: time.Minute}, zerolog.Nop())
	defer session.Close()

	// The first browser is closed by the caller, the second with the session.
	for round := range 2 {
		release := must(session.Acquire(ctx))(t)
		func() {
			defer release()
			p := must(must(session.Context(ctx))(t).Page(ctx))(t)
			if err := p.Navigate(ctx, page); err != nil {
				t.Fatal(err)
			}
			must(p.Click(ctx, "button", cdp.Click{Button: "left"}))(t)
			if d := p.Dialog(); d == nil || d.Message != "Hello" {
				t.Fatalf("the dialog is %+v", d)
			}
			if round == 0 {
				session.CloseBrowser()
			}
		}()
	}
	session.Close()
	if _, err := session.Context(ctx); err == nil {
		t.Error("a closed session started a browser")
	}
}

func TestOneCallerAtATime(t *testing.T) {
	session := pool.NewSession(cdp.Config{}, zerolog.Nop())
	defer session.Close()
	release := must(session.Acquire(t.Context()))(t)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := session.Acquire(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a second caller got %v", err)
	}
	release()
	must(session.Acquire(t.Context()))(t)()
	if session.Running() != nil {
		t.Error("taking a turn started a browser")
	}
}
