package config

import (
	"os"
	"path/filepath"

	"github.com/axwright/axwright/internal/glob"
)

// path returns a file's name, which starts from the config file's folder.
func (r *reader) path(n node) (string, error) {
	name, err := n.text()
	if err == nil && name == "" {
		err = n.errorf("must be a path")
	}
	return r.fromFolder(name), err
}

// folder makes a folder now, so that a recording is not lost for want of it at the end.
func folder(n node, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return n.errorf("%w. Name a folder that can be written", err)
	}
	return nil
}

func (r *reader) recordVideo(n node) error {
	if n.isOff() {
		return nil
	}
	fields, err := n.fields(1, "dir", "size", "showActions")
	if err != nil {
		return err
	}
	to := &r.File.Recording
	if to.VideoDir, err = r.path(fields["dir"]); err != nil {
		return err
	}
	if given, ok := fields["size"]; ok {
		if to.VideoSize, err = size(given); err != nil {
			return err
		}
	}
	if given, ok := fields["showActions"]; ok {
		r.warnf("%v has no effect: axwright draws nothing of its own in a video", given)
	}
	return folder(fields["dir"], to.VideoDir)
}

func (r *reader) recordHar(n node) error {
	if n.isOff() {
		return nil
	}
	fields, err := n.fields(1, "path", "content", "omitContent", "mode", "urlFilter")
	if err != nil {
		return err
	}
	to := &r.File.Recording
	if to.HAR, err = r.path(fields["path"]); err != nil {
		return err
	}
	if given, ok := fields["omitContent"]; ok {
		if to.OmitBodies, err = given.boolean(); err != nil {
			return err
		}
	}
	if given, ok := fields["content"]; ok {
		content, err := given.choice("omit", "embed", "attach")
		if err != nil {
			return err
		}
		to.OmitBodies = content == "omit"
		if content == "attach" {
			r.warnf("%v has no effect: axwright keeps the bodies inside the HAR file", given)
		}
	}
	if given, ok := fields["mode"]; ok { // a full file serves wherever a minimal one does
		if _, err := given.choice("full", "minimal"); err != nil {
			return err
		}
	}
	if given, ok := fields["urlFilter"]; ok {
		pattern, err := given.text()
		if err != nil {
			return err
		}
		if to.URLs, err = glob.URL(pattern); err != nil {
			return given.errorf("must be a glob such as **/api/**")
		}
	}
	return folder(fields["path"], filepath.Dir(to.HAR))
}
