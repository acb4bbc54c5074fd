package devices

import (
	"strings"
	"testing"
)

func TestEveryDeviceIsFoundByItsOwnName(t *testing.T) {
	for _, want := range catalog() {
		got, err := Find(" " + strings.ToUpper(strings.ReplaceAll(want.Name, " ", "-")))
		if err != nil || got != want {
			t.Errorf("%s: found %+v, %v", want.Name, got, err)
		}
		if v := want.Viewport; v.Width <= 0 || v.Height <= 0 || want.Scale < 1 || want.UserAgent == "" {
			t.Errorf("%s is incomplete: %+v", want.Name, want)
		}
	}
}

func TestAnUnknownDeviceGetsSuggestions(t *testing.T) {
	for name, want := range map[string]string{"Pixel 99": "Pixel 9 Pro", "toaster": GenericMobile} {
		if _, err := Find(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a mention of %s", name, err, want)
		}
	}
}
