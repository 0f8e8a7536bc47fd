package robots

// A stored File is its text, which is parsed again when it is read. So the format
// does not change when the parser's own structures do.

import (
	"encoding/json"
	"errors"
	"fmt"
)

const storedVersion = 1

// maxTextSize allows for UTF-16, in which two bytes can decode to three, and for a final line end.
const maxTextSize = MaxSize*3/2 + 4

// A storedFile has pointers, so that a missing field is told from an empty one.
type storedFile struct {
	Version   int     `json:"version"`
	Text      *[]byte `json:"text"`
	Truncated *bool   `json:"truncated"`
}

// MarshalJSON stores f, so that [File.UnmarshalJSON] gives the same verdicts,
// line numbers and [File.Truncated] in this release and every later one:
//
//	{"version":1,"text":"VXNlci1hZ2VudDogKgpEaXNhbGxvdzogLwo=","truncated":false}
//
// The text is the decoded lines that count, in base64 since they need not be valid UTF-8.
func (f File) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedFile{storedVersion, new([]byte(f.text)), &f.truncated})
}

// UnmarshalJSON replaces f with a stored File. Anything else, such as {} or a
// later version, is an error and leaves f alone: an empty File would allow everything.
// For the same reason, decode into a *File field, which a missing value leaves nil.
func (f *File) UnmarshalJSON(data []byte) error {
	var stored storedFile
	err := json.Unmarshal(data, &stored)
	switch {
	case stored.Version != 0 && stored.Version != storedVersion:
		return fmt.Errorf("robots: the stored File has version %d, and this release reads only version %d", stored.Version, storedVersion)
	case err != nil:
		return fmt.Errorf("robots: reading a stored File: %w", err)
	case stored.Version == 0 || stored.Text == nil || stored.Truncated == nil:
		return errors.New("robots: this is not a stored File, which has a version, a text and a truncated field")
	case len(*stored.Text) > maxTextSize:
		return fmt.Errorf("robots: the stored File's text is longer than the %d bytes that a file can decode to", maxTextSize)
	}
	*f = *newLexer(len(*stored.Text)).takeFile(*stored.Text, *stored.Truncated)
	return nil
}

// GobEncode stores f for encoding/gob, in the form of [File.MarshalJSON].
func (f File) GobEncode() ([]byte, error) { return f.MarshalJSON() }

// GobDecode is [File.UnmarshalJSON] for encoding/gob.
func (f *File) GobDecode(data []byte) error { return f.UnmarshalJSON(data) }
