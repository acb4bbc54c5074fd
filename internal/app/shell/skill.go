package shell

import (
	_ "embed"
	"os"
	"path/filepath"

	"github.com/axwright/axwright/internal/wholefile"
)

// Skill is the guide for agents, in the Agent Skills format.
//
//go:embed SKILL.md
var Skill string

// InstallSkill writes the guide into a folder of skills, and returns its path.
// The format wants it in a folder of the skill's name, which dir may be already.
func InstallSkill(dir string) (path string, err error) {
	if filepath.Base(dir) != "axwright" {
		dir = filepath.Join(dir, "axwright")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path = filepath.Join(dir, "SKILL.md")
	return path, wholefile.Replace(path, wholefile.Bytes([]byte(Skill)))
}
