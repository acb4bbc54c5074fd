package recent

import "testing"

func TestKeepsTheLatestAndForgetsTheRest(t *testing.T) {
	m := Map[int, bool]{Size: 3}
	for n := range 20 {
		m.Put(n, true)
		if !m.Get(max(n-2, 0)) || m.Get(n-6) {
			t.Fatalf("after %d it holds %v and %v", n, m.young, m.old)
		}
	}
	if !m.Take(17) || m.Take(17) {
		t.Error("an entry must be taken once")
	}
}
