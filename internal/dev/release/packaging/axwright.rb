class Axwright < Formula
  desc "{{.Description}}"
  homepage "{{.Home}}"
  version "{{.Version}}"
  license "MIT"
{{- range $system, $builds := .BrewSystems}}

  on_{{$system}} do
{{- range $builds}}
    on_{{.BrewCPU}} do
      url "{{.Home}}/releases/download/v{{.Version}}/{{.Archive.Name}}"
      sha256 "{{.Archive.Sum}}"
    end
{{- end}}
  end
{{- end}}

  def install
    bin.install "axwright"
    prefix.install "THIRD_PARTY_LICENSES.txt"
    generate_completions_from_executable(bin/"axwright", "completion")
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/axwright --version")
  end
end
