package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"
)

// handshakeID is the last that Chrome accepts, so that no client's own meets it.
const handshakeID = math.MaxInt32

// minMilestone is the first Chrome that follows the options of checkVisibility.
const minMilestone = 121

// version is what a browser says of itself.
type version struct {
	Product   string `json:"product"` // such as HeadlessChrome/156.0.1.2
	UserAgent string `json:"userAgent"`
}

func (v version) headless() bool { return strings.Contains(v.UserAgent, "Headless") }

// shell relies on a full browser's being Headless only in its user agent.
func (v version) shell() bool { return strings.HasPrefix(v.Product, "Headless") }

// notes warns of a browser that is too old.
func (v version) notes() []string {
	_, number, _ := strings.Cut(v.Product, "/")
	major, _, _ := strings.Cut(number, ".")
	if milestone, err := strconv.Atoi(major); err != nil || milestone >= minMilestone {
		return nil
	}
	return []string{fmt.Sprintf("The browser is version %s, and axwright needs %d or later: hidden elements may count as visible. Update it.", major, minMilestone)}
}

// handshake asks the browser for its version. It closes conn if ctx ends first.
func handshake(ctx context.Context, conn chromedp.Transport) (v version, err error) {
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer func() {
		if !stop() {
			err = context.Cause(ctx)
		}
	}()
	if err := conn.Write(ctx, &cdproto.Message{ID: handshakeID, Method: "Browser.getVersion"}); err != nil {
		return v, err
	}
	var reply cdproto.Message
	for reply.ID != handshakeID {
		reply = cdproto.Message{}
		if err := conn.Read(ctx, &reply); err != nil {
			return v, err
		}
	}
	if reply.Error != nil {
		return v, reply.Error
	}
	if err := json.Unmarshal(reply.Result, &v); err != nil {
		return v, fmt.Errorf("reading the browser's version: %w", err)
	}
	return v, nil
}
