package lint

import "time"

// A Report is what an edit changes for crawlers. In its lists of agents, "*"
// stands for every crawler that neither file names.
type Report struct {
	Access          []Access
	Delays          []DelayChange
	Records         []RecordChange
	AddedSitemaps   []string
	RemovedSitemaps []string

	// Unfinished lists the agents for which the comparison ran out of steps. What Access says about
	// them is true, but more may have changed.
	Unfinished []string
}

// Same reports whether the files are proved to have the same verdicts, delays,
// sitemaps and other records.
func (r *Report) Same() bool {
	return len(r.Access)+len(r.Delays)+len(r.Records)+len(r.AddedSitemaps)+len(r.RemovedSitemaps)+len(r.Unfinished) == 0
}

// An Access is the changes in what some agents may fetch.
type Access struct {
	Agents  []string
	Except  []string // the well-known crawlers that neither file names and that do not share the changes for "*"
	Changes []Change // those that block, then those that allow, each sorted by URL

	// Unproven lists rules that only one file has, for which there is neither
	// an example of a change nor a proof that they make none.
	Unproven []Edit
}

// A Change is an example of the URLs whose verdict an edit has changed.
type Change struct {
	URL      string   // a path and query
	Allowed  bool     // the new verdict
	Old, New Citation // what decides URL in each file
}

// An Edit is a rule that one file has and the other lacks.
type Edit struct {
	Added bool // true if the new file has the rule, and false if the old file has it
	Citation
}

// A Citation is a rule and its line numbers. The zero Citation means that no rule matches.
type Citation struct {
	Rule  string `json:"rule"`  // such as "Disallow: /a"
	Lines []int  `json:"lines"` // several, if the agents have the rule from different groups
}

// A RecordChange lists the records, such as Content-Signal or Request-rate, that some agents lose
// and gain.
type RecordChange struct {
	Agents, Except []string // as in Access; nil for records of the whole file, such as Host
	Removed, Added []Citation
}

// A DelayChange is a change in the Crawl-delay of some agents.
type DelayChange struct {
	Agents   []string
	Old, New Delay
}

// A Delay is a Crawl-delay. The zero Delay means that there is none.
type Delay struct {
	Wait time.Duration
	Set  bool
}

// String returns the delay as a duration, or "none".
func (d Delay) String() string {
	if !d.Set {
		return "none"
	}
	return d.Wait.String()
}
