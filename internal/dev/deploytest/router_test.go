//go:build deploy && linux

package deploytest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// nameserver answers every question with 127.0.0.21 and up, one address for each replica.
func nameserver(t *testing.T, replicas *atomic.Int32) string {
	conn := must(net.ListenPacket("udp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { _ = conn.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			n, from, err := conn.ReadFrom(packet)
			if err != nil {
				return
			}
			var m dnsmessage.Message
			if m.Unpack(packet[:n]) != nil || len(m.Questions) != 1 {
				continue
			}
			m.Response, m.Additionals = true, nil
			for i := range replicas.Load() {
				m.Answers = append(m.Answers, dnsmessage.Resource{
					Header: dnsmessage.ResourceHeader{Name: m.Questions[0].Name, Class: dnsmessage.ClassINET, TTL: 1},
					Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, byte(21 + i)}},
				})
			}
			if reply, err := m.Pack(); err == nil {
				_, _ = conn.WriteTo(reply, from) // HAProxy asks again.
			}
		}
	}()
	return conn.LocalAddr().String()
}

// cluster is deploy/haproxy.cfg, as it is, in front of real replicas.
type cluster struct {
	url, port string
	count     atomic.Int32
	replicas  map[string]*exec.Cmd
}

func newCluster(t *testing.T) *cluster {
	listen := "127.0.0.1:" + freePort(t)
	c := &cluster{url: "http://" + listen, port: freePort(t), replicas: map[string]*exec.Cmd{}}
	daemon(t, command([]string{"LISTEN=" + listen, "REPLICAS=replicas.test:" + c.port, "NAMESERVER=" + nameserver(t, &c.count)}, "haproxy", "-f", "deploy/haproxy.cfg"))
	return c
}

func (c *cluster) add(t *testing.T, name string) {
	host := fmt.Sprintf("127.0.0.%d", 21+c.count.Load())
	c.replicas[name] = serve(t, host, c.port, "--replica", name)
	waitHealthy(t, web, "http://"+host+":"+c.port+"/health")
	c.count.Add(1)
	browsertest.Eventually(t, "the router finds "+name, func() bool { return send(web, c.url+"/livez", "").replica == name })
}

// visitor is one session, reached in one way.
type visitor struct {
	way string
	// call returns the reply's text and the replica that gave it.
	call func(tool string, args browsertest.Args) (text, replica string, err error)
	// reconnect is set where the session ends with its transport.
	reconnect func() *visitor

	replica string
	clicks  int
}

// lastReplica is a transport that notes who answered the last POST.
type lastReplica struct{ name atomic.Value }

func (l *lastReplica) RoundTrip(r *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && r.Method == http.MethodPost {
		l.name.Store(resp.Header.Get("X-Replica"))
	}
	return resp, err
}

var madeUpName = regexp.MustCompile(`\bpod-\w+\.[\w-]+`)

func mcpVisitor(t *testing.T, way string, r mcpclient.Remote, name string) *visitor {
	last := &lastReplica{}
	r.HTTP = &http.Client{Transport: last}
	client := dial(t, r)
	v := &visitor{way: way, call: func(tool string, args browsertest.Args) (string, string, error) {
		if name != "" {
			args["session"] = name
		}
		reply, err := client.Call(t.Context(), "browser_"+tool, args)
		if r.Protocol != "" && name == "" {
			name = madeUpName.FindString(reply.Text)
		}
		replica, _ := last.name.Load().(string)
		return reply.Text, replica, err
	}}
	if way == "Mcp-Session-Id" || strings.HasPrefix(way, "SSE") {
		v.reconnect = func() *visitor { return mcpVisitor(t, way, r, name) }
	}
	return v
}

