// Package textfile reads the text files that people write, however their
// editors save them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 32 << 20

// Read returns a file's text, as Decode does. Its errors name the file.
func Read(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxBytes {
		return "", fmt.Errorf("%s is over the limit of %d MB. Check that it is the right file", path, MaxBytes>>20)
	}
	text, err := Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode turns UTF-8 or UTF-16, with or without a byte order mark, into text
// whose lines end in "\n". It refuses other encodings rather than guess.
func Decode(data []byte) (string, error) {
	// Without a mark, UTF-16 shows in the zero byte of a first ASCII letter.
	var fallback transform.Transformer = transform.Nop
	switch bytes.IndexByte(data[:min(len(data), 2)], 0) {
	case 0:
		fallback = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case 1:
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(fallback), data)
	if err != nil || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		return "", errors.New("this is not UTF-8 or UTF-16 text. Save the file as UTF-8")
	}
	return lineEnds.Replace(string(decoded)), nil
}
