//go:build deploy && linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/buildinfo"
	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/dev/peers"
)

// The makers' own validators, and the module that holds the registry's schemas.
var validators = []peers.Package{{Name: "@anthropic-ai/mcpb", Version: "2.1.2"}, {Name: "@anthropic-ai/claude-code", Version: "2.1.358"}}

const registryModule = "github.com/modelcontextprotocol/registry@v1.8.0"

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

// bench is a release, in which only this machine's program is real, and the tools to check it.
type bench struct {
	*testing.T
	out, modules string
	builds       []*build
}

func TestReleasePackages(t *testing.T) {
	cache, err := filepath.Abs("../../../.cache/release-tools")
	b := bench{T: t, out: t.TempDir(), modules: filepath.Join(cache, "node_modules")}
	b.check(errors.Join(err, peers.Install(t.Context(), cache, validators...)))
	for _, target := range allTargets {
		goos, goarch, _ := strings.Cut(target, "/")
		program := file{programName(goos), 0o755, []byte(target)}
		if goos == runtime.GOOS && goarch == runtime.GOARCH {
			program.data = b.read(browsertest.Binary())
		}
		b.builds = append(b.builds, &build{goos: goos, goarch: goarch, files: []file{program, {"LICENSE", 0o644, nil}, {"README.md", 0o644, nil}, {"THIRD_PARTY_LICENSES.txt", 0o644, nil}}})
	}
	b.check((&release{Builds: b.builds, skill: b.read("../../..", skillFile), time: time.Now()}).write(b.out))
	b.run(b.out, "sha256sum", "--check", "--strict", sumsFile)
	for name, test := range map[string]func(bench){
		"npm": bench.npm, "platforms": bench.platforms, "bundles": bench.bundles, "registry": bench.registry, "formula": bench.formula, "plugin": bench.plugin,
	} {
		t.Run(name, func(t *testing.T) { test(bench{t, b.out, b.modules, b.builds}) })
	}
	b.check(prepare(b.out))
	if left, err := os.ReadDir(b.out); err != nil || len(left) > 0 {
		t.Errorf("the next release would find %v, %v", left, err)
	}
}

func (b bench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) read(path ...string) []byte {
	b.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	b.check(err)
	return data
}

// offline keeps the tools from their registries and from the user's settings.
func (b bench) offline() []string {
	home := b.TempDir()
	return []string{"npm_config_offline=true", "npm_config_cache=" + home, "npm_config_update_notifier=false", "npm_config_audit=false",
		"CLAUDE_CONFIG_DIR=" + home, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
}

func (b bench) command(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.Context(), name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), b.offline()...)
	return cmd
}

