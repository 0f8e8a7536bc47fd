package main

// The other ways in, each against its nearest relative.

import (
	"bytes"
	"fmt"
	"net/url"
	"runtime"
	"strings"
	"sync"

	"github.com/robots/robots"
)

// A question is one URL in the forms that the calls take.
type question struct {
	group                    *robots.Group
	text, odd, long, oddHost string
	parsed                   *url.URL
}

func (b bench) width(sites []site) {
	var questions []question
	for i, group := range visitAll(sites, (*site).ours) {
		for _, text := range sites[i].urls {
			if parsed, err := url.Parse(text); err == nil {
				questions = append(questions, question{
					group: group, text: text, parsed: parsed,
					odd:     text + "/caf%c3%a9 été?u=%2f",
					long:    text + strings.Repeat("&utm_source=newsletter", 20),
					oddHost: "https://Example.com:8443" + parsed.RequestURI(),
				})
			}
		}
	}
	asking := func(ask func(q *question)) func() {
		return func() {
			for i := range questions {
				ask(&questions[i])
			}
		}
	}
	b.header("Call", "Time", "Against", "Ratio")
	row := func(name string, call func(), against string, base func(), count int) {
		cost := b.compare(call, base)
		b.row(name, duration(cost[0]/float64(count)), against, times(cost[0]/cost[1]))
	}
	allowed := asking(func(q *question) { q.group.Allowed(q.text) })
	for _, call := range []struct {
		name string
		ask  func(q *question)
	}{
		{"`AllowedURL`", func(q *question) { q.group.AllowedURL(q.parsed) }},
		{"`Explain`", func(q *question) { q.group.Explain(q.text) }},
		{"`Allowed`, 22 more bytes to respell", func(q *question) { q.group.Allowed(q.odd) }},
		{"`Allowed`, 440 more plain bytes", func(q *question) { q.group.Allowed(q.long) }},
		{"`Locate`", func(q *question) { robots.Locate(q.text) }},
		{"`Locate`, capitals and a port", func(q *question) { robots.Locate(q.oddHost) }},
	} {
		row(call.name, asking(call.ask), "`Allowed`", allowed, len(questions))
	}

	const goroutines = 16
	row(fmt.Sprintf("`Allowed`, %d goroutines on %d cores", goroutines, runtime.GOMAXPROCS(0)), func() {
		var wg sync.WaitGroup
		for range goroutines {
			wg.Go(allowed)
		}
		wg.Wait()
	}, "one goroutine", func() {
		for range goroutines {
			allowed()
		}
	}, goroutines*len(questions))

	parsing := func(parse func(file []byte)) func() {
		return func() {
			for _, s := range sites {
				parse(s.file)
			}
		}
	}
	inMemory := parsing(func(file []byte) { robots.ParseBytes(file) })
	row("`Parse` from a reader", parsing(func(file []byte) { robots.Parse(bytes.NewReader(file)) }), "`ParseBytes`", inMemory, len(sites))
	row("`Directives`", parsing(func(file []byte) {
		for range robots.Directives(file) {
		}
	}), "`ParseBytes`", inMemory, len(sites))

	few, many := agentsFile(10), agentsFile(10000)
	fewFile, manyFile := robots.ParseBytes(few), robots.ParseBytes(many)
	row("First `Group` and its parse, 10,000 agents", func() { robots.ParseBytes(many).Group("Bot7") }, "the parse", func() { robots.ParseBytes(many) }, 1)
	row("Later `Group`, 10,000 agents", func() { manyFile.Group("Bot7") }, "10 agents", func() { fewFile.Group("Bot7") }, 1)
}

func agentsFile(agents int) (file []byte) {
	for i := range agents {
		file = fmt.Appendf(file, "User-agent: Bot%d\nDisallow: /%d/\n", i, i)
	}
	return file
}
