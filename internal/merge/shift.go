package merge

import (
	"slices"

	"backport/internal/text"
)

// Shifted returns the result as it is in a file that has some more lines before the target.
func (r Result) Shifted(lines int) Result {
	shift := func(span *text.Span) { span.Start, span.End = span.Start+lines, span.End+lines }
	r.Line, r.Splices, r.Notes, r.Places = r.Line+lines, slices.Clone(r.Splices), slices.Clone(r.Notes), slices.Clone(r.Places)
	for i := range r.Splices {
		shift(&r.Splices[i].At)
	}
	for i := range r.Notes {
		r.Notes[i].Line += lines
	}
	for i := range r.Places {
		shift(&r.Places[i].At)
	}
	if r.Failure != nil {
		r.Failure = new(*r.Failure)
		r.Failure.Parts = slices.Clone(r.Failure.Parts)
		for i := range r.Failure.Parts {
			shift(&r.Failure.Parts[i].At)
		}
	}
	return r
}
