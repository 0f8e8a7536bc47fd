package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/input"
	"github.com/robots/robots/internal/agent"
)

// parseFlags parses flags wherever they stand before a "--", and returns the
// other arguments.
func parseFlags(flags *flag.FlagSet, args []string) ([]string, error) {
	var operands, verbatim []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, verbatim = args[:i], args[i+1:]
	}
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usageError(err.Error())
		}
		if flags.NArg() == 0 {
			return append(operands, verbatim...), checkPathFlags(flags)
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}

// A listFlag is a flag that may be repeated.
type listFlag []string

func (l *listFlag) String() string { return strings.Join(*l, ", ") }

func (l *listFlag) Set(value string) error {
	*l = append(*l, value)
	return nil
}

// A pathFlag names one file or URL. It is empty only if it was not given.
type pathFlag struct {
	path      string
	all       []string // each that was given
	mayRepeat bool
}

func newPathFlag(flags *flag.FlagSet, name, usage string) *pathFlag {
	p := new(pathFlag)
	flags.Var(p, name, usage)
	return p
}

func (p *pathFlag) String() string { return p.path }

// Set leaves errors to checkPathFlags, since package flag would quote a URL's password.
func (p *pathFlag) Set(path string) error {
	p.path, p.all = path, append(p.all, path)
	return nil
}

func checkPathFlags(flags *flag.FlagSet) (err error) {
	flags.Visit(func(f *flag.Flag) {
		if p, ok := f.Value.(*pathFlag); ok && len(p.all) > 1 && !p.mayRepeat {
			err = usageError("there can be only one -" + f.Name)
		} else if ok && slices.Contains(p.all, "") {
			err = usageError("-" + f.Name + " is empty")
		}
	})
	return err
}

// loginFlags say which headers to send, and to which sites.
type loginFlags struct{ headers, sites listFlag }

func (l *loginFlags) declare(flags *flag.FlagSet) {
	flags.Var(&l.headers, "header", "send this `line`, such as 'Cookie: a=b', only to the site whose URL is typed; repeat it for more")
	flags.Var(&l.sites, "header-to", "the `URL` of the site that gets -header, if several are typed; repeat it for more")
}

// transport returns one that sends the headers, or nil if there are none. It never
// guesses among sites, since a login for one must not reach another.
func (l *loginFlags) transport(flags *flag.FlagSet, args []string) (http.RoundTripper, error) {
	if l.headers == nil && l.sites == nil {
		return nil, nil
	}
	sites := l.sites
	if sites == nil {
		sites = typedOrigins(flags, args)
	}
	login, err := input.NewLogin(l.headers, sites)
	switch {
	case l.headers == nil:
		return nil, usageError("-header-to needs a -header to send")
	case err != nil:
		return nil, usageError("-header: " + err.Error())
	case slices.ContainsFunc(args, isStray):
		return nil, usageError("an argument is no URL, path or file; it is not shown, since it may be a part of -header that lacks quotes")
	case len(sites) == 0:
		return nil, usageError("-header: it is sent only to a site whose URL is on the command line, and there is none; name one with -header-to URL")
	case len(sites) > 1 && l.sites == nil:
		return nil, usageError("-header: the command line names several sites; say which gets it, as in -header-to https://staging.example.com")
	}
	return login, nil
}

// isStray reports whether an argument can be nothing that a command takes.
func isStray(arg string) bool {
	_, err := os.Stat(arg)
	return err != nil && arg != "-" && !strings.HasPrefix(arg, "/") && !strings.Contains(arg, "://")
}

func typedOrigins(flags *flag.FlagSet, args []string) []string {
	typed := slices.Clone(args)
	flags.Visit(func(f *flag.Flag) {
		if p, ok := f.Value.(*pathFlag); ok {
			typed = append(typed, p.all...)
		}
	})
	return input.Origins(typed...)
}

// agentFlags say which crawlers a command is about.
type agentFlags struct {
	agents  listFlag
	literal bool
}

func newAgentFlags(flags *flag.FlagSet) *agentFlags {
	a := new(agentFlags)
	flags.Var(&a.agents, "agent", "the crawler's `name` or header, or several names with commas; repeat it to add fallbacks")
	flags.BoolVar(&a.literal, "literal", false, "go by RFC 9309 alone, and not by what is known of the crawler")
	return a
}

func (a *agentFlags) crawlers(con *console) ([]audit.Crawler, error) {
	if len(a.agents) == 0 {
		return nil, usageError("-agent is required, as in -agent Googlebot")
	}
	names, fallbacks := audit.SplitNames(a.agents[0]), a.agents[1:]
	isList := func(given string) bool { return len(audit.SplitNames(given)) > 1 }
	if len(fallbacks) > 0 && slices.ContainsFunc(a.agents, isList) {
		return nil, usageError("give several crawlers in one -agent, or one crawler and its fallbacks in several, but not both")
	}
	for _, given := range slices.Concat(names, fallbacks) {
		switch listed, err := audit.ListedTokens(given), agent.Check(given); {
		case strings.TrimSpace(given) == "":
			return nil, usageError("-agent is empty")
		case listed != nil:
			return nil, usageError(fmt.Sprintf("-agent %q: it names several crawlers; to judge each, write -agent %s", given, strings.Join(listed, ",")))
		case errors.Is(err, agent.ErrNotBare):
			return nil, usageError(fmt.Sprintf("-agent %q is not a crawler's name; give it bare, as in -agent Googlebot", given))
		case err != nil:
			return nil, usageError(fmt.Sprintf("-agent %q: %v", given, err))
		}
	}
	newCrawler := audit.NewCrawler
	if a.literal {
		newCrawler = audit.LiteralCrawler
	} else if err := a.checkFallbacks(); err != nil {
		return nil, err
	}
	var crawlers []audit.Crawler
	for _, name := range names {
		crawlers = append(crawlers, newCrawler(name, fallbacks...))
		if warning := audit.NearMiss(name); warning != "" && !a.literal {
			con.warn("%s", warning)
		}
	}
	return crawlers, nil
}

func (a *agentFlags) checkFallbacks() error {
	var tokens []string
	var mistake error
	for _, given := range a.agents {
		tokens, mistake = append(tokens, audit.NewCrawler(given).Token()), cmp.Or(mistake, audit.CheckFallback(a.agents[0], given))
	}
	if mistake != nil {
		return usageError(fmt.Sprintf("a repeated -agent is a fallback, and %v; to judge each, write -agent %s", mistake, strings.Join(tokens, ",")))
	}
	return nil
}
