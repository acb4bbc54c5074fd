package pipe

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
)

// Chrome speaks a dialect of CBOR (RFC 8949) that general libraries do not: a
// map or array has no count and is wrapped in a byte string, and a byte string
// with no tag is UTF-16 text.
const (
	envelope     = "\xd8\x18\x5a" // then the content's length in four bytes
	envelopeSize = len(envelope) + 4

	majorUnsigned = 0 << 5
	majorNegative = 1 << 5
	majorBytes    = 2 << 5
	majorText     = 3 << 5

	beginArray  = 0x9f
	beginMap    = 0xbf
	tagBinary   = 0xd6
	tagEnvelope = 0xd8
	valueFalse  = 0xf4
	valueTrue   = 0xf5
	valueNull   = 0xf6
	valueDouble = 0xfb
	stop        = 0xff

	// maxDepth is above Chrome's own limit of 300 levels, each with its envelope.
	maxDepth = 4000
)

var errMalformed = errors.New("the browser sent a malformed message")

// decoder converts one message to JSON while it arrives. Its first error sticks.
type decoder struct {
	r    *bufio.Reader
	left int // bytes of the message that are still to come
	err  error
	// inNodes is set within a list of accessibility nodes.
	inNodes bool
}

func newDecoder(r *bufio.Reader, size int) *decoder { return &decoder{r: r, left: size} }

// take returns the next n bytes, which are valid until the next call.
func (d *decoder) take(n int) []byte {
	if d.err == nil && (n < 0 || n > d.left) {
		d.err = errMalformed
	}
	if d.err != nil {
		return nil
	}
	d.left -= n
	var data []byte
	if n > d.r.Size() {
		data = make([]byte, n)
		_, d.err = io.ReadFull(d.r, data)
	} else if data, d.err = d.r.Peek(n); d.err == nil {
		_, d.err = d.r.Discard(n)
	}
	return data
}

func (d *decoder) byte() byte {
	if d.left--; d.err == nil && d.left < 0 {
		d.err = errMalformed
	}
	if d.err != nil {
		return stop
	}
	var b byte
	b, d.err = d.r.ReadByte()
	return b
}

// end consumes the end of a map or array, if it comes next.
func (d *decoder) end() bool {
	if d.byte() == stop || d.err != nil {
		return true
	}
	d.left++
	d.err = d.r.UnreadByte()
	return false
}

// peekEnvelope returns the size of the next value if it is a map or array, or -1.
func (d *decoder) peekEnvelope() int {
	if d.err != nil || d.left < envelopeSize {
		return -1
	}
	if next, err := d.r.Peek(envelopeSize); err == nil && next[0] == tagEnvelope {
		return min(int(binary.BigEndian.Uint32(next[len(envelope):])), d.left)
	}
	return -1
}

// argument reads the number that an initial byte holds or announces.
func (d *decoder) argument(initial byte) int {
	info := initial & 0x1f
	if info < 24 {
		return int(info)
	}
	if info > 27 {
		d.err = errMalformed
		return 0
	}
	n := 0
	for _, b := range d.take(1 << (info - 24)) {
		n = n<<8 | int(b)
	}
	return n
}

// value appends the next value to out as JSON.
func (d *decoder) value(out []byte, depth int) []byte {
	initial := d.byte()
	if depth > maxDepth {
		d.err = errMalformed
	}
	if d.err != nil {
		return out
	}
	switch initial {
	case tagEnvelope:
		d.take(envelopeSize - 1)
		return d.value(out, depth+1)
	case beginMap:
		return append(d.items(append(out, '{'), true, depth), '}')
	case beginArray:
		return append(d.items(append(out, '['), false, depth), ']')
	case valueFalse:
		return append(out, "false"...)
	case valueTrue:
		return append(out, "true"...)
	case valueNull:
		return append(out, "null"...)
	case valueDouble:
		return appendDouble(out, d.take(8))
	case tagBinary:
		return append(base64.StdEncoding.AppendEncode(append(out, '"'), d.take(d.argument(d.byte()))), '"')
	}
	switch n := d.argument(initial); initial &^ 0x1f {
	case majorUnsigned:
		return strconv.AppendInt(out, int64(n), 10)
	case majorNegative:
		return strconv.AppendInt(out, -1-int64(n), 10)
	case majorText:
		return appendText(out, d.take(n))
	case majorBytes:
		return appendUTF16(out, d.take(n))
	}
	d.err = errMalformed
	return out
}

