package pace

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/robots/robots/polite/internal/clock"
)

func parseTime(text string) clock.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return clock.Time(t.UnixNano())
}

func microseconds(n int64) clock.Time { return clock.Time(n * 1000) }

// These were written by dirstore and redisstore with version 1. They are never made
// again, since stores out there hold their like.
var version1Samples = map[string]State{
	`{"ends":"2027-01-02T19:19:59.901090898Z","delay":30000000000,"paused":"2027-01-02T20:19:59.901090898Z"}`: {
		Finished: parseTime("2027-01-02T19:19:59.901090898Z"), Delay: 30 * second, Longest: 30 * second, PausedUntil: parseTime("2027-01-02T20:19:59.901090898Z"),
	},
	`{"owner":"HOLDER2345678901234567890Z","ends":"2027-01-02T19:20:09.901495897Z","delay":2592000000000000,"line":[{"owner":"WAITER2345678901234567890Z","until":"2027-01-02T20:20:00.901686134Z"}]}`: {
		Finished: parseTime("2027-01-02T19:20:09.901495897Z"), Delay: day, Longest: 30 * day,
	},
	`{"paused":"2027-01-02T20:19:59.902021092Z"}`: {PausedUntil: parseTime("2027-01-02T20:19:59.902021092Z")},

	"\x86\xa4line\x90\xa7version\x01\xa4ends\xcf\x00\x06d\x1b$\x85\xc2q\xa5owner\xa0\xa5delay\xce\x01\xc9\u00c0\xa6paused\xcf\x00\x06d\x1b\xfb\x19fq": {
		Finished: microseconds(0x6641b2485c271), Delay: 30 * second, Longest: 30 * second, PausedUntil: microseconds(0x6641bfb196671),
	},
	"\x86\xa4line\x91\x82\xa4ends\xcf\x00\x06d\x1b\xfb(\xa9\xfc\xa5owner\xbaWAITER2345678901234567890Z\xa7version\x01\xa4ends\xcf\x00\x06d\x1b%\x1eY\xb3\xa5owner\xbaHOLDER2345678901234567890Z\xa5delay\xcf\x00\x00\x02[\x7f=@\x00\xa6paused\x00": {
		Finished: microseconds(0x6641b251e59b3), Delay: day, Longest: 30 * day,
	},
	"\x86\xa4line\x90\xa7version\x01\xa4ends\x00\xa5owner\xa0\xa5delay\x00\xa6paused\xcf\x00\x06d\x1b\xfb\x19hX": {PausedUntil: microseconds(0x6641bfb196858)},
}

func TestVersion1Samples(t *testing.T) {
	for sample, want := range version1Samples {
		if diff := cmp.Diff(Shared{State: want}, decodeVersion1([]byte(sample))); diff != "" {
			t.Errorf("%q (-want +got):\n%s", sample, diff)
		}
		for i := range len(sample) {
			if got := decodeVersion1([]byte(sample[:i])); got.Expires() != 0 {
				t.Errorf("%q gives %+v", sample[:i], got)
			}
		}
	}
}

func TestVersion1WithALongQueue(t *testing.T) {
	lease := "\x83\xa4line\xdc\x00\x10" + strings.Repeat("\x81\xa6paused\x01", 16) + "\xa7version\x01\xa6paused\x02"
	if got := decodeVersion1([]byte(lease)); got.PausedUntil != microseconds(2) {
		t.Errorf("got %+v", got)
	}
}

// The format is stored, so its bytes are spelt out here.
const version2Sample = "706163652032" + "0a" +
	"0000000000000001" + "0000000000000002" + "0000000000000003" + "0000000000000004" + "0000000000000005" + "00000006" + "00000007" +
	"0000000000000008" + "0000000000000009" + "000000000000000a" + "000000000000000b" + "0000000c" + "000001ad" +
	"000000000000000d" + "000000000000000e" + "000000000000000f" + "0000000000000010" + "b4be42c1"

func TestVersion2Sample(t *testing.T) {
	want := Shared{
		State: State{
			Sent: 1, Finished: 2, Waited: 3, Delay: 4, Longest: 5, Origin: 6, Hops: 7,
			PausedUntil: 8, BackOff: 9, Interval: 10, Throttled: 11, ThrottledURL: 12, PauseStatus: 429,
		},
		Lease: Lease{Holder: 13, Until: 14},
		Queue: []Waiter{{Worker: 15, Due: 16}},
	}
	data, _ := hex.DecodeString(version2Sample)
	if diff := cmp.Diff(want, decode(data)); diff != "" || !bytes.Equal(want.encode(), data) {
		t.Errorf("it is written as %x, and read as (-want +got):\n%s", want.encode(), diff)
	}
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{data[:i], flipped} {
			if got := decode(damaged); got.Expires() != 0 {
				t.Errorf("%x gives %+v", damaged, got)
			}
		}
	}
}

// Whatever a store holds, the rules can be applied to it and the result stored again.
func FuzzDecode(f *testing.F) {
	for sample := range version1Samples {
		f.Add([]byte(sample))
	}
	data, _ := hex.DecodeString(version2Sample)
	f.Add(data[:len(data)-crc32.Size])
	f.Fuzz(func(t *testing.T, data []byte) {
		sealed := binary.BigEndian.AppendUint32(bytes.Clone(data), crc32.ChecksumIEEE(data))
		for _, s := range []Shared{decodeVersion1(data), decode(sealed)} {
			s.Renew(at(0), 1, false)
			if turn := s.Take(at(0), 1, Page, slow); turn < at(0) {
				t.Errorf("the turn is in the past: %v", turn)
			}
			if diff := cmp.Diff(s, decode(s.encode()), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("stored and read again (-want +got):\n%s", diff)
			}
		}
	})
}
