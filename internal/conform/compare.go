package conform

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// A gap is a place where the plan's lines and the candidate's differ.
type gap struct {
	want, have text.Span // in file.wants and file.haves
	told       bool      // a finding already shows it
}

// compareFile reports what differs in a file as a whole, and leaves the
// differences of its text in f.gaps.
func (c *checker) compareFile(f *file) {
	if item := c.wholeFinding(f); item != nil && !f.settled {
		c.find(f, *item)
		f.settled = true
	}
	if f.settled || f.want == nil || f.have == nil {
		return
	}
	if f.want.Mode != f.have.Mode {
		c.find(f, Item{Kind: Altered, Text: fmt.Sprintf("the mode is %o, and should be %o", f.have.Mode, f.want.Mode)})
	}
	if f.want.Data == f.have.Data {
		return
	}
	haveCRLF, wantCRLF := strings.Contains(f.have.Data, "\r\n"), strings.Contains(f.want.Data, "\r\n")
	switch {
	case f.want.Data == "" || f.have.Data == "":
	case haveCRLF && !wantCRLF:
		c.find(f, Item{Kind: Altered, Text: "lines end in CRLF instead of LF"})
	case wantCRLF && !haveCRLF:
		c.find(f, Item{Kind: Altered, Text: "lines end in LF instead of CRLF"})
	case lang.Of(f.path).Spacing == lang.Exact && f.parse(f.want).Unended != f.parse(f.have).Unended:
		c.find(f, Item{Kind: Altered, Line: f.parse(f.have).Len(), Text: "the files differ in whether the last line has a line ending"})
	case lang.Of(f.path).Spacing == lang.Exact && haveCRLF:
		for _, edit := range f.rawEdits() {
			if slices.Equal(text.ChompAll(f.parse(f.want).Slice(edit.Old)), text.ChompAll(f.parse(f.have).Slice(edit.New))) {
				c.find(f, Item{Kind: Altered, Line: edit.New.Start + 1, Text: "this line has another line ending"})
				break
			}
		}
	}
	f.haves = sortImports(linesOf(f.parse(f.have)))
	f.wants = sortImports(c.keepUpstreamText(f, linesOf(f.parse(f.want))))
	f.findGaps()
}

// wholeFinding returns the finding for a file that is not compared by lines.
func (c *checker) wholeFinding(f *file) *Item {
	generated := c.Port.Rules.GeneratedFile(f.path)
	switch {
	case f.opaque != "":
		return &Item{Kind: Unverified, Text: f.opaque}
	case tree.Same(f.want, f.have):
		return nil
	case f.have == nil && f.base == nil:
		return c.wholeFile(f, Missing, "the backport lacks this new file", f.want)
	case f.have == nil:
		return c.wholeFile(f, Extra, "the backport deletes this file, and the original does not", f.base)
	case f.want == nil && f.base == nil && len(f.results) > 0:
		item := c.wholeFile(f, Extra, "the original changes this file, which the base lacks; the backport adds all of it", f.have)
		item.Kind, item.Original = Resolved, c.hunkSide(f.results...)
		c.pending = slices.DeleteFunc(c.pending, func(p *pending) bool { return p.home == f })
		return item
	case f.want == nil && f.base == nil:
		return c.wholeFile(f, Extra, "the original has no such new file", f.have)
	case f.want == nil:
		return c.wholeFile(f, Missing, "the original deletes this file, and the backport does not", f.base)
	case f.want.Data == f.have.Data:
		return nil
	case generated != nil && len(f.results) == 0:
		return &Item{Kind: Unverified, Rule: generated.Name, Text: "the file is generated; to confirm it, run " + generated.Command}
	case isText(f.want) && isText(f.have):
		return nil
	case !f.changed():
		return &Item{Kind: Missing, Text: "the original replaces this binary file or link, and the backport does not"}
	case tree.Same(f.want, f.base) && len(f.results) == 0:
		return &Item{Kind: Extra, Text: "the backport replaces this binary file or link, and the original does not"}
	}
	return &Item{Kind: Altered, Text: "this binary file or link differs from the original's"}
}

