package lint

// Other records are compared as sets. AI preferences, Request-rate, Visit-time and
// any unknown key belong to the crawlers above them. Host and its like belong to
// the whole file, wherever they stand, and so does all that is above every group.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/lint/internal/analysis"
)

var wholeFileKeys = []string{"host", "clean-param"}

// maxRecordSteps bounds the work over all crawlers. A step is one short record.
const (
	maxRecordSteps     = 2_000_000
	bytesPerRecordStep = 256
)

// An otherRecord is a line, and a text that is the same for lines that mean the same.
type otherRecord struct {
	Citation
	meaning string
}

// A recordIndex holds the other records of a file by who they speak to.
type recordIndex struct {
	file       *robots.File
	agentLines map[int]robots.Directive
	wholeFile  []otherRecord
	byRun      map[int][]otherRecord
	refusals   map[int][]otherRecord // by group, since a no counts for all of it
	scanSteps  int                   // what the longest User-agent line adds to the search for a name
}

func newRecordIndex(f *robots.File) *recordIndex {
	x := &recordIndex{file: f, agentLines: map[int]robots.Directive{}, byRun: map[int][]otherRecord{}, refusals: map[int][]otherRecord{}}
	for d := range f.Directives() {
		if d.Kind == robots.KindUserAgent {
			x.agentLines[d.Line] = d
			x.scanSteps = max(x.scanSteps, len(d.Value)/bytesPerRecordStep)
		}
		if d.Kind != robots.KindOther {
			continue
		}
		meaning, refuses := recordMeaning(d.Key, d.Value)
		r := otherRecord{Citation{d.Key + ": " + d.Value, []int{d.Line}}, meaning}
		if d.Run == 0 || slices.Contains(wholeFileKeys, ascii.ToLower(d.Key)) {
			x.wholeFile = append(x.wholeFile, r)
			continue
		}
		x.byRun[d.Run] = append(x.byRun[d.Run], r)
		if refuses {
			x.refusals[d.Group] = append(x.refusals[d.Group], r)
		}
	}
	return x
}

// recordMeaning leaves out the case of the key, spacing, and the order of a
// preference's labels. It also reports whether the record says no to some use.
func recordMeaning(key, value string) (meaning string, refuses bool) {
	key = ascii.ToLower(key)
	meaning = key + ":" + strings.Join(strings.Fields(value), " ")
	if ext.Labels(key) == nil {
		return meaning, key == "disallowaitraining"
	}
	path := ""
	if strings.HasPrefix(value, "/") || strings.HasPrefix(value, "*") {
		path = agent.FirstWord(value)
	}
	// Without its path the record speaks for every URL, so one question gets its labels.
	alone := robots.ParseBytes([]byte("User-agent: *\n" + key + ":" + value[len(path):]))
	statements, _ := ext.NewPreferences(alone).Statements("/", nil)
	var labels []string
	for _, s := range statements {
		labels = append(labels, fmt.Sprint(s.Use, "=", s.Value, " ", s.Answer))
		refuses = refuses || s.Answer == ext.No
	}
	if ext.Check(key, value) == nil {
		slices.Sort(labels)
		meaning = fmt.Sprint(key, path, labels)
	}
	return meaning, refuses
}

// places returns the runs whose records speak to a crawler, and the groups whose refusals do.
func (x *recordIndex) places(name string) (runs, groups []int) {
	habits := known(name)
	if habits.Has(crawlers.IgnoresEveryone) && habits.Group(x.file).Agent() == "" {
		return nil, nil
	}
	for _, line := range x.file.AgentLines(append([]string{name}, habits.Fallbacks...)...) {
		d := x.agentLines[line]
		if x.byRun[d.Run] != nil {
			runs = append(runs, d.Run)
		}
		if x.refusals[d.Group] != nil {
			groups = append(groups, d.Group)
		}
	}
	return slices.Compact(runs), slices.Compact(groups)
}

func (x *recordIndex) at(runs, groups []int) (records []otherRecord) {
	for _, run := range runs {
		records = append(records, x.byRun[run]...)
	}
	for _, group := range groups {
		records = append(records, x.refusals[group]...)
	}
	return records
}

type recordDiffer struct {
	old, new *recordIndex
	byPlaces map[string]*RecordChange // nil for no change
	byText   map[string]*RecordChange
	steps    int
}

func newRecordDiffer(before, after *robots.File) *recordDiffer {
	return &recordDiffer{old: newRecordIndex(before), new: newRecordIndex(after), byPlaces: map[string]*RecordChange{}, byText: map[string]*RecordChange{}}
}

func (d *recordDiffer) unfinished() bool { return d.steps > maxRecordSteps }

func (d *recordDiffer) changes(names []*analysis.Crawler) (changes []RecordChange) {
	if whole := compareRecords(d.old.wholeFile, d.new.wholeFile); whole != nil {
		changes = append(changes, *whole)
	}
	if len(d.old.byRun)+len(d.new.byRun) == 0 {
		return changes
	}
	byName := map[string]*RecordChange{}
	for _, c := range names {
		if !d.unfinished() {
			byName[c.Name] = d.compare(c.Name)
		}
	}
	changeOf := func(name string) *RecordChange { return byName[name] }
	found, agents := gather(names, changeOf)
	for i, change := range found {
		change.Agents, change.Except = agents[i], exceptions(names, agents[i], changeOf)
		changes = append(changes, *change)
	}
	return changes
}

func (d *recordDiffer) compare(name string) *RecordChange {
	oldRuns, oldGroups := d.old.places(name)
	newRuns, newGroups := d.new.places(name)
	d.steps += 1 + len(oldRuns) + len(oldGroups) + len(newRuns) + len(newGroups) + d.old.scanSteps + d.new.scanSteps
	key := fmt.Sprint(oldRuns, oldGroups, newRuns, newGroups)
	change, ok := d.byPlaces[key]
	if ok {
		return change
	}
	was, is := d.old.at(oldRuns, oldGroups), d.new.at(newRuns, newGroups)
	for _, r := range slices.Concat(was, is) {
		d.steps += 1 + len(r.Rule)/bytesPerRecordStep
	}
	if change = compareRecords(was, is); change != nil {
		text := fmt.Sprint(*change)
		if d.byText[text] == nil {
			d.byText[text] = change
		}
		change = d.byText[text]
	}
	d.byPlaces[key] = change
	return change
}

// compareRecords returns nil if the two sets mean the same.
func compareRecords(was, is []otherRecord) *RecordChange {
	change := &RecordChange{Removed: recordsWithout(was, is), Added: recordsWithout(is, was)}
	if change.Removed == nil && change.Added == nil {
		return nil
	}
	return change
}

func recordsWithout(records, unwanted []otherRecord) (rest []Citation) {
	seen := map[string]bool{}
	for _, r := range unwanted {
		seen[r.meaning] = true
	}
	for _, r := range records {
		if !seen[r.meaning] {
			rest, seen[r.meaning] = append(rest, r.Citation), true
		}
	}
	return rest
}
