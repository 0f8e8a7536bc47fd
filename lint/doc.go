// Package lint treats robots.txt as code. [Check] finds the lines that do not do what they appear
// to do, and [Diff] says what an edit changes for each crawler. [Explain] says what a finding
// means, and a finding's [Patch] fixes it.
//
// Check and Diff parse files with package robots, and confirm every example URL with its matcher.
// Both count their steps and stop at a fixed number, so a hostile file costs little and the same
// input always has the same result. A result that was cut short says so.
package lint
