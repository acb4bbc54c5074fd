package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	healthTimeout = 8 * time.Second
	maxHealthBody = 64 << 10
)

// healthCommand stands in for curl in an image that has none.
type healthCommand struct{}

func (healthCommand) Run(ctx context.Context, s *setup) error {
	web := s.server.HTTP
	if web.Port == 0 {
		return usageError{errors.New("health needs the server's port: pass --port, or set AXWRIGHT_PORT")}
	}
	host := strings.Trim(web.Host, "[]")
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	address := url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(web.Port)), Path: "/health"}
	if web.CertFile != "" {
		address.Scheme = "https"
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	// No proxy, and no check of a certificate that is for the server's public name: nothing secret is sent.
	client := http.Client{Timeout: healthTimeout, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	resp, err := client.Do(req)
	if err != nil {
		return fmt.Errorf("%w. Check that the server runs, with the same --host, --port and --tls-cert", err)
	}
	defer resp.Body.Close()
	if _, err := io.Copy(os.Stdout, io.LimitReader(resp.Body, maxHealthBody)); err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", &address, resp.Status)
	}
	return nil
}
