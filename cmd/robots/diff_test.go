package main

import (
	"strings"
	"testing"
)

func TestDiffGolden(t *testing.T) {
	for _, name := range lintCases(t, "testdata/diff", ".old") {
		lintGolden(t, name, "diff", name+".old", name+".new")
	}
}

func TestDiffCalls(t *testing.T) {
	const served, empty = "User-agent: *\nDisallow: /a\n", " testdata/diff/characters.old"
	intricate := "User-agent: " + strings.Repeat("a ", 2000)
	for _, call := range []lintCall{
		{served, "diff - " + lintSite(t, 200, ""), 0, ""},
		{served, "diff - " + lintSite(t, 404, ""), 1, "status 404: read as allowing everything"},
		{served, "diff - " + lintSite(t, 503, ""), 2, "status 503"},
		{strings.Repeat("#\n", 300_000), "diff -" + empty, 0, "only the first 500 KiB count"},
		{"<html>\n<p>Log in</p>", "diff -" + empty, 0, "stdin: no group can be read in it"},
		{"# no rules", "diff -" + empty, 0, ""},
		{intricate, "diff -" + empty, 1, "More may have changed"},
		{intricate, "diff -json -" + empty, 1, `{"kind":"unfinished","agents":["*"`},
		{"", "diff -", 2, "usage:"},
		{"", "diff - -", 2, "only once"},
		{"", "diff - missing.txt", 2, "missing.txt"},
	} {
		call.test(t)
	}
}
