// Bench measures package robots, and prints each figure as a ratio of two
// things that took turns in this process.
//
// Usage:
//
//	go run . [-only peer|growth|hostile|width] [-chart FILE.svg] [FOLDER]
//
// FOLDER holds robots.txt files, or a files folder and a queries.tsv. Without
// it, the files are generated.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

func main() {
	only := flag.String("only", "", "print one `table`: peer, growth, hostile or width")
	chart := flag.String("chart", "", "draw the peer table in this SVG `file`")
	rounds := flag.Int("rounds", 15, "how many turns each side takes")
	flag.Parse()
	b := bench{out: os.Stdout, rounds: max(*rounds, 1), turn: 40 * time.Millisecond}
	if err := b.run(flag.Arg(0), *only, *chart); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

type bench struct {
	out    io.Writer
	rounds int
	turn   time.Duration // how long a turn lasts, at least
}

func (b bench) run(folder, only, chart string) error {
	if !slices.Contains([]string{"", "peer", "growth", "hostile", "width"}, only) {
		return fmt.Errorf("there is no table %q", only)
	}
	sites, err := loadSites(folder)
	if err != nil {
		return err
	}
	wanted := func(table string) bool { return only == "" || only == table }
	if wanted("peer") {
		results := b.peer(sites)
		if chart != "" {
			if err := os.WriteFile(chart, drawChart(results, len(sites)), 0o666); err != nil {
				return err
			}
		}
	}
	if wanted("growth") {
		b.growth()
	}
	if wanted("hostile") {
		b.hostile()
	}
	if wanted("width") {
		b.width(sites)
	}
	return nil
}

// header starts a Markdown table.
func (b bench) header(cells ...string) {
	fmt.Fprintln(b.out)
	b.row(cells...)
	fmt.Fprintln(b.out, strings.Repeat("|---", len(cells))+"|")
}

func (b bench) row(cells ...string) { fmt.Fprintln(b.out, "|", strings.Join(cells, " | "), "|") }
