package fleet

import (
	"errors"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/robots/robots/polite"
	"github.com/robots/robots/polite/redisstore"
	"github.com/robots/robots/polite/storetest"
)

// patience is long, since only a test that fails has to sit it out.
const patience = time.Minute

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

type redisServer struct {
	program string
	address string
	args    []string
	client  *redis.Client
	process *exec.Cmd
}

func startRedis(t testing.TB, args ...string) *redisServer { return startServer(t, "Redis", args...) }

// onEachServer runs test with a new Redis server, and with a new Valkey server.
func onEachServer(t *testing.T, test func(*testing.T, *redisServer), args ...string) {
	t.Parallel()
	for _, name := range []string{"Redis", "Valkey"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, startServer(t, name, args...))
		})
	}
}

func startServer(t testing.TB, name string, args ...string) *redisServer {
	program := strings.ToLower(name) + "-server"
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("needs %s: %s is not on the PATH", name, program)
	}
	port := freePort(t)
	s := &redisServer{program: program, address: "127.0.0.1:" + port}
	s.args = append([]string{"--bind", "127.0.0.1", "--port", port, "--dir", t.TempDir(), "--save", ""}, args...)
	s.client = redis.NewClient(&redis.Options{Addr: s.address})
	t.Cleanup(func() {
		s.client.Close()
		kill(s.process)
	})
	s.start(t)
	return s
}

func (s *redisServer) start(t testing.TB) {
	s.process = exec.Command(s.program, s.args...)
	if err := s.process.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "Redis to start", func() bool { return s.client.DBSize(t.Context()).Err() == nil })
}

func kill(cmd *exec.Cmd) {
	if cmd.Process != nil {
		cmd.Process.Kill()
		cmd.Wait()
	}
}

func TestRedisKeepsTheContract(t *testing.T) {
	onEachServer(t, func(t *testing.T, server *redisServer) {
		if err := storetest.TestStore(t.Context(), redisstore.New(server.client)); err != nil {
			t.Error(err)
		}
	})
}

// wantPause checks that a new worker is told to stay away from the first site for a long time.
func wantPause(t *testing.T, server *redisServer) {
	t.Helper()
	client := server.client
	transport := &polite.Transport{Agent: "ExampleBot", Store: redisstore.New(client)}
	transport.Base = web(func(int) string { return "" })
	_, err := transport.RoundTrip(&http.Request{URL: home(0)})
	if refusal, ok := errors.AsType[*polite.Error](err); !ok || time.Until(refusal.RetryAt) < 50*time.Minute {
		t.Errorf("got %v, want a long pause", err)
	}
}

func TestAPauseOfVersion1StillCounts(t *testing.T) {
	// This is a lease in MessagePack, paused until the year 2112.
	const paused = "\x86\xa7version\x01\xa5owner\xa0\xa4ends\x00\xa5delay\x00\xa4line\x90\xa6paused\xcf\x00\x10\x00\x00\x00\x00\x00\x00"
	onEachServer(t, func(t *testing.T, server *redisServer) {
		server.client.Set(t.Context(), "polite:examplebot:turn:"+home(0).Host, paused, time.Hour)
		wantPause(t, server)
	})
}

type busyWeb struct{}

func (busyWeb) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3600"}}}, nil
}

func TestAFullServerHidesNoPause(t *testing.T) {
	onEachServer(t, func(t *testing.T, server *redisServer) {
		transport := &polite.Transport{Agent: "ExampleBot", Store: redisstore.New(server.client), Base: busyWeb{}}
		transport.RoundTrip(&http.Request{URL: home(0).JoinPath("robots.txt")})
		eventually(t, "the pause to be stored", func() bool { return server.client.DBSize(t.Context()).Val() == 1 })
		if err := server.client.ConfigSet(t.Context(), "maxmemory", "1").Err(); err != nil {
			t.Fatal(err)
		}
		wantPause(t, server)
	})
}

func TestRedisClusterKeepsTheContract(t *testing.T) {
	t.Parallel()
	server := startRedis(t, "--cluster-enabled", "yes", "--cluster-port", freePort(t), "--cluster-announce-ip", "127.0.0.1")
	server.client.ClusterAddSlotsRange(t.Context(), 0, 16383)
	eventually(t, "the cluster to form", func() bool {
		return strings.Contains(server.client.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
	})
	client := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{server.address}})
	defer client.Close()
	if err := storetest.TestStore(t.Context(), redisstore.New(client)); err != nil {
		t.Error(err)
	}
}
