package merge

import (
	"fmt"
	"slices"

	"backport/internal/text"
)

// A resolver is one kind of merge. It returns nil if the clash is not of its
// kind, or if it cannot settle it.
type resolver func(*clash) *resolution

// placeless are the merges that find their own lines, so they also serve a
// hunk whose context is gone.
var placeless = []resolver{mergeCopyright, mergeImports, mergeWordSet, mergeList, mergeElements}

// inPlace are the merges for a clash with a place, the safest first.
var inPlace = []resolver{
	takeUntouched, keepPresent, completePartial, narrowly(takeUntouched), narrowly(takeRespelled),
	insertInDrift, narrowly(mergeTokens), narrowly(mergeLineByLine), narrowly(removeDrifted),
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
			return len(filled(theirs)) == 0 && slices.ContainsFunc(c.target.slice(ours), func(line string) bool {
				return text.IsTelling(line) && !text.IsComment(c.Language, line)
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
	if identical(c.ours(), c.theirs()) && !identical(c.base(), c.theirs()) {
		return &resolution{} // a change of spacing, already made
	}
	if c.Language.IndentMatters() && !c.indentsAgree() {
		return nil
	}
	return c.replace(c.at, c.theirs())
}

// mergeHunk settles every change of a hunk, or none.
func (m *merger) mergeHunk(h *hunk, s *site) Result {
	if s != nil && s.present && s.rival == unpaired {
		return m.present(h, s)
	}
	placed := s
	if s != nil && s.rival != unpaired {
		placed = nil
	}
	result := Result{State: Present, Line: unpaired}
	usedPlace := false
	for _, c := range m.clashes(h, placed) {
		r := c.resolve()
		if r == nil {
			return m.fail(c, s)
		}
		result.Splices, result.Notes = append(result.Splices, r.splices...), slices.Concat(result.Notes, r.notes, c.duplicated(r))
		usedPlace = usedPlace || placed != nil && len(r.splices) > 0 && !slices.ContainsFunc(r.notes, isPlaceless)
		if r.unlisted {
			result.State = Unlisted
		}
		if result.Line == unpaired && placed != nil {
			result.Line = c.at.Start
		}
	}
	if placed != nil && h.old.unended != h.new.unended && h.new.unended != m.target.unended && s.extent.End == m.target.len() {
		ended := !h.new.unended
		result.FinalNewline, result.State = &ended, Merged
	}
	if len(result.Splices) > 0 {
		result.State, result.Line = Merged, result.Splices[0].At.Start
	} else if result.State != Merged {
		result.Notes = slices.DeleteFunc(result.Notes, func(n Note) bool { return !isPlaceless(n) && n.Kind != KindPlacement })
	}
	if usedPlace {
		result.Notes = append(m.drift(h, s), result.Notes...)
		if s.doubt != "" {
			result.Notes = append(result.Notes, Note{Kind: KindPlacement, Line: result.Line, Text: s.doubt, Look: true})
		}
	}
	return result
}

func isPlaceless(n Note) bool {
	return n.Kind == KindCopyright || n.Kind == KindImports || n.Kind == KindList || n.Kind == KindElement
}

// present reports a hunk whose new side the target has.
func (m *merger) present(h *hunk, s *site) Result {
	result := Result{State: Present, Line: max(s.start()+h.core().New.Start, 0)}
	if m.Language.IndentMatters() {
		c := &clash{merger: m, hunk: h, site: s}
		if _, consistent := c.indents(s.base.all()); !consistent {
			result.Notes = []Note{{Kind: KindWhitespace, Line: result.Line, Look: true, Text: "the added lines are here, but indented otherwise"}}
		}
	}
	return result
}

// drift returns a note for each stretch of context that the target spells
// otherwise.
func (m *merger) drift(h *hunk, s *site) []Note {
	var notes []Note
	from, to := s.lead, unpaired // the lines after the last equal pair
	for i := s.lead; i <= s.lead+h.old.len(); i++ {
		last := i == s.lead+h.old.len()
		if !last && !m.equal(s.alignment, i) {
			continue
		}
		span := text.Span{Start: from, End: i}
		at, _ := s.alignment.extent(span)
		if !last && to != unpaired {
			at = text.Span{Start: to, End: s.pairs[i]}
		}
		changed := slices.ContainsFunc(h.changes, func(change text.Edit) bool {
			return overlap(change.Old, text.Span{Start: from - s.lead, End: i - s.lead})
		})
		if wants, has := brief(s.base.slice(span)...), brief(m.target.slice(at)...); wants != has && !changed {
			line := at.Start
			if at.Len() == 0 {
				line = max(to, s.extent.Start)
			}
			notes = append(notes, Note{Kind: KindContext, Line: line, Text: "context differs; the target's stays", Wants: wants, Has: has})
		}
		if !last {
			from, to = i+1, s.pairs[i]+1
		}
	}
	return notes
}

// rejectOverlaps fails the hunks that claim the same lines, unless one of them
// fits clearly better.
func (m *merger) rejectOverlaps(results []Result, sites []*site) {
	type claim struct {
		text.Span
		hunk int
	}
	var claims []claim
	for i, result := range results {
		for _, splice := range result.Splices {
			claims = append(claims, claim{splice.At, i})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return slices.Compare([]int{a.Start, a.End}, []int{b.Start, b.End}) })
	score := func(i int) int {
		if sites[i] == nil {
			return 0
		}
		return sites[i].score
	}
	reject := func(loser, winner claim) {
		h, lead := m.hunks[loser.hunk], score(winner.hunk)-score(loser.hunk)
		if lead >= clearLead {
			results[loser.hunk] = m.failure(h, nil, Absent, fmt.Sprintf("the only place like it is that of hunk %d", winner.hunk+1))
		} else if lead > -clearLead {
			results[loser.hunk] = m.failure(h, sites[loser.hunk], Ambiguous, fmt.Sprintf("hunk %d fits the same lines", winner.hunk+1))
		}
	}
	for k, first := range claims {
		for _, second := range claims[k+1:] {
			sameSite := sites[first.hunk] != nil && sites[second.hunk] != nil && sites[first.hunk].extent == sites[second.hunk].extent
			if !overlap(first.Span, second.Span) && (first.Span != second.Span || first.hunk == second.hunk || !sameSite) {
				break
			}
			reject(first, second)
			reject(second, first)
		}
	}
}
