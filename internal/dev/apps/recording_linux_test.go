//go:build apps

package apps

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

const replays = 20

// TestRecording records a job in Django's admin with a real mouse and keyboard,
// and replays it, each time on fresh data, by which it is judged.
func TestRecording(t *testing.T) {
	t.Setenv("AXWRIGHT_TEST_DRIVERS", ours)
	s, dir := newSuite(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "trellis.txt"), []byte("Fix it to a wall."), 0o600),
		os.WriteFile(filepath.Join(dir, "secrets.env"), []byte("PASSWORD="+password), 0o600))
	axwright := func(t *testing.T, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), s.Binary, args...)
		cmd.Dir = dir
		return cmd
	}
	job := func(name string, do func(*testing.T, *site)) (done bool) {
		t.Run(name, func(t *testing.T) {
			site := (&instance{t: t, app: &django, cache: s.Cache}).get(t)
			if hasTrellis(site) == nil {
				t.Fatal("the data is not fresh")
			}
			do(t, site)
			must(t, site.judge(hasTrellis))
			done = true
		})
		return done
	}

	if !job("record", func(t *testing.T, site *site) {
		p := browsertest.NewPerson(t)
		cmd := axwright(t, append([]string{"record", site.url + "/admin/", "--save", "job.yaml"}, p.Flags...)...)
		cmd.Env = append(os.Environ(), p.Env...)
		notes, err := cmd.StderrPipe()
		must(t, err, cmd.Start())
		first, _ := bufio.NewReader(notes).ReadString('\n') // an end is reported below
		browsertest.Text(t, first).Has("Recording.")
		addProductByHand(p, filepath.Join(dir, "trellis.txt"))
		p.Stop()
		must(t, cmd.Wait())
		saved, err := os.ReadFile(filepath.Join(dir, "job.yaml"))
		must(t, err)
		t.Logf("recorded:\n%s", saved)
		browsertest.Text(t, string(saved)).Lacks(password, "Not recorded")
	}) {
		return
	}
	passed := 0
	for range replays {
		if job("replay", func(t *testing.T, site *site) {
			out, err := axwright(t, "test", "job.yaml", "--base-url", site.url, "--secrets", "secrets.env", "--executable-path", s.Browser).CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		}) {
			passed++
		}
	}
	t.Logf("%d of %d replays passed", passed, replays)
}

func addProductByHand(p *browsertest.Person, manual string) {
	withText := func(css, text string) string {
		return "[...document.querySelectorAll('" + css + "')].find((el) => el.textContent.includes('" + text + "'))"
	}
	p.Look("/admin/")
	p.Click("$('#id_username')")
	p.Type("admin\t" + password + "\n")
	p.Click("$('.model-product .addlink')")
	p.Click("$('#id_name')")
	p.Type("Willow trellis")
	p.Click("$('#id_price')")
	p.Press("ctrl+a")
	p.Type("18")
	p.Click("$('#id_shelf')")
	p.Await("$('#id_shelf:open')")
	p.Type("H-12\n")
	p.Click("$('.field-supplier .select2-selection')")
	p.Click("$('.select2-search__field')")
	p.Type("Nordic T")
	p.Await("!" + withText("[role=option]", "Alpine Glass"))
	p.Click(withText("[role=option]", "Nordic Timber"))
	p.Point(withText("#id_tags_from option", "garden"))
	p.Do("click", "--repeat", "2", "--delay", "30", "1")
	p.Await(withText("#id_tags_to option", "garden"))
	p.Click("$('#id_manual')")
	p.Choose(manual)
	p.Await("$('#id_manual').files.length")
	p.Click("$('.add-row a')")
	p.Click("$('.dynamic-variant_set input[type=text]')")
	p.Type("Green")
	p.Click("$('[name=_save]')")
	p.Verify("$('.messagelist .success')")
}
