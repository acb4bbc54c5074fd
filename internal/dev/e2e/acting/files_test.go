package acting

import (
	"bytes"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestUpload(t *testing.T) {
	a := start(t)
	a.Page("/inner", recorder+`<input type=file aria-label=Framed onchange="note(this.files[0].name)" onclick="event.stopPropagation()">`)
	a.open(`<button id=attach onclick="pick()">Attach</button><label>Many<input id=many type=file multiple hidden></label><iframe src={{cross}}/inner></iframe>
		<script>function pick() {
			const input = Object.assign(document.createElement('input'), { type: 'file' });
			input.onchange = async () => attach.textContent = await input.files[0].text();
			input.oncancel = () => note('cancelled');
			input.click();
		}</script>`)
	one, two := a.file("one.txt", "first"), a.file("two.txt", "second")
	a.Fail("file_upload", args{"paths": list{one}}, "No file chooser")
	a.Click("#attach").In("Modal state").Has("File chooser")
	framed := a.Snapshot().Has(`button "Attach"`, "File chooser").Ref("Framed")
	a.Fail("click", args{"target": "#attach"}, "file chooser is open")
	a.Fail("file_upload", args{"paths": list{one, two}}, "takes one file")
	a.Do("file_upload", args{"paths": list{one}}).Lacks("Modal state")
	a.Do("wait_for", args{"text": "first"})

	a.Click("#attach")
	a.Do("file_upload", nil)
	a.logged("attach", "attach", "cancelled")

	a.Click(framed).Has("File chooser")
	a.Do("file_upload", args{"paths": list{two}})
	a.logged("two.txt")

	a.Click("#many")
	a.Do("file_upload", args{"paths": list{one, two}})
	a.Expect("[...many.files].map((f) => f.name)", list{"one.txt", "two.txt"})
}

func TestDownloadStaysInTheOutputFolder(t *testing.T) {
	root := t.TempDir()
	out := filepath.Join(root, "out")
	a := start(t, "--output-dir", out)
	a.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="../x.txt"`)
		_, _ = io.WriteString(w, "figures")
	})
	a.open(`<a id=link href=/report>Link</a> <a id=tab href=/report target=_blank>Tab</a> <a id=slow href=/report?delay=900>Slow</a>
		<a id=made download=../../y.txt href="data:text/plain,figures">Made</a>`)
	for _, id := range (list{"link", "tab", "slow", "made"}) {
		a.Click("#" + id).In("Events").Has("Downloaded file")
		a.logged(id)
	}
	a.goTo(a.URL + "/report").Has("Downloaded file")
	a.Expect("location.pathname", "/page1")
	saved, _ := filepath.Glob(filepath.Join(out, "*"))
	beside, _ := filepath.Glob(filepath.Join(root, "*"))
	if len(saved) != 5 || len(beside) != 1 {
		t.Fatalf("saved %v, and beside the folder %v", saved, beside)
	}
	for _, path := range saved {
		if content, err := os.ReadFile(path); string(content) != "figures" {
			t.Errorf("%s holds %q (%v)", path, content, err)
		}
	}
}

func TestScreenshotOfAVeryLongPage(t *testing.T) {
	out := t.TempDir()
	a := start(t, "--output-dir", out, "--viewport-size", "400x300")
	a.Open(`<body style="margin:0"><div style="height:29000px;background:#00f"></div><div style="height:1000px;background:#f00"></div>`)
	shot := a.Do("take_screenshot", args{"fullPage": true}).Has("scaled to")
	saved, _ := filepath.Glob(filepath.Join(out, "*.png"))
	if len(saved) != 1 || len(shot.Images) != 1 {
		t.Fatalf("saved %v, with %d images in the reply", saved, len(shot.Images))
	}
	file, err := os.ReadFile(saved[0])
	if err != nil {
		t.Fatal(err)
	}
	for height, data := range map[int][]byte{30000: file, 2000: shot.Images[0].Data} {
		image, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		red, _, blue, _ := image.At(5, height-5).RGBA()
		if got := image.Bounds().Dy(); got != height || red < 0xf000 || blue > 0x1000 {
			t.Errorf("the image is %d high, want %d; its foot has red %x and blue %x", got, height, red, blue)
		}
	}
}

func TestADownloadInANewTabLeavesNoTab(t *testing.T) {
	a := start(t, "--timeout-action", "60000")
	a.Serve("/report.bin", "application/octet-stream", "totals")
	a.open(`<a href=/report.bin target=_blank>Report</a>`)
	a.Click("a").Has("Downloaded file report.bin").Lacks("opened")
	browsertest.Eventually(t, "one tab is left", func() bool { return !a.Do("tabs", args{"action": "list"}).Contains("Result", "- 1:") })
}
