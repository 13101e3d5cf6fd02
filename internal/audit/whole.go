package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// whole claims that the change made is upstream's but for what is reported, and
// that each change which was not made is there already.
func (f *File) whole() (findings []Finding) {
	if f.New != nil && f.New.Text == f.After.Text {
		return nil
	}
	for i, h := range f.Hunks {
		for k, place := range h.Places {
			if place.Made || place.Loose {
				continue
			}
			if finding, failed := f.proveThere(h, h.Changes[k], place.At); failed {
				finding.Kind, finding.Line, finding.Hunks = note.Incomplete, f.inAfter(place.At.Start), []int{i}
				findings = append(findings, finding)
				break
			}
		}
	}
	return append(findings, f.tokenForToken()...)
}

// proveThere looks for proof that the target has a change at some lines: the
// removed text is gone by count, and the added text is there as upstream has it.
func (f *File) proveThere(h Hunk, edit text.Edit, at text.Span) (_ Finding, failed bool) {
	doubt := func(format string, args ...any) (Finding, bool) {
		return Finding{Note: note.Note{Text: fmt.Sprintf(format, args...)}}, true
	}
	ours, theirs, theirLines := f.surroundings(h, edit, at)
	for i := edit.Old.Start; i < edit.Old.End; i++ {
		key := h.Before.Key(i)
		if text.IsTelling(key) && f.After.Count(key, ours) > theirs.Count(key, theirLines) {
			line := f.After.Find(key)[slices.IndexFunc(f.After.Find(key), ours.Contains)]
			return doubt("the change seems to be here, but line %d is one that it removes", line+1)
		}
	}
	if line := f.lingering(h, edit, at); line >= 0 {
		return doubt("the change seems to be here, but the target's line %d is, or is much like, one that it removes", line+1)
	}
	added, has := h.After.Slice(edit.New), f.Before.Slice(at)
	if h.Before.Spacing != lang.Free || h.Before.IndentMatters {
		if len(added) > 0 && text.SameButSpacing(added, h.Before.Slice(edit.Old)) && !strings.Contains(f.Before.Text, strings.Join(added, "")) {
			return doubt("upstream changes only the spacing or line endings here, and the target's stay as they are")
		}
	}
	if first := slices.IndexFunc(added, func(line string) bool { return !text.IsBlank(line) }); first >= 0 {
		if line := slices.Index(f.Before.Keys(at), h.After.Key(edit.New.Start+first)); line >= 0 {
			if h.After.HasCode(edit.New.Start+first) && !f.Before.HasCode(at.Start+line) && !h.After.IsComment(added[first]) {
				return doubt("the added lines are here, but in a comment")
			}
			if f.followsOwnCode(h, edit, at.Start+line-first) {
				return doubt("the added lines are here, but after code of the target's own, to which they may belong")
			}
			if h.After.IndentMatters && len(has) == len(added) && !indentedAlike(h.After, edit.New, f.Before, at) {
				return doubt("the added lines are here, but indented otherwise")
			}
		}
	}
	return Finding{}, false
}

// surroundings returns the lines of After within which a change's removed lines
// are counted, and the same part of upstream's text after the fix: the function
// if both are known, or else the hunk.
func (f *File) surroundings(h Hunk, edit text.Edit, at text.Span) (ours text.Span, theirs *lang.File, theirLines text.Span) {
	line := f.inAfter(at.Start)
	if f.New != nil && !h.Foreign {
		own, other := f.After.Outline().ScopeAt(line).Enclosing(lang.Function), f.New.Outline().ScopeAt(h.NewStart-1+edit.New.Start).Enclosing(lang.Function)
		if own != nil && other != nil {
			return own.Lines, f.New, other.Lines
		}
	}
	return text.Span{Start: line - edit.New.Start, End: line + h.After.Len() - edit.New.Start}, h.After, h.After.All()
}

