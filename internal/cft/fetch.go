package cft

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	defaultIndex    = "https://googlechromelabs.github.io/chrome-for-testing"
	defaultArchives = "https://storage.googleapis.com/chrome-for-testing-public"

	maxIndex   = 8 << 20
	maxArchive = 2 << 30
	// stallTimeout ends a download that has stopped, but never a slow one.
	stallTimeout = time.Minute
)

var (
	channels    = []string{"stable", "beta", "dev", "canary"}
	milestone   = regexp.MustCompile(`^\d{1,9}$`)
	errNotFound = errors.New("HTTP 404")
)

// source is where the version lists and the archives are.
type source struct{ index, archives *url.URL }

func sourceOf(mirror string) (source, error) {
	bases := []string{defaultIndex, defaultArchives}
	if mirror = strings.TrimSpace(mirror); mirror != "" {
		bases = []string{mirror, mirror}
	}
	var urls []*url.URL
	for _, base := range bases {
		u, err := url.Parse(base)
		if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
			return source{}, errors.New("the mirror must be an http or https address, such as https://mirror.example/chrome-for-testing")
		}
		urls = append(urls, u)
	}
	return source{urls[0], urls[1]}, nil
}

// resolve turns a channel or a milestone into a full version.
func (s source) resolve(ctx context.Context, release string) (string, error) {
	release = strings.ToLower(strings.TrimSpace(release))
	var file string
	switch {
	case fullVersion.MatchString(release):
		return release, nil
	case slices.Contains(channels, release):
		file = "last-known-good-versions.json"
	case milestone.MatchString(release):
		file = "latest-versions-per-milestone.json"
	default:
		return "", fmt.Errorf("%q is not a release: give %s, a milestone such as 156, or a version such as 156.0.8078.80",
			release, strings.Join(channels, ", "))
	}
	var body strings.Builder
	if err := fetch(ctx, s.index.JoinPath(file), maxIndex, func(int64) io.Writer { return &body }); err != nil {
		return "", err
	}
	type entries map[string]struct {
		Version string `json:"version"`
	}
	var index struct {
		Channels   entries `json:"channels"`
		Milestones entries `json:"milestones"`
	}
	if err := json.Unmarshal([]byte(strings.TrimPrefix(body.String(), "\uFEFF")), &index); err != nil {
		return "", fmt.Errorf("%s on %s is not a list of versions: %w. Check the mirror, or give a full version", file, s.index.Host, err)
	}
	for _, list := range []entries{index.Channels, index.Milestones} {
		for name, entry := range list {
			// The version becomes part of a path, so its form is checked.
			if strings.EqualFold(name, release) && fullVersion.MatchString(entry.Version) {
				return entry.Version, nil
			}
		}
	}
	return "", fmt.Errorf("%s on %s has no version for %s. Choose another release", file, s.index.Host, release)
}

// fetch copies the body at u to the writer that into returns for its size.
func fetch(ctx context.Context, u *url.URL, limit int64, into func(size int64) io.Writer) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(fmt.Errorf("nothing arrived for %v", stallTimeout)) })
	defer stall.Stop()
	defer func() {
		if urlErr, ok := errors.AsType[*url.Error](err); ok {
			err = urlErr.Err
		}
		if err != nil { // A mirror's address may hold a password or a token.
			err = fmt.Errorf("cannot download %s/%s: %w. Check the network, HTTPS_PROXY and %s, then try again",
				u.Host, strings.TrimPrefix(u.Path, "/"), err, MirrorVariable)
		}
	}()

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return err
	}
	req.Close = true
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= 10 || (u.Scheme == "https" && next.URL.Scheme != "https") {
			return errors.New("it redirects in a circle, or to an address without TLS")
		}
		return nil
	}}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	tooLarge := fmt.Errorf("it is over %d MB", limit>>20)
	switch {
	case resp.StatusCode == http.StatusNotFound:
		return errNotFound
	case resp.StatusCode != http.StatusOK:
		return fmt.Errorf("HTTP %d", resp.StatusCode)
	case resp.ContentLength > limit:
		return tooLarge
	}
	n, err := io.Copy(io.MultiWriter(into(resp.ContentLength), watchdog{stall}), io.LimitReader(resp.Body, limit+1))
	if n > limit {
		return tooLarge
	}
	return err
}

// watchdog puts its timer off with every write.
type watchdog struct{ timer *time.Timer }

func (w watchdog) Write(p []byte) (int, error) {
	w.timer.Reset(stallTimeout)
	return len(p), nil
}
