// Code generated from the first release. DO NOT EDIT.

package released

import (
	"context"
	"encoding/json"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
	"time"
)

func _() {
	var _ func() []string = tools.Capabilities
	var _ *error = &tools.ErrNoTool
	const _ tools.Kind = tools.KindBusy
	const _ tools.Kind = tools.KindCancelled
	const _ tools.Kind = tools.KindDenied
	const _ tools.Kind = tools.KindFailed
	const _ tools.Kind = tools.KindFatal
	const _ tools.Kind = tools.KindInvalid
	const _ tools.Kind = tools.KindNotFound
	const _ tools.Kind = tools.KindTimeout
	const _ tools.Kind = tools.KindTransient
	var _ func(tools.Config, string) (tools.Macros, error) = tools.LoadMacros
	var _ func(tools.Config, *pool.Pool) *tools.Executor = tools.New
	var _ func(string, func(error)) (*tools.AuditLog, error) = tools.OpenAuditLog
	var _ func(tools.Request) string = tools.SessionOf
	var _ func(*pool.Session) bool = tools.TakenOver
	var _ func(context.Context, string) context.Context = tools.WithFileLinks
}

func _(v *tools.AuditLog) {
	var _ func(tools.Record) = v.Observe
}

func _(v *tools.CallEvent) {
	_ = *v == tools.CallEvent{}
	var _ *string = &v.Tool
	var _ **tools.Record = &v.Done
}

func _(v *tools.Config) {
	var _ *string = &v.SnapshotMode
	var _ *int = &v.SnapshotBudget
	var _ *string = &v.Codegen
	var _ *bool = &v.OmitImages
	var _ *[]string = &v.Capabilities
	var _ *tools.Settings = &v.Settings
	var _ *string = &v.OutputDir
	var _ *bool = &v.UnrestrictedFiles
	var _ *tools.Policy = &v.Policy
	var _ *tools.Macros = &v.Macros
	var _ *tools.Suite = &v.Suite
	var _ *time.Duration = &v.ToolTimeout
	var _ *bool = &v.SharedSession
	var _ *string = &v.NamePrefix
	var _ *[]func(tools.Record) = &v.Observers
	var _ func() error = value(v).CheckPolicy
}

func _(v *tools.Definition) {
	var _ *string = &v.Name
	var _ *string = &v.Title
	var _ *string = &v.Description
	var _ *json.RawMessage = &v.Schema
	var _ *bool = &v.ReadOnly
	var _ *bool = &v.Verifies
	var _ *bool = &v.Unlisted
}

func _(v *tools.Detail) {
	var _ *json.RawMessage = &v.Arguments
	var _ *string = &v.URL
	_ = v.Requests
	_ = v.Requests[0]
	var _ *string = &v.Requests[0].Method
	var _ *string = &v.Requests[0].URL
	var _ *string = &v.Requests[0].Type
	var _ *int = &v.Requests[0].Status
	var _ *string = &v.Requests[0].Failure
	_ = v.Requests[0].Duration
	var _ func() string = v.Requests[0].Outcome
	_ = v.Console
	_ = v.Console[0]
	var _ *string = &v.Console[0].Level
	var _ *string = &v.Console[0].Text
	var _ *string = &v.Console[0].Source
	var _ *int = &v.Omitted
	_ = v.ServerErrors
	_ = v.ServerErrors[0]
	var _ *string = &v.ServerErrors[0].Method
	var _ *string = &v.ServerErrors[0].URL
	var _ *string = &v.ServerErrors[0].Type
	var _ *int = &v.ServerErrors[0].Status
	var _ *string = &v.ServerErrors[0].Failure
	_ = v.ServerErrors[0].Duration
	var _ func() string = v.ServerErrors[0].Outcome
	var _ *[]string = &v.Thrown
	var _ *string = &v.Gap
}

func _(v *tools.Executor) {
	var _ func(context.Context, tools.Request) tools.Result = v.Call
	var _ func(string, json.RawMessage) error = v.Check
	_ = v.Checker
	var _ func() []tools.Definition = v.Definitions
	_ = v.Drain
	var _ func(tools.Request) = v.EndSession
	var _ func(context.Context, tools.Request) []byte = v.Glimpse
	var _ func(context.Context, tools.Resource, tools.Request) tools.Result = v.ReadResource
	var _ func(tools.Request, error) = v.Refused
	var _ func() []tools.Resource = v.Resources
	var _ func(string, string) (pool.Key, error) = v.SessionKey
	_ = v.Skills
	var _ func(*pool.Session) *tools.Viewer = v.Watch
}

