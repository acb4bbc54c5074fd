package keys

import (
	"strconv"
	"strings"
	"sync"
)

const (
	left   = 1
	right  = 2
	keypad = 3
)

type layout struct {
	// byName is keyed by lower-case key names, codes and aliases.
	byName map[string]Key
	byRune map[rune]Key
	// shifted is keyed by code.
	shifted map[string]Key
}

var punctuation = []struct {
	code           string
	keyCode        int64
	plain, shifted rune
}{
	{"Semicolon", 186, ';', ':'},
	{"Equal", 187, '=', '+'},
	{"Comma", 188, ',', '<'},
	{"Minus", 189, '-', '_'},
	{"Period", 190, '.', '>'},
	{"Slash", 191, '/', '?'},
	{"Backquote", 192, '`', '~'},
	{"BracketLeft", 219, '[', '{'},
	{"Backslash", 220, '\\', '|'},
	{"BracketRight", 221, ']', '}'},
	{"Quote", 222, '\'', '"'},
}

// silent holds the keys that type nothing and whose name is also their code.
var silent = map[string]int64{
	"Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27,
	"PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
	"PrintScreen": 44, "Insert": 45, "Delete": 46, "ContextMenu": 93,
	"NumLock": 144, "ScrollLock": 145,
	"AudioVolumeMute": 173, "AudioVolumeDown": 174, "AudioVolumeUp": 175,
	"MediaTrackNext": 176, "MediaTrackPrevious": 177, "MediaStop": 178, "MediaPlayPause": 179,
}

var others = []Key{
	{Key: "Enter", Code: "Enter", Text: "\r", KeyCode: 13},
	{Key: " ", Code: "Space", Text: " ", KeyCode: 32},
	{Key: "Shift", Code: "ShiftLeft", KeyCode: 16, Location: left, Modifier: shift},
	{Key: "Shift", Code: "ShiftRight", KeyCode: 16, Location: right, Modifier: shift},
	{Key: "Control", Code: "ControlLeft", KeyCode: 17, Location: left, Modifier: control},
	{Key: "Control", Code: "ControlRight", KeyCode: 17, Location: right, Modifier: control},
	{Key: "Alt", Code: "AltLeft", KeyCode: 18, Location: left, Modifier: alt},
	{Key: "Alt", Code: "AltRight", KeyCode: 18, Location: right, Modifier: alt},
	{Key: "Meta", Code: "MetaLeft", KeyCode: 91, Location: left, Modifier: meta},
	{Key: "Meta", Code: "MetaRight", KeyCode: 92, Location: right, Modifier: meta},
	{Key: "Enter", Code: "NumpadEnter", Text: "\r", KeyCode: 13, Location: keypad},
	{Key: "*", Code: "NumpadMultiply", Text: "*", KeyCode: 106, Location: keypad},
	{Key: "+", Code: "NumpadAdd", Text: "+", KeyCode: 107, Location: keypad},
	{Key: "-", Code: "NumpadSubtract", Text: "-", KeyCode: 109, Location: keypad},
	{Key: ".", Code: "NumpadDecimal", Text: ".", KeyCode: 110, Location: keypad},
	{Key: "/", Code: "NumpadDivide", Text: "/", KeyCode: 111, Location: keypad},
}

// aliases lists the other names of a code.
var aliases = map[string][]string{
	"ShiftLeft":   {"shift"},
	"ControlLeft": {"control", "ctrl"},
	"AltLeft":     {"alt", "option", "opt"},
	"MetaLeft":    {"meta", "cmd", "command", "super", "win"},
	"Enter":       {"return"},
	"Escape":      {"esc"},
	"Space":       {"spacebar"},
	"Tab":         {"\t"},
	"Delete":      {"del"},
	"Insert":      {"ins"},
	"PageUp":      {"pgup"},
	"PageDown":    {"pgdn", "pgdown"},
	"ArrowUp":     {"up", "uparrow"},
	"ArrowDown":   {"down", "downarrow"},
	"ArrowLeft":   {"left", "leftarrow"},
	"ArrowRight":  {"right", "rightarrow"},
}

// us returns the US layout, with Num Lock on.
var us = sync.OnceValue(func() *layout {
	l := &layout{byName: map[string]Key{}, byRune: map[rune]Key{}, shifted: map[string]Key{}}
	for r := 'A'; r <= 'Z'; r++ {
		l.addCharacter("Key"+string(r), int64(r), r-'A'+'a', r)
	}
	for i, symbol := range ")!@#$%^&*(" {
		digit := strconv.Itoa(i)
		l.addCharacter("Digit"+digit, int64('0'+i), rune(digit[0]), symbol)
		l.add(Key{Key: digit, Code: "Numpad" + digit, Text: digit, KeyCode: int64(96 + i), Location: keypad})
	}
	for _, p := range punctuation {
		l.addCharacter(p.code, p.keyCode, p.plain, p.shifted)
	}
	for name, keyCode := range silent {
		l.add(Key{Key: name, Code: name, KeyCode: keyCode})
	}
	for i := range 24 {
		name := "F" + strconv.Itoa(i+1)
		l.add(Key{Key: name, Code: name, KeyCode: int64(112 + i)})
	}
	for _, key := range others {
		l.add(key)
	}
	l.byName["plus"] = l.byRune['+']
	l.byRune[' '] = l.byName["space"]
	l.byRune['\n'] = l.byName["enter"]
	l.byRune['\r'] = l.byName["enter"]
	return l
})

func (l *layout) add(key Key) {
	l.byName[strings.ToLower(key.Code)] = key
	for _, alias := range aliases[key.Code] {
		l.byName[alias] = key
	}
}

func (l *layout) addCharacter(code string, keyCode int64, plain, shifted rune) {
	lower := Key{Key: string(plain), Code: code, Text: string(plain), KeyCode: keyCode}
	upper := Key{Key: string(shifted), Code: code, Text: string(shifted), KeyCode: keyCode, Shifted: true}
	l.add(lower)
	l.byRune[plain], l.byRune[shifted], l.shifted[code] = lower, upper, upper
}
