//go:build deploy && linux

package deploytest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"math/big"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// certificate writes a certificate for 127.0.0.1 and its key, and returns a client that trusts it.
func certificate(t *testing.T) (certFile, keyFile string, client *http.Client) {
	key := must(rsa.GenerateKey(rand.Reader, 2048))(t)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)})
	certFile, keyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	check(t, os.WriteFile(certFile, cert, 0o600))
	check(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}), 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(cert)
	return certFile, keyFile, &http.Client{Timeout: browsertest.Patience, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func TestDeployAlerts(t *testing.T) {
	output(t, command(nil, "promtool", "test", "rules", "deploy/monitoring/alerts_test.yaml"))
}

func TestDeployDashboardQueriesParse(t *testing.T) {
	type rule struct {
		Record string `json:"record"`
		Expr   string `json:"expr"`
	}
	var dashboard struct{ Panels []struct{ Targets []rule } }
	check(t, json.Unmarshal([]byte(strings.ReplaceAll(read(t, "deploy/monitoring/dashboard.json"), "$__rate_interval", "1m")), &dashboard))
	var rules []rule
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			rules = append(rules, rule{"query" + strings.Repeat("_", len(rules)), target.Expr})
		}
	}
	if len(rules) == 0 {
		t.Fatal("the dashboard has no queries")
	}
	file := filepath.Join(t.TempDir(), "rules.json")
	check(t, os.WriteFile(file, []byte(`{"groups": [{"name": "dashboard", "rules": `+string(must(json.Marshal(rules))(t))+`}]}`), 0o644))
	output(t, command(nil, "promtool", "check", "rules", file))
}

func TestDeployMetricsAreServed(t *testing.T) {
	cert, key, client := certificate(t)
	port := freePort(t)
	serve(t, "127.0.0.1", port, "--tls-cert", cert, "--tls-key", key)
	url := "https://127.0.0.1:" + port
	waitHealthy(t, client, url+"/health")
	wantParts(t, output(t, command(nil, browsertest.Binary(), "health", "--host", "127.0.0.1", "--port", port, "--tls-cert", cert, "--tls-key", key)), `"status"`)
	send(client, url+"/v1/execute", `{"actions": [{"action": "goto", "url": "about:blank"},
		{"action": "browser_wait_for", "time": 0}, {"action": "browser_evaluate", "function": "() => missing"}]}`)
	served := send(client, url+"/metrics", "").body
	wantParts(t, served, `status="ok"`, `code="200"`, `kind="`, `wait_for"`)
	for _, file := range []string{"deploy/monitoring/alerts.yaml", "deploy/monitoring/dashboard.json", "deploy/kubernetes/scaling.yaml", "docs/deploy.md"} {
		names := regexp.MustCompile(`\b(mcp|process|go)_\w+`).FindAllString(read(t, file), -1)
		if len(names) == 0 {
			t.Errorf("%s names no metric", file)
		}
		for _, name := range names {
			if !regexp.MustCompile(`(?m)^` + name + `[ {]`).MatchString(served) {
				t.Errorf("%s names %s, which is not served", file, name)
			}
		}
	}
}

func TestDeploySettingsExist(t *testing.T) {
	help := output(t, command(nil, browsertest.Binary(), "test", "--help"))
	for _, file := range []string{"Dockerfile", "deploy/compose.yaml", "deploy/kubernetes/deployment.yaml"} {
		for _, variable := range regexp.MustCompile(`AXWRIGHT_\w+`).FindAllString(read(t, file), -1) {
			if !regexp.MustCompile(`\$` + variable + `\b`).MatchString(help) {
				t.Errorf("%s sets %s, which axwright does not read", file, variable)
			}
		}
	}
}

func TestDeployCompose(t *testing.T) {
	wantParts(t, output(t, command([]string{"AXWRIGHT_AUTH_TOKEN=" + token}, "docker-compose", "-f", "deploy/compose.yaml", "config")),
		"AXWRIGHT_REPLICA: two", "read_only: true", token)
	out, _ := command([]string{"AXWRIGHT_AUTH_TOKEN="}, "docker-compose", "-f", "deploy/compose.yaml", "config").CombinedOutput()
	wantParts(t, string(out), "set AXWRIGHT_AUTH_TOKEN")
}

func TestDeployWorkflows(t *testing.T) {
	output(t, command(nil, "sh", "-c", "actionlint .github/workflows/*.yml examples/ci/*.yml && shellcheck deploy/image/gather.sh internal/dev/deploytest/tools.sh"))
}