func (b bench) run(dir, name string, args ...string) string {
	b.Helper()
	out, err := b.command(dir, name, args...).CombinedOutput()
	if err != nil {
		b.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func (b bench) fails(cmd *exec.Cmd, code int, part string) {
	b.Helper()
	out, _ := cmd.CombinedOutput() // judged by its code
	if cmd.ProcessState.ExitCode() != code {
		b.Errorf("%v ended with %v, want %d\n%s", cmd, cmd.ProcessState, code, out)
	}
	browsertest.Text(b.T, string(out)).Has(part)
}

func (b bench) own() *build {
	return b.builds[slices.Index(allTargets, runtime.GOOS+"/"+runtime.GOARCH)]
}

// install puts the launcher and a build's package in an empty folder.
func (b bench) install(of *build, flags ...string) string {
	dir := b.TempDir()
	b.run(dir, "npm", append([]string{"install", "--prefix", dir, filepath.Join(b.out, "axwright-"+buildinfo.Release+".tgz"),
		filepath.Join(b.out, fmt.Sprintf("axwright-%s-%s-%s.tgz", of.NodeOS(), of.NodeCPU(), buildinfo.Release))}, flags...)...)
	return dir
}

// job has the server that o starts press a button.
func (b bench) job(o mcpclient.Options) {
	b.Helper()
	o.Env = b.offline()
	client, err := mcpclient.Start(b.Context(), o)
	b.check(err)
	a := &browsertest.Agent{Site: browsertest.NewSite(b), T: b.T, Client: client}
	a.Click(a.Open(`<button onclick="document.title = 'Pressed'">Press</button>`).Ref(`button "Press"`))
	a.Expect("document.title", "Pressed")
	b.check(client.Close()) // it ends with its input, and with the code 0
}

func (b bench) npm() {
	dir := b.install(b.own())
	b.job(mcpclient.Options{Command: "npx", Dir: dir, Args: append([]string{"axwright", "--isolated"}, browsertest.BrowserFlags()...)})
	b.fails(b.command(dir, "npx", "axwright", "--no-such-flag"), 2, "--no-such-flag")
	browsertest.Text(b.T, string(b.read(dir, "package-lock.json"))).Lacks("hasInstallScript")

	launcher := filepath.Join(dir, "node_modules/.bin/axwright")
	installed := filepath.Join(dir, "node_modules/@axwright", b.own().NodeOS()+"-"+b.own().NodeCPU(), "axwright")
	b.check(os.WriteFile(installed, []byte("#!/bin/sh\ntrap 'exit 11' INT; trap 'exit 12' TERM; trap 'exit 13' HUP; trap 'kill -9 $$' QUIT\necho; while sleep 0.05; do :; done"), 0o755))
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 11, syscall.SIGTERM: 12, syscall.SIGHUP: 13, syscall.SIGQUIT: 128 + 9} {
		cmd := b.command(dir, launcher)
		ready, err := cmd.StdoutPipe()
		b.check(errors.Join(err, cmd.Start()))
		_, err = ready.Read(make([]byte, 1))
		b.check(errors.Join(err, cmd.Process.Signal(signal)))
		err = cmd.Wait()
		if cmd.ProcessState.ExitCode() != want {
			b.Errorf("after %v the launcher ended with %v, want %d", signal, err, want)
		}
	}
	b.check(os.Remove(installed))
	b.fails(b.command(dir, launcher), 1, "--omit=optional")
}

// platforms shows that the launcher picks each system's file, which npm installs for no other.
func (b bench) platforms() {
	for _, other := range b.builds {
		if other == b.own() {
			continue
		}
		dir := b.install(other, "--force")
		pretend := fmt.Sprintf(`Object.defineProperties(process, { platform: { value: %q }, arch: { value: %q } });
			child_process.spawn = (path) => { console.log(fs.readFileSync(path, 'utf8')); process.exit(); };
			const { os, cpu } = require('@axwright/%[1]s-%[2]s/package.json');
			console.log(os[0], cpu[0]);
			require('axwright/launcher.js');`, other.NodeOS(), other.NodeCPU())
		browsertest.Text(b.T, b.run(dir, "node", "-e", pretend)).Has(other.goos+"/"+other.goarch, other.NodeOS()+" "+other.NodeCPU())
	}
}

func (b bench) bundles() {
	mcpb := filepath.Join(b.modules, ".bin/mcpb")
	for _, each := range b.builds {
		dir := b.TempDir()
		b.run(b.out, mcpb, "unpack", fmt.Sprintf("axwright_%s_%s_%s.mcpb", buildinfo.Release, each.goos, each.goarch), dir)
		b.run(dir, mcpb, "validate", "manifest.json")
		// This is how a host works out the command.
		resolve := `const { getMcpConfigForManifest } = await import('@anthropic-ai/mcpb');
			const manifest = JSON.parse(fs.readFileSync(process.argv[1] + '/manifest.json'));
			console.log(JSON.stringify(await getMcpConfigForManifest({ manifest, extensionPath: process.argv[1], systemDirs: {}, pathSeparator: '/', userConfig: { isolated: true, headless: true } })));`
		o := mcpclient.Options{Dir: b.TempDir()}
		b.check(json.Unmarshal([]byte(b.run(b.modules, "node", "--input-type=module", "-e", resolve, dir)), &o))
		if !bytes.Equal(b.read(o.Command), each.files[0].data) {
			b.Errorf("%s is not the program for %s/%s", o.Command, each.goos, each.goarch)
		}
		if each == b.own() {
			o.Args = append(o.Args, "--executable-path", browsertest.BrowserPath(b))
			b.job(o)
		}
	}
}

func (b bench) registry() {
	var module struct{ Dir string }
	listing, err := b.command(b.TempDir(), "go", "mod", "download", "-json", registryModule).Output()
	b.check(errors.Join(err, json.Unmarshal(listing, &module)))
	var server map[string]any
	b.check(json.Unmarshal(b.read(b.out, registryFile), &server))
	revision := filepath.Base(filepath.Dir(fmt.Sprint(server["$schema"])))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(module.Dir, "internal/validators/schemas", revision+".json"))
	b.check(err)
	b.check(schema.Validate(server))
	// The registry takes this as proof that the package is the publisher's.
	manifest := b.run(b.out, "tar", "-xzOf", "axwright-"+buildinfo.Release+".tgz", "package/package.json")
	browsertest.Text(b.T, manifest).Has(fmt.Sprintf(`"mcpName": %q`, server["name"]))
}

// formula runs the formula in Ruby, against a stand-in for Homebrew that prints what it is told.
func (b bench) formula() {
	const homebrew = `class Formula
		%w[desc homepage version license test].each { |word| define_singleton_method(word) { |*| } }
		%w[macos linux arm intel].each { |word| define_singleton_method("on_#{word}") { |&block| ($on ||= []) << word; block.call; $on.pop } }
		def self.url(address) = print($on.join(" "), " ", File.basename(address))
		def self.sha256(sum) = puts(" #{sum}")
	end
	load "./axwright.rb"`
	told := browsertest.Text(b.T, b.run(b.out, "ruby", "-e", homebrew)).Lacks("windows")
	for system, target := range map[string]string{"macos arm": "darwin_arm64", "macos intel": "darwin_amd64", "linux arm": "linux_arm64", "linux intel": "linux_amd64"} {
		name := "axwright_" + buildinfo.Release + "_" + target + ".tar.gz"
		told.Has(system + " " + name + " " + file{data: b.read(b.out, name)}.Sum())
	}
}

func (b bench) plugin() {
	dir := b.TempDir()
	b.run(dir, "unzip", filepath.Join(b.out, "axwright_"+buildinfo.Release+"_claude-plugin.zip"))
	claude := filepath.Join(b.modules, "@anthropic-ai/claude-code-linux-"+b.own().NodeCPU(), "claude")
	for _, manifest := range []string{"plugin.json", "marketplace.json"} {
		browsertest.Text(b.T, b.run(dir, claude, "plugin", "validate", filepath.Join(dir, ".claude-plugin", manifest))).Has("Validation passed").Lacks("README_MISSING")
	}
	// The plugin's command finds the installed package, and that prints the same skill.
	if skill := b.run(b.install(b.own()), filepath.Join(dir, "bin/axwright"), "skill"); skill != string(b.read(dir, "skills/axwright/SKILL.md")) {
		b.Errorf("the plugin's skill is not the program's:\n%s", skill)
	}
}
