package robots_test

// A slow, obvious twin of the library, which follows docs/semantics.md sentence
// by sentence and shares no code with it, and the tests that compare the two.

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots"
)

type slowRecord struct {
	kind       robots.Kind
	key, value string
	line       int
}

var (
	slowLineEnd = regexp.MustCompile("\r\n|\r|\n")
	slowToken   = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	slowKeys    = map[robots.Kind]string{
		robots.KindUserAgent:  "user-agent,useragent,user agent,user_agent,user-agents",
		robots.KindAllow:      "allow,allowed",
		robots.KindDisallow:   "disallow,disallowed,disallows,dissallow,dissalow,disalow,diasllow,disallaw",
		robots.KindSitemap:    "sitemap,sitemaps,site-map",
		robots.KindCrawlDelay: "crawl-delay,crawldelay,crawl delay,crawl_delay",
	}
)

func slowLower(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] += 32
		}
	}
	return string(b)
}

func slowKind(key string) (robots.Kind, bool) {
	for kind, keys := range slowKeys {
		if slices.Contains(strings.Split(keys, ","), slowLower(key)) {
			return kind, true
		}
	}
	return robots.KindOther, false
}

func slowLines(raw []byte) []string {
	truncated := len(raw) > 512000
	raw = raw[:min(len(raw), 512001)]
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	text := string(decoded)
	if !bytes.HasPrefix(raw, []byte("\xEF\xBB\xBF")) && bytes.HasPrefix(raw, []byte("\xEF")) {
		text = strings.TrimPrefix(text[1:], "\xBB")
	}
	lines := slowLineEnd.Split(text, -1)
	if truncated {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func slowParse(raw []byte) (records []slowRecord) {
	for i, line := range slowLines(raw) {
		line, _, _ = strings.Cut(line, "#")
		line, _, _ = strings.Cut(line, "\x00")
		line = strings.TrimSpace(line)
		key, value, colon := strings.Cut(line, ":")
		key = strings.TrimSpace(key)
		kind, known := slowKind(key)
		if !colon || !known && !slowToken.MatchString(key) {
			words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
			if len(words) != 2 {
				continue
			}
			key, value = strings.TrimSpace(words[0]), words[1]
			if kind, known = slowKind(key); !known {
				continue
			}
		}
		records = append(records, slowRecord{kind, key, strings.TrimSpace(value), i + 1})
	}
	return records
}

// A crawlerView is all that a file says to one crawler.
type crawlerView struct {
	Agent    string
	Refused  bool
	Lines    []int
	Rules    []robots.Rule
	Others   []robots.Record
	Delay    time.Duration
	HasDelay bool
}

var (
	slowDash        = regexp.MustCompile("[\u2010-\u2015\u2212]")
	slowRun         = regexp.MustCompile(`[^ \t;()]+`)
	slowLetter      = regexp.MustCompile(`[A-Za-z]`)
	slowBrowserWord = regexp.MustCompile(`^(mozilla|msie|applewebkit|khtml|gecko|chrome|safari|firefox|version|mobile|edg|opr|crios|fxios|samsungbrowser)$`)
)

func slowFold(s string) string { return slowLower(slowDash.ReplaceAllString(s, "-")) }

func slowIsToken(text string, i int) bool {
	return i >= 0 && i < len(text) && slowToken.MatchString(text[i:i+1])
}

// slowNames reports whether a User-agent value names a crawler.
func slowNames(value, name string) bool {
	if name == "*" {
		return value == "*" || strings.HasPrefix(value, "* ") || strings.HasPrefix(value, "*\t")
	}
	value, name = slowFold(value), slowFold(name)
	for i := range len(value) {
		before := strings.TrimRight(value[:i], " \t")
		if (i == 0 || strings.HasSuffix(before, ",") || strings.HasSuffix(before, "compatible;")) &&
			strings.HasPrefix(value[i:], name) && !slowIsToken(value, i+len(name)) {
			return true
		}
	}
	return false
}

// slowQuiet returns a header in lower case, with NUL bytes for its noise.
func slowQuiet(header string) string {
	var previous string
	return slowRun.ReplaceAllStringFunc(slowLower(header), func(run string) string {
		noise := run == "like" || previous == "like" || strings.Contains(run, "://") || strings.Contains(run, "@")
		if previous = run; noise {
			return strings.Repeat("\x00", len(run))
		}
		return run
	})
}

func slowIsBrowser(agent string) bool {
	if agent = slowLower(agent); !strings.HasPrefix(agent, "mozilla/") || strings.Contains(agent, "compatible") {
		return false
	}
	agent = slowQuiet(agent)
	if _, after, ok := strings.Cut(agent, ")"); ok {
		agent = strings.TrimSpace(after)
	}
	for _, word := range slowRun.FindAllString(strings.NewReplacer(",", " ", "\x00", " ").Replace(agent), -1) {
		if !slowBrowserWord.MatchString(strings.Split(word, "/")[0]) {
			return false
		}
	}
	return true
}

// slowNamesOf returns the names that an agent is tried as, in order.
func slowNamesOf(agent string, records []slowRecord) (names []string) {
	starts := []string{agent}
	if i := strings.Index(slowLower(agent), "compatible;"); i >= 0 {
		starts = append(starts, agent[i+len("compatible;"):])
	}
	for _, start := range starts {
		name := strings.TrimSpace(start[:strings.IndexAny(start+"/", "/();")])
		word := name[:strings.IndexAny(name+" ", " \t")]
		if name != "" && (name == agent || !slowBrowserWord.MatchString(slowLower(word))) {
			names = append(names, name, word)
		}
	}
	if !strings.ContainsAny(agent, "/(;") {
		return names
	}
	var found []string
	agent = slowDash.ReplaceAllString(agent, "-")
	header := slowQuiet(agent)
	for _, r := range records {
		name := slowFold(strings.TrimSpace(strings.Split(r.value, "/")[0]))
		if r.kind != robots.KindUserAgent || !slowLetter.MatchString(name) || slowBrowserWord.MatchString(name) || name == "compatible" {
			continue
		}
		for i := range len(header) {
			if strings.HasPrefix(header[i:], name) && !slowIsToken(header, i-1) && !slowIsToken(header, i+len(name)) {
				found = append(found, agent[strings.Index(header, name):][:len(name)])
			}
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return len(b) - len(a) })
	return append(names, found...)
}

func slowGroup(records []slowRecord, agents ...string) crawlerView {
	var names []string
	for _, agent := range agents {
		if agent = strings.TrimSpace(agent); slowIsBrowser(agent) {
			return crawlerView{Refused: true}
		}
		names = append(names, slowNamesOf(agent, records)...)
	}
	for _, name := range append(names, "*") {
		if view := slowView(records, name); view.Lines != nil {
			return view
		}
	}
	return crawlerView{}
}

func slowView(records []slowRecord, name string) (view crawlerView) {
	var run []string
	var inGroup, inRun, sawRule, sawOther bool
	for _, r := range records {
		switch r.kind {
		case robots.KindUserAgent:
			if sawRule {
				inGroup = false
			}
			if sawRule || sawOther {
				inRun, run = false, nil
			}
			sawRule, sawOther, run = false, false, append(run, r.value)
			if slowNames(r.value, name) {
				inGroup, inRun, view.Agent, view.Lines = true, true, name, append(view.Lines, r.line)
			}
		case robots.KindAllow, robots.KindDisallow:
			if sawRule = true; inGroup && r.value != "" {
				view.Rules = append(view.Rules, robots.Rule{Allow: r.kind == robots.KindAllow, Pattern: r.value, Line: r.line})
			}
		case robots.KindCrawlDelay:
			sawOther = true
			if delay, ok := slowDelay(r.value); ok && inRun {
				view.Delay, view.HasDelay = max(view.Delay, delay), true
			}
		case robots.KindOther:
			if sawOther = true; inRun {
				view.Others = append(view.Others, robots.Record{Key: r.key, Value: r.value, Line: r.line, Agents: run})
			}
		}
	}
	return view
}

var slowDelayForm = regexp.MustCompile(`^([0-9]*)[.,]?([0-9]*)[ \t]*(s|secs?|seconds?)?$`)

func slowDelay(value string) (time.Duration, bool) {
	m := slowDelayForm.FindStringSubmatch(slowLower(value))
	if m == nil || m[1]+m[2] == "" {
		return 0, false
	}
	seconds, _ := new(big.Rat).SetString("0" + m[1] + "." + m[2] + "0")
	nanos := new(big.Int).Mul(seconds.Num(), big.NewInt(1e9))
	if nanos.Div(nanos, seconds.Denom()); !nanos.IsInt64() {
		return math.MaxInt64, true
	}
	return time.Duration(nanos.Int64()), true
}

func slowNormalise(s string) string {
	const unreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~!'()*$"
	var out []byte
	for i := 0; i < len(s); i++ {
		c, stays := s[i], unreserved+"/?:@&=+,;%"
		if c == '%' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, stays, i = byte(n), unreserved, i+2
			}
		}
		if strings.IndexByte(stays, c) >= 0 {
			out = append(out, c)
		} else {
			out = fmt.Appendf(out, "%%%02X", c)
		}
	}
	return string(out)
}

