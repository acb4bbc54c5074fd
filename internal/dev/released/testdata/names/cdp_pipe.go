// Code generated from the first release. DO NOT EDIT.

package released

import (
	"context"
	"github.com/axwright/axwright/cdp/pipe"
	"github.com/chromedp/cdproto"
	"io"
)

func _() {
	var _ func(io.ReadCloser, io.WriteCloser) *pipe.Conn = pipe.New
}

func _(v *pipe.Conn) {
	var _ func() error = v.Close
	var _ func(context.Context, *cdproto.Message) error = v.Read
	var _ func(context.Context, *cdproto.Message) error = v.Write
}
