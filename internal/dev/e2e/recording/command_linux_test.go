package recording

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

const password = "correct-horse-9"

func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), browsertest.Binary(), args...)
	cmd.Dir = dir
	return cmd
}

// record starts axwright record. wait returns its output, once it has ended well.
func record(t *testing.T, p *browsertest.Person, dir, url string, args ...string) (cmd *exec.Cmd, wait func() string) {
	var out bytes.Buffer
	notes, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	must(t, err)
	cmd = command(t, dir, slices.Concat([]string{"record", url}, args, p.Flags)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), p.Env...), &out, notes
	must(t, cmd.Start())
	must(t, notes.Close())
	browsertest.Eventually(t, "it records", func() bool { return read(t, notes.Name()) != "" })
	browsertest.Text(t, read(t, notes.Name())).Has("Recording.")
	p.Look(url)
	return cmd, func() string {
		if err := cmd.Wait(); err != nil {
			t.Fatalf("%v\n%s%s", err, read(t, notes.Name()), &out)
		}
		p.Leave()
		return read(t, notes.Name()) + out.String()
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func TestCommand(t *testing.T) {
	t.Parallel()
	s, p, dir := newSite(t), browsertest.NewPerson(t), t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "files"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "files", "invoice.txt"), []byte("42 euros"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "secrets.env"), []byte("PASSWORD="+password), 0o600))

	_, wait := record(t, p, dir, s.URL+"/login", "--save", "job.yaml")
	signIn(p, s)
	usePage(p, s)
	answer(p, s, filepath.Join(dir, "files", "invoice.txt"))
	useTabs(p, s)
	useForm(p, s, filepath.Join(dir, "files", "invoice.txt"))
	navigate(p, s)
	p.Stop()
	output := wait()
	saved := read(t, dir, "job.yaml")
	if want := strings.ReplaceAll(read(t, "testdata", "job.yaml"), "{{url}}", s.URL); saved != want {
		t.Errorf("the scenario is:\n%s\nwant:\n%s", saved, want)
	}
	browsertest.Text(t, output).Has("job.yaml", "Not recorded", "Set PASSWORD").Lacks(password)

	byHand := s.take()
	if out, err := command(t, dir, slices.Concat([]string{"test", "job.yaml", "--secrets", "secrets.env"}, browsertest.BrowserFlags())...).CombinedOutput(); err != nil {
		t.Fatalf("the replay: %v\n%s", err, out)
	}
	if replayed := s.take(); !slices.Equal(replayed, byHand) {
		t.Errorf("the replay did\n%q\nand the person\n%q", replayed, byHand)
	}

	// The other two ends, and the other forms.
	_, wait = record(t, p, dir, s.URL+"/tab", "--save", "test_tab.py")
	p.Click("$('button')")
	s.await("tab")
	p.Press("ctrl+w")
	wait()
	browsertest.Text(t, read(t, dir, "test_tab.py")).Has(`page.goto(at("/tab"))`, `page.get_by_role("button", name="Here").click()`, "verifies nothing").Lacks("close")

	cmd, wait := record(t, p, dir, s.URL+"/login")
	signIn(p, s)
	must(t, cmd.Process.Signal(os.Interrupt))
	browsertest.Text(t, wait()).Has(`{ name: 'User' }).fill('ann');`, `{ name: 'Password' }).fill(process.env['PASSWORD']!);`).Lacks(password)

	for problem, args := range map[string][]string{
		"does not end in .yaml": {"--save", "job.txt"},
		"--save":                {"--save", "job.yaml/a.yaml"},
		"needs a window":        nil,
	} {
		out, err := command(t, dir, slices.Concat([]string{"record", s.URL, "--headless"}, args)...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), problem) {
			t.Errorf("%v: %v, want %q in:\n%s", args, err, problem, out)
		}
	}
}

func signIn(p *browsertest.Person, s *site) {
	p.Click("$('[name=user]')")
	p.Type("anx")
	p.Press("BackSpace", "n", "Tab")
	p.Type(password + "\n")
	s.await("login ann " + password)
}

