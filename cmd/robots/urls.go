package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/input"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/sitemap"
)

// urlFlags say which URLs a command judges.
type urlFlags struct {
	paths *pathFlag
	sites listFlag

	scope  input.Scope
	unread []error // the sitemaps that failed
}

func newURLFlags(flags *flag.FlagSet) *urlFlags {
	u := &urlFlags{paths: newPathFlag(flags, "urls", "read URLs from this `path` or URL: a list, a CSV or TSV file, or a sitemap or index; - is standard input; repeat it for more")}
	u.paths.mayRepeat = true
	flags.Var(&u.sites, "site", "judge only the URLs of this `origin`, such as https://example.com, and count the rest; repeat it for more")
	return u
}

// check reports what is wrong with the flags and the URLs among the arguments. Files are the robots.txt files to read.
func (u *urlFlags) check(con *console, args []string, files ...string) error {
	for _, site := range u.sites {
		if input.Origins(site) == nil {
			return usageError("-site takes a scheme and a host, as in -site https://example.com")
		}
	}
	u.scope = input.Scope{Sites: input.Origins(u.sites...), OneFile: files[0] != ""}
	return cmp.Or(checkSources(append(files, u.paths.all...)), checkURLArguments(con, args))
}

// checkURLArguments refuses a file's name where a URL belongs. One such as
// /home/me/urls.txt is a URL's path too, so it only gets a warning.
func checkURLArguments(con *console, args []string) error {
	for _, arg := range args {
		switch info, err := os.Stat(arg); {
		case err != nil || !info.Mode().IsRegular():
		case strings.HasPrefix(arg, "/"):
			con.warn("%s is judged as a URL's path; to read URLs from that file, write -urls %[1]s", arg)
		default:
			return usageError(fmt.Sprintf("%s is a file, and no URL; to read URLs from it, write -urls %[1]s", arg))
		}
	}
	return nil
}

// each calls judge for args, and then for the URLs of each path. With neither, it reads a list from stdin.
// A file without a URL is an error, or a test of nothing would pass.
func (u *urlFlags) each(ctx context.Context, con *console, stdin io.Reader, args []string, judge func(input.Target) error) error {
	judged, fetcher := 0, input.NewFetcher(con.client)
	read := func(name string, targets iter.Seq2[input.Target, error]) error {
		isEmpty := true
		for target, err := range targets {
			if isEmpty = false; err != nil {
				if _, isSitemap := err.(*sitemap.Error); !isSitemap {
					return fmt.Errorf("%s: %w", name, err)
				}
				u.unread = append(u.unread, err)
				continue
			}
			isAdmitted, err := u.scope.Admit(target)
			if isAdmitted {
				judged, err = judged+1, judge(target)
			}
			if err != nil {
				return err
			}
		}
		if isEmpty {
			return usageError("there is no URL in " + name)
		}
		return nil
	}
	var err error
	if len(args) > 0 {
		err = read("", func(yield func(input.Target, error) bool) {
			for i := 0; i < len(args) && yield(input.Target{URL: args[i]}, nil); i++ {
			}
		})
	} else if u.paths.all == nil {
		err = read("stdin", fetcher.Follow(ctx, input.ReadList(stdin)))
	}
	for _, path := range u.paths.all {
		switch {
		case err != nil:
		case path == "-":
			err = read("stdin", fetcher.Follow(ctx, input.Read(stdin)))
		case strings.Contains(path, "://"):
			err = read(fetch.HideUser(path), fetcher.Fetch(ctx, strings.TrimSpace(path)))
		default:
			file, openErr := os.Open(path)
			if openErr != nil {
				return explainSourceError(path, openErr)
			}
			err = read(path, fetcher.Follow(ctx, input.Read(file)))
			file.Close()
		}
	}
	if err == nil && judged == 0 {
		return cmp.Or(u.finish(con, nil), errors.New("none of the URLs is on an origin that -site names"))
	}
	return err
}

// maxCollected bounds the URLs that a command holds all at once.
const maxCollected, maxCollectedSize = 1_000_000, 256 << 20

// collect is each for a command that needs all the URLs at once, and may have none.
func (u *urlFlags) collect(ctx context.Context, con *console, args []string) (urls []string, err error) {
	if len(args) == 0 && u.paths.all == nil {
		return nil, nil
	}
	size := 0
	err = u.each(ctx, con, con.stdin, args, func(t input.Target) error {
		if urls, size = append(urls, t.URL), size+len(t.URL); len(urls) > maxCollected || size > maxCollectedSize {
			return fmt.Errorf("there are more than a million URLs, or %d MiB of them; robots check takes any number", maxCollectedSize>>20)
		}
		return nil
	})
	return urls, err
}

// warnOfOtherSite is for a robots.txt that was fetched from another origin than that of the URLs.
func (u *urlFlags) warnOfOtherSite(con *console, src source) {
	if own := input.OriginOf(src.name); own != "" && u.sites == nil && u.scope.First != "" && u.scope.First != own {
		con.warn("%s does not govern the URLs of %s; they are judged as if it did", src.name, u.scope.First)
	}
}

// finish says what was not judged. It returns outcome, unless a sitemap could not be read.
func (u *urlFlags) finish(con *console, outcome error) error {
	if u.scope.Skipped > 0 {
		con.warn("skipped %s on other origins than -site names", phrase.Counted(u.scope.Skipped, "URL"))
	}
	for _, err := range u.unread {
		con.warn("%v", err)
	}
	if u.unread != nil && (outcome == nil || outcome == errFound) {
		return fmt.Errorf("could not read %s in full", phrase.Counted(len(u.unread), "sitemap"))
	}
	return outcome
}
