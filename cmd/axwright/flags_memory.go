package main

import (
	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/axwright/axwright/internal/app/config"
	"github.com/axwright/axwright/pool"
)

// fitContainer lowers the defaults of a service to its cgroup's memory limit.
func fitContainer(s *setup) error {
	if s.cli.Port == nil {
		return nil
	}
	if limit, err := memlimit.FromCgroup(); err == nil { // it fails where there is none
		fitMemory(&s.pool, int64(limit), s.cli.sources.Level("browser-max-memory") != config.FromDefault)
	}
	return nil
}

// fitMemory has the browsers retire at half of a limit between them. The rest is
// for those that are retiring, for this process, and for a /tmp in memory.
func fitMemory(p *pool.Config, limit int64, memoryGiven bool) {
	const usual, least = 1 << 30, 256 << 20
	if p.MaxBrowsers == 0 {
		p.MaxBrowsers = max(int(min(limit/2/usual, int64(pool.DefaultConfig().MaxBrowsers))), p.MinBrowsers, 1)
	}
	if !memoryGiven {
		p.RetireMemory = min(p.RetireMemory, max(limit/2/int64(p.MaxBrowsers), least))
	}
}
