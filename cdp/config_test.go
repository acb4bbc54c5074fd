package cdp_test

import (
	"strings"
	"testing"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestNoDefaultContextWithoutAState(t *testing.T) {
	b, err := cdp.Start(t.Context(), cdp.Config{Launch: browsertest.Launch()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	if _, err := b.Context().Page(t.Context()); err == nil || !strings.Contains(err.Error(), "NewContext") {
		t.Errorf("got %v", err)
	}
}
