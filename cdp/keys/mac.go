package keys

// On macOS the system, not the browser, maps chords to editing commands, and
// synthetic key events bypass it. So the command must travel with the event.

type binding struct {
	held int64
	code string
}

// macMoves move the caret. With Shift as well, each extends the selection.
var macMoves = map[binding]string{
	{0, "ArrowLeft"}:     "moveLeft",
	{0, "ArrowRight"}:    "moveRight",
	{0, "ArrowUp"}:       "moveUp",
	{0, "ArrowDown"}:     "moveDown",
	{alt, "ArrowLeft"}:   "moveWordLeft",
	{alt, "ArrowRight"}:  "moveWordRight",
	{alt, "ArrowUp"}:     "moveToBeginningOfParagraph",
	{alt, "ArrowDown"}:   "moveToEndOfParagraph",
	{meta, "ArrowLeft"}:  "moveToBeginningOfLine",
	{meta, "ArrowRight"}: "moveToEndOfLine",
	{meta, "ArrowUp"}:    "moveToBeginningOfDocument",
	{meta, "ArrowDown"}:  "moveToEndOfDocument",
	{control, "KeyA"}:    "moveToBeginningOfParagraph",
	{control, "KeyE"}:    "moveToEndOfParagraph",
	{control, "KeyB"}:    "moveBackward",
	{control, "KeyF"}:    "moveForward",
	{control, "KeyP"}:    "moveUp",
	{control, "KeyN"}:    "moveDown",
	// A Mac scrolls on these two, but callers expect what other systems do.
	{0, "Home"}: "moveToBeginningOfLine",
	{0, "End"}:  "moveToEndOfLine",
}

var macEdits = map[binding]string{
	{meta, "KeyA"}:         "selectAll",
	{meta, "KeyC"}:         "copy",
	{meta, "KeyX"}:         "cut",
	{meta, "KeyV"}:         "paste",
	{meta | shift, "KeyV"}: "pasteAndMatchStyle",
	{meta, "KeyZ"}:         "undo",
	{meta | shift, "KeyZ"}: "redo",
	{0, "Backspace"}:       "deleteBackward",
	{shift, "Backspace"}:   "deleteBackward",
	{alt, "Backspace"}:     "deleteWordBackward",
	{meta, "Backspace"}:    "deleteToBeginningOfLine",
	{0, "Delete"}:          "deleteForward",
	{alt, "Delete"}:        "deleteWordForward",
	{control, "KeyD"}:      "deleteForward",
	{control, "KeyH"}:      "deleteBackward",
	{control, "KeyK"}:      "deleteToEndOfParagraph",
	{control, "KeyT"}:      "transpose",
	{control, "KeyY"}:      "yank",
}

func macCommands(code string, held int64) []string {
	if command, ok := macEdits[binding{held, code}]; ok {
		return []string{command}
	}
	command, ok := macMoves[binding{held &^ shift, code}]
	if !ok {
		return nil
	}
	if held&shift != 0 {
		command += "AndModifySelection"
	}
	return []string{command}
}
