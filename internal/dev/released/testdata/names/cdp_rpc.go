// Code generated from the first release. DO NOT EDIT.

package released

import (
	"context"
	"github.com/axwright/axwright/cdp/rpc"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

func _() {
	var _ func(context.Context, *rpc.Session, proto.Command[int64, int64], int64) (int64, error) = rpc.Call[int64, int64]
	var _ func([]byte, any) error = rpc.Decode
	var _ *error = &rpc.ErrClosed
	var _ *error = &rpc.ErrCrashed
	var _ *error = &rpc.ErrDetached
	var _ func(chromedp.Transport, rpc.Handler) *rpc.Session = rpc.New
	var _ func(error) bool = rpc.Refused
	var _ func(*rpc.Session, proto.Command[int64, int64], int64) rpc.Pending[int64] = rpc.Send[int64, int64]
}

func _(v *rpc.Error) {
	_ = *v == rpc.Error{}
	var _ *string = &v.Method
	var _ *string = &v.Message
	var _ func() string = v.Error
}

func _(v *rpc.Handler) {
	*v = rpc.Handler((func(string, []byte))(*v))
}

func _(v *rpc.Pending[int64]) {
	_ = *v == rpc.Pending[int64]{}
	var _ func(context.Context) error = value(v).Err
	var _ func(context.Context) (int64, error) = value(v).Wait
}

func _(v *rpc.Session) {
	var _ func(error) = v.Abort
	var _ func(target.SessionID, rpc.Handler) *rpc.Session = v.Attach
	var _ func(error) = v.End
	var _ func() <-chan struct{} = v.Lost
}
