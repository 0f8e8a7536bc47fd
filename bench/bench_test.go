package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func writeFiles(t *testing.T, files map[string]string) (folder string) {
	folder = t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

const accepted, rejected = "User-agent: *\nDisallow: /a*b\n", "Disallow: /before-any-agent\n"

func TestLoadSites(t *testing.T) {
	sites, err := loadSites(writeFiles(t, map[string]string{"files/a": accepted, "files/b": rejected, "queries.tsv": "a\tExampleBot\thttps://a/x?y\t1\t0\n"}))
	if err != nil || len(sites) != 1 || !slices.Equal(sites[0].paths, []string{"/x?y"}) {
		t.Errorf("a corpus: got %q, %v", sites, err)
	}
	if sites, err := loadSites(""); err != nil || len(sites) != 1000 || len(sites[0].urls) != urlsPerSite {
		t.Errorf("generated: got %d sites, %v", len(sites), err)
	}
	if _, err := loadSites(writeFiles(t, map[string]string{"b": rejected})); err == nil {
		t.Error("a folder with nothing to measure gave no error")
	}
}

func TestTables(t *testing.T) {
	folder, chart := writeFiles(t, map[string]string{"a": accepted}), filepath.Join(t.TempDir(), "chart.svg")
	for table, want := range map[string]string{"peer": "| First verdict |", "growth": "| repeated |", "width": "| `Explain` |"} {
		var out strings.Builder
		if err := (bench{out: &out, rounds: 1}).run(folder, table, chart); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%s: got %v and\n%s", table, err, &out)
		}
	}
	svg, _ := os.ReadFile(chart)
	var image struct {
		Rects []struct{} `xml:"rect"`
	}
	if err := xml.Unmarshal(svg, &image); err != nil || len(image.Rects) != 6 || strings.Contains(string(svg), "%!") {
		t.Errorf("the chart: %v\n%s", err, svg)
	}
}
