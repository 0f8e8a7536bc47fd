package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/robots/robots"
	"github.com/temoto/robotstxt"
)

const (
	agent       = "ExampleBot"
	urlsPerSite = 16
)

// A site is a file and the questions for it. The peer takes paths, not URLs.
type site struct {
	file        []byte
	urls, paths []string
}

// loadSites reads a folder, or generates files if it is "". It leaves out the
// files that the peer rejects.
func loadSites(folder string) ([]site, error) {
	r := rand.New(rand.NewPCG(1, 1))
	var sites []site
	add := func(file []byte, urls []string) {
		if _, err := robotstxt.FromBytes(file); err != nil {
			return
		}
		if len(urls) == 0 {
			urls = generateURLs(r, file)
		}
		s := site{file: file, urls: urls}
		for _, url := range urls {
			_, rest, _ := strings.Cut(url, "//")
			_, path, _ := strings.Cut(rest, "/")
			s.paths = append(s.paths, "/"+path)
		}
		sites = append(sites, s)
	}
	if folder == "" {
		for range 1000 {
			add(generateFile(r), nil)
		}
		return sites, nil
	}

	queries, err := readQueries(filepath.Join(folder, "queries.tsv"))
	if err == nil {
		folder = filepath.Join(folder, "files")
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		file, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		add(file, queries[entry.Name()])
	}
	if len(sites) == 0 {
		return nil, fmt.Errorf("%s has no file that the peer accepts", folder)
	}
	return sites, nil
}

// readQueries returns each file's first URLs from rows of file, agent and URL.
func readQueries(path string) (map[string][]string, error) {
	table, err := os.ReadFile(path)
	urls := map[string][]string{}
	for row := range strings.Lines(string(table)) {
		if cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t"); len(cells) >= 3 && len(urls[cells[0]]) < urlsPerSite {
			urls[cells[0]] = append(urls[cells[0]], strings.Clone(cells[2]))
		}
	}
	return urls, err
}

var vocabulary = strings.Fields(`account admin ajax api archive assets blog cart category checkout comments
	de download en events feed gallery help images includes login media news node offers page print
	private product profile reviews search share shop static tag tmp user video wp-content 2026`)

func generatePath(r *rand.Rand) (path string) {
	for range 1 + r.IntN(3) {
		path += "/" + vocabulary[r.IntN(len(vocabulary))]
	}
	return path + []string{"", "/", "/", ".html", ".php", "?id=7"}[r.IntN(6)]
}

// generateFile writes a file like most real ones: short, with a long tail.
func generateFile(r *rand.Rand) []byte {
	file := []byte("# Rules for crawlers\n")
	for range r.IntN(4) {
		file = fmt.Appendf(file, "User-agent: Bot%d\nDisallow: /\n\n", r.IntN(100))
	}
	file = append(file, "User-agent: *\n"...)
	for range r.IntN(1 << (1 + r.IntN(8))) {
		key := []string{"Disallow: ", "Disallow: /*", "Allow: "}[max(0, r.IntN(10)-7)]
		file = fmt.Appendf(file, "%s%s\n", key, generatePath(r))
	}
	return append(file, "\nSitemap: https://www.example.com/sitemap.xml\n"...)
}

// generateURLs draws a quarter of the URLs from the file's own rules.
func generateURLs(r *rand.Rand, file []byte) (urls []string) {
	var ruled []string
	for rule := range robots.ParseBytes(file).Group(agent).Rules() {
		if path := rule.Canonical(); strings.HasPrefix(path, "/") {
			ruled = append(ruled, strings.ReplaceAll(strings.TrimSuffix(path, "$"), "*", "x"))
		}
	}
	for range urlsPerSite {
		path := generatePath(r)
		if len(ruled) > 0 && r.IntN(4) == 0 {
			path = ruled[r.IntN(len(ruled))]
		}
		urls = append(urls, "https://www.example.com"+path)
	}
	return urls
}
