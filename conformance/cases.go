package conformance

// The cases are the JSON arrays in cases/. A file or URL there is a string, or
// a list of pieces where it is too long for one or is not UTF-8:
//
//	[{"text": "#", "repeat": 512000}, {"base64": "6Q=="}]

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"sync"
)

//go:embed cases/*.json
var caseFiles embed.FS

// Cases returns every case, always in the same order. The caller may change them.
func Cases() []Case {
	var cases []Case
	for _, r := range records() {
		cases = append(cases, Case{
			ID: r.ID, Level: r.Level, Section: r.Section, Reason: r.Reason,
			RobotsTxt: r.Robots.join(), Agent: r.Agent, URL: string(r.URL.join()), Allowed: r.Allowed,
		})
	}
	return cases
}

// A record is a case as JSON holds it.
type record[URL pieces | string] struct {
	ID      string `json:"id"`
	Level   Level  `json:"level"`
	Section string `json:"section"`
	Reason  string `json:"reason"`
	Robots  pieces `json:"robots"`
	Agent   string `json:"agent"`
	URL     URL    `json:"url"`
	Allowed bool   `json:"allowed"`
}

var records = sync.OnceValue(func() []record[pieces] {
	all, err := readRecords(caseFiles)
	if err != nil {
		panic(err) // the files are compiled in, and every test reads them
	}
	return all
})

func readRecords(files fs.FS) ([]record[pieces], error) {
	names, err := fs.Glob(files, "cases/*.json")
	if err != nil {
		return nil, err
	}
	var all []record[pieces]
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		var some []record[pieces]
		if err := json.Unmarshal(data, &some); err != nil {
			return nil, fmt.Errorf("conformance: %s: %w", name, err)
		}
		all = append(all, some...)
	}
	return all, nil
}

// A piece is Text or Base64, Repeat times over.
type piece struct {
	Text   string `json:"text,omitempty"`
	Base64 []byte `json:"base64,omitempty"`
	Repeat int    `json:"repeat"`
}

type pieces []piece

func (ps *pieces) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		data = fmt.Appendf(nil, `[{"text": %s}]`, data)
	}
	var written []piece
	if err := json.Unmarshal(data, &written); err != nil {
		return err
	}
	*ps = pieces{}
	for _, p := range written {
		if p.Text != "" || len(p.Base64) > 0 {
			p.Repeat = max(p.Repeat, 1)
			*ps = append(*ps, p)
		}
	}
	return nil
}

func (ps pieces) join() []byte {
	joined := []byte{}
	for _, p := range ps {
		joined = append(joined, bytes.Repeat(append([]byte(p.Text), p.Base64...), p.Repeat)...)
	}
	return joined
}
