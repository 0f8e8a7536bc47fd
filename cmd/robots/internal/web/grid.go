package web

// The grid has a row for the crawlers of one purpose that obey the same lines, and
// a column for each URL. Every URL is judged and counted, but only a page of them
// is sent, so an answer stays small however many there are.

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/outline"
)

const (
	pageSize = 20

	// These bound lists that a file can make as long as it likes.
	mostOtherNames  = 50
	mostPreferences = 20
)

// ownPurpose heads the crawlers that the owner has added.
const ownPurpose = "yours"

type gridQuestion struct {
	draft
	URLs   string   `json:"urls"`
	Agents []string `json:"agents"`

	Find       string `json:"find"`       // Only the URLs that hold this text are shown, with or without escapes.
	BlockedFor string `json:"blockedFor"` // Those that this crawler may not fetch are listed.
	Page       int    `json:"page"`       // The first is 0.
}

type gridAnswer struct {
	Total    int      `json:"total"` // With no URLs, each row has one cell, for the whole site.
	Matching int      `json:"matching"`
	Page     int      `json:"page"`
	PageSize int      `json:"pageSize"`
	Columns  []column `json:"columns,omitempty"`
	Rows     []row    `json:"rows"`

	Blocked []blockedURL `json:"blocked,omitempty"`

	Refusals    []string `json:"refusals,omitempty"`
	Notes       []string `json:"notes,omitempty"`
	Preferences []string `json:"preferences,omitempty"`
}

type blockedURL struct {
	URL     string `json:"url"`
	Grounds string `json:"grounds"`
}

type row struct {
	Purpose       string   `json:"purpose"`
	Agents        []string `json:"agents"`
	Name          string   `json:"name,omitempty"` // for a crawler of the owner's, the name recognised in Agents[0]
	Habits        []string `json:"habits,omitempty"`
	MayIgnoreFile bool     `json:"mayIgnoreFile"`
	Group         string   `json:"group"`           // in words
	Spans         [][2]int `json:"spans,omitempty"` // the first and last line of each group
	Blocked       int      `json:"blocked"`         // of all the URLs
	Cells         []cell   `json:"cells,omitempty"`

	// These say which of a purpose's buttons are of use.
	CanBlock bool `json:"canBlock"`
	CanAllow bool `json:"canAllow"`
}

type cell struct {
	Verdict string `json:"verdict"` // "allowed" or "blocked", or an outline.Reach
	Grounds string `json:"grounds"`
	Line    int    `json:"line,omitempty"`
}

func (s Source) grid(q gridQuestion) (*gridAnswer, error) {
	src, err := q.bytes()
	if err != nil {
		return nil, err
	}
	urls, refusals, err := readBox(q.URLs)
	if err != nil {
		return nil, err
	}
	own, err := ownCrawlers(q.Agents)
	if err != nil {
		return nil, err
	}
	file := outline.New(src, outline.NewBudget())
	everyone, unlisted := listCrawlers(file)
	entries, err := audit.Audit(file, slices.Concat(own, everyone), urls)
	if err != nil {
		return nil, err
	}

	answer := &gridAnswer{Total: len(urls), PageSize: pageSize}
	var rows []audit.Row
	for i := range own {
		entries[i].Purpose = ownPurpose
		rows = append(rows, entries[i:i+1])
	}
	rows = append(rows, audit.ExactRows(entries[len(own):])...)

	matching := matchingURLs(urls, q.Find)
	answer.Matching, answer.Page = len(matching), max(min(q.Page, (len(matching)-1)/pageSize), 0)
	shown, _ := first(matching[answer.Page*pageSize:], pageSize)
	warning := otherSites(s.address(), urls)
	answer.Columns = newColumns(urls, shown, warning == "")
	for i, entries := range rows {
		r := newRow(entries, shown)
		if i < len(own) {
			r.Name, r.Agents = r.Agents[0], []string{own[i].Name}
		}
		if answer.Rows = append(answer.Rows, r); answer.Blocked == nil && slices.Contains(r.Agents, q.BlockedFor) {
			answer.Blocked = listBlocked(entries[0], matching)
		}
	}

	answer.Refusals, answer.Notes, answer.Preferences = refusals, nearMisses(q.Agents), describePreferences(entries)
	if warning != "" {
		answer.Notes = append(answer.Notes, warning)
	}
	if unlisted > 0 {
		answer.Notes = append(answer.Notes, fmt.Sprintf("the grid leaves out %d of the file's other names; add one as your own to see it", unlisted))
	}
	return answer, nil
}

