package cache

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
)

const sampleKey = "examplebot:file:https://a.example"

var (
	sampleAgents = []string{"ExampleBot"}
	sampleTime   = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
)

// The files in testdata/records were written by the version in their names. They
// are never made again, since stores out there hold their like.
var samples = map[string]string{
	"v1-found":   `expires 23h0m0s; 200 from https://www.a.example/robots.txt, found true, guard 2, 1h0m0s old: "User-agent: *\nDisallow: /private\n# \xff\n"`,
	"v1-missing": `expires 1m0s; 404 from https://a.example/robots.txt, found false, guard 0, 0s old: ""`,
	"v1-stale":   `expires 2h0m0s; 200 from https://www.a.example/robots.txt, found true, guard 2, 48h0m0s old: "User-agent: *\nDisallow: /private\n# \xff\n"; 503 "status 503", private false, back-off 4m0s, paused true`,
	"v1-inward":  `expires 1m0s; 302 "a local or private address", private true, back-off 1m0s, paused false`,
}

func readSample(t testing.TB, name string) (record []byte, ttl time.Duration) {
	record, err := os.ReadFile("testdata/records/" + name)
	if err != nil {
		t.Fatal(err)
	}
	head, _, _ := unpackRecord(sampleKey, record)
	return record, head.TTL
}

func describe(s *Entry) string {
	if s == nil {
		return "a miss"
	}
	text := fmt.Sprint("expires ", s.Expires.Sub(sampleTime))
	if g := s.Good; g != nil {
		var body bytes.Buffer
		body.ReadFrom(g.text.reader())
		text += fmt.Sprintf("; %d from %s, found %t, guard %d, %v old: %q", g.Source.Status, g.Source.URL, g.Found(), g.Guard, sampleTime.Sub(g.Fetched), &body)
	}
	if s.Failure != nil {
		text += fmt.Sprintf("; %d %q, private %t, back-off %v, paused %t", s.Status, s.Failure, errors.Is(s.Failure, fetch.ErrPrivateAddress), s.backOff, s.PausedUntil.After(sampleTime))
	}
	return text
}

func TestRecordSamples(t *testing.T) {
	for name, want := range samples {
		record, ttl := readSample(t, name)
		for _, by := range []string{"the sample", "today's writer"} {
			s := decodeRecord(sampleKey, record, sampleTime.Add(time.Second), ttl-time.Second, sampleAgents)
			if got := describe(s); got != want {
				t.Fatalf("%s, from %s:\n got %s\nwant %s", name, by, got, want)
			}
			record, ttl = encodeRecord(sampleKey, s, sampleTime)
		}
	}
}

// seal makes a record whose checksum is right.
func seal(version, content string) []byte {
	out := bytes.NewBufferString(version)
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(out)
	w.Write([]byte(content))
	w.Close()
	return binary.BigEndian.AppendUint32(out.Bytes(), checksum(sampleKey, out.Bytes()))
}

const soundHead = `{"ttl":9,"expires":9,"good":{"status":200,"found":true}}` + "\n"

func TestBadRecordIsAMiss(t *testing.T) {
	wantMiss := func(name, key string, record []byte) {
		if s := decodeRecord(key, record, sampleTime, time.Hour, sampleAgents); s != nil {
			t.Errorf("%s: got %.200s", name, describe(s))
		}
	}
	record, _ := readSample(t, "v1-found")
	wantMiss("another key", sampleKey+":8443", record)
	for i := range record {
		wantMiss(fmt.Sprint("cut at ", i), sampleKey, record[:i])
		for bit := range 8 {
			flipped := bytes.Clone(record)
			flipped[i] ^= 1 << bit
			wantMiss(fmt.Sprint("a flip at ", i), sampleKey, flipped)
		}
	}
	if decodeRecord(sampleKey, seal(recordVersion, soundHead), sampleTime, 1, sampleAgents) == nil {
		t.Fatal("a valid record is a miss")
	}
	wantMiss("a later version", sampleKey, seal("polite 2\n", soundHead))
	wantMiss("too large", sampleKey, seal(recordVersion, soundHead+strings.Repeat("#", maxRecordSize)))
	for _, head := range []string{
		``, `null`, `{}`, `{"ttl":9,"expires":9}`, `{"ttl":9,"good":{}}`, `{"ttl":9,"good":{"status":200}}`, `{"ttl":9,"good":{"status":503}}`,
		`{"ttl":9,"good":{"status":404,"age":-1}}`, `{"ttl":9,"expires":90000000000000,"good":{"status":404}}`,
	} {
		wantMiss(head, sampleKey, seal(recordVersion, head+"\n"))
	}
}

func TestLargestRecord(t *testing.T) {
	hop := fetch.Hop{URL: strings.Repeat("&", robots.MaxURLSize), Status: 200}
	result := fetch.Result{Hops: []fetch.Hop{hop}, Found: true, Body: bytes.Repeat([]byte("#"), robots.MaxSize+1)}
	s := newEntry(result, sampleTime, sampleAgents)
	record, ttl := encodeRecord(sampleKey, s, sampleTime)
	if got := describe(decodeRecord(sampleKey, record, sampleTime, ttl, sampleAgents)); got != describe(s) {
		t.Errorf("got %.200s", got)
	}
}

func FuzzDecodeRecord(f *testing.F) {
	f.Add(soundHead + "User-agent: *\nDisallow: /\n")
	f.Add(`{"ttl":9,"expires":9,"failure":{"text":"x","status":500,"backOff":1,"pause":1}}` + "\n")
	f.Fuzz(func(t *testing.T, content string) {
		if decodeRecord(sampleKey, []byte(recordVersion+content), sampleTime, 1, sampleAgents) != nil {
			t.Error("a record with no checksum was read")
		}
		if s := decodeRecord(sampleKey, seal(recordVersion, content), sampleTime, 1, sampleAgents); s != nil {
			if s.HasRules() && s.Good == nil {
				t.Error("a record with no answer allows a page")
			}
		}
	})
}
