package main

import (
	"io"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/lint"
)

// A diffRecord is one line of -json. Its kind says which fields it has.
type diffRecord struct {
	Kind     string          `json:"kind"`
	Agents   []string        `json:"agents,omitempty"`
	Except   []string        `json:"except,omitempty"`
	Changes  []diffChange    `json:"changes,omitempty"`
	Unproven []diffEdit      `json:"unproven,omitempty"`
	Seconds  *diffSeconds    `json:"seconds,omitempty"`
	Added    []string        `json:"added,omitempty"`
	Removed  []string        `json:"removed,omitempty"`
	Old      []lint.Citation `json:"old,omitempty"`
	New      []lint.Citation `json:"new,omitempty"`
	Lost     []string        `json:"lost,omitempty"`
	Gained   []string        `json:"gained,omitempty"`
}

type diffChange struct {
	Now string        `json:"now"`
	URL string        `json:"url"`
	Old lint.Citation `json:"old,omitzero"`
	New lint.Citation `json:"new,omitzero"`
}

type diffEdit struct {
	File string `json:"file"`
	lint.Citation
}

type diffSeconds struct {
	Old *float64 `json:"old"`
	New *float64 `json:"new"`
}

func (r *diffReport) printJSON(w io.Writer) error {
	out := newJSONLines[diffRecord](w)
	for _, record := range diffRecords(r) {
		if err := out.write(record); err != nil {
			return err
		}
	}
	return nil
}

func diffRecords(report *diffReport) (records []diffRecord) {
	for _, access := range report.Access {
		record := diffRecord{Kind: "access", Agents: access.Agents, Except: access.Except}
		for _, c := range access.Changes {
			record.Changes = append(record.Changes, diffChange{phrase.VerdictWord(c.Allowed), c.URL, c.Old, c.New})
		}
		for _, e := range access.Unproven {
			record.Unproven = append(record.Unproven, diffEdit{phrase.Side(e), e.Citation})
		}
		records = append(records, record)
	}
	for _, delay := range report.Delays {
		seconds := &diffSeconds{diffInSeconds(delay.Old), diffInSeconds(delay.New)}
		records = append(records, diffRecord{Kind: "delay", Agents: delay.Agents, Seconds: seconds})
	}
	for _, c := range report.Records {
		records = append(records, diffRecord{Kind: "records", Agents: c.Agents, Except: c.Except, Old: c.Removed, New: c.Added})
	}
	if len(report.AddedSitemaps)+len(report.RemovedSitemaps) > 0 {
		records = append(records, diffRecord{Kind: "sitemaps", Added: report.AddedSitemaps, Removed: report.RemovedSitemaps})
	}
	if len(report.Unfinished) > 0 {
		records = append(records, diffRecord{Kind: "unfinished", Agents: report.Unfinished})
	}
	for _, shift := range report.shifts {
		records = append(records, diffRecord{Kind: "urls", Agents: shift.Agents, Lost: audit.URLsOf(shift.Lost), Gained: audit.URLsOf(shift.Gained)})
	}
	return records
}

func diffInSeconds(delay lint.Delay) *float64 {
	if !delay.Set {
		return nil
	}
	return new(delay.Wait.Seconds())
}