// listCrawlers is audit.Everyone with only the first of the file's other names.
func listCrawlers(file *outline.Outline) (listed []audit.Crawler, unlisted int) {
	all := audit.Everyone(file)
	last := len(all) - 1 // This is "*".
	listed, unlisted = first(all[:last], slices.IndexFunc(all, func(c audit.Crawler) bool { return c.Known.Token == "" })+mostOtherNames)
	return append(listed, all[last]), unlisted
}

// otherSites warns of the urls that the robots.txt at home does not govern, or
// returns "". If home is no URL, the site of the first whole URL stands in for it.
func otherSites(home string, urls []string) string {
	home, _ = robots.Locate(home)
	others := 0
	for _, u := range urls {
		if location, err := robots.Locate(u); err == nil && home == "" {
			home = location
		} else if err == nil && location != home {
			others++
		}
	}
	if others == 0 {
		return ""
	}
	return fmt.Sprintf("%s does not govern %d of the URLs, as each scheme and host has a file of its own; they are judged as if it did", home, others)
}

// matchingURLs returns the indexes of the URLs that hold some text.
func matchingURLs(urls []string, text string) (indexes []int) {
	text = strings.TrimSpace(text)
	plain := unescapedLower(text)
	for i, u := range urls {
		if text == "" || ascii.IndexFold(u, text) >= 0 || strings.Contains(unescapedLower(u), plain) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func unescapedLower(text string) string {
	if unescaped, err := url.PathUnescape(text); err == nil {
		text = unescaped
	}
	return strings.ToLower(text)
}

func listBlocked(e audit.Entry, indexes []int) (list []blockedURL) {
	for _, i := range indexes {
		if v := e.Verdicts[i]; !v.Allowed {
			list = append(list, blockedURL{v.URL, grounds(v.Line, v.Rule, v.Reason)})
		}
	}
	return list
}

func newRow(entries audit.Row, shown []int) row {
	e := entries[0]
	r := row{Purpose: e.Purpose, MayIgnoreFile: e.MayIgnoreFile, Group: phrase.Group(e)}
	for _, member := range entries {
		r.Agents = append(r.Agents, member.Agent)
		if habits := audit.NewCrawler(member.Agent).Habits(); habits != "" && e.Purpose != audit.UnknownPurpose {
			r.Habits = append(r.Habits, habits)
		}
	}
	r.CanBlock = e.Policy.Matcher().Allowed("/")
	r.CanAllow = !r.CanBlock
	for rule := range e.Policy.Matcher().Rules() {
		if r.CanBlock = r.CanBlock || rule.Allow; r.CanBlock {
			break
		}
	}
	for _, g := range e.Policy.Groups {
		r.Spans = append(r.Spans, [2]int{g.Line, g.End()})
	}
	if e.Verdicts == nil {
		r.Cells = []cell{siteCell(e.Site)}
	}
	for _, v := range e.Verdicts {
		if !v.Allowed {
			r.Blocked++
		}
	}
	for _, i := range shown {
		r.Cells = append(r.Cells, verdictCell(e.Verdicts[i]))
	}
	return r
}

func verdictCell(v audit.Verdict) cell {
	return cell{phrase.VerdictWord(v.Allowed), grounds(v.Line, v.Rule, v.Reason), v.Line}
}

func siteCell(site audit.Extent) cell {
	return cell{string(site.Reach), grounds(site.Line, site.Rule, "no rule matches") + site.OtherRules(), site.Line}
}

func grounds(line int, rule, ifNone string) string {
	if line == 0 {
		return ifNone
	}
	return fmt.Sprintf("line %d: %s", line, phrase.Excerpt(rule))
}

func describePreferences(entries []audit.Entry) (lines []string) {
	for _, a := range audit.Audiences(entries) {
		lines = append(lines, phrase.Audience(a))
	}
	return firstLines(lines, mostPreferences)
}
