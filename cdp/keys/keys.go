// Package keys turns key names and chords into the fields of key events, for a
// US keyboard layout.
package keys

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The protocol's modifier bits.
const (
	alt int64 = 1 << iota
	control
	meta
	shift
)

const maxChord = 100

// Key is one key, as a key event describes it.
type Key struct {
	// Key and Code are the event's key and code. Text is what the key types.
	Key, Code, Text string
	// KeyCode is the Windows virtual key code. Location is 1 for a left key,
	// 2 for a right key and 3 on the numeric keypad.
	KeyCode, Location int64
	// Modifier is the key's bit if it is a modifier: Alt 1, Control 2, Meta 4, Shift 8.
	Modifier int64
	// Shifted is set when the character needs Shift on the layout.
	Shifted bool
}

// Is reports whether both are the same key of the keyboard, whatever they type.
func (k Key) Is(other Key) bool {
	return k.Code == other.Code && (k.Code != "" || strings.EqualFold(k.Key, other.Key))
}

// Chord is a key pressed while modifiers are held.
type Chord struct {
	// Modifiers are in the order in which they go down.
	Modifiers []Key
	// Key is adjusted for the modifiers: Shift+a gives "A", and Control+a has no text.
	Key Key
	// Commands are the editing commands to send with the key. Only macOS needs them.
	Commands []string
}

// Pastes reports whether the chord is one that reads the clipboard on some system.
func (c Chord) Pastes() bool {
	return c.Key.Code == "KeyV" && c.holds(control|meta) || c.Key.Key == "Insert" && c.holds(shift)
}

// Copies reports whether the chord is one that writes to the clipboard on some system.
func (c Chord) Copies() bool {
	return slices.Contains([]string{"KeyC", "KeyX", "Insert"}, c.Key.Code) && c.holds(control|meta) || c.Key.Key == "Delete" && c.holds(shift)
}

func (c Chord) holds(bits int64) bool {
	return slices.ContainsFunc(c.Modifiers, func(k Key) bool { return k.Modifier&bits != 0 })
}

// Under returns the chord as it arrives while more modifiers are down.
func (c Chord) Under(modifiers []Key, mac bool) Chord {
	c.Modifiers = slices.Concat(modifiers, c.Modifiers)
	var held int64
	for _, k := range c.Modifiers {
		held |= k.Modifier
	}
	c.Key = adjust(c.Key, held)
	if mac {
		c.Commands = macCommands(c.Key.Code, held)
	}
	return c
}

// Parse reads a key or a chord, such as "Enter", "ą", "Shift+Tab" or
// "Control++". Names may be in any case. mac says whether the browser runs on
// macOS, where ControlOrMeta is Meta.
func Parse(chord string, mac bool) (Chord, error) {
	if chord == "" {
		return Chord{}, errors.New(`the key is empty: give a name such as "Enter", a character, or a chord such as "Control+a"`)
	}
	if len(chord) > maxChord {
		return Chord{}, fmt.Errorf("the key is longer than %d bytes: press one key or chord at a time, or type the text instead", maxChord)
	}
	names := split(chord)
	var c Chord
	var held int64
	for _, name := range names[:len(names)-1] {
		key, err := lookup(name, mac)
		if err != nil {
			return Chord{}, err
		}
		if key.Modifier == 0 {
			return Chord{}, errors.New("a key before a + is not a modifier: only Shift, Control, Alt, Meta and ControlOrMeta can come there; press other keys one at a time")
		}
		if held&key.Modifier == 0 {
			c.Modifiers = append(c.Modifiers, key)
		}
		held |= key.Modifier
	}
	var err error
	if c.Key, err = lookup(names[len(names)-1], mac); err != nil {
		return Chord{}, err
	}
	return c.Under(nil, mac), nil
}

// ForRune returns the key that types r, and false if the layout has none. A
// line break is Enter. A tab has no key, because Tab moves the focus.
func ForRune(r rune) (Key, bool) {
	key, ok := us().byRune[r]
	return key, ok
}

// split cuts a chord at each + that follows a name. Any other + is the key itself.
func split(chord string) []string {
	var names []string
	for len(chord) > 1 {
		i := strings.IndexByte(chord[1:], '+') + 1
		if i == 0 || strings.TrimSpace(chord) == "+" {
			break
		}
		names = append(names, chord[:i])
		chord = chord[i+1:]
	}
	return append(names, chord)
}

func lookup(name string, mac bool) (Key, error) {
	if trimmed := strings.TrimSpace(name); trimmed != "" {
		name = trimmed
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r != utf8.RuneError {
		if key, ok := ForRune(r); ok {
			return key, nil
		}
		if unicode.IsGraphic(r) {
			return Key{Key: name, Text: name}, nil
		}
	}
	folded := strings.NewReplacer(" ", "", "_", "").Replace(strings.ToLower(name))
	if slices.Contains([]string{"controlormeta", "ctrlorcmd", "cmdorctrl", "mod"}, folded) {
		folded = "control"
		if mac {
			folded = "meta"
		}
	}
	if key, ok := us().byName[folded]; ok {
		return key, nil
	}
	// The name is not quoted: it may be a password that was meant to be typed.
	return Key{}, errors.New(`unknown key: use one character, a name such as "Enter", "Escape", "Tab", "ArrowDown", "PageUp" or "F5", or a chord such as "Control+a"`)
}

// adjust returns key as it arrives while the held modifiers are down.
func adjust(key Key, held int64) Key {
	shortcut := held&^shift != 0
	switch {
	case held&shift != 0:
		if upper, ok := us().shifted[key.Code]; ok {
			key = upper
		} else if key.Code == "" {
			key.Key = strings.ToUpper(key.Key)
			key.Text = key.Key
		}
	case shortcut && strings.HasPrefix(key.Code, "Key"):
		// People write Control+A for select-all, and do not mean Shift.
		key = us().byName[strings.ToLower(key.Code)]
	}
	if shortcut {
		key.Text = ""
	}
	return key
}
