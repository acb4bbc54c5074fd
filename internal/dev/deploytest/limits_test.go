//go:build deploy && linux

package deploytest

import (
	"regexp"
	"strconv"
	"testing"
)

func TestDeployLimitsAddUp(t *testing.T) {
	// In MB: axwright itself, and the browsers' profiles and shared memory in /tmp.
	const server, scratch = 256, 512
	for _, c := range []struct {
		file, memory, tmp string
		tmpInMemory       bool
	}{
		{"deploy/compose.yaml", `mem_limit: `, `/tmp:size=`, true},
		{"deploy/kubernetes/deployment.yaml", `limits: .*memory: `, `sizeLimit: `, false},
	} {
		number := func(after string) int {
			found := regexp.MustCompile(after + `(\d+)([gG]?)`).FindStringSubmatch(read(t, c.file))
			if found == nil {
				t.Fatalf("%s has no %s", c.file, after)
			}
			return must(strconv.Atoi(found[1]))(t) << (10 * len(found[2]))
		}
		setting := func(name string) int { return number(`AXWRIGHT_` + name + `(?::|, value:) "`) }
		memory, tmp := server+setting("MAX_BROWSERS")*setting("BROWSER_MAX_MEMORY"), scratch+setting("MAX_SESSIONS")*setting("SESSION_MAX_DOWNLOADS")
		if c.tmpInMemory {
			memory += number(c.tmp)
		}
		if memory > number(c.memory) || tmp > number(c.tmp) {
			t.Errorf("%s allows %d MB of memory within %d, and %d MB in /tmp within %d", c.file, memory, number(c.memory), tmp, number(c.tmp))
		}
	}
}