func _(v *tools.Image) {
	var _ *string = &v.MIME
	var _ *[]byte = &v.Data
}

func _(v *tools.Kind) {
	*v = tools.Kind((string)(*v))
	var _ func() string = value(v).Class
}

func _(v *tools.Macros) {
	var _ *[]string = &v.Secrets
}

func _(v *tools.Policy) {
	var _ *bool = &v.ReadOnly
	_ = v.Sealed
	var _ func(string, string) error = v.Sealed.Check
	var _ *string = &v.Sealed[0]
	var _ func(string, []string) tools.Policy = value(v).Deny
	var _ func(string, []string) tools.Policy = value(v).Narrow
}

func _(v *tools.Record) {
	var _ *string = &v.ID
	var _ *string = &v.Caller
	var _ *string = &v.Session
	var _ *string = &v.Tool
	var _ *json.RawMessage = &v.Arguments
	var _ *time.Time = &v.Start
	var _ *time.Duration = &v.Duration
	var _ *tools.Result = &v.Result
	var _ **pool.Key = &v.Key
}

func _(v *tools.Request) {
	var _ *string = &v.Tool
	var _ *json.RawMessage = &v.Arguments
	var _ *func(context.Context) []string = &v.Roots
	var _ *string = &v.ID
	var _ *string = &v.Caller
	var _ *string = &v.Session
	var _ *bool = &v.Remote
	var _ *bool = &v.NoSnapshot
	var _ *bool = &v.Detail
}

func _(v *tools.Resource) {
	var _ *string = &v.Name
	var _ *string = &v.Title
	var _ *string = &v.Description
	var _ *string = &v.MIME
}

func _(v *tools.Result) {
	var _ *string = &v.Text
	var _ *[]tools.Image = &v.Images
	var _ *bool = &v.IsError
	var _ *string = &v.Error
	var _ *string = &v.Value
	var _ *string = &v.Snapshot
	var _ *string = &v.Events
	var _ *string = &v.JSON
	var _ *tools.Kind = &v.Kind
	var _ *error = &v.Err
	var _ *time.Duration = &v.RetryAfter
	var _ *string = &v.Session
	var _ *bool = &v.Restored
	var _ **tools.Detail = &v.Detail
	_ = value(v).Step
}

func _(v *tools.Settings) {
	var _ *bool = &v.SnapshotBoxes
	var _ *bool = &v.ImagesOnly
	var _ *bool = &v.AbsolutePaths
	var _ *int64 = &v.OutputMaxSize
	var _ *bool = &v.SaveSession
	var _ *time.Duration = &v.ExpectTimeout
	var _ *string = &v.BaseURL
	var _ *func() (string, error) = &v.Report
}

func _(v *tools.Suite) {
	_ = v.Skills
	_ = v.Skills.Find
	_ = v.Skills[0]
	var _ *string = &v.Skills[0].Name
	var _ *string = &v.Skills[0].Description
	var _ *string = &v.Skills[0].Body
	var _ *string = &v.Skills[0].Path
	var _ *[]string = &v.Skills[0].AllowedOrigins
	var _ *[]string = &v.Skills[0].BlockedOrigins
	var _ *[]string = &v.Skills[0].AllowedTools
	var _ *[]string = &v.Skills[0].DeniedTools
	_ = v.Tests
	var _ func(string) bool = v.Tests.Collects
	_ = v.Tests.List
	var _ func() string = v.Tests.Path
	var _ func(string) string = v.Tests.Relative
	var _ func(string) (string, error) = v.Tests.Resolve
	_ = v.Tests.Select
	var _ *time.Duration = &v.Timeout
	var _ *[]string = &v.Capabilities
	_ = v.Replay
}

func _(v *tools.Viewer) {
	var _ **pool.Session = &v.Session
	var _ *<-chan tools.CallEvent = &v.Calls
	var _ func() = v.Close
	var _ func() = v.HandBack
	var _ func(context.Context, cdp.Input) error = v.Steer
	var _ func(context.Context) error = v.TakeOver
}
