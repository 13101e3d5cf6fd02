package conform

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/text"
)

// A site is a gap in its file.
type site struct {
	*file
	at int
}

func (s site) gap() *gap { return &s.gaps[s.at] }

// pairMisplaced finds the pairs of gaps of which one undoes the other: a change
// that is missing in one place and extra in another.
func (c *checker) pairMisplaced(files []*file) {
	waiting := map[[2]string][]site{}
	for _, f := range files {
		for i, g := range f.gaps {
			out, in := identity(part(f.wants, g.want)), identity(part(f.haves, g.have))
			if g.told || out == in {
				continue
			}
			if others := waiting[[2]string{in, out}]; len(others) > 0 {
				waiting[[2]string{in, out}] = others[:len(others)-1]
				c.misplaced(others[len(others)-1], site{f, i})
			} else {
				waiting[[2]string{out, in}] = append(waiting[[2]string{out, in}], site{f, i})
			}
		}
	}
}

// identity identifies lines whatever their order, which depends on where a
// diff chose to start the block.
func identity(lines []line) string {
	keys := keysOf(lines)
	if anyTelling(lines) {
		keys = slices.DeleteFunc(keys, func(key string) bool { return !text.IsTelling(key) })
	}
	slices.Sort(keys)
	return strings.Join(keys, "\n")
}

func (c *checker) misplaced(a, b site) {
	a.gap().told, b.gap().told = true, true
	from, to := *a.gap(), *b.gap()
	if a.file == b.file && a.at+1 == b.at && from.want.Len()*from.have.Len() == 0 && a.passedOver(from, to) {
		// The block is longer than its move, so the diff moved what it passed.
		between := gap{want: text.Span{Start: from.want.End, End: to.want.Start}, have: text.Span{Start: from.have.End, End: to.have.Start}}
		if from.want.Len() > 0 {
			from, to = gap{want: between.want, have: text.Point(to.have.End)}, gap{want: text.Point(from.want.Start), have: between.have}
		} else {
			from, to = gap{want: between.want, have: text.Point(from.have.Start)}, gap{want: text.Point(to.want.End), have: between.have}
		}
	}
	if ours, theirs := a.changes(from); len(ours) < len(theirs) {
		a, b, from, to = b, a, to, from
	}
	if a.file == b.file && c.isTie(a.file, from, to) {
		c.excuse(b.file, Item{Kind: Unchecked, Line: number(b.haves, to.have.Start), Text: "both sides add lines here, and nothing says which come first"})
		return
	}
	place := fmt.Sprintf("line %d", number(a.haves, from.have.Start))
	if a.file != b.file {
		place += " of " + a.path
	}
	item := Item{Kind: Misplaced, Line: number(b.haves, to.have.Start), Text: "our port puts this change at " + place}
	if scope := a.scopeAt(number(a.haves, from.have.Start)); scope != "" && scope != b.scopeAt(item.Line) {
		item.Text += ", in " + scope
	}
	ours, theirs := c.partiesOf(a.file), c.partiesOf(b.file).backport
	rows := ours.port.trimmed(ours.port.rowsOf(extent(a.wants, from.want, 0)))
	item.Backport = theirs.view().show(theirs.trimmed(theirs.rowsOf(extent(b.haves, to.have, 0)))).side()
	upstream, upstreamRows := ours.upstreamOf(rows)
	if upstream != nil {
		item.Original = upstream.view().show(upstreamRows).side()
	}
	// The place is in question, so other neighbours too make the port worth seeing.
	if ported := ours.port.view().show(rows).side(); !slices.EqualFunc(ported.Shown(), item.Original.Shown(), func(a, b Row) bool { return changeKey(a) == changeKey(b) }) {
		item.Port = ported
	}
	item.concerns = slices.Concat(part(a.wants, from.want), part(b.haves, to.have))
	c.find(b.file, item)
}

// passedOver reports whether what lies between two gaps is newer than the text
// in them.
func (f *file) passedOver(first, second gap) bool {
	freshness := func(lines []line) int {
		return 100 * len(slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !l.fresh })) / max(len(lines), 1)
	}
	between := freshness(f.wants[first.want.End:second.want.Start])
	return between > 50 && between > freshness(slices.Concat(part(f.wants, first.want), part(f.haves, first.have)))
}

// maxTie is how many of the target's own new lines an insertion may stand on
// either side of.
const maxTie = 20

// isTie reports whether a change only stands on the other side of lines that
// the target added in the same place, where the engine had to pick an order.
func (c *checker) isTie(f *file, from, to gap) bool {
	ours, theirs := part(f.wants, from.want), part(f.haves, to.have)
	passed := f.wants[min(from.want.End, to.want.End):max(from.want.Start, to.want.Start)]
	if len(ours) == 0 || len(passed) > maxTie || !sameMeaning(ours, theirs) || from.have.Len()+to.want.Len() > 0 {
		return false
	}
	return slices.ContainsFunc(f.results, func(result port.Result) bool {
		isHere := func(n port.Note) bool {
			return (n.Kind == note.Insertion || n.Kind == note.Imports) && ours[0].index-1 <= n.Line && n.Line <= ours[len(ours)-1].index+1
		}
		return slices.ContainsFunc(slices.Concat(result.Warnings, result.Notes), isHere) && !slices.ContainsFunc(c.hunksOf(result)[0].Old(), func(context string) bool {
			return slices.Contains(keysOf(passed), ours[0].file.Squeeze(context))
		})
	})
}
