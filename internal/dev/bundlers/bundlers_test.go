//go:build bundlers

package bundlers

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/dev/peers"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type args = browsertest.Args

const cache = "../../../.cache/bundlers"

var packages = []peers.Package{
	{Name: "vite", Version: "8.4.6"}, {Name: "@vitejs/plugin-react", Version: "6.4.0"}, {Name: "@vitejs/plugin-vue", Version: "6.1.2"},
	{Name: "react", Version: "19.3.1"}, {Name: "react-dom", Version: "19.3.1"}, {Name: "vue", Version: "3.5.48"},
	{Name: "webpack", Version: "5.114.4"}, {Name: "css-loader", Version: "7.1.5"}, {Name: "mini-css-extract-plugin", Version: "2.10.2"},
}

func TestBundlers(t *testing.T) {
	must(t, peers.Install(t.Context(), cache, packages...))
	for app, view := range map[string]string{"react": "main.jsx", "vue": "Checkout.vue", "webpack": "main.js"} {
		for _, mode := range []string{"development", "production"} {
			t.Run(app+"/"+mode, func(t *testing.T) {
				dir := copyApp(t, app)
				at := func(file, mark string) string {
					text, err := os.ReadFile(filepath.Join(dir, app, "src", file))
					must(t, err)
					before, _, _ := strings.Cut(string(text), mark)
					return fmt.Sprintf("src/%s:%d", file, strings.Count(before, "\n")+1)
				}
				a := browsertest.Start(t, "--caps", "devtools", "--timeout-action", "30000")
				a.Do("navigate", args{"url": serve(t, dir, app, mode)})

				a.Click("text=Coupon").In("Events").Has("the coupon has no rate @ " + at("cart.js", "@throw"))
				logged := a.Do("console_messages", args{"level": "error"}).Has(at("cart.js", "@throw") + ":").Lacks("node_modules")
				if mode == "development" { // a minifier may merge the function into its caller
					logged.Has("at applyCoupon (", "src/"+view+":")
				}

				handler := "payNow " + at(view, "@handler")
				if app == "react" && mode == "production" { // the minifier moves it to its one use, and maps it there
					handler = at(view, "{payNow}")
				}
				inspected := a.Do("inspect", args{"target": ".pay"}).Has(handler, "wins .pay { color: green }", "loses button { color: red }")
				if app == "webpack" || mode == "development" { // Vite builds CSS without maps
					inspected.Has(at("cart.css", "@wins"), at("cart.css", "@loses"))
				}
				if app != "webpack" && mode == "development" && !regexp.MustCompile(`Component: Checkout \S*src/`+view).MatchString(inspected.Text) {
					t.Errorf("no component:\n%s", inspected.Text)
				}

				profiled := a.Do("profile", args{"tool": "click", "arguments": args{"target": ".pay"}}).Has("Paid")
				profiled.In("Result").Has("priceAll "+at("cart.js", "@slow"), handler, at("cart.js", "@fetch"), "Long tasks:\n").Lacks("node_modules")
				if size := max(len(inspected.Text), len(profiled.Text)); size > 4000 {
					t.Errorf("a reply has %d bytes", size)
				}
			})
		}
	}
}

// copyApp returns a folder with the application, from which Node finds the packages.
func copyApp(t *testing.T, app string) string {
	dir, err := os.MkdirTemp(cache, app) //nolint:usetesting // it must be below node_modules' folder
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	for _, shared := range []string{"cart.js", "cart.css"} {
		must(t, os.Rename(filepath.Join(dir, shared), filepath.Join(dir, app, "src", shared)))
	}
	return dir
}

func serve(t *testing.T, dir, app, mode string) (url string) {
	cmd := exec.CommandContext(t.Context(), "node", "build.mjs", app, mode)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	if app == "webpack" || mode == "production" {
		must(t, cmd.Run())
		site := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(dir, app, "dist"))))
		t.Cleanup(site.Close)
		return site.URL
	}
	_, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's end has killed it
	url, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(url)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
