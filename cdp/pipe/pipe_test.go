package pipe

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto"
)

func toJSON(data []byte) ([]byte, error) {
	d := newDecoder(bufio.NewReaderSize(bytes.NewReader(data), 16), len(data))
	out := d.value(nil, 0)
	return out, d.err
}

func randomValue(r *rand.Rand, depth int) any {
	switch r.IntN(7 - 2*min(depth/4, 1)) {
	case 0:
		return []any{nil, true, false}[r.IntN(3)]
	case 1:
		return float64(r.Int64N(1<<r.IntN(50)+1)) * float64(1-2*r.IntN(2))
	case 2:
		return r.NormFloat64() * []float64{1, 1e-9, 1e30}[r.IntN(3)]
	case 3, 4:
		return strings.Repeat([]string{"a", "\"\\", "\x00\n", "ą日😀"}[r.IntN(4)], r.IntN(1<<r.IntN(17)))
	case 5:
		list := []any{}
		for range r.IntN(4) {
			list = append(list, randomValue(r, depth+1))
		}
		return list
	}
	object := map[string]any{}
	for range r.IntN(4) {
		object[string(rune('a'+r.IntN(26)))] = randomValue(r, depth+1)
	}
	return object
}

func TestValuesSurviveTheRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		want := randomValue(r, 0)
		text, _ := json.Marshal(want)
		data, err := fromJSON(text)
		if err != nil {
			t.Fatal(err)
		}
		back, err := toJSON(data)
		var got any
		if err != nil || json.Unmarshal(back, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%.200s came back as %.200s (%v)", text, back, err)
		}
	}
}

func TestWhatOnlyChromeSends(t *testing.T) {
	for data, want := range map[string]string{
		"\x46\x05\x01\x3d\xd8\x00\xde":         `"ą😀"`,
		"\x44\x3d\xd8\x61\x00":                 "\"\uFFFDa\"",
		"\xd6\x43abc":                          `"YWJj"`,
		"\xfb\x7f\xf0\x00\x00\x00\x00\x00\x00": `null`,
	} {
		if got, err := toJSON([]byte(data)); err != nil || string(got) != want {
			t.Errorf("%q is %s (%v), want %s", data, got, err, want)
		}
	}
}

func TestOnlyAccessibilityNodesLoseTheirExplanations(t *testing.T) {
	const script = `{"result":{"value":{"nodes":[{"sources":[1]}]}}}`
	for text, want := range map[string]string{
		`{"nodes":[{"chromeRole":{},"name":{"value":"a","sources":[{}]},"id":1}],"more":{"sources":[]}}`: `{"nodes":[{"name":{"value":"a"},"id":1}],"more":{"sources":[]}}`,
		script: script,
	} {
		data, _ := fromJSON([]byte(text))
		if got, err := toJSON(data); err != nil || string(got) != want {
			t.Errorf("%s is %s (%v), want %s", text, got, err, want)
		}
	}
}

func read(data []byte) (cdproto.Message, error) {
	var msg cdproto.Message
	err := New(io.NopCloser(bytes.NewReader(data)), nil).Read(context.Background(), &msg)
	return msg, err
}

func FuzzRead(f *testing.F) {
	whole, _ := fromJSON([]byte(`{"id":7,"sessionId":"s","result":{"a":[1,"x"]},"error":{"code":-1,"message":"no"}}`))
	if msg, err := read(whole); err != nil || msg.ID != 7 || msg.SessionID != "s" || string(msg.Result) != `{"a":[1,"x"]}` || msg.Error.Message != "no" {
		f.Fatalf("read %+v (%v)", msg, err)
	}
	for i := range whole {
		if _, err := read(whole[:i]); err == nil {
			f.Fatalf("a message cut at %d was taken", i)
		}
		damaged := bytes.Clone(whole)
		damaged[i] ^= 0x5b
		f.Add(damaged)
	}
	f.Add(whole)
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) < envelopeSize || data[3] != 0 { // a false length only costs memory
			return
		}
		in := bytes.NewReader(slices.Concat(data, whole))
		conn := New(io.NopCloser(in), nil)
		var msg cdproto.Message
		if conn.Read(t.Context(), &msg) != nil {
			return
		}
		if read := len(data) + len(whole) - in.Len() - conn.r.Buffered(); read != envelopeSize+int(binary.BigEndian.Uint32(data[len(envelope):])) {
			t.Errorf("%d bytes were read, so the next message is lost", read)
		}
		for _, part := range [][]byte{msg.Result, msg.Params} {
			if part != nil && !json.Valid(part) {
				t.Errorf("%q is not JSON", part)
			}
		}
	})
}

// What is written reads back as the same value.
func FuzzRoundTrip(f *testing.F) {
	f.Add(`{"a":[1,-25,2147483648,1e-9,true,null,{}],"ą\u0000":"\ud83d\ude00\""}`)
	f.Fuzz(func(t *testing.T, text string) {
		var want, got any
		if json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		// Accessibility nodes are cut on purpose, and so is deep nesting.
		canonical, _ := json.Marshal(want)
		if bytes.Contains(canonical, []byte(`"nodes"`)) || strings.Count(text, "[")+strings.Count(text, "{") > 200 {
			return
		}
		data, err := fromJSON(canonical)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := toJSON(data); err != nil || json.Unmarshal(back, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s came back as %s (%v)", canonical, back, err)
		}
	})
}