func (d *decoder) items(out []byte, keyed bool, depth int) []byte {
	for first := len(out); !d.end(); {
		item := len(out)
		if item > first {
			out = append(out, ',')
		}
		if keyed {
			key := len(out)
			out = d.value(out, depth+1)
			if d.err == nil && out[key] != '"' {
				d.err = errMalformed
			}
			if d.omits(out[key:], depth) {
				out = out[:item]
				continue
			}
			out = append(out, ':')
		}
		out = d.value(out, depth+1)
	}
	return out
}

// omits skips the value of key if it only explains how Chrome arrived at an
// accessibility node. Those parts are half of a tree's bytes, and nothing
// reads them. Only such replies and events have "nodes" at their top.
func (d *decoder) omits(key []byte, depth int) bool {
	if depth <= 1 {
		d.inNodes = string(key) == `"nodes"`
		return false
	}
	switch string(key) {
	case `"sources"`, `"chromeRole"`, `"ignoredReasons"`, `"relatedNodes"`:
	default:
		return false
	}
	if !d.inNodes || d.peekEnvelope() < 0 {
		return false
	}
	d.take(envelopeSize + d.peekEnvelope())
	return true
}

func appendDouble(out, data []byte) []byte {
	if len(data) < 8 {
		return out
	}
	f := math.Float64frombits(binary.BigEndian.Uint64(data))
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return append(out, "null"...)
	}
	// As JavaScript writes it, so that a whole number decodes as an integer.
	format := byte('f')
	if size := math.Abs(f); size >= 1e21 || size != 0 && size < 1e-6 {
		format = 'g'
	}
	return strconv.AppendFloat(out, f, format, -1, 64)
}

func appendText(out, text []byte) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	from := 0
	for i, c := range text {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		out, from = append(out, text[from:i]...), i+1
		if c < ' ' {
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		} else {
			out = append(out, '\\', c)
		}
	}
	return append(append(out, text[from:]...), '"')
}

// appendUTF16 turns a lone surrogate into U+FFFD.
func appendUTF16(out, data []byte) []byte {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	text := make([]byte, 0, len(data))
	for _, r := range utf16.Decode(units) {
		text = utf8.AppendRune(text, r)
	}
	return appendText(out, text)
}

// fromJSON converts a JSON value to CBOR.
func fromJSON(text []byte) ([]byte, error) {
	var tokens jsonv2.Decoder
	tokens.Reset(bytes.NewBuffer(text), chromedp.DefaultUnmarshalOptions)
	out := make([]byte, 0, len(text)+32)
	var open []int // where the content of each open envelope starts
	for {
		token, err := tokens.ReadToken()
		if errors.Is(err, io.EOF) {
			return out, nil
		}
		if err != nil {
			return nil, err
		}
		switch kind := token.Kind(); kind {
		case '{', '[':
			out = append(append(out, envelope...), 0, 0, 0, 0)
			open = append(open, len(out))
			out = append(out, beginArray)
			if kind == '{' {
				out[len(out)-1] = beginMap
			}
		case '}', ']':
			start := open[len(open)-1]
			out, open = append(out, stop), open[:len(open)-1]
			binary.BigEndian.PutUint32(out[start-4:], uint32(len(out)-start))
		case '"':
			s := token.String()
			out = append(appendHead(out, majorText, uint32(len(s))), s...)
		case '0':
			f, _ := strconv.ParseFloat(token.String(), 64) // the decoder has checked it
			out = appendNumber(out, f)
		case 't':
			out = append(out, valueTrue)
		case 'f':
			out = append(out, valueFalse)
		default:
			out = append(out, valueNull)
		}
	}
}

func appendNumber(out []byte, f float64) []byte {
	switch {
	case f != math.Trunc(f) || math.Abs(f) > math.MaxInt32:
		return binary.BigEndian.AppendUint64(append(out, valueDouble), math.Float64bits(f))
	case f < 0:
		return appendHead(out, majorNegative, uint32(-1-f))
	}
	return appendHead(out, majorUnsigned, uint32(f))
}

func appendHead(out []byte, major byte, n uint32) []byte {
	switch {
	case n < 24:
		return append(out, major|byte(n))
	case n <= math.MaxUint8:
		return append(out, major|24, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(out, major|25), uint16(n))
	}
	return binary.BigEndian.AppendUint32(append(out, major|26), n)
}
