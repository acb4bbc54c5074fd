package secret

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/joho/godotenv"
)

const maxDotenvLines = 5000

// godotenv expands $NAME, and drops backslashes and a last escaped quote, which
// would silently change a password. It gets private-use characters in their place.
const dollar, backslash, quote = "\U0010FFF0", "\U0010FFF1", "\U0010FFF2"

var doubleQuoted = regexp.MustCompile(`^[^=:]*[=:]\s*"`)

// ParseDotenv reads NAME=value lines. Its errors quote nothing from the text.
func ParseDotenv(text string) (map[string]string, error) {
	text = strings.NewReplacer("$", dollar, `\\`, backslash+backslash, `\n`, `\n`, `\r`, `\r`, `\"`, quote, `\`, backslash).Replace(text)
	lines := strings.SplitAfter(text+"\n", "\n")
	if len(lines) > maxDotenvLines {
		return nil, fmt.Errorf("it has over %d lines", maxDotenvLines)
	}
	values := map[string]string{}
	// A statement at a time, for the line number. A quoted value may span lines.
	for from, to := 0, 1; from < len(lines); to++ {
		parsed, err := godotenv.Unmarshal(strings.Join(lines[from:to], ""))
		if err != nil && strings.HasPrefix(err.Error(), "unterminated") {
			if to < len(lines) {
				continue
			}
			return nil, fmt.Errorf("line %d: the value's quote is never closed", from+1)
		}
		escaped := `\"`
		if doubleQuoted.MatchString(lines[from]) {
			escaped = `"`
		}
		restore := strings.NewReplacer(dollar, "$", backslash, `\`, quote, escaped)
		for name, value := range parsed {
			if name == "" || strings.ContainsAny(name, " \t") {
				err = errors.New("bad name")
			}
			values[name] = restore.Replace(value)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d is not NAME=value. A name has letters, digits and _, and a comment starts with #", to)
		}
		from = to
	}
	return values, nil
}
