// Code generated from the first release. DO NOT EDIT.

package released

import (
	"context"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/server"
	"github.com/axwright/axwright/tools"
	"github.com/rs/zerolog"
	"io"
	"time"
)

func _() {
	var _ func(zerolog.Logger) func(tools.Record) = server.LogCalls
	var _ func(server.Config) (*server.Listener, error) = server.NewListener
	var _ func() *server.Metrics = server.NewMetrics
	var _ func(context.Context, server.Config, *tools.Executor, io.Reader, io.Writer) error = server.ServeStdio
}

func _(v *server.Config) {
	var _ *string = &v.Version
	var _ *zerolog.Logger = &v.Log
	var _ *bool = &v.IgnoreRoots
	var _ *time.Duration = &v.ShutdownTimeout
	var _ *<-chan struct{} = &v.Hurry
	var _ *server.HTTPConfig = &v.HTTP
	var _ **server.Metrics = &v.Metrics
	var _ *bool = &v.SharedSession
}

func _(v *server.HTTPConfig) {
	var _ *string = &v.Host
	var _ *int = &v.Port
	var _ *[]string = &v.AllowedHosts
	var _ *[]string = &v.CORSOrigins
	var _ *string = &v.Token
	var _ *string = &v.TokenFile
	var _ *bool = &v.AllowUnauthenticated
	var _ *string = &v.CertFile
	var _ *string = &v.KeyFile
	var _ *int = &v.RateLimit
	var _ *int64 = &v.MaxBodyBytes
	var _ *int64 = &v.MaxUploadBytes
	var _ *string = &v.Replica
	var _ *[]string = &v.RequiredMetadata
	var _ func() string = v.NamePrefix
}

func _(v *server.Listener) {
	var _ func() error = v.Listen
	var _ func() int = v.Port
	var _ func(context.Context, *tools.Executor, *pool.Pool) error = v.Serve
	var _ func() string = v.URL
}

func _(v *server.Metrics) {
	_ = *v == server.Metrics{}
	var _ func(tools.Record) = v.Observe
}