var slowQueryEscapes = strings.NewReplacer("%3A", ":", "%2F", "/")

func slowDecodeQuery(s string) string {
	if path, query, ok := strings.Cut(s, "?"); ok {
		return path + "?" + slowQueryEscapes.Replace(query)
	}
	return s
}

// slowMatch returns a rule's length if it matches a normalised path, and 0 if not.
func slowMatch(value, path string) int {
	if !strings.HasPrefix(value, "/") && !strings.HasPrefix(value, "*") {
		return 0
	}
	const star = "\n" // not in normalised text
	value, anchored := strings.CutSuffix(value, "$")
	pieces := strings.Split(value, "*")
	for i := range pieces {
		pieces[i] = slowNormalise(pieces[i])
	}
	pattern := strings.Join(pieces, star)
	if strings.Contains(pattern, "?") {
		pattern, path = slowDecodeQuery(pattern), slowDecodeQuery(path)
	}
	// reached[n]: can the pattern so far match the first n bytes of the path?
	reached := make([]bool, len(path)+1)
	reached[0] = true
	for _, c := range []byte(pattern) {
		next := make([]bool, len(reached))
		for n := range next {
			if c == star[0] {
				next[n] = reached[n] || n > 0 && next[n-1]
			} else {
				next[n] = n > 0 && reached[n-1] && path[n-1] == c
			}
		}
		reached = next
	}
	switch {
	case anchored && reached[len(path)]:
		return len(pattern) + 1
	case !anchored && slices.Contains(reached, true):
		return len(pattern)
	}
	return 0
}