func (c *cluster) visitors(t *testing.T, id int) []*visitor {
	mcp := c.url + "/mcp"
	name := func(way string) string { return fmt.Sprintf("%s.%d", way, id) }
	rest := func(tool string, args browsertest.Args) (string, string, error) {
		args["action"] = "browser_" + tool
		// The name comes last, far into the body.
		got := send(web, c.url+"/v1/execute", fmt.Sprintf(`{"actions": [%s], %s "session": %q}`, must(json.Marshal(args))(t), strings.Repeat(" ", 200_000), name("rest")))
		return got.body, got.replica, nil
	}
	return []*visitor{
		mcpVisitor(t, "Mcp-Session-Id", mcpclient.Remote{URL: mcp}, ""),
		mcpVisitor(t, "argument", mcpclient.Remote{URL: mcp}, name("argument")),
		mcpVisitor(t, "argument over header", mcpclient.Remote{URL: mcp, Headers: map[string]string{"X-Browser-Session": "other"}}, name("both")),
		mcpVisitor(t, "header", mcpclient.Remote{URL: mcp, Headers: map[string]string{"X-Browser-Session": name("header")}}, ""),
		mcpVisitor(t, "query", mcpclient.Remote{URL: mcp + "?session=" + name("query")}, ""),
		mcpVisitor(t, "made-up name", mcpclient.Remote{URL: mcp, Protocol: "2026-07-28"}, ""),
		mcpVisitor(t, "SSE", mcpclient.Remote{URL: c.url + "/sse"}, ""),
		mcpVisitor(t, "SSE with query", mcpclient.Remote{URL: c.url + "/sse?session=" + name("sse")}, ""),
		{way: "REST", call: rest},
	}
}

func (v *visitor) open(t *testing.T, page string) {
	t.Helper()
	text, replica, err := v.call("navigate", browsertest.Args{"url": page})
	if err != nil || replica == "" || strings.Contains(text, "### Error") {
		t.Fatalf("%s: %v\n%s", v.way, err, text)
	}
	v.replica, v.clicks = replica, 0
}

// count adds one to a number that lives only in the session's page.
func (v *visitor) count() error {
	text, replica, err := v.call("evaluate", browsertest.Args{"function": "() => `#${++clicks}#`"})
	v.clicks++
	if err == nil && (replica != v.replica || !strings.Contains(text, fmt.Sprintf("#%d#", v.clicks))) {
		err = fmt.Errorf("want count %d from %s, got from %s:\n%s", v.clicks, v.replica, cmp.Or(replica, "nobody"), text)
	}
	return err
}

func TestDeployRouter(t *testing.T) {
	site := browsertest.NewSite(t)
	page := site.Page("/", "<script>let clicks = 0</script>")
	c := newCluster(t)
	c.add(t, "pod-a")
	c.add(t, "pod-b")

	// Keep one visitor of each way on each replica.
	var visitors []*visitor
	placed := map[string]bool{}
	for id := 0; id == 0 || len(visitors) < 2*9; id++ {
		if id == 30 {
			t.Fatalf("sessions are not spread: %v", placed)
		}
		for _, v := range c.visitors(t, id) {
			if placed[v.way+"pod-a"] && placed[v.way+"pod-b"] {
				continue
			}
			v.open(t, page)
			if !placed[v.way+v.replica] {
				placed[v.way+v.replica], visitors = true, append(visitors, v)
			}
		}
	}
	round := func(when string) {
		t.Helper()
		for range 3 {
			for _, v := range visitors {
				if err := v.count(); err != nil {
					t.Fatalf("%s, %s: %v", when, v.way, err)
				}
			}
		}
	}
	round("with two replicas")

	c.add(t, "pod-c")
	round("after a third has joined")

	if got := send(web, c.url+"/v1/execute", `{"actions": [],`+strings.Repeat(" ", 300_000)+`"session": "late"}`); got.status != http.StatusRequestEntityTooLarge {
		t.Errorf("a name beyond the router's buffer got %+v", got)
	}

	// Kill a replica in the middle of a call, which must not be repeated elsewhere.
	var arrivals atomic.Int32
	site.HandleFunc("/order", func(_ http.ResponseWriter, r *http.Request) {
		arrivals.Add(1)
		<-r.Context().Done()
	})
	victim := c.visitors(t, 100)[8]
	for id := 101; ; id++ {
		victim.open(t, page)
		if victim.replica == "pod-a" {
			break
		}
		victim = c.visitors(t, id)[8]
	}
	cut := make(chan string)
	go func() {
		text, _, _ := victim.call("navigate", browsertest.Args{"url": site.URL + "/order"})
		cut <- text
	}()
	browsertest.Eventually(t, "the call starts", func() bool { return arrivals.Load() == 1 })
	check(t, c.replicas["pod-a"].Process.Kill())
	wantParts(t, <-cut, "502")

	for i, v := range visitors {
		if v.replica != "pod-a" {
			continue
		}
		err := v.count()
		if err == nil {
			t.Fatalf("%s: a session outlived its replica", v.way)
		}
		t.Logf("%s: %.300v", v.way, err)
		if v.reconnect != nil {
			visitors[i] = v.reconnect()
		}
		visitors[i].open(t, page)
	}
	round("after one was killed")
	if n := arrivals.Load(); n != 1 {
		t.Errorf("the call that was cut off ran %d times", n)
	}
}
