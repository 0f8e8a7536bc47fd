package ext_test

import (
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
)

func ExamplePreferences_Ask() {
	file := robots.ParseBytes([]byte(`User-agent: *
Content-Signal: search=yes, ai-train=no
`))
	header := http.Header{"Content-Usage": {"train-ai=y"}}

	prefs := ext.NewPreferences(file, "ExampleBot")
	verdict, err := prefs.Ask(ext.Training, "https://example.com/essay", header)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Answer)
	for _, s := range verdict.Statements {
		fmt.Printf("line %d: %s\n", s.Line, s.Text)
	}
	// Output:
	// no
	// line 2: Content-Signal: search=yes, ai-train=no
}

func ExampleRequestRates() {
	file := robots.ParseBytes([]byte(`User-agent: *
Request-rate: 100/15m
Request-rate: 1/1m 0900-1700
Visit-time: 2200-0600
`))
	noon := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

	fmt.Println(ext.RequestRates(file, "ExampleBot").Interval(noon))
	fmt.Println(ext.VisitTimes(file, "ExampleBot").Contains(noon))
	// Output:
	// 1m0s
	// false
}

// Host, Clean-param and License need no types.
func Example_otherRecords() {
	file := robots.ParseBytes([]byte(`Host: www.example.com
Clean-param: ref&sid /forum/*.php
User-agent: *
Disallow: /drafts/
License: https://example.com/license.xml
`))
	for record := range file.Records() {
		switch strings.ToLower(record.Key) {
		case "host":
			fmt.Println("mirror", record.Value)
		case "clean-param":
			params, path, _ := strings.Cut(record.Value, " ")
			fmt.Println("ignore", strings.Split(params, "&"), "under", path)
		case "license":
			fmt.Println("licence", record.Value, "on line", record.Line, "below", record.Agents)
		}
	}
	// Output:
	// mirror www.example.com
	// ignore [ref sid] under /forum/*.php
	// licence https://example.com/license.xml on line 5 below [*]
}
