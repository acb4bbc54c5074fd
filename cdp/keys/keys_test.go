package keys

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func describe(c Chord) string {
	var b strings.Builder
	for _, m := range c.Modifiers {
		fmt.Fprintf(&b, "%s/%d ", m.Code, m.Modifier)
	}
	fmt.Fprintf(&b, "%q %s %d %q", c.Key.Key, c.Key.Code, c.Key.KeyCode, c.Key.Text)
	return b.String()
}

func TestParse(t *testing.T) {
	for chord, want := range map[string]string{
		"Enter":            `"Enter" Enter 13 "\r"`,
		"return":           `"Enter" Enter 13 "\r"`,
		"ESC":              `"Escape" Escape 27 ""`,
		"Page Down":        `"PageDown" PageDown 34 ""`,
		"Up":               `"ArrowUp" ArrowUp 38 ""`,
		"F5":               `"F5" F5 116 ""`,
		"Space":            `" " Space 32 " "`,
		" ":                `" " Space 32 " "`,
		"\t":               `"Tab" Tab 9 ""`,
		"a":                `"a" KeyA 65 "a"`,
		"A":                `"A" KeyA 65 "A"`,
		"KeyA":             `"a" KeyA 65 "a"`,
		"_":                `"_" Minus 189 "_"`,
		"+":                `"+" Equal 187 "+"`,
		"ą":                `"ą"  0 "ą"`,
		"😀":                `"😀"  0 "😀"`,
		"Numpad7":          `"7" Numpad7 103 "7"`,
		"Shift":            `"Shift" ShiftLeft 16 ""`,
		"Shift+a":          `ShiftLeft/8 "A" KeyA 65 "A"`,
		"Shift+ą":          `ShiftLeft/8 "Ą"  0 "Ą"`,
		"Shift+Digit2":     `ShiftLeft/8 "@" Digit2 50 "@"`,
		"Shift+Enter":      `ShiftLeft/8 "Enter" Enter 13 "\r"`,
		"Control++":        `ControlLeft/2 "+" Equal 187 ""`,
		"Control + +":      `ControlLeft/2 "+" Equal 187 ""`,
		"ctrl + A":         `ControlLeft/2 "a" KeyA 65 ""`,
		"Ctrl+Ctrl+a":      `ControlLeft/2 "a" KeyA 65 ""`,
		"ControlOrMeta+a":  `ControlLeft/2 "a" KeyA 65 ""`,
		"Cmd+Shift+z":      `MetaLeft/4 ShiftLeft/8 "Z" KeyZ 90 ""`,
		"AltRight+ArrowUp": `AltRight/1 "ArrowUp" ArrowUp 38 ""`,
	} {
		c, err := Parse(chord, false)
		if got := describe(c); err != nil || got != want || c.Commands != nil {
			t.Errorf("Parse(%q) = %s %v, %v; want %s", chord, got, c.Commands, err, want)
		}
	}
}

func TestMacCommands(t *testing.T) {
	for chord, want := range map[string]string{
		"ControlOrMeta+a":      "selectAll",
		"Meta+Shift+z":         "redo",
		"Meta+ArrowRight":      "moveToEndOfLine",
		"Shift+Alt+ArrowLeft":  "moveWordLeftAndModifySelection",
		"Backspace":            "deleteBackward",
		"a":                    "",
		"Meta+Alt+Shift+Enter": "",
	} {
		if c, err := Parse(chord, true); err != nil || !slices.Equal(c.Commands, strings.Fields(want)) {
			t.Errorf("Parse(%q) has commands %q, %v; want %q", chord, c.Commands, err, want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for chord, want := range map[string]string{
		"":                       "is empty",
		"hello":                  "unknown key: use",
		"Control+":               "unknown key",
		"Hyper+a":                "unknown key",
		"a+b":                    "not a modifier",
		"\x00":                   "unknown key",
		"\xff":                   "unknown key",
		strings.Repeat("a", 101): "longer than",
	} {
		if _, err := Parse(chord, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): %v; want %q", chord, err, want)
		}
	}
}

func TestForRune(t *testing.T) {
	for r := ' '; r <= '~'; r++ {
		shifted := r >= 'A' && r <= 'Z' || strings.ContainsRune(`~!@#$%^&*()_+{}|:"<>?`, r)
		key, ok := ForRune(r)
		if !ok || key.Text != string(r) || key.KeyCode == 0 || key.Location != 0 || key.Shifted != shifted {
			t.Errorf("ForRune(%q) = %+v, %v", r, key, ok)
		}
	}
	if key, _ := ForRune('\n'); key.Key != "Enter" {
		t.Errorf("a line break is %+v", key)
	}
	for _, r := range "ą\t" {
		if key, ok := ForRune(r); ok {
			t.Errorf("ForRune(%q) = %+v", r, key)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a", "++", "Control+Shift++", "Alt+ą", " + "} {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, chord string, mac bool) {
		c, err := Parse(chord, mac)
		if err == nil && c.Key.Key == "" {
			t.Errorf("Parse(%q) has no key", chord)
		}
		for _, m := range c.Modifiers {
			if m.Modifier == 0 || m.Modifier != shift && c.Key.Text != "" {
				t.Errorf("Parse(%q) = %s", chord, describe(c))
			}
		}
	})
}