func usePage(p *browsertest.Person, s *site) {
	p.Click("$('#plums')")
	p.Click("$('#b1234')")
	p.Point("$('#open')")
	p.Do("click", "--repeat", "2", "--delay", "30", "1", "click", "3")
	s.await("right")
	p.Click("$('#gift')")
	p.Click("$('select')")
	p.Await("$('select:open')")
	p.Press("Down", "Return")
	s.await("size l")
	p.Click("$('textarea')")
	p.Type("two\nlines\tplum")
	p.Press("Escape")
	p.Click("$('#editor')")
	p.Type(" Ann")
	p.Click("$('#open-host').shadowRoot.firstChild")
	p.Click("$('#closed-host')")
	p.Type("hidden")
	p.Point("$('#menu')")
	p.Click("$('#export')")
	p.Point("$('#box')")
	p.Do("mousedown", "1", "mousemove_relative", "6", "0", "mousemove_relative", "6", "0")
	p.Drop("$('#shelf')")
	s.await("shelved")
	p.Click("$('iframe')")
	s.await("frame")
}

func answer(p *browsertest.Person, s *site, file string) {
	p.Click("$('[type=file]')")
	p.Choose(file)
	s.await("file 42 euros")
	p.AwaitWindow("Desk")
	p.Click("$('#rename')")
	p.AwaitDialog()
	p.Type("Bob\n")
	s.await("name Bob")
	p.Click("$('#wipe')")
	p.AwaitDialog()
	p.Press("Escape")
	s.await("wipe false")
}

func useTabs(p *browsertest.Person, s *site) {
	p.Click("$('#pay')")
	p.Look("/popup")
	p.Click("$('button')")
	s.await("paid")
	p.AwaitWindow("Desk")
	p.Look("/desk")
	p.Click("$('#help')")
	p.Look("/help")
	p.Click("$('button')")
	s.await("helped")
	p.Press("ctrl+w")
	p.AwaitWindow("Desk")
	p.Press("ctrl+t")
	p.Look("chrome://new")
	p.Await("$('axwright-bar') && document.readyState === 'complete'")
	p.Press("ctrl+l")
	p.Type(s.URL + "/tab\n")
	p.Look("/tab")
	p.Click("$('button')")
	s.await("tab")
	p.Press("ctrl+1")
	p.AwaitWindow("Desk")
	p.Look("/desk")
}

func useForm(p *browsertest.Person, s *site, file string) {
	p.Click("$('#next')")
	p.Click("$('[name=news]').parentNode")
	p.Click("$('#first')")
	p.Press("space", "space", "Tab", "Down", "Tab")
	p.Type("01022031\t\t")
	p.Press("Right", "Right", "Tab")
	p.Type("42\tred,\thi\n\t\n")
	s.await("agree=on&by=van&day=2031-01-02&loud=5&pin=4-2-&news=on")
	p.Click("$('#attach')")
	p.Choose(file)
	s.await("attached invoice.txt")
	p.Point("$('#knob')")
	p.Do("mousedown", "1", "mousemove_relative", "40", "0", "mouseup", "1")
	s.await("moved 40")
	p.Point("$('#aside')")
	p.Do("click", "2")
	p.Click("$('#leave')")
	p.AwaitDialog()
	p.Press("Return")
}

func navigate(p *browsertest.Person, s *site) {
	p.Click("$('#push')")
	p.Click("$('#undo')")
	s.await("at ")
	p.Click("$('[href=\"#part\"]')")
	s.await("at #part")
	p.Press("ctrl+l")
	p.Type(s.URL + "/typed\n")
	s.await("typed navigate")
	p.Await("document.title === 'Typed' && document.readyState === 'complete'")
	p.Press("F5")
	s.await("typed reload")
	p.Await("performance.getEntriesByType('navigation')[0].type === 'reload' && document.readyState === 'complete'")
	p.Press("alt+Left")
	p.Verify("$('h1')")
	p.Verify("$('#total')")
	p.Verify("$('input')")
}
