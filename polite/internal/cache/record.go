package cache

// A record is an Entry as a store keeps it. Version 1 is, in order:
//
//	"polite 1\n"
//	a DEFLATE stream of a recordHead as one line of JSON, and then the file's bytes
//	the CRC-32 (IEEE, big-endian) of the record's key and all of the above
//
// Its times are in nanoseconds, relative to when it was written. The Store says how much
// of the ttl is left, which gives that moment without relying on any worker's clock.
//
// testdata/records has samples. A change that an older reader would misread needs
// a new version.

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
)

const (
	recordVersion = "polite 1\n"
	// maxRecordSize allows for a recordHead in which every byte of the URL is escaped.
	maxRecordSize = robots.MaxSize + 8*robots.MaxURLSize
)

type recordHead struct {
	TTL     time.Duration  `json:"ttl"`
	Expires time.Duration  `json:"expires"`
	Good    *recordGood    `json:"good,omitempty"`
	Failure *recordFailure `json:"failure,omitempty"`
}

type recordGood struct {
	Age    time.Duration `json:"age"`
	URL    string        `json:"url"`
	Status int           `json:"status"`
	Found  bool          `json:"found"`
	Guard  fetch.Guard   `json:"guard"`
}

// A recordFailure is also the error of the Entry that is read from it.
type recordFailure struct {
	Text    string        `json:"text"`
	Private bool          `json:"private,omitempty"` // It matches fetch.ErrPrivateAddress.
	Status  int           `json:"status"`
	BackOff time.Duration `json:"backOff"`
	Pause   time.Duration `json:"pause,omitempty"`
}

func (f *recordFailure) Error() string        { return f.Text }
func (f *recordFailure) Is(target error) bool { return f.Private && target == fetch.ErrPrivateAddress }

// encodeRecord returns the record for e, and how long the store should keep it.
func encodeRecord(key string, e *Entry, now time.Time) (record []byte, ttl time.Duration) {
	head := recordHead{Expires: e.Expires.Sub(now)}
	ttl = head.Expires + backOffMemory
	var body io.Reader = strings.NewReader("")
	if g := e.Good; g != nil && now.Sub(g.Fetched) < maxStaleness {
		head.Good = &recordGood{now.Sub(g.Fetched), g.Source.URL, g.Source.Status, g.Found(), g.Guard}
		ttl, body = max(ttl, maxStaleness-head.Good.Age), g.text.reader()
	}
	if e.Failure != nil {
		head.Failure = &recordFailure{e.Failure.Error(), errors.Is(e.Failure, fetch.ErrPrivateAddress), e.Status, e.backOff, max(e.PausedUntil.Sub(now), 0)}
	}
	head.TTL = ttl.Truncate(time.Second) // A store may keep a ttl only to the second.

	var line bytes.Buffer
	json.NewEncoder(&line).Encode(head) // Every recordHead can be encoded.
	out := bytes.NewBufferString(recordVersion)
	deflate(out, io.MultiReader(&line, body))
	return binary.BigEndian.AppendUint32(out.Bytes(), checksum(key, out.Bytes())), head.TTL
}

func checksum(key string, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, data)
}

// decodeRecord returns the Entry in a record whose remaining ttl was left at the time now.
// It returns nil if the record is damaged, is of another version, or was made for another
// key.
func decodeRecord(key string, record []byte, now time.Time, left time.Duration, agents []string) *Entry {
	head, body, ok := unpackRecord(key, record)
	// If a record has more ttl left than it was given, its age is unknown, and it might never
	// expire.
	if !ok || !head.isValid() || left <= 0 || left-head.TTL > time.Second {
		return nil
	}
	put, e := now.Add(min(left-head.TTL, 0)), new(Entry)
	if g := head.Good; g != nil {
		result := fetch.Result{Hops: []fetch.Hop{{URL: g.URL, Status: g.Status}}, Body: body, Guard: g.Guard}
		e = newEntry(result, put.Add(-g.Age), agents)
	}
	e.Expires = put.Add(head.Expires)
	if f := head.Failure; f != nil {
		e.Failure, e.Status, e.backOff = f, f.Status, f.BackOff
		if f.Pause > 0 {
			e.PausedUntil = put.Add(f.Pause)
		}
	}
	return e
}

func unpackRecord(key string, record []byte) (head recordHead, body []byte, ok bool) {
	end := len(record) - crc32.Size
	if end < len(recordVersion) || !bytes.HasPrefix(record, []byte(recordVersion)) ||
		binary.BigEndian.Uint32(record[end:]) != checksum(key, record[:end]) {
		return head, nil, false
	}
	data, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(record[len(recordVersion):end])), maxRecordSize+1))
	line, body, ok := bytes.Cut(data, []byte("\n"))
	ok = ok && err == nil && len(data) <= maxRecordSize && json.Unmarshal(line, &head) == nil
	return head, body, ok
}

// isValid reports whether h could be the result of a real fetch.
func (h recordHead) isValid() bool {
	if h.TTL <= 0 || h.Expires > fetch.MaxLifetime || h.Failure != nil && h.Failure.Pause > fetch.MaxLifetime {
		return false
	}
	if g := h.Good; g != nil {
		meaning := fetch.MeaningOf(g.Status)
		return g.Age >= 0 && g.Guard <= fetch.GuardAll && !meaning.Closes() && g.Found == (meaning == fetch.Found)
	}
	return h.Failure != nil
}
