package audit

// Appending "User-agent: GPTBot" and "Disallow: /" to a file can go wrong twice.
// If the file ends in a group without a rule, that group takes the ban too. And
// if it names the crawler already, the groups merge, and their Allows still win.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/lint"
)

// BanTraining returns the lines to add at the end of a robots.txt to shut every
// known training crawler out of the whole site. It fails unless it has proved
// that they do so, and that they change nothing for other known crawlers or "*".
func BanTraining(src []byte) ([]string, error) {
	file, training := robots.ParseBytes(src), Expectation{Blocked: crawlers.Training}.Crawlers()
	entries, err := Audit(file, training, nil)
	if err != nil {
		return nil, err
	}
	var names, overrides []string
	for i, e := range entries {
		if e.Site.Reach == Blocked {
			continue
		}
		names = append(names, "User-agent: "+e.Agent)
		if e.HasOwnGroup() {
			overrides = append(overrides, outweighAllows(training[i].Group(file))...)
		}
	}
	if names == nil {
		return nil, nil
	}
	var decoded strings.Builder
	for d := range file.Directives() {
		decoded.WriteString(d.Text + "\n")
	}
	before := decoded.String()

	lines := []string{""} // The file's last line may have no end.
	if !endsInNewGroup(before + names[0]) {
		lines = append(lines, "# This empty rule ends the group above, which would otherwise share the ban.", "Disallow:", "")
	}
	lines = append(append(lines, names...), "Disallow: /")
	if overrides != nil {
		slices.Sort(overrides)
		lines = append(append(lines, "# These outweigh Allow lines that some of these crawlers have above."), slices.Compact(overrides)...)
	}
	added := strings.Join(lines, "\r\n") + "\r\n" // Either line end must fit.
	if len(src)+len(added) > robots.MaxSize {
		return nil, fmt.Errorf("crawlers would not read lines past the first %d KiB, so shorten the file first", robots.MaxSize>>10)
	}
	if err := proveBan([]byte(before), []byte(before+added), training); err != nil {
		return nil, err
	}
	return lines, nil
}

// endsInNewGroup reports whether the last line of a file starts a group.
func endsInNewGroup(text string) (starts bool) {
	for d := range robots.Directives([]byte(text)) {
		starts = d.Line == d.Group
	}
	return starts
}

// outweighAllows returns, for each Allow, a longer Disallow that matches all that it does.
func outweighAllows(group *robots.Group) (lines []string) {
	for allow := range group.Rules() {
		if !allow.Allow || allow.Canonical() == "" {
			continue
		}
		ban := robots.Rule{Pattern: strings.TrimSuffix(allow.Canonical(), "$")}
		ban.Pattern += strings.Repeat("*", max(1, allow.Length()+1-ban.Length()))
		lines = append(lines, ban.String())
	}
	return lines
}

func proveBan(before, after []byte, training []Crawler) error {
	entries, err := Audit(robots.ParseBytes(after), training, nil)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.Site.Reach != Blocked {
			return errors.New("no lines were found that surely block " + e.Agent)
		}
	}
	report := lint.Diff(before, after)
	touched := report.Unfinished
	for _, access := range report.Access {
		touched = append(touched, access.Agents...)
	}
	for _, delay := range report.Delays {
		touched = append(touched, delay.Agents...)
	}
	for _, records := range report.Records {
		touched = append(touched, records.Agents...)
	}
	for _, name := range touched {
		if known, ok := crawlers.Lookup(name); name == agent.Everyone || ok && !known.Serves(crawlers.Training) {
			return errors.New("no lines were found that surely change nothing for " + name)
		}
	}
	return nil
}
