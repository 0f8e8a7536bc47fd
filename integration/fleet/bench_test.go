package fleet

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/robots/robots/polite"
	"github.com/robots/robots/polite/dirstore"
	"github.com/robots/robots/polite/redisstore"
)

// A web answers at once, from memory. It is the robots.txt of each numbered site.
type web func(site int) string

func (w web) RoundTrip(req *http.Request) (*http.Response, error) {
	var body string
	if req.URL.Path == "/robots.txt" {
		var n int
		fmt.Sscanf(req.URL.Host, "www.site-%d.example", &n)
		body = w(n)
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func home(site int) *url.URL {
	return &url.URL{Scheme: "https", Host: fmt.Sprintf("www.site-%d.example", site), Path: "/"}
}

func openDir(b *testing.B, dir string) polite.Store {
	store, err := dirstore.Open(dir)
	if err != nil {
		b.Fatal(err)
	}
	return store
}

// A tripCounter is a hook that counts a client's commands.
type tripCounter struct{ atomic.Int64 }

func (*tripCounter) DialHook(next redis.DialHook) redis.DialHook { return next }
func (*tripCounter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
func (c *tripCounter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		c.Add(1)
		return next(ctx, cmd)
	}
}

// BenchmarkPages goes round 1,000 sites whose files are cached, with 16 callers for
// each processor. The delay is too short to wait for, so only the store's cost shows.
func BenchmarkPages(b *testing.B) {
	const sites = 1000
	for _, storeName := range []string{"none", "dirstore", "redisstore"} {
		for _, file := range [][2]string{{"no-delay", ""}, {"delay", "User-agent: *\nCrawl-delay: 0.0001\n"}} {
			b.Run(storeName+"/"+file[0], func(b *testing.B) {
				transport := &polite.Transport{Agent: "ExampleBot", Base: web(func(int) string { return file[1] })}
				var trips tripCounter
				switch storeName {
				case "dirstore":
					transport.Store = openDir(b, b.TempDir())
				case "redisstore":
					client := startRedis(b).client
					client.AddHook(&trips)
					transport.Store = redisstore.New(client)
				}
				var sent atomic.Int64
				send := func() {
					req := &http.Request{Method: http.MethodGet, URL: home(int(sent.Add(1) % sites)), Header: http.Header{}}
					if resp, err := transport.RoundTrip(req); err != nil {
						b.Error(err)
					} else {
						resp.Body.Close()
					}
				}
				for range sites {
					send()
				}
				trips.Store(0)
				b.SetParallelism(16)
				b.ResetTimer()
				b.RunParallel(func(pb *testing.PB) {
					for pb.Next() {
						send()
					}
				})
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "pages/s")
				if storeName == "redisstore" {
					b.ReportMetric(float64(trips.Load())/float64(b.N), "trips/page")
				}
				if n := transport.Stats().StoreFailures; n > 0 {
					b.Errorf("the store failed %d times", n)
				}
			})
		}
	}
}

// BenchmarkBytes stores each real file of the corpus in ROBOTS_SHARED, and reports
// the mean size. Run it with -benchtime 1x.
func BenchmarkBytes(b *testing.B) {
	names, _ := filepath.Glob(filepath.Join(os.Getenv("ROBOTS_SHARED"), "corpus", "files", "*"))
	if len(names) == 0 {
		b.Skip("ROBOTS_SHARED has no corpus")
	}
	fill := func(b *testing.B, store polite.Store) {
		transport := &polite.Transport{Agent: "ExampleBot", Store: store, Base: web(func(site int) string {
			file, err := os.ReadFile(names[site])
			if err != nil {
				b.Error(err)
			}
			return string(file)
		})}
		for site := range names {
			transport.Check(b.Context(), home(site))
		}
		if n := transport.Stats().StoreFailures; n > 0 {
			b.Errorf("the store failed %d times", n)
		}
		b.ReportMetric(float64(len(names)), "sites")
		b.ReportMetric(0, "ns/op")
	}
	b.Run("dirstore", func(b *testing.B) {
		const block = 4096
		dir, size, blocks := b.TempDir(), int64(0), int64(0)
		fill(b, openDir(b, dir))
		filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error {
			if info, err := entry.Info(); err == nil && !info.IsDir() {
				size, blocks = size+info.Size(), blocks+(info.Size()+block-1)/block
			}
			return nil
		})
		b.ReportMetric(float64(size)/float64(len(names)), "B/site")
		b.ReportMetric(float64(blocks*block)/float64(len(names)), "B-in-4K-blocks/site")
	})
	b.Run("redisstore", func(b *testing.B) {
		client := startRedis(b).client
		used := func() float64 {
			n, err := strconv.ParseFloat(client.InfoMap(b.Context(), "memory").Item("Memory", "used_memory"), 64)
			if err != nil {
				b.Fatal(err)
			}
			return n
		}
		before := used()
		fill(b, redisstore.New(client))
		b.ReportMetric((used()-before)/float64(len(names)), "B/site")
	})
}
