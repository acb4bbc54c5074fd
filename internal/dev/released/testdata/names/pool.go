// Code generated from the first release. DO NOT EDIT.

package released

import (
	"context"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/pool"
	"github.com/rs/zerolog"
	"time"
)

func _() {
	var _ *error = &pool.ErrBusy
	var _ *error = &pool.ErrClosed
	var _ *error = &pool.ErrEnded
	var _ *error = &pool.ErrNoBrowser
	var _ func(*pool.Session) *int64 = pool.Existing[int64]
	var _ func(*pool.Session) = pool.Forget[int64]
	var _ func(pool.Config) *pool.Pool = pool.New
	var _ func(context.Context, func(error) bool, func() error) error = pool.Retry
	var _ func(*pool.Session) *int64 = pool.State[int64]
}

func _(v *pool.Config) {
	var _ *cdp.Config = &v.Browser
	var _ *zerolog.Logger = &v.Log
	var _ *bool = &v.Service
	var _ *int = &v.MinBrowsers
	var _ *int = &v.MaxBrowsers
	var _ *int = &v.MaxSessions
	var _ *int = &v.MaxQueue
	var _ *time.Duration = &v.QueueTimeout
	var _ *time.Duration = &v.SessionTimeout
	var _ *time.Duration = &v.SessionLifetime
	var _ *time.Duration = &v.OwnIdleTimeout
	var _ *time.Duration = &v.BrowserIdleTimeout
	var _ *int = &v.RetireAfter
	var _ *int64 = &v.RetireMemory
	var _ *time.Duration = &v.ProbeInterval
}

func _(v *pool.Counts) {
	_ = *v == pool.Counts{}
	var _ *int64 = &v.Started
	var _ *int64 = &v.Expired
	var _ *int64 = &v.Refused
	var _ *int64 = &v.Launches
	var _ *int64 = &v.Crashes
	var _ *int64 = &v.Retired
}

func _(v *pool.Health) {
	_ = *v == pool.Health{}
	var _ *error = &v.Err
	var _ *time.Time = &v.Probed
	var _ *bool = &v.Saturated
}

func _(v *pool.Info) {
	_ = *v == pool.Info{}
	var _ *time.Time = &v.LastUsed
	var _ *bool = &v.Busy
}

func _(v *pool.Key) {
	_ = *v == pool.Key{}
	var _ *string = &v.Caller
	var _ *string = &v.Name
}

func _(v *pool.News) {
	_ = *v == pool.News{}
	var _ *string = &v.Ended
	var _ *bool = &v.Died
	var _ *bool = &v.Restorable
	var _ **cdp.Restored = &v.Restored
	var _ func() bool = value(v).Expired
}

func _(v *pool.Pool) {
	var _ func(context.Context, pool.Key) (context.Context, *pool.Session, func(), error) = v.Acquire
	var _ func() = v.Close
	var _ func(pool.Key) = v.End
	var _ func(pool.Key) *pool.Session = v.Find
	var _ func() pool.Health = v.Health
	var _ func() launch.Options = v.Launch
	var _ func(pool.Key) (*pool.Session, func(), error) = v.Open
	var _ func(context.Context) func() = v.Pace
	var _ func(string) string = v.Redact
	var _ func(string) []*pool.Session = v.Sessions
	var _ func() pool.Stats = v.Stats
}

func _(v *pool.Session) {
	var _ func() func(context.Context) = v.Checkpoint
	var _ func() func() = v.CloseBrowser
	var _ func(context.Context, bool) (*cdp.Context, error) = v.Context
	var _ func() (string, error) = v.Dir
	var _ func() <-chan struct{} = v.Done
	var _ func() pool.Info = v.Info
	var _ func() pool.Key = v.Key
	var _ func() pool.News = v.News
	var _ func(string) string = v.Redact
	var _ func() *cdp.Context = v.Running
	var _ func() pool.News = v.TakeNews
}

func _(v *pool.Stats) {
	_ = *v == pool.Stats{}
	var _ *pool.Counts = &v.Counts
	var _ *int = &v.Sessions
	var _ *int = &v.MaxSessions
	var _ *int = &v.Queued
	var _ *int = &v.MaxQueue
	var _ *int = &v.Browsers
	var _ *int = &v.MaxBrowsers
	var _ *int = &v.Draining
	var _ *bool = &v.Spare
	var _ *int64 = &v.BrowserMemory
}
