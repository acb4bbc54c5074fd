//go:build soak

package service_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

var soakSessions = flag.Int("sessions", 2000, "how many sessions the soak runs after its warm-up")

const (
	soakWorkers = 8
	// A browser is killed in one session of so many, on average.
	killEvery = 50
)

// footprint is what an idle server holds.
type footprint struct {
	goroutines, descriptors, browsers, processes, files int
	residentMB                                          float64
}

func (f footprint) exceeds(before footprint) bool {
	return f.goroutines > before.goroutines+2 || f.descriptors > before.descriptors+2 || f.browsers > before.browsers ||
		f.processes > before.processes+2 || f.files > before.files || f.residentMB > before.residentMB*1.25
}

func (s *service) gauge(t *testing.T, name string) int {
	m := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(s.do(t, "GET /metrics", "").is(200, name).body)
	value, _ := strconv.ParseFloat(m[1], 64)
	return int(value)
}

// footprint takes the least of many readings, since a probe may be under way in any one.
func (s *service) footprint(t *testing.T, temp string) footprint {
	browsertest.Eventually(t, "the pool is at rest", func() bool {
		return s.do(t, "GET /health", "").status == 200 && len(browsertest.Browsers(temp)) > 0
	})
	s.client.CloseIdleConnections()
	least := footprint{1e6, 1e6, 1e6, 1e6, 1e6, 1e6}
	for range 20 {
		time.Sleep(250 * time.Millisecond)
		descriptors, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.cmd.Process.Pid))
		files, _ := os.ReadDir(temp)
		least = footprint{
			min(least.goroutines, s.gauge(t, "go_goroutines")), min(least.descriptors, len(descriptors)),
			min(least.browsers, len(browsertest.Browsers(temp))), min(least.processes, s.processes()),
			min(least.files, len(files)), min(least.residentMB, browsertest.Memory(t, s.cmd.Process.Pid, "VmRSS")),
		}
	}
	return least
}

// processes counts the server's children, zombies too, and whatever has
// inherited its working folder, orphans too.
func (s *service) processes() (count int) {
	all, _ := os.ReadDir("/proc")
	for _, e := range all {
		folder, _ := os.Readlink("/proc/" + e.Name() + "/cwd")
		status, _ := os.ReadFile("/proc/" + e.Name() + "/status")
		if folder == s.dir || strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", s.cmd.Process.Pid)) {
			count++
		}
	}
	return count
}

func TestSoak(t *testing.T) {
	temp := browsertest.ShortTempDir(t)
	t.Setenv("TMPDIR", temp)
	s := start(t, "--max-sessions", "10", "--max-browsers", "2", "--browser-idle-timeout", "1s", "--session-timeout", "2s", "--timeout-action", "30000", "--log-level", "warn")
	page := browsertest.NewSite(t).Page("/", `<input aria-label=Name><p></p>
		<button onclick="document.cookie = document.querySelector('input').value + '=1'; document.querySelector('p').textContent = document.cookie">Save</button>`)
	var next, kills, interrupted atomic.Int64
	// flow reports false if a crash got in its way.
	flow := func(name string) bool {
		answer, err := s.try(t.Context(), "POST", "/v1/execute", script(name,
			args{"action": "goto", "url": page}, args{"action": "fill", "selector": "input", "value": name},
			args{"action": "click", "selector": "button"}, args{"action": "get_text", "selector": "p"}))
		var reply struct {
			OK      bool
			Results []struct {
				Value any
				Error struct{ Kind string }
			}
		}
		if err != nil || json.Unmarshal([]byte(answer.body), &reply) != nil || len(reply.Results) == 0 {
			t.Errorf("%s: %v, %s", name, err, answer.body)
			return true
		}
		last := reply.Results[len(reply.Results)-1]
		// A read of a restored page works, and says what the page has lost.
		if last.Error.Kind == "transient" || last.Value == "" && strings.Contains(answer.body, "Restored") {
			return false
		}
		if !reply.OK || last.Value != name+"=1" {
			t.Errorf("%s: %s", name, answer.body)
		}
		return true
	}
	run := func(until int64) {
		var workers sync.WaitGroup
		for range soakWorkers {
			workers.Go(func() {
				for n := next.Add(1); n <= until && !t.Failed(); n = next.Add(1) {
					random, name := rand.New(rand.NewPCG(uint64(n), 0)), fmt.Sprint("s", n)
					if browsers := browsertest.Browsers(temp); random.IntN(killEvery) == 0 && len(browsers) > 0 {
						browsertest.Kill(browsers[random.IntN(len(browsers))])
						kills.Add(1)
					}
					for try := 1; !flow(name); try++ {
						interrupted.Add(1)
						if try == 10 {
							t.Errorf("%s never recovered", name)
							break
						}
					}
					if random.IntN(50) > 0 { // the others are left to expire
						if _, err := s.try(t.Context(), "DELETE", "/v1/session?session="+name, ""); err != nil {
							t.Error(err)
						}
					}
				}
			})
		}
		workers.Wait()
		next.Store(until)
	}

	const warmUp = 200
	run(warmUp)
	before, began := s.footprint(t, temp), time.Now()
	if before.processes < 3 || before.descriptors == 0 || before.files == 0 {
		t.Fatalf("the server and its browser were not found, so no growth could be: %+v", before)
	}
	kills.Store(0)
	interrupted.Store(0)
	run(warmUp + int64(*soakSessions))
	took := time.Since(began)
	after := s.footprint(t, temp)
	t.Logf("%d sessions in %v; %d browsers killed; %d flows interrupted and repeated\nbefore %+v\nafter  %+v",
		*soakSessions, took.Round(time.Second), kills.Load(), interrupted.Load(), before, after)
	if kills.Load() == 0 || interrupted.Load() == 0 {
		t.Error("no crash met a session, so the soak proved little")
	}
	if after.exceeds(before) {
		t.Error("the server has grown")
	}
}
