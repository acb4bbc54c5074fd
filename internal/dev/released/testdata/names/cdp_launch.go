// Code generated from the first release. DO NOT EDIT.

package released

import (
	"context"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/chromedp/chromedp"
	"net/http"
)

func _() {
	_ = launch.Download
	var _ func(string, bool) (string, error) = launch.Find
	var _ func() string = launch.SharedMemoryDir
	var _ func(context.Context, launch.Options) (*launch.Browser, error) = launch.Start
	var _ func() = launch.Sweep
	var _ func() (string, func() error, error) = launch.TempDir
	var _ func(error) bool = launch.Transient
}

func _(v *launch.Browser) {
	var _ *chromedp.Transport = &v.Transport
	var _ *bool = &v.Owned
	var _ *bool = &v.Headless
	var _ *int = &v.PID
	var _ *string = &v.UserAgent
	var _ *[]string = &v.Notes
	var _ func() error = v.Close
}

func _(v *launch.Options) {
	var _ *string = &v.ExecutablePath
	var _ *string = &v.Browser
	var _ *bool = &v.Headless
	var _ *string = &v.UserDataDir
	var _ *bool = &v.Isolated
	var _ *bool = &v.NoSandbox
	var _ *bool = &v.Sandbox
	var _ *[]string = &v.Args
	var _ *[]string = &v.WithoutArgs
	var _ *[]string = &v.Env
	var _ *string = &v.Endpoint
	var _ *http.Header = &v.Headers
	var _ func() (string, error) = value(v).Program
}
