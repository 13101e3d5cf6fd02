package port

import (
	"slices"

	"backport/internal/note"
)

// IsMissing reports whether the target is left without a change that it may
// need: a rejected one, or source code that a rule dropped.
func (r Result) IsMissing() bool {
	return r.Outcome == Rejected || slices.ContainsFunc(r.Warnings, func(n Note) bool { return n.Kind == note.Drop })
}
