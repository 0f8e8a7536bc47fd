package lint

import (
	"runtime/debug"
	"slices"
	"testing"
)

// skipUnderRace skips a long test that runs on one goroutine. The race detector
// can find nothing in it, and makes it ten times slower. TestConcurrentCalls is
// the test for the detector.
func skipUnderRace(t *testing.T) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("it runs without -race")
	}
}
