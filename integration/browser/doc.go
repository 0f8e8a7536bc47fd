// Package browser tests the page of "robots serve" in Chromium, with real keys and
// clicks. The tests skip if chromium is not on the PATH.
//
// To take the README's screenshot again:
//
//	go test -run Screenshot -screenshot ../../docs/tester.png
package browser
