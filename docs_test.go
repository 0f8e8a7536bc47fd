package robots_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// readAll returns the text of the files that end in suffix, outside testdata.
func readAll(t *testing.T, suffix string) map[string]string {
	texts := map[string]string{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == ".git" || entry.Name() == "dist") {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, suffix) {
			var text []byte
			text, err = os.ReadFile(name)
			texts[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("found %d %s files: %v", len(texts), suffix, err)
	}
	return texts
}

func TestCodeInDocsIsCompiled(t *testing.T) {
	if _, err := os.Stat("integration"); err != nil {
		t.Skip("a module zip leaves out integration, which holds some of the code")
	}
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var source strings.Builder
	for _, code := range readAll(t, ".go") {
		source.WriteString(squeeze(code) + "\n")
	}
	goBlock := regexp.MustCompile("(?s)```go\n(.*?)```")
	for name, page := range readAll(t, ".md") {
		for _, block := range goBlock.FindAllStringSubmatch(page, -1) {
			if !strings.Contains(source.String(), squeeze(block[1])) {
				t.Errorf("%s has code that no Go file does:\n%s", name, block[1])
			}
		}
	}
}

// hasAnchor reports whether a page has a heading that GitHub gives the anchor.
func hasAnchor(page, anchor string) bool {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		if anchor == strings.ReplaceAll(words, " ", "-") {
			return true
		}
	}
	return false
}

func TestLinksInDocs(t *testing.T) {
	localLink := regexp.MustCompile(`\]\(([^):#]+\.[a-z]+)?(?:#([^)]*))?\)`)
	pages := readAll(t, ".md")
	for name, page := range pages {
		for _, link := range localLink.FindAllStringSubmatch(page, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if link[2] != "" && !hasAnchor(pages[target], link[2]) {
				t.Errorf("%s: %s has no heading for #%s", name, target, link[2])
			}
		}
	}
}
