package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// insertInDrift places an insertion whose neighbours are not both there, or
// have more lines between them. It goes next to the neighbour that remains.
func insertInDrift(c *clash) *resolution {
	core := c.coreSpan()
	if len(c.changes) > 1 || core.Len() > 0 {
		return nil
	}
	added := c.added()
	before, after := filled(c.site.base.Lines[c.span.Start:core.Start]), filled(c.site.base.Lines[core.End:c.span.End])
	ours := filled(c.ours())
	if len(filled(added)) == 0 && len(ours) > 0 {
		return &resolution{} // a blank line, whose place is gone
	}
	if c.resembles(added) {
		return nil
	}
	follows, precedes := len(before) == 0 && !c.openStart, len(after) == 0 && !c.openEnd
	start, end := c.at.Start+min(core.Start-c.span.Start, c.blanks(c.at.Start, 1)), c.at.End-min(c.span.End-core.End, c.blanks(c.at.End-1, -1))
	n := note.Note{Kind: note.Insertion, Look: true}
	switch {
	case follows && precedes && len(ours) == 0:
		return c.replace(text.Point(start), added)
	case follows && precedes:
		if c.Language.Depth(added) != 0 {
			return nil
		}
		line := end
		n.Text = "both sides add lines here; upstream's come after the target's"
		if c.comesFirst(added) {
			line, n.Text = start, "both sides add lines here; upstream's come before the target's"
		}
		return c.replace(text.Point(line), added, n)
	case follows, precedes:
		line, neighbour := start, c.span.Start-1
		if precedes {
			line, neighbour = end, c.span.End
		}
		if c.anchors(neighbour, precedes) && (len(ours) == 0 || c.openStart || c.openEnd || len(ours) == len(before)+len(after)) {
			return c.replace(text.Point(line), added)
		}
		n.Text = "only the lines on one side of the insertion are here"
		return c.replace(text.Point(line), added, n)
	case len(ours) == 0 && !c.openStart && !c.openEnd && c.Language.Depth(before) == 0:
		n.Text = "the lines next to the insertion are not here; it goes where they would be"
		return c.replace(text.Point(c.at.Start), added, n)
	}
	return nil
}

// comesFirst reports whether added belongs before the target's new lines: they
// end or begin a block, the lines are sorted, or it clings to the line above.
func (c *clash) comesFirst(added []string) bool {
	ours, theirs := filled(c.ours()), filled(added)
	if c.Language.Depth(ours) > 0 && strings.HasPrefix(text.Trim(theirs[0]), "case ") {
		return false // it belongs in the block that they open
	}
	if c.Language.Depth(ours) != 0 {
		return c.Language.Depth(ours) < 0 || c.at.Start > 0 && text.Indent(theirs[0]) == text.Indent(c.target.Lines[c.at.Start-1])
	}
	if c.at.Start == 0 || c.at.End == c.target.Len() {
		return false
	}
	above, below := c.target.Lines[c.at.Start-1], c.target.Lines[c.at.End]
	if c.Language.ImportOf(ours[len(ours)-1]) != "" && c.Language.ImportOf(theirs[len(theirs)-1]) == "" {
		return false // imports come before all other code
	}
	if c.Language.Spacing == lang.Trimmed && above < theirs[0] && theirs[0] < ours[0] {
		return true
	}
	return !text.IsBlank(above) && !text.IsBlank(added[0]) && (text.IsBlank(below) || text.IsBlank(c.ours()[0]))
}

// blanks counts the blank lines of the target's version from a line on, going
// up or down.
func (c *clash) blanks(from, step int) (n int) {
	for i := from; i >= c.at.Start && i < c.at.End && text.IsBlank(c.target.Lines[i]); i += step {
		n++
	}
	return n
}

// anchors reports whether an unbroken run of pairs leads from the site's line
// i, downwards or upwards, to a line that is rare in the target.
func (c *clash) anchors(i int, down bool) bool {
	step := -1
	if down {
		step = 1
	}
	for pairs := c.site.pairs; i >= 0 && i < len(pairs) && pairs[i] != unpaired; i += step {
		if c.weight(c.target.Key(pairs[i])) == rareWeight {
			return true
		}
		if next := i + step; next >= 0 && next < len(pairs) && pairs[next] != pairs[i]+step {
			break
		}
	}
	return false
}

// nearCopy is the likeness from which a line is another with a small edit.
const nearCopy = 80

// resemblingShare is the percentage of an insertion's telling lines that need a
// near copy for the two to be one change.
const resemblingShare = 50

// resembles reports whether the target's version has much the same lines as
// added, so that it may be the same change made another way.
func (c *clash) resembles(added []string) bool {
	if len(added)*c.at.Len() > maxCells {
		return true
	}
	fresh := c.Language.Fragment(added)
	telling, similar := 0, 0
	for i, line := range added {
		if !text.IsTelling(line) {
			continue
		}
		telling++
		for j := c.at.Start; j < c.at.End; j++ {
			if fresh.Bag(i).Likeness(c.target.Bag(j)) >= nearCopy {
				similar++
				break
			}
		}
	}
	return similar > 0 && 100*similar >= resemblingShare*telling
}

// driftedShare is the percentage of the target's lines that must be versions of
// removed ones for all of them to go.
const driftedShare = 75

// removeDrifted removes lines of which the target has its own version, if
// upstream puts nothing in their place.
func removeDrifted(c *clash) *resolution {
	if len(filled(c.added())) > 0 || c.span != c.coreSpan() || len(c.changes) > 1 || c.openStart || c.openEnd {
		return nil
	}
	paired, sure := 0, false
	for i := c.span.Start; i < c.span.End; i++ {
		if j := c.site.pairs[i]; j != unpaired && !text.IsBlank(c.target.Lines[j]) {
			paired++
			sure = sure || c.equal(c.site.alignment, i) || c.site.base.Bag(i).Likeness(c.target.Bag(j)) >= nearCopy
		}
	}
	if (100*paired < driftedShare*len(filled(c.ours())) || !sure) && !c.startAlike() || c.Language.Depth(c.base()) != c.Language.Depth(c.ours()) {
		return nil
	}
	return c.replace(c.at, c.added(), note.Note{
		Kind: note.Tokens, Look: true, Text: "the removed lines differ from the ones that upstream removed",
	})
}

// sameStart is how many words make two lines in one place the same statement or key.
const sameStart = 2

// startAlike reports whether the target has, line for line and between the same
// neighbours, lines that start as upstream's do.
func (c *clash) startAlike() bool {
	return c.keepsNeighbours() && slices.EqualFunc(c.base(), c.ours(), func(theirs, ours string) bool {
		a, b := text.Words(theirs), text.Words(ours)
		n := min(sameStart, max(len(a)-1, 1), len(a))
		return len(b) >= n && slices.Equal(a[:n], b[:n])
	})
}
