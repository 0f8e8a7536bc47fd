package robots_test

// Promises about limits, memory and imports.

import (
	"io"
	"net/url"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/hostile"
	"golang.org/x/text/encoding/unicode"
)

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestMaxSize(t *testing.T) {
	const head, last = "User-agent: *\n#", "\nDisallow: /last"
	upTo := func(size int) string { return head + strings.Repeat(" ", size-len(head+last)) + last }
	full := upTo(robots.MaxSize)
	for name, c := range map[string]struct {
		text            string
		truncated, kept bool
	}{
		"exactly the limit":    {full, false, true},
		"LF just past it":      {full + "\n", true, true},
		"CR just past it":      {full + "\r\nAllow: /last/x", true, true},
		"one more byte":        {full + "/", true, false},
		"a comment cut":        {full + "#\n", true, false},
		"UTF-16 at the limit":  {utf16(upTo(robots.MaxSize/2 - 1)), false, true},
		"UTF-16 past it":       {utf16(upTo(robots.MaxSize/2-1) + "\n"), true, false},
		"the mark counts, too": {"\ufeff" + upTo(robots.MaxSize-2), true, false},
	} {
		file := parse(c.text)
		if kept := !file.Group().Allowed("/last/x"); file.Truncated() != c.truncated || kept != c.kept {
			t.Errorf("%s: truncated %t, last rule kept %t", name, file.Truncated(), kept)
		}
	}
}

func TestParseStopsReading(t *testing.T) {
	r := &io.LimitedReader{R: strings.NewReader(strings.Repeat("x\n", robots.MaxSize)), N: 2 * robots.MaxSize}
	if _, err := robots.Parse(r); err != nil || 2*robots.MaxSize-r.N != robots.MaxSize+1 {
		t.Errorf("read %d bytes: %v", 2*robots.MaxSize-r.N, err)
	}
}

func TestMaxURLSize(t *testing.T) {
	group := parse("User-agent: *\nDisallow: /\nAllow: /*é$").Group()
	longest := "/" + strings.Repeat("é", robots.MaxURLSize/2-1) + " "
	check(t, "at the limit", group.Allowed(longest), true)
	check(t, "past it", group.Explain(longest+" "), robots.Decision{Reason: robots.URLTooLong})
}

func TestVerdictsDoNotAllocate(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("pools drop items under the race detector")
	}
	long := "/" + strings.Repeat("a0123456789", 1000)
	parsed := &url.URL{Scheme: "https", Host: "example.com", Path: "/p1/a.html", RawQuery: "q=%2f"}
	for _, rules := range []int{5, 500} {
		group := parse("User-agent: *\n" + numbered("Disallow: /p%[1]d/\nAllow: /*aa%[1]d*?é", rules) + numbered("Allow: /*aa%d", rules)).Group()
		ask := func() {
			for _, url := range [...]string{"https://example.com/p1/a", "/p2/../é?u=%2f#x", long, "bad"} {
				group.Allowed(url)
				group.Explain(url)
			}
			group.AllowedURL(parsed)
		}
		for range 20 {
			ask()
		}
		if allocs := testing.AllocsPerRun(20, ask); allocs != 0 {
			t.Errorf("%d rules: %v allocations", rules, allocs)
		}
	}
}

func TestGroupDoesNotKeepFile(t *testing.T) {
	before := liveHeap()
	file := parse("User-agent: a\nDisallow: /a\nUser-agent: b\n" + numbered("Disallow: /%d", 30000))
	group, gone := file.Group("a"), weak.Make(file)
	if held := liveHeap() - before; gone.Value() != nil || held > 32<<10 {
		t.Errorf("a Group of one rule holds %d bytes", held)
	}
	runtime.KeepAlive(group)
}

func TestCompiledGroupLetsGoOfTheText(t *testing.T) {
	text, groups := "User-agent: *\nDisallow: /a\n#"+strings.Repeat("x", 10<<10), make([]*robots.Group, 100)
	before := liveHeap()
	for i := range groups {
		groups[i] = parse(text).Group()
		groups[i].Allowed("/a")
		groups[i].Allowed("/b")
	}
	if held := (liveHeap() - before) / int64(len(groups)); held > 1<<10 {
		t.Errorf("a Group of one rule holds %d bytes", held)
	}
	runtime.KeepAlive(groups)
}

// liveHeap collects twice, which empties the pools.
func liveHeap() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// TestMemoryBound holds docs/performance.md to its word.
func TestMemoryBound(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the largest tables")
	}
	const ordinaryBound, sweptBound = 8 << 20, 36 << 20
	full := func(head, line string) string { return head + strings.Repeat(line, robots.MaxSize/len(line)) }
	var ideographs strings.Builder // in UTF-16, two bytes that normalise to nine
	for i := range robots.MaxSize/2 - 30 {
		ideographs.WriteRune(rune(0x4E00 + i*i%20011))
	}
	files := map[string]string{
		"records": full("User-agent: *\n", "a:\n"),
		"agents":  full("", "useragent *\n"),
		"names":   "User-agent: " + strings.ReplaceAll(numbered("%x,", robots.MaxSize/5), "\n", "")[:robots.MaxSize-5000] + numbered("\nUser-agent: %d", 100),
		"origins": full("User-agent: *\n", "allow:/ /\n"),
		"rules":   full("User-agent: *\n", "allow /\n"),
		"UTF-16":  utf16("User-agent: *\nallow:*" + ideographs.String()),
	}
	for _, shape := range hostile.Shapes() {
		files[shape.Name] = string(shape.File())
	}
	for name, text := range files {
		before := liveHeap()
		file := parse(text)
		for range 200 {
			file.AgentLines("a")
		}
		group := file.Group()
		robots.BuildTree(group)
		ordinary := liveHeap() - before
		robots.BuildSweeper(group)
		swept := liveHeap() - before
		t.Logf("%s: %d KiB, and %d KiB once swept", name, ordinary>>10, swept>>10)
		if ordinary > ordinaryBound || swept > sweptBound {
			t.Errorf("%s costs too much", name)
		}
		runtime.KeepAlive(file)
		runtime.KeepAlive(group)
		runtime.KeepAlive(text)
	}
}

func TestHostileFilesAreMatchedExactly(t *testing.T) {
	if testing.Short() {
		t.Skip("the slow twin takes long on these files")
	}
	for _, shape := range hostile.Shapes() {
		if err := robots.Strategies(robots.ParseBytes(shape.File()).Group())(shape.Path(600) + "//ab"); err != nil {
			t.Errorf("%s: %v", shape.Name, err)
		}
	}
}

func TestImports(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	imports := strings.Fields(string(out))
	if !slices.Contains(imports, "net/url") || slices.Contains(imports, "net/http") || slices.Contains(imports, "regexp") {
		t.Errorf("the package links %v", imports)
	}
}
