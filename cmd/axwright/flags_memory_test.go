package main

import (
	"testing"

	"github.com/axwright/axwright/pool"
)

func TestThePoolFitsItsContainer(t *testing.T) {
	for _, c := range []struct {
		limitMB       int64
		given, wanted int // browsers
		memoryGiven   bool
		retireMB      int64
	}{
		{256, 0, 1, false, 256}, {2048, 0, 1, false, 1024}, {4096, 0, 2, false, 1024}, {16384, 0, 4, false, 2048},
		{1 << 20, 0, 4, false, 4096}, {4096, 4, 4, false, 512}, {4096, 0, 2, true, 4096},
	} {
		p := pool.DefaultConfig()
		p.MaxBrowsers = c.given
		fitMemory(&p, c.limitMB<<20, c.memoryGiven)
		if p.MaxBrowsers != c.wanted || p.RetireMemory>>20 != c.retireMB {
			t.Errorf("%+v gave %d browsers of %d MB", c, p.MaxBrowsers, p.RetireMemory>>20)
		}
	}
}
