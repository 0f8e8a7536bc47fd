package page

import "time"

// Directives are what a page asks of one crawler. The zero value restricts
// nothing. Where rules conflict, the strictest is kept.
type Directives struct {
	NoIndex         bool // noindex or none: keep the page out of results
	NoFollow        bool // nofollow or none: do not follow its links
	NoSnippet       bool // nosnippet or max-snippet:0: show no excerpt
	NoArchive       bool // noarchive or nocache: show no stored copy
	NoImageIndex    bool // noimageindex: do not index its images
	NoTranslate     bool // notranslate: offer no translation
	IndexIfEmbedded bool // indexifembedded: despite NoIndex, index it as part of a page that embeds it

	MaxSnippet       Limit     // max-snippet, in characters
	MaxVideoPreview  Limit     // max-video-preview, in seconds; 0 allows a still image
	MaxImagePreview  Preview   // max-image-preview
	UnavailableAfter time.Time // unavailable_after, in UTC: drop the page from results then; zero if unset

	NoAI        bool       // noai, which is unofficial: do not use the content for AI
	NoImageAI   bool       // noimageai: the same for its images
	AITraining  Permission // ai-training
	AIGrounding Permission // ai-grounding
	TDMReserved bool       // <meta name="tdm-reservation" content="1">: do not mine it; package ext reads the header

	Truncated bool // the body goes on past MaxSize, and the rest was not read
}

// Indexable reports whether the page may be in results at the moment t.
func (d Directives) Indexable(t time.Time) bool {
	return !d.NoIndex && (d.UnavailableAfter.IsZero() || !t.After(d.UnavailableAfter))
}

// add adds the rules of other to d.
func (d *Directives) add(other Directives) {
	d.NoIndex = d.NoIndex || other.NoIndex
	d.NoFollow = d.NoFollow || other.NoFollow
	d.NoSnippet = d.NoSnippet || other.NoSnippet
	d.NoArchive = d.NoArchive || other.NoArchive
	d.NoImageIndex = d.NoImageIndex || other.NoImageIndex
	d.NoTranslate = d.NoTranslate || other.NoTranslate
	d.IndexIfEmbedded = d.IndexIfEmbedded || other.IndexIfEmbedded
	d.NoAI = d.NoAI || other.NoAI
	d.NoImageAI = d.NoImageAI || other.NoImageAI
	d.TDMReserved = d.TDMReserved || other.TDMReserved
	d.MaxSnippet = d.MaxSnippet.stricter(other.MaxSnippet)
	d.MaxVideoPreview = d.MaxVideoPreview.stricter(other.MaxVideoPreview)
	d.MaxImagePreview = max(d.MaxImagePreview, other.MaxImagePreview)
	d.AITraining = max(d.AITraining, other.AITraining)
	d.AIGrounding = max(d.AIGrounding, other.AIGrounding)
	if t := other.UnavailableAfter; !t.IsZero() && (d.UnavailableAfter.IsZero() || t.Before(d.UnavailableAfter)) {
		d.UnavailableAfter = t
	}
}

// kinds returns d with its numbers and its date reduced to whether they are set.
func (d Directives) kinds() Directives {
	d.MaxSnippet.Max, d.MaxVideoPreview.Max = 0, 0
	if !d.UnavailableAfter.IsZero() {
		d.UnavailableAfter = time.Unix(0, 0)
	}
	return d
}

// A Limit is a maximum that may be unset. The zero Limit is no limit, which is
// also what a page means by -1.
type Limit struct {
	Max int
	Set bool
}

func (l Limit) stricter(other Limit) Limit {
	if !l.Set || other.Set && other.Max < l.Max {
		return other
	}
	return l
}

// A Preview is the largest image preview that a page allows.
type Preview uint8

// The values of max-image-preview, from the loosest to the strictest.
const (
	PreviewUnset Preview = iota
	PreviewLarge
	PreviewStandard
	PreviewNone
)

var previewNames = []string{"", "large", "standard", "none"}

// String returns the value as a page writes it, or "" if it is unset.
func (p Preview) String() string { return nameAt(previewNames, int(p)) }

// A Permission is the value of ai-training or ai-grounding.
type Permission uint8

// The permissions, from the loosest to the strictest.
const (
	NotStated Permission = iota
	Allow
	DisallowExtended // for ai-grounding only: allowed in the search engine's own products, but not in others
	Disallow
)

var permissionNames = []string{"", "allow", "disallowextended", "disallow"}

// String returns the value as a page writes it, or "" if it is not stated.
func (p Permission) String() string { return nameAt(permissionNames, int(p)) }

func nameAt(names []string, i int) string {
	if i >= len(names) {
		return ""
	}
	return names[i]
}