// wholeFile returns the finding for a file that only one party adds or deletes.
func (c *checker) wholeFile(f *file, kind Kind, words string, version *tree.File) *Item {
	item := &Item{Kind: kind, Text: words, IsWholeFile: true}
	if !isText(version) {
		return item
	}
	whole := func(l *listing) Side { return l.view().show(l.all()).side() }
	if item.concerns = linesOf(f.parse(version)); kind == Extra {
		item.Backport = whole(listVersions(content(f.base), content(f.have)))
		return item
	}
	if entries := c.entriesOf(f); len(entries) == 1 && (entries[0].Op == patch.Add || entries[0].Op == patch.Delete) {
		item.Original = whole(listEntry(entries[0]))
	}
	if item.Original == nil {
		item.Port = whole(listVersions(content(f.base), content(f.want)))
	}
	return item
}

func isText(f *tree.File) bool { return f.Mode != patch.Symlink && !text.IsBinary(f.Data) }

// findGaps compares the lines that are not taken.
func (f *file) findGaps() {
	f.wants, f.haves, f.gaps = slices.DeleteFunc(f.wants, isTaken), slices.DeleteFunc(f.haves, isTaken), nil
	const mostBrackets = 2 // lines of lone brackets that happen to match do not part two gaps
	for _, edit := range differences(f.wants, f.haves) {
		if n := len(f.gaps) - 1; n >= 0 && edit.Old.Start-f.gaps[n].want.End <= mostBrackets && !anyTelling(f.wants[f.gaps[n].want.End:edit.Old.Start]) {
			f.gaps[n].want.End, f.gaps[n].have.End = edit.Old.End, edit.New.End
		} else {
			f.gaps = append(f.gaps, gap{want: edit.Old, have: edit.New})
		}
	}
	f.gaps = slices.DeleteFunc(f.gaps, func(g gap) bool { return sameMeaning(part(f.wants, g.want), part(f.haves, g.have)) })
}

// differences returns where two runs of lines differ in meaning.
func differences(a, b []line) (edits []text.Edit) {
	i, j := 0, 0
	for _, edit := range append(text.Diff(keysOf(a), keysOf(b)), text.Edit{Old: text.Point(len(a)), New: text.Point(len(b))}) {
		for ; i < edit.Old.Start; i, j = i+1, j+1 {
			if !samePair(a[i], b[j]) {
				edits = append(edits, text.Edit{Old: text.One(i), New: text.One(j)})
			}
		}
		if i, j = edit.Old.End, edit.New.End; !sameMeaning(part(a, edit.Old), part(b, edit.New)) {
			edits = append(edits, edit)
		}
	}
	return edits
}

// only returns the elements that pass a test.
func only[T any](all []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(each T) bool { return !test(each) })
}

func isTaken(l line) bool { return l.taken }

func part[T any](all []T, span text.Span) []T { return all[span.Start:span.End] }

func anyTelling(lines []line) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return text.IsTelling(l.key) })
}

// markFresh marks the lines that the plan and the candidate add to the base.
func (f *file) markFresh() {
	base, sides := f.wants, [][]line{f.haves}
	if !tree.Same(f.start(), f.want) {
		base, sides = sortImports(linesOf(f.parse(f.start()))), append(sides, f.wants)
	}
	for _, lines := range sides {
		for _, edit := range differences(base, lines) {
			for i := edit.New.Start; i < edit.New.End; i++ {
				lines[i].fresh = true
			}
		}
	}
}

// number returns the line number of lines[at], or of the end.
func number(lines []line, at int) int {
	if len(lines) == 0 {
		return 0
	}
	return lines[min(at, len(lines)-1)].place + 1
}