// lingering returns a line of Before that is, or is much like, one that a change
// removes with nothing in its place; or -1.
func (f *File) lingering(h Hunk, edit text.Edit, at text.Span) int {
	replaces := slices.ContainsFunc(h.After.Keys(edit.New), func(key string) bool { return text.IsTelling(key) && len(h.Before.Find(key)) == 0 })
	isKept := func(key string) bool { return len(h.After.Find(key)) > 0 || f.New != nil && len(f.New.Find(key)) > 0 }
	reach, shown := beside, text.Span{Start: at.Start - edit.New.Start, End: at.Start - edit.New.Start + h.After.Len()}
	if shown.Start >= 0 && shown.End <= f.Before.Len() && slices.Equal(f.Before.Keys(shown), h.After.Keys(h.After.All())) {
		reach = 0 // the target reads just as the hunk leaves it
	}
	for i := edit.Old.Start; i < edit.Old.End; i++ {
		key := h.Before.Key(i)
		if !text.IsTelling(key) || len(h.After.Find(key)) > 0 {
			continue
		}
		if lines := f.Before.Find(key); len(lines) == 1 && len(f.After.Find(key)) == 1 && !isKept(key) && isDistinctive(key) && !f.someHunkAdds(key) && (f.New != nil || !replaces) {
			return lines[0]
		}
		for j := max(at.Start-reach, 0); !replaces && j < min(at.End+reach, f.Before.Len()); j++ {
			if !isKept(f.Before.Key(j)) && len(f.After.Find(f.Before.Key(j))) > 0 && h.Before.IsVersion(key, f.Before.Key(j)) {
				return j
			}
		}
	}
	return -1
}

// maxOwnCode is how far above a change the line that it follows upstream is looked for.
const maxOwnCode = 6

// followsOwnCode reports whether a change too small to be unmistakable stands at a
// line of Before, with code between it and the line that it follows upstream.
func (f *File) followsOwnCode(h Hunk, edit text.Edit, line int) bool {
	if edit.New.Start == 0 || len(slices.DeleteFunc(h.After.Keys(edit.New), func(key string) bool { return !isDistinctive(key) })) > 0 {
		return false
	}
	above := h.After.Key(edit.New.Start - 1)
	return line > 0 && f.Before.Key(line-1) != above && f.Before.HasCode(line-1) && f.Before.Count(above, text.Span{Start: line - maxOwnCode, End: line}) > 0
}

func (f *File) someHunkAdds(key string) bool {
	return slices.ContainsFunc(f.Hunks, func(h Hunk) bool { return len(h.After.Find(key)) > 0 })
}

// indentedAlike reports whether two runs of lines, and the line above each, nest alike.
func indentedAlike(a *lang.File, x text.Span, b *lang.File, y text.Span) bool {
	steps := func(f *lang.File, span text.Span, from int) (signs []int) {
		for i, last := from, -1; i < span.End; i++ {
			if indent := len(text.Indent(f.Lines[i])); !text.IsBlank(f.Lines[i]) {
				if last >= 0 {
					signs = append(signs, min(max(indent-last, -1), 1))
				}
				last = indent
			}
		}
		return signs
	}
	back := 0
	if x.Start > 0 && y.Start > 0 && a.Key(x.Start-1) == b.Key(y.Start-1) {
		back = 1
	}
	return slices.Equal(steps(a, x, x.Start-back), steps(b, y, y.Start-back))
}

// tokenForToken compares the tokens that the port added and removed with
// upstream's, in a file whose hunks all claim to have gone in as they are.
func (f *File) tokenForToken() []Finding {
	surplus := map[string]int{}
	count := func(file *lang.File, lines text.Span, sign int) {
		for i := lines.Start; i < lines.End; i++ {
			if line := file.Lines[i]; file.ImportOf(line) == "" && !lang.IsCopyright(line) {
				for _, token := range lang.Unknown.Lex(line) {
					surplus[token.Text] += sign
				}
			}
		}
	}
	for _, h := range f.Hunks {
		if h.Adapted || slices.ContainsFunc(h.Places, func(p change.Place) bool { return p.Shared && !p.Made }) {
			return nil
		}
		for k, place := range h.Places {
			if place.Made {
				count(h.After, h.Changes[k].New, -1)
				count(h.Before, h.Changes[k].Old, 1)
			}
		}
	}
	for _, edit := range f.Edits() {
		count(f.After, edit.New, 1)
		count(f.Before, edit.Old, -1)
	}
	maps.DeleteFunc(surplus, func(_ string, n int) bool { return n == 0 })
	if len(surplus) == 0 || len(f.Hunks) == 0 {
		return nil
	}
	word := slices.MaxFunc(slices.Sorted(maps.Keys(surplus)), func(a, b string) int { return len(a) - len(b) })
	finding := Finding{Wrong: true, Note: note.Note{Kind: note.Incomplete, Text: fmt.Sprintf("the change made is not upstream's: they differ in %q", word)}}
	for i, h := range f.Hunks {
		if h.Places != nil && strings.Contains(h.String(), word) {
			finding.Hunks, finding.Line = append(finding.Hunks, i), f.inAfter(h.Places[0].At.Start)
		}
	}
	return []Finding{finding}
}
