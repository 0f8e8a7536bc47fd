package lint

// These checks are about the file as a whole, and about how it is served.

import (
	"bytes"
	"mime"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/internal/outline"
)

var fileChecks = []check{
	{
		code: HTML, topic: AboutFile, severity: Error, run: findHTML,
		mistake: "The file is a web page, or its lines end in tags such as `<br>`. Crawlers miss the rules in it, and may fetch everything.",
		advice:  "Serve plain text, or a 404 if there are no rules.",
	},
	{
		code: NotUTF8, topic: AboutFile, severity: Error, run: findWrongEncoding,
		mistake: "The file is UTF-16, rich text or binary, or a line is in an older encoding such as Latin-1. Crawlers do not read it as you see it. It is a warning for a line that is no standard record, and comments do not count.",
		advice:  "Save the file as plain text in UTF-8.",
	},
	{
		code: TooLarge, topic: AboutFile, severity: Error, run: findTooLarge,
		mistake: "Google stops reading at this line, after 500 KiB, and any crawler may. The rules below it have no effect. No finding in such a file has a fix, as an edit moves the cut.",
		advice:  "Replace lists of pages with prefixes or wildcards, such as `/archive/` or `/*.pdf$`.",
	},
	{
		code: WrongLocation, topic: AboutFile, severity: Error, run: inResponse(wrongLocation),
		mistake: "Crawlers look only for `/robots.txt` at the root of a site, so none reads this file.",
		advice:  "Move the rules there, with paths from the root.",
	},
	{
		code: Status, topic: AboutFile, severity: Error, run: inResponse(badStatus),
		mistake: "The server did not answer with the file. After a 5xx or 429, crawlers fetch nothing or go by an old copy, and Google crawls freely after about 12 hours if it has none. Crawlers differ on 206, 407, 408, 421 and 425. Any other 4xx lets a crawler that gets it fetch everything, and is a warning.",
		advice:  "Answer 200, with an empty file if there are no rules.",
	},
	{
		code: Redirect, topic: AboutFile, severity: Note, run: inResponse(redirect),
		mistake: "The file comes from another URL, which crawlers accept. It is an error past five redirects, where they may give up and fetch everything.",
		advice:  "Serve the file directly.",
	},
	{
		code: ContentType, topic: AboutFile, severity: Warning, run: inResponse(wrongContentType),
		mistake: "The file is not served as plain text. Most crawlers read it anyway, but they need not.",
		advice:  "Send the header `Content-Type: text/plain; charset=utf-8`.",
	},
	{
		code: Incomplete, topic: AboutFile, severity: Note, run: findIncomplete,
		mistake: "The file is too intricate to check in full, so some findings may be missing.",
		advice:  "Use fewer wildcard rules, or fewer groups that overlap.",
	},
}

var htmlTag = regexp.MustCompile(`(?i)^\s*<(!doctype|\?xml|\?php|/?(html|head|body|meta|title|link|script|style|div|span|pre|center|h1|p|br)([\s/>]|$))`)

// lineEndTag matches the tag that ends a record in a file that was written as a web page.
var lineEndTag = regexp.MustCompile(`(?i)<(br\s*/?|/p|/div|/pre)>$`)

func isMarkup(d robots.Directive) bool {
	if !strings.Contains(d.Text, "<") {
		return false
	}
	return d.Kind == robots.KindIgnored && htmlTag.MatchString(d.Text) || isStandard(d) && lineEndTag.MatchString(d.Value)
}

// isServed reports whether crawlers get the body.
func (p *pass) isServed() bool {
	return p.response == nil || fetch.MeaningOf(p.response.Status) == fetch.Found
}

func (p *pass) isRichText() bool { return bytes.HasPrefix(p.src, []byte(`{\rtf`)) }

func (p *pass) isWebPage() bool {
	return p.markup != 0 && !slices.ContainsFunc(p.Groups, func(g *outline.Group) bool { return g.HasRule })
}

func (p *pass) isUTF16() bool {
	return bytes.HasPrefix(p.src, []byte("\xFF\xFE")) || bytes.HasPrefix(p.src, []byte("\xFE\xFF"))
}

func (p *pass) isBinary() bool {
	return !p.isUTF16() && bytes.IndexByte(p.src, 0) >= 0 && !slices.ContainsFunc(p.Lines, isStandard)
}

func findHTML(p *pass) []Finding {
	switch {
	case p.markup == 0 || !p.isServed() || p.isRichText():
		return nil
	case p.isWebPage():
		return []Finding{findingAt(p.At(p.markup), "this is a web page, not a robots.txt: crawlers find no rules in it and may fetch everything")}
	}
	return []Finding{findingAt(p.At(p.markup), "the file holds HTML: crawlers miss or misread every record that shares its line with a tag")}
}