// The examples' own command lines write the reports where the examples look for them.
func TestDeployCIExamples(t *testing.T) {
	site := browsertest.NewSite(t)
	site.Page("/", "<h1>Welcome</h1>")
	for _, file := range []string{"examples/ci/github-actions.yml", "examples/ci/Jenkinsfile"} {
		line := regexp.MustCompile(`axwright test [^'\n]+`).FindString(read(t, file))
		cmd := command([]string{"BASE_URL=" + site.URL, "SHARD=1/2", "PATH=" + filepath.Dir(browsertest.Binary()) + ":" + os.Getenv("PATH")}, "sh", "-c", line)
		cmd.Dir = t.TempDir()
		check(t, os.Mkdir(filepath.Join(cmd.Dir, "scenarios"), 0o755))
		check(t, os.WriteFile(filepath.Join(cmd.Dir, "scenarios", "home.yaml"), []byte(scenario), 0o644))
		output(t, cmd)
		wantParts(t, string(must(os.ReadFile(filepath.Join(cmd.Dir, "reports", "junit.xml")))(t)), `name="Home"`)
	}
}

const scenario = `version: 1
name: Home
steps:
  - navigate: { url: / }
  - verify_text_visible: { text: Welcome }
`

// The API server validates the manifests. There is no node, so no pod runs.
func TestDeployManifests(t *testing.T) {
	cert, key, client := certificate(t)
	dir, port := t.TempDir(), freePort(t)
	store, peer := "http://127.0.0.1:"+freePort(t), "http://127.0.0.1:"+freePort(t)
	daemon(t, command(nil, "etcd", "--data-dir", filepath.Join(dir, "etcd"), "--listen-client-urls", store, "--advertise-client-urls", store,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer))
	tokens := filepath.Join(dir, "tokens.csv")
	check(t, os.WriteFile(tokens, []byte(token+",admin,admin,system:masters\n"), 0o600))
	daemon(t, command(nil, "kube-apiserver", "--etcd-servers", store, "--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1",
		"--secure-port", port, "--endpoint-reconciler-type", "none", "--tls-cert-file", cert, "--tls-private-key-file", key, "--token-auth-file", tokens,
		"--service-account-issuer", "axwright", "--service-account-key-file", key, "--service-account-signing-key-file", key,
		"--service-cluster-ip-range", "10.0.0.0/24"))
	waitHealthy(t, client, "https://127.0.0.1:"+port+"/readyz")
	kubectl := func(args ...string) *exec.Cmd {
		return command([]string{"KUBECONFIG=" + os.DevNull}, "kubectl", slices.Concat([]string{"--server", "https://127.0.0.1:" + port,
			"--certificate-authority", cert, "--token", token, "--cache-dir", dir, "--namespace", "axwright", "--warnings-as-errors"}, args)...)
	}
	output(t, kubectl("create", "namespace", "axwright"))
	output(t, kubectl("label", "namespace", "axwright", "pod-security.kubernetes.io/warn=restricted"))
	wantParts(t, output(t, kubectl("apply", "--validate=strict", "-k", "deploy")), "deployment.apps/axwright created", "deployment.apps/axwright-router created",
		"service/axwright created", "poddisruptionbudget", "horizontalpodautoscaler", "networkpolicy")

	var router struct {
		Items []struct{ Data map[string]string }
	}
	check(t, json.Unmarshal([]byte(output(t, kubectl("get", "configmaps", "-l", "app.kubernetes.io/name=axwright", "-o", "json"))), &router))
	if len(router.Items) != 1 || router.Items[0].Data["haproxy.cfg"] != read(t, "deploy/haproxy.cfg") {
		t.Error("the cluster does not get the HAProxy configuration that is tested")
	}

	// The server does refuse what is wrong.
	manifests := output(t, kubectl("kustomize", "deploy"))
	for _, mistake := range [][3]string{
		{"readOnlyRootFilesystem", "readOnlyRoot", "unknown field"},
		{"runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"},
	} {
		cmd := kubectl("apply", "--validate=strict", "--dry-run=server", "-f", "-")
		cmd.Stdin = strings.NewReader(strings.ReplaceAll(manifests, mistake[0], mistake[1]))
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), mistake[2]) {
			t.Errorf("with %s: %v\n%s", mistake[1], err, out)
		}
	}
}
