package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// A resolver is one kind of merge. It returns nil if the clash is not of its
// kind, or if it cannot settle it.
type resolver func(*clash) *resolution

// placeless are the merges that find their own lines, so they also serve a
// hunk whose context is gone.
var placeless = []resolver{mergeCopyright, mergeWordSet, mergeImports, mergeList, mergeElements}

// inPlace are the merges for a clash with a place, the safest first.
var inPlace = []resolver{
	takeUntouched, keepPresent, completePartial, narrowly(takeUntouched), takeRespelled, narrowly(takeRespelled),
	insertInDrift, narrowly(mergeTokens), narrowly(mergeLineByLine), mergeWrapped, narrowly(removeDrifted),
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
		own := func(ours text.Span, theirs []string) bool {
			return slices.ContainsFunc(c.target.slice(ours), func(line string) bool {
				return text.IsTelling(line) && !text.IsComment(c.Language, line) && (len(filled(theirs)) == 0 || slices.Contains(c.removed(), line))
			})
		}
		base := c.site.base.lines
		if r != nil && len(r.splices) > 0 && (own(above, base[c.span.Start:narrow.span.Start]) || own(below, base[narrow.span.End:c.span.End])) {
			r.notes = append(r.notes, Note{Kind: KindTouching, Line: narrow.at.Start, Look: true,
				Text: "the target has code of its own right next to the changed lines, which may need the change too"})
		}
		return r
	}
}

func (c *clash) resolve() *resolution {
	if c.exact && c.untouched() {
		return &resolution{splices: []Splice{{c.at, c.theirs()}}}
	}
	resolvers := placeless
	if c.site != nil {
		resolvers = slices.Concat(placeless, inPlace)
	}
	for _, resolve := range resolvers {
		if r := resolve(c); r != nil {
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
	if !identical(c.ours(), c.base()) && slices.EqualFunc(c.base(), c.theirs(), sameTrimmed) && c.Language.HasBraces() {
		mayBeText := strings.Contains(c.Target, `"""`) || c.Language == text.Go && strings.Contains(c.Target, "`")
		return &resolution{notes: []Note{{Kind: KindPlacement, Line: c.at.Start, Look: mayBeText, Text: "only indentation changes, and the target has its own"}}}
	}
	if c.Language.IndentMatters() && !c.indentsAgree() {
		return nil
	}
	return c.replace(c.at, c.theirs())
}