func findWrongEncoding(p *pass) (findings []Finding) {
	switch {
	case !p.isServed():
	case p.isRichText():
		findings = append(findings, findingAt(firstLine, "the file is rich text (RTF), whose markup crawlers take as part of each line; save it as plain UTF-8 text"))
	case p.isWebPage():
	case p.isUTF16():
		findings = append(findings, findingAt(firstLine, "the file is UTF-16, in which Google finds no rules; save it as UTF-8"))
	case p.isBinary():
		findings = append(findings, findingAt(firstLine, "the file is compressed, binary, or UTF-16 with no byte-order mark: crawlers find no rules in it; save it as UTF-8 text"))
	}
	for _, line := range p.linesByFault[NotUTF8] {
		f := findingAt(p.At(line), "the line is not UTF-8, so crawlers do not read it as it looks; save the file as UTF-8")
		if !isStandard(p.At(line)) {
			f.Severity = Warning
		}
		findings = append(findings, f)
	}
	return findings
}

// findTooLarge reports the first line that the size limit drops, as far as it was read.
func findTooLarge(p *pass) []Finding {
	if !p.isText || !p.File.Truncated() {
		return nil
	}
	lost := firstLine
	if n := len(p.Lines); n > 0 {
		lost.Line = p.Lines[n-1].Line + 1
	}
	for d := range robots.Directives(p.src[:robots.MaxSize]) {
		if d.Line >= lost.Line {
			lost = d
			break
		}
	}
	return []Finding{findingAt(lost, "Google stops reading here, after %d KiB, and any crawler may; shorten the file with wildcards or shorter prefixes", robots.MaxSize>>10)}
}

// findIncomplete is the last check, so it sees what all the others have spent.
func findIncomplete(p *pass) []Finding {
	if !p.budget.Exhausted() && !p.Partial() {
		return nil
	}
	return []Finding{findingAt(firstLine, "the file is too intricate to check in full, so some findings or their examples may be missing")}
}

// inResponse returns a run function that calls find if the file was fetched. If the response is
// fine, find returns a Finding with no message.
func inResponse(find func(*pass, *Response) Finding) func(*pass) []Finding {
	return func(p *pass) []Finding {
		if p.response == nil {
			return nil
		}
		return slices.DeleteFunc([]Finding{find(p, p.response)}, func(f Finding) bool { return f.Message == "" })
	}
}

func wrongLocation(_ *pass, r *Response) Finding {
	robotsURL, err := robots.Locate(r.URL)
	if u, parseErr := url.Parse(r.URL); err != nil || parseErr == nil && u.Path == "/robots.txt" && u.RawQuery == "" {
		return Finding{}
	}
	return findingAt(noLine, "no crawler looks for rules here; they read only %s", robotsURL)
}

func badStatus(_ *pass, r *Response) Finding {
	switch meaning := fetch.MeaningOf(r.Status); {
	case meaning == fetch.Inconclusive:
		return findingAt(noLine, "status %d gives neither the whole file nor word that there is none: some crawlers fetch nothing, and others may miss its rules", r.Status)
	case meaning == fetch.Unreachable:
		return findingAt(noLine, "status %d: crawlers fetch nothing, or go by an old copy; if Google has none, it crawls freely after about 12 hours", r.Status)
	case r.Status == 404 || r.Status == 410:
		return findingAt(noLine, "status %d: there is no file, so crawlers may fetch everything", r.Status).as(Warning)
	case meaning == fetch.Missing:
		return findingAt(noLine, "status %d does not keep crawlers out: one that gets it takes it that there is no file, and may fetch everything", r.Status).as(Warning)
	}
	return Finding{}
}

func redirect(p *pass, r *Response) Finding {
	if fetch.MeaningOf(r.Status) == fetch.Redirected {
		return findingAt(noLine, "the redirects lead to no file within the five that crawlers follow, so they may fetch everything").as(Error)
	} else if n := len(r.Redirects); n > 0 && p.isServed() {
		return findingAt(noLine, "the file comes from %s; crawlers follow up to five redirects, and apply it to the site that they asked", fetch.HideUser(r.Redirects[n-1]))
	}
	return Finding{}
}

func wrongContentType(p *pass, r *Response) Finding {
	if media, _, _ := mime.ParseMediaType(r.ContentType); media == "text/plain" || len(r.Body) == 0 || p.markup != 0 || !p.isServed() {
		return Finding{}
	}
	return findingAt(noLine, "the content type is %s, not text/plain; most crawlers read the file anyway, but they need not", quote(r.ContentType))
}