// slowResolve is the loop of RFC 3986 5.2.4, for a path with a leading slash.
func slowResolve(in string) (out string) {
	for in != "" {
		switch {
		case strings.HasPrefix(in, "/./"), in == "/.":
			in = "/" + in[min(3, len(in)):]
		case strings.HasPrefix(in, "/../"), in == "/..":
			in, out = "/"+in[min(4, len(in)):], out[:max(0, strings.LastIndex(out, "/"))]
		default:
			end := 1 + strings.Index(in[1:]+"/", "/")
			in, out = in[end:], out+in[:end]
		}
	}
	return out
}

var slowNoHost = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*:)?//([/?\\\x00-\x1F\x7F]|$)`)
var slowOrigin = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*:)?//[^/?]+`)

// slowReadings returns the normalised path and query, as written and resolved.
func slowReadings(url string) ([]string, robots.Reason) {
	if len(url) > 32768 {
		return nil, robots.URLTooLong
	}
	url, _, _ = strings.Cut(strings.TrimSpace(url), "#")
	target := url[len(slowOrigin.FindString(url)):]
	beforeQuery, _, _ := strings.Cut(url, "?")
	switch {
	case target != "" && target[0] != '/' && target[0] != '?', slowNoHost.MatchString(url):
		return nil, robots.NotURL
	case strings.ContainsFunc(url, func(r rune) bool { return r < 32 || r == 127 }):
		return nil, robots.ControlByte
	case strings.Contains(beforeQuery, `\`):
		return nil, robots.Backslash
	}
	written := slowNormalise("/" + strings.TrimPrefix(target, "/"))
	path, _, _ := strings.Cut(written, "?")
	return []string{written, slowResolve(path) + written[len(path):]}, robots.NoMatch
}

func slowLongest(rules []robots.Rule, path string) (longest []robots.Rule) {
	length := 1
	for _, rule := range rules {
		if n := slowMatch(rule.Pattern, path); n > length {
			length, longest = n, []robots.Rule{rule}
		} else if n == length {
			longest = append(longest, rule)
		}
	}
	return longest
}

// slowExplain returns what Explain and Longest should.
func slowExplain(rules []robots.Rule, url string) (d robots.Decision, all []robots.Rule) {
	readings, refusal := slowReadings(url)
	d.Reason = refusal
	for i, path := range readings {
		longest := slowLongest(rules, path)
		all = append(all, longest...)
		switch {
		case i > 0 && !d.Allowed:
		case path == "/robots.txt":
			d = robots.Decision{Allowed: true, Reason: robots.RobotsTxt}
		case len(longest) == 0:
			d = robots.Decision{Allowed: true, Reason: robots.NoMatch}
		default:
			rule := longest[max(0, slices.IndexFunc(longest, func(r robots.Rule) bool { return r.Allow }))]
			d = robots.Decision{Allowed: rule.Allow, Reason: robots.Matched, Rule: rule}
		}
	}
	slices.SortFunc(all, func(a, b robots.Rule) int { return a.Line - b.Line })
	return d, slices.Compact(all)
}

// compareParse holds the library's reading of a file against the twin's.
func compareParse(t *testing.T, raw []byte, agents ...string) {
	t.Helper()
	want := slowParse(raw)
	var got []slowRecord
	lines := slowLines(raw)
	for d := range robots.Directives(raw) {
		if d.Text != lines[d.Line-1] {
			t.Fatalf("line %d is %q, want %q", d.Line, d.Text, lines[d.Line-1])
		}
		if d.Kind != robots.KindIgnored && d.Kind != robots.KindComment {
			got = append(got, slowRecord{d.Kind, d.Key, d.Value, d.Line})
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%.300q: records (-want +got):\n%s", raw, cmp.Diff(want, got, cmp.AllowUnexported(slowRecord{})))
	}

	file := robots.ParseBytes(raw)
	for kind, got := range map[robots.Kind][]string{robots.KindSitemap: file.Sitemaps(), robots.KindUserAgent: file.Agents()} {
		var values []string
		for _, r := range want {
			if r.kind == kind && r.value != "" && !slices.Contains(values, r.value) {
				values = append(values, r.value)
			}
		}
		if !slices.Equal(got, values) {
			t.Fatalf("%.300q: %v values are %q, want %q", raw, kind, got, values)
		}
	}
	var others []slowRecord
	for r := range file.Records() {
		others = append(others, slowRecord{robots.KindOther, r.Key, r.Value, r.Line})
	}
	if want := slices.DeleteFunc(slices.Clone(want), func(r slowRecord) bool { return r.kind != robots.KindOther }); !slices.Equal(others, want) {
		t.Fatalf("%.300q: the other records are %v, want %v", raw, others, want)
	}
	// A Group's first verdict reads the rules where they stand in the file.
	if view := slowGroup(want, agents...); !view.Refused && len(view.Rules) > 0 && len(raw) < 4000 {
		url := view.Rules[len(raw)%len(view.Rules)].Pattern
		if want, _ := slowExplain(view.Rules, url); file.Group(agents...).Explain(url) != want {
			t.Fatalf("%q for %q: the first verdict on %q is not %v", raw, agents, url, want)
		}
	}
	if got, want := viewOf(file, agents...), slowGroup(want, agents...); fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
		t.Fatalf("%.300q for %q (-want +got):\n%s", raw, agents, cmp.Diff(want, got))
	}
}

func viewOf(file *robots.File, agents ...string) crawlerView {
	group := file.Group(agents...)
	view := crawlerView{
		Agent:   group.Agent(),
		Refused: group.Explain("/robots.txt").Reason == robots.BrowserAgent,
		Lines:   file.AgentLines(agents...),
		Rules:   slices.Collect(group.Rules()),
		Others:  slices.Collect(file.RecordsFor(agents...)),
	}
	view.Delay, view.HasDelay = group.CrawlDelay()
	return view
}

// compareMatch holds every way of matching against the twin. A value that
// starts with "+" is an Allow.
func compareMatch(t *testing.T, values, urls []string) {
	t.Helper()
	var rules []robots.Rule
	for i, value := range values {
		if pattern, allow := strings.CutPrefix(value, "+"); pattern != "" {
			rules = append(rules, robots.Rule{Allow: allow, Pattern: pattern, Line: i + 1})
		}
	}
	group := robots.NewGroup(rules)
	strategies := robots.Strategies(group)
	for _, text := range urls {
		want, longest := slowExplain(rules, text)
		if got := group.Explain(text); got != want || group.Allowed(text) != want.Allowed {
			t.Fatalf("%q against %q: got %+v, want %+v", text, values, got, want)
		}
		if got := group.Longest(text); !slices.Equal(got, longest) {
			t.Fatalf("%q against %q: the longest are %v, want %v", text, values, got, longest)
		}
		if err := strategies(text); err != nil {
			t.Fatalf("%q against %q: %v", text, values, err)
		}
		// The twin reads text, so it cannot be asked about a query that ends in white space.
		if u, err := url.Parse(text); err == nil && u.Host != "" && strings.TrimSpace(u.RawQuery) == u.RawQuery {
			want, _ := slowExplain(rules, "//h"+u.RequestURI())
			if got := group.ExplainURL(u); len(text) < 10000 && (got != want || group.AllowedURL(u) != want.Allowed) {
				t.Fatalf("parsed %q against %q: got %+v, want %+v", text, values, got, want)
			}
		}
	}
}

// words returns prefix followed by every sequence of up to n symbols.
func words(prefix string, n int, symbols ...string) []string {
	all := []string{prefix}
	if n > 0 {
		for _, symbol := range symbols {
			all = append(all, words(prefix+symbol, n-1, symbols...)...)
		}
	}
	return all
}

func TestEveryShortRule(t *testing.T) {
	urls := words("/", 4, "a", "b", "$")
	for _, rule := range append(words("/", 4, "a", "b", "*", "$"), words("*", 4, "a", "/", "*", "$")...) {
		compareMatch(t, []string{rule}, urls)
	}
}

func TestEveryShortSpelling(t *testing.T) {
	if testing.Short() {
		t.Skip("it is exhaustive")
	}
	symbols := []string{"?", "%2f", "/", "%", "%2E", "*", "%2A", "%25", "20"}
	urls := words("http://h/", 3, symbols...)
	for _, rule := range words("/", 2, symbols...) {
		compareMatch(t, []string{rule, "+" + rule + "/$"}, urls)
	}
}

func TestEveryShortURL(t *testing.T) {
	compareMatch(t, []string{"/", "+/a", "/a/$", "+/?"}, words("", 5, "a", "/", ".", ":", "?", "#", `\`))
}

func TestEveryShortLine(t *testing.T) {
	for _, line := range words("", 4, "allow", "x", ":", " ", "#", "\u00a0", "\r", "/") {
		compareParse(t, []byte("User-agent: *\n"+line))
	}
}

func TestEveryShortFile(t *testing.T) {
	for _, file := range words("", 5, "User-agent: a\n", "User-agent: *\n", "Disallow: /\n", "Crawl-delay: 1\n", "X: y\n", "Sitemap: s\n") {
		compareParse(t, []byte(file), "a")
	}
}

func TestRandomNames(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many rounds")
	}
	random := rand.New(rand.NewPCG(3, 4))
	symbols := []string{"a", "B", "ab", "a", "-", "\u2011", " ", " ", ",", ";", "/", "(", ")", "*", "!", "compatible;", "like ", "@", "Mozilla/", "Safari"}
	text := func(n int) (s string) {
		for range 1 + random.IntN(n) {
			s += symbols[random.IntN(len(symbols))]
		}
		return s
	}
	for round := range 100 {
		var raw []byte
		for range 1 + round {
			raw = fmt.Appendf(raw, "User-agent: %s\nDisallow: /\n", text(5))
		}
		file, records := robots.ParseBytes(raw), slowParse(raw)
		for range 60 { // That is enough for a large file to build its index.
			agent := text(8) + strings.Repeat(" ", random.IntN(2)*600) + text(2)[:random.IntN(2)]
			if diff := cmp.Diff(slowGroup(records, agent), viewOf(file, agent)); diff != "" {
				t.Fatalf("%q for %q (-want +got):\n%s", raw, agent, diff)
			}
		}
	}
}

func TestRandomGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(n int, symbols ...string) (s string) {
		for range random.IntN(n + 1) {
			s += symbols[random.IntN(len(symbols))]
		}
		return s
	}
	for round := range 120 {
		symbols := [][]string{{"a", "b"}, {"a", "aaaa", "aaaaaaaa", "b"}, {"a", "?", "/", "%2F", "é"}}[round%3]
		var rules, urls []string
		for range random.IntN(200) {
			rules = append(rules, word(1, "+")+"/"+word(3+round%12, append(symbols, "*")...)+word(1, "$"))
		}
		for range 10 {
			urls = append(urls, "/"+word(3+round%20, symbols...))
		}
		compareMatch(t, rules, urls)
	}
}

var seedFiles = []string{
	"User-agent: FooBot/1.2\nCrawl-delay: 1,5 s\nUser-agent: *\r\nDisallow: /a*b$ # c\rAllow /a:b\nHost: x\nSitemap: /s",
	"\xEF\xBB\xBFuser agent:\u00a0foobot pro\nDisalow:/x\x00y\n",
	"\xEF\xBBUser-agent: *\nAllow:\nUser-agent: a\nCrawl-delay: 99999999999999999999\n",
	"\xFF\xFEa\x00l\x00l\x00o\x00w\x00:\x00=\xD8\x00\xDE\r\x00\n\x00\x00\xD8",
	"<html>\n:\n\n#\n",
	"User-agent: Foo\u2011Bar, Pro\nAllow: /\nUser-agent: Mozilla/5.0 (compatible; a)\nUser-agent: Icon Fetcher/1\nX :\n",
}

func FuzzParse(f *testing.F) {
	for _, file := range seedFiles {
		f.Add([]byte(file), "Mozilla/5.0 (compatible; FooBot Pro/2)", "a")
		f.Add([]byte(file), "Mozilla/5.0 (X11) Safari/1 (like a; b@c) Icon Fetcher", "foo-bar")
	}
	f.Fuzz(func(t *testing.T, raw []byte, agent, fallback string) { compareParse(t, raw, agent, fallback) })
}

func FuzzMatch(f *testing.F) {
	f.Add("/a*b$\n+/a\n*.php", "https://example.com/a/%2e%2E/b.php?x#y")
	f.Add("/?u=http://\n/*%2f\n+/caf\xc3\xa9*%24\n/%%36%31", "//h/?u=http%3a%2F/%%361")
	f.Add("/a\n/aa\n/ab\n+/b$\n/b*\n/*a*aa*b\n/*ba*a$\n+*aba\n/a*\n/aab*a\n/robots", "/aababa")
	f.Fuzz(func(t *testing.T, rules, url string) {
		if len(rules)*len(url) > 1<<20 {
			t.Skip("too slow for the twin")
		}
		values := strings.Split(rules, "\n")
		compareMatch(t, values, []string{url})
		for _, value := range values {
			rule := robots.Rule{Pattern: value}
			again := robots.Rule{Pattern: rule.Canonical()}
			if again.Canonical() != again.Pattern || again.Length() != rule.Length() {
				t.Fatalf("%q is %q, and then %q", value, again.Pattern, again.Canonical())
			}
			if readings, _ := slowReadings(url); readings != nil && slowMatch(value, readings[0]) != slowMatch(again.Pattern, readings[0]) {
				t.Fatalf("%q and %q differ on %q", value, again.Pattern, url)
			}
		}
	})
}

// A choppyReader gives its bytes in pieces of the given sizes, over and over.
type choppyReader struct {
	rest, sizes []byte
	reads       int
}

func (r *choppyReader) Read(p []byte) (int, error) {
	size := 1
	if r.reads++; len(r.sizes) > 0 && r.reads%50 != 0 {
		size = int(r.sizes[r.reads%len(r.sizes)])
	}
	n := copy(p[:min(size*size, len(p))], r.rest)
	if r.rest = r.rest[n:]; len(r.rest) == 0 && r.reads%2 == 0 {
		return n, io.EOF
	}
	return n, nil
}

// FuzzChunks moves a file across the lexer's own chunk boundary and across the
// size limit, and reads it in pieces.
func FuzzChunks(f *testing.F) {
	for i, file := range seedFiles {
		f.Add([]byte(file), []byte{0, 1, 90}, uint8(i*7), uint8(i*51))
	}
	f.Fuzz(func(t *testing.T, file, sizes []byte, before, where uint8) {
		boundary := 16 << 10
		if where == 0 {
			boundary = robots.MaxSize
		}
		mark := file[:min(len(file), 2)]
		raw := slices.Concat(mark, bytes.Repeat([]byte("#"), boundary-int(before)), []byte("\n\n"), file[len(mark):])
		for _, raw := range [][]byte{file, raw} {
			compareParse(t, raw, "a")
			got, err := robots.Parse(&choppyReader{rest: raw, sizes: sizes})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(viewOf(robots.ParseBytes(raw), "a"), viewOf(got, "a")); diff != "" || got.Truncated() != (len(raw) > robots.MaxSize) {
				t.Fatalf("truncated: %t (-whole +in pieces):\n%s", got.Truncated(), diff)
			}
		}
	})
}

func FuzzLocate(f *testing.F) {
	for _, seed := range []string{"https://u:p@Example.com:0443/%zz", "http://[FE80::1%25Eth0]:81", "ftp://bücher.example?x", "http://a%C3%A9.b:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		location, err := robots.Locate(text)
		if err != nil {
			return
		}
		u, err := url.Parse(location)
		if err != nil || u.User != nil || u.Hostname() == "" || u.RequestURI() != "/robots.txt" {
			t.Fatalf("Locate(%q) = %q: %v", text, location, err)
		}
		if again, err := robots.Locate(location); again != location && len(location) <= robots.MaxURLSize {
			t.Fatalf("Locate(%q) = %q, and then %q, %v", text, location, again, err)
		}
		given, err := url.Parse(strings.TrimSpace(text))
		if err == nil && !strings.ContainsFunc(given.Host, func(r rune) bool { return r > 127 }) && !strings.EqualFold(given.Hostname(), u.Hostname()) {
			t.Fatalf("Locate(%q) = %q, but the host is %q", text, location, given.Hostname())
		}
	})
}
