package ring

import (
	"slices"
	"testing"
)

func TestTheOldestEntriesAreForgotten(t *testing.T) {
	var l Log[int]
	const last = MaxEntries + 5
	for n := 1; n <= last; n++ {
		l.Add(n, int64(n), 1)
	}
	for n, want := range map[int]bool{0: false, 5: false, 6: true, last: true, last + 1: false} {
		if got, kept := l.At(n); kept != want || kept && got != n {
			t.Errorf("entry %d is %d, kept %v", n, got, kept)
		}
	}
	if got := l.Since(last - 1); !slices.Equal(got, []int{last - 1, last}) || !l.LostSince(5) || l.LostSince(6) {
		t.Errorf("the last two are %v; lost since 5: %v, since 6: %v", got, l.LostSince(5), l.LostSince(6))
	}
	read := 2
	if values, forgotten := l.Unread(&read); len(values) != MaxEntries || forgotten != 3 || read != last {
		t.Errorf("%d are unread and %d forgotten, and the mark is at %d", len(values), forgotten, read)
	}
}

func TestAHugeEntryIsKeptAlone(t *testing.T) {
	var l Log[string]
	l.Add("small", 1, 1)
	l.Add("huge", 2, 1)
	l.Grow(2, maxBytes)
	if !slices.Equal(l.All(), []string{"huge"}) {
		t.Errorf("kept %q", l.All())
	}
}
