package agent

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func texts(steps []Step) (list []string) {
	for _, s := range steps {
		list = append(list, s.Text)
	}
	return list
}

func TestStepsHoweverTheyAreSaved(t *testing.T) {
	want := []string{"Open /todo", "Tippe „Käse“ ein", "确认显示“牛奶”"}
	list := func(a, b, c string) string { return a + want[0] + "\n" + b + want[1] + "\n" + c + want[2] + "\n" }
	crlf := strings.ReplaceAll(list("1. ", "2. ", "3. "), "\n", "\r\n")
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+crlf)))
	for _, text := range []string{
		list("", "", ""), crlf, "\uFEFF" + crlf, string(wide), "# Title\n\n" + list("  ", "\n \n\t", "---\n// why\n\u00a0") + "4.\n-\n",
		list("1) ", "(2) ", "3、"), list("Step 1: ", "Schritt 2: ", "步骤3："), list("- ", "* [x] ", "• "), list("1 ", "2 ", "3 "),
		strings.ReplaceAll(crlf, " ", "\u00a0"), list("1.", "2\t", "３．"), list("1.1. ", "2 - ", "③"),
	} {
		path := filepath.Join(t.TempDir(), "steps.txt")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if steps, err := ReadSteps(path); err != nil || !slices.Equal(texts(steps), want) {
			t.Errorf("%q: %+v, %v", text, steps, err)
		}
	}
}

func TestNumbersThatBelongToTheStep(t *testing.T) {
	want := []string{"1 item is left", "1.5 kg is shown", "10:30 is the time", "-5 is the balance", "#submit is visible", "127.0.0.1:8080 opens"}
	if steps, err := ParseSteps("", strings.Join(want, "\n")); err != nil || !slices.Equal(texts(steps), want) {
		t.Errorf("%+v, %v", steps, err)
	}
}

func TestBadSteps(t *testing.T) {
	for text, want := range map[string]string{
		"# Only a title\n": "a.txt holds no steps", "Open\n\n\x1b[2J": "a.txt:3: the step", strings.Repeat("x", maxStepLength+1): "a.txt:1: a step has 4001",
	} {
		if _, err := ParseSteps("a.txt", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v", text, err)
		}
	}
}

func TestOnlyPlainActionsGoUnverified(t *testing.T) {
	for _, step := range []string{
		"Open http://localhost:3000/todo?a=1.", "Go to example.test", `Type "Milk, and check it" into "New task" and press Enter`, "Click Save, then reload the page",
		"Search for eggs", "Delete all tasks", `Add "Eggs" to the tasks`, "Sign in", "Add Milk and press Enter",
		"Press Control+A", "Fill the email field with a.b@example.test", "Klicke auf „Prüfen“", "Cliquez sur « Vérifier »", "Нажмите «Сохранить»", "打开 /todo，然后点击“确认”",
	} {
		if !IsAction(step) {
			t.Errorf("%q is an action", step)
		}
	}
	for _, step := range []string{
		"Verify that Milk is listed", "Check the box", "Milk appears", "Click Save and check the toast", "Click Save; a toast comes up", "Click Save -> success page",
		`Search results include "Eggs"`, "Delete button exists", "Upload completed", "Sign in link looks fine", "Search finds it",
		"Click Save (green toast)", "Open tasks are listed", "Enter submits the form", "Click Save to see a toast", "Open /a. The title reads Hello", "Open tasks: 3", "Open tasks = 3",
		"Click Save, the user's list isn't empty", "Klicke auf Speichern und prüfe die Liste", "点击保存后页面提示完成", "输入框显示牛奶", "Tarkista, että maito näkyy", "ミルクが表示される", "Avaa sivu", `"Open"`, "",
	} {
		if IsAction(step) {
			t.Errorf("%q must be verified", step)
		}
	}
}

func TestAnyTextGivesStepsOrAnError(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	parts := []string{"1", ".", ")", " ", "\n", "-", "#", "'", `"`, "„", "open", "点击", "/", "\t", "\xff", "é", ","}
	for range 2000 {
		var text string
		for range random.IntN(12) {
			text += parts[random.IntN(len(parts))]
		}
		steps, _ := ParseSteps("", text)
		for _, s := range steps {
			if s.Text == "" || !strings.HasSuffix(trim(strings.Split(text, "\n")[s.Line-1]), s.Text) || IsAction(s.Text+" and verify it") {
				t.Fatalf("%q: %+v", text, s)
			}
		}
	}
}
