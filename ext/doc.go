// Package ext reads what a robots.txt says beyond Allow and Disallow: how fast
// and when to crawl, and what the content may be used for.
//
// [RequestRates] and [VisitTimes] parse the Request-rate and Visit-time records.
// [NewPreferences] reads the AI preferences, which follow drafts that may still
// change. A value that does not parse is skipped, and [Check] says why.
//
// None of this changes what may be fetched. Host, Clean-param and License are
// plain text: read them with [robots.File.Records].
package ext
