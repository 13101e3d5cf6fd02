package merge

import (
	"slices"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// A resolver is one kind of merge. It returns nil if the clash is not of its
// kind, or if it cannot settle it.
type resolver func(*clash) *resolution

// placeless are the merges that find their own lines, so they also serve a
// hunk whose context is gone.
var placeless = []resolver{mergeCopyright, mergeWordList, mergeImports, mergeList, mergeElements, mergeEntries, mergeDependencies}

// inPlace are the merges for a clash with a place, the safest first.
var inPlace = []resolver{
	takeUntouched, keepPresent, completePartial, narrowly(takeUntouched), takeRespelled, narrowly(takeRespelled),
	insertInDrift, narrowly(mergeTokens), mergeWrapped, takeRenamed, narrowly(takeRenamed),
	takeRecommented, narrowly(takeRecommented), narrowly(mergeLineByLine), narrowly(removeDrifted), narrowly(mergeAbutting), narrowly(skipLacked),
}

// narrowly applies a resolver to the clash without the drift that touches it.
// Lines that only the target has there may belong with the replaced ones.
func narrowly(resolve resolver) resolver {
	return func(c *clash) *resolution {
		narrow := c.narrowed()
		above, below := text.Span{Start: c.at.Start, End: narrow.at.Start}, text.Span{Start: narrow.at.End, End: c.at.End}
		if c.repeats(above) || c.repeats(below) {
			return resolve(c)
		}
		r := resolve(narrow)
		if r == nil || len(r.splices) == 0 {
			return r
		}
		base := c.site.base.Lines
		if c.isOwnCode(above, base[c.span.Start:narrow.span.Start]) || c.isOwnCode(below, base[narrow.span.End:c.span.End]) {
			r.notes = append(r.notes, note.Note{Kind: note.Touching, Line: narrow.at.Start, Look: true,
				Text: "the target has code of its own right next to the changed lines, which may need the change too"})
		}
		c.takeDecorators(r, above)
		return r
	}
}

// isOwnCode reports whether the target's lines stand for nothing of upstream's,
// or repeat a removed line.
func (c *clash) isOwnCode(ours text.Span, theirs []string) bool {
	for i := ours.Start; i < ours.End; i++ {
		if line := c.target.Lines[i]; text.IsTelling(line) && c.target.HasCode(i) && (len(filled(theirs)) == 0 || slices.Contains(c.removed(), line)) {
			return true
		}
	}
	return false
}

// takeDecorators widens the removal of a declaration to the decorators or
// annotations that only the target gives it. Left behind, they would go to the next.
func (c *clash) takeDecorators(r *resolution, above text.Span) {
	removal := &r.splices[0]
	if len(r.splices) > 1 || len(filled(removal.Lines)) > 0 {
		return
	}
	for removal.At.Start > above.Start && c.target.LinkInto(removal.At.Start) == lang.Decorates {
		removal.At.Start--
	}
}

func (c *clash) resolve() *resolution {
	if c.IsOld && c.untouched() {
		return &resolution{splices: []Splice{{c.at, c.theirs()}}}
	}
	resolvers := append(slices.Clip(placeless), insertDeclarations)
	if c.site != nil {
		resolvers = append(resolvers, inPlace...)
	}
	for i, resolve := range resolvers {
		if r := resolve(c); r != nil {
			r.loose = i < len(placeless)
			return r
		}
	}
	return nil
}

// takeUntouched takes upstream's lines where the target changed nothing.
func takeUntouched(c *clash) *resolution {
	if !c.untouched() {
		return nil
	}
	if c.isRespaced() {
		return &resolution{}
	}
	if !identical(c.ours(), c.base()) && slices.EqualFunc(c.base(), c.theirs(), sameTrimmed) && c.Language.Braces {
		return &resolution{notes: []note.Note{{Kind: note.Placement, Line: c.at.Start, Look: c.target.InString(c.at.Start), Text: "only indentation changes, and the target has its own"}}}
	}
	if c.Language.IndentMatters && !c.indentsAgree() {
		return nil
	}
	return c.replace(c.at, c.theirs())
}
