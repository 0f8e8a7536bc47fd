package lint

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/outline"
)

// This file has the helpers with which the checks classify, split and format lines.

// isStandard reports whether d is one of the records that package robots acts on.
func isStandard(d robots.Directive) bool {
	return d.Kind != robots.KindIgnored && d.Kind != robots.KindComment && d.Kind != robots.KindOther
}

// isInstruction reports whether d is a record that applies to the User-agent lines above it.
func isInstruction(d robots.Directive) bool {
	return outline.IsRule(d) || d.Kind == robots.KindCrawlDelay || d.Kind == robots.KindOther
}

// needsGroup reports whether d has an effect only below a User-agent line.
func needsGroup(d robots.Directive) bool {
	return outline.IsRule(d) || d.Kind == robots.KindCrawlDelay ||
		ascii.EqualFold(d.Key, "Request-rate") || ascii.EqualFold(d.Key, "Visit-time")
}

// isWholeSite reports whether a rule's value is "/" or another way to write it, or "/$".
func isWholeSite(value string) bool { return value != "" && strings.Trim(value, "/*$") == "" }

// cutComment splits a line before its #.
func cutComment(text string) (content, comment string) {
	if i := strings.IndexByte(text, '#'); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// splitLine is like cutComment, but also trims the spaces around the content.
func splitLine(d robots.Directive) (content, comment string) {
	content, comment = cutComment(d.Text)
	return strings.TrimSpace(content), comment
}

// formatRecord returns the line "key: value comment". The value and the comment may be empty.
func formatRecord(key, value, comment string) string {
	return strings.TrimSpace(strings.TrimSpace(key+": "+value) + " " + comment)
}

// withValues returns d's line once for each of values. The first keeps the comment.
func withValues(d robots.Directive, values ...string) string {
	_, comment := cutComment(d.Text)
	lines := make([]string, len(values))
	for i, value := range values {
		lines[i], comment = formatRecord(d.Kind.String(), value, comment), ""
	}
	return strings.Join(lines, "\n")
}

// endOfRecords returns the number of the last of lines that is a User-agent line or needs one above
// it.
func endOfRecords(lines []robots.Directive) int {
	for _, d := range slices.Backward(lines) {
		if outline.IsAgent(d) || needsGroup(d) {
			return d.Line
		}
	}
	return lines[0].Line
}

// firstName returns the first User-agent line among lines that has a wanted name, and that name.
func firstName(lines []robots.Directive, wanted func(name string) bool) (robots.Directive, string, bool) {
	for _, d := range lines {
		if !outline.IsAgent(d) {
			continue
		}
		for _, name := range outline.Names(d.Value) {
			if wanted(name) {
				return d, name, true
			}
		}
	}
	return robots.Directive{}, "", false
}

func isWebURL(text string) bool {
	if !ascii.HasPrefixFold(text, "http://") && !ascii.HasPrefixFold(text, "https://") {
		return false
	}
	origin, _, _ := strings.Cut(text, " ")
	_, err := robots.Locate(origin)
	return err == nil
}

// hostOf returns the host name of a URL that passes isWebURL, as DNS spells it.
func hostOf(address string) string {
	address, _, _ = strings.Cut(address, " ")
	robotsURL, _ := robots.Locate(address)
	u, err := url.Parse(robotsURL)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func isLocalhost(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && (address.IsLoopback() || address.IsUnspecified()) || strings.HasSuffix("."+host, ".localhost")
}
