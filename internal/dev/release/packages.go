package main

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/axwright/axwright/internal/buildinfo"
)

//go:embed packaging
var packaging embed.FS

var templates = template.Must(template.ParseFS(packaging, "packaging/*"))

// project is what every manifest says. The templates call its methods.
type project struct{}

func (project) Version() string      { return buildinfo.Release }
func (project) Description() string  { return "Browser MCP server and command that needs only Chrome" }
func (project) Home() string         { return "https://github.com/axwright/axwright" }
func (project) RegistryName() string { return "io.github.axwright/axwright" }

// build is the program for one target.
type build struct {
	project
	goos, goarch string
	// files are the program, then its licence and README, then the other licences.
	files   []file
	Archive file
}

func (b *build) Program() string { return b.files[0].Name }
func (b *build) NodeOS() string  { return cmp.Or(map[string]string{"windows": "win32"}[b.goos], b.goos) }
func (b *build) NodeCPU() string {
	return map[string]string{"amd64": "x64", "arm64": "arm64"}[b.goarch]
}
func (b *build) BrewCPU() string {
	return map[string]string{"amd64": "intel", "arm64": "arm"}[b.goarch]
}

// release is all that one run packs.
type release struct {
	project
	Builds []*build
	skill  []byte
	time   time.Time

	err error // of the steps so far
}

// BrewSystems groups the builds that Homebrew can install by its name for their system.
func (r *release) BrewSystems() map[string][]*build {
	systems := map[string][]*build{}
	for _, b := range r.Builds {
		if name := map[string]string{"darwin": "macos", "linux": "linux"}[b.goos]; name != "" {
			systems[name] = append(systems[name], b)
		}
	}
	return systems
}

// artifacts returns the release's files, the checksums last.
func (r *release) artifacts() ([]file, error) {
	var all []file
	for _, b := range r.Builds {
		base := fmt.Sprintf("axwright_%s_%s_%s", r.Version(), b.goos, b.goarch)
		extension := ".tar.gz"
		if b.goos == "windows" {
			extension = ".zip"
		}
		b.Archive = r.pack(base+extension, base, b.files...)
		with := func(manifest file) []file { return append(slices.Clip(b.files), manifest) }
		all = append(all, b.Archive,
			// A bundle cannot choose by processor, so each target has its own.
			r.pack(base+".mcpb", "", with(r.render("manifest.json", 0o644, "bundle.manifest.json", b))...),
			r.pack(fmt.Sprintf("axwright-%s-%s-%s.tgz", b.NodeOS(), b.NodeCPU(), r.Version()), "package",
				with(r.render("package.json", 0o644, "platform.package.json", b))...))
	}
	licence, readme := r.Builds[0].files[1], r.Builds[0].files[2]
	all = append(all,
		r.pack("axwright-"+r.Version()+".tgz", "package", licence, readme,
			r.render("package.json", 0o644, "launcher.package.json", r),
			r.render("launcher.js", 0o755, "launcher.js", r)),
		r.pack("axwright_"+r.Version()+"_claude-plugin.zip", "", licence, readme,
			r.render(".claude-plugin/plugin.json", 0o644, "plugin.json", r),
			r.render(".claude-plugin/marketplace.json", 0o644, "marketplace.json", r),
			r.render("bin/axwright", 0o755, "plugin-command.sh", r),
			file{"skills/axwright/SKILL.md", 0o644, r.skill}),
		r.render(registryFile, 0o644, registryFile, r))
	if len(r.BrewSystems()) > 0 {
		all = append(all, r.render("axwright.rb", 0o644, "axwright.rb", r))
	}
	var sums strings.Builder
	for _, f := range all {
		fmt.Fprintf(&sums, "%s  %s\n", f.Sum(), f.Name)
	}
	return append(all, file{sumsFile, 0o644, []byte(sums.String())}), r.err
}

func (r *release) render(name string, mode fs.FileMode, from string, data any) file {
	var text bytes.Buffer
	r.err = errors.Join(r.err, templates.ExecuteTemplate(&text, from, data))
	return file{name, mode, text.Bytes()}
}

func (r *release) pack(name, folder string, files ...file) file {
	archive, err := pack(name, folder, files, r.time)
	r.err = errors.Join(r.err, err)
	return archive
}
