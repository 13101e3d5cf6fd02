package report

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"time"

	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/resolve"
	"backport/internal/text"
	"backport/patch"
)

// A Card is all that a person needs to settle an item.
type Card struct {
	Item          *resolve.Item
	Copies        []*resolve.Item
	Proposal      *resolve.Resolution
	Doubts        []port.Note // the audit's, of the proposal
	Number, Total int
	Target, Dir   string
}

// namedCopies is how many of an item's copies are named.
const namedCopies = 6

// Card prints upstream's change, the target's code and the proposal.
func (t *Terminal) Card(c Card) {
	it, target := c.Item, cmp.Or(c.Target, "target")
	t.Line("%s", styled{faint, fmt.Sprintf("(%d of %d)", c.Number, c.Total)})
	if it.State == resolve.Open {
		t.entry(c.Dir, it.Path, it.Line, outcomeStyles[port.Rejected], hunkLabel(*it.Result, 1, it.Reason))
	}
	t.looks(c.Dir, it, it.Looks, target)
	if len(c.Copies) > 0 {
		var names []string
		for _, other := range c.Copies {
			names = append(names, path.Base(other.Path))
		}
		t.Line("  %s", styled{cyan, "your answer also serves " + text.FirstFew(names, namedCopies)})
	}
	wants, has := it.Sides()
	if wants != nil {
		t.conflict(wants, has, target, focused)
	}
	switch written := it.Written(); {
	case wants != nil && it.Marking != nil && it.Marking.Merges():
		t.Line("  %s", styled{faint, "the rest of the hunk merges, and goes in unless you leave it out"})
	case it.State == resolve.Look && it.Hunk == 0 && it.Outcome != port.Dropped:
	case it.State == resolve.Look && len(written) > 0 && it.Outcome != port.Dropped && it.IsVerbatim():
		t.sideBySide(column{"written as", written, true}.cells())
	case it.State == resolve.Look && len(written) > 0 && it.Outcome != port.Dropped:
		t.sideBySide(diffColumn("patch wants", it.Hunks()), column{"written as", written, true}.cells())
	case wants == nil && len(it.Hunks()) > 0:
		t.sideBySide(diffColumn("patch wants", it.Hunks()))
	}
	if c.Proposal != nil && it.State == resolve.Open {
		t.proposal(it, *c.Proposal)
		for _, look := range c.Doubts {
			t.Line("  %s %s%s", styled{yellow, "but then:"}, lineLabel(look.Line), describe(look))
		}
	}
}

func (t *Terminal) looks(dir string, it *resolve.Item, looks []port.Note, target string) {
	for _, look := range looks {
		t.entry(dir, it.Path, cmp.Or(look.Line, it.Line), styled{yellow, "look"}, hunkLabel(*it.Result, 1, describe(look)))
		t.spellings(look, target)
	}
}

func (t *Terminal) proposal(it *resolve.Item, r resolve.Resolution) {
	how := r.How
	if !r.Time.IsZero() {
		how = fmt.Sprintf("as resolved on %s in %s, so look at it again", r.Time.Local().Format(time.DateOnly), path.Base(r.Path))
	}
	if effect := it.Effect(r); r.Choice == record.LeaveOut {
		t.Line("  %s leave it out (%s), %s", styled{bold, "proposal:"}, r.Reason, how)
	} else if len(effect) == 0 {
		t.Line("  %s the target's lines stay: %s", styled{bold, "proposal:"}, how)
	} else {
		t.Line("  %s %s", styled{bold, "proposal:"}, how)
		t.diff(effect, maxProposalRows)
	}
}

// maxProposalRows is how much of a proposal is shown; to edit it shows the rest.
const maxProposalRows = 60

// diff prints hunks, at most so many rows of them.
func (t *Terminal) diff(hunks []patch.Hunk, rows int) {
	lines := codeLines(signedLines(hunks), true)
	for _, line := range lines[:min(len(lines), rows)] {
		t.cells(append(cell{{plain, "    "}}, t.cellsOf(conflictRow{}, line)[0]...))
	}
	if len(lines) > rows {
		t.Line("    %s", styled{faint, "(" + count(len(lines)-rows, "more line") + "; d shows them)"})
	}
}

// Whole prints an item's hunks as upstream has them and, if there is a proposal,
// all that it changes.
func (t *Terminal) Whole(it *resolve.Item, proposal *resolve.Resolution) {
	t.Line("  %s", styled{bold, "upstream's change to " + it.Source})
	t.diff(it.Hunks(), math.MaxInt)
	if proposal != nil && it.State == resolve.Open {
		t.Line("  %s", styled{bold, "the proposal"})
		t.diff(it.Effect(*proposal), math.MaxInt)
	}
}

func signedLines(hunks []patch.Hunk) (lines []string) {
	for i, hunk := range hunks {
		if i > 0 {
			lines = append(lines, "@")
		}
		isEmpty := func(line patch.Line) bool { return line.Kind == patch.Context && text.IsBlank(line.Text) }
		for k, line := range hunk.Lines {
			if !isEmpty(line) || k > 0 && k < len(hunk.Lines)-1 {
				lines = append(lines, string(line.Kind)+text.Chomp(line.Text))
			}
		}
	}
	return lines
}

func diffColumn(title string, hunks []patch.Hunk) []cell {
	return column{title, signedLines(hunks), true}.cells()
}

// StepLooks prints what the audit found in a step.
func (t *Terminal) StepLooks(dir, target string, step *resolve.Step) {
	for _, made := range step.Made {
		t.looks(dir, made.Item, made.Decision.Looks, cmp.Or(target, "target"))
	}
}

// Step prints what became of the items of a step that is written. Items are the
// port's since then.
func (t *Terminal) Step(dir, target string, step *resolve.Step, items []*resolve.Item) {
	for _, it := range items {
		isIt := func(other *resolve.Item) bool { return other.Index == it.Index }
		isMade := slices.ContainsFunc(step.Made, func(made *resolve.Made) bool { return isIt(made.Item) })
		switch {
		case isMade && it.IsSettled():
			t.Settled(dir, it)
		case isMade:
			t.looks(dir, it, it.Looks, cmp.Or(target, "target"))
		case slices.ContainsFunc(step.Missed, isIt):
			t.entry(dir, it.Path, it.Line, styled{red, "open"}, hunkLabel(*it.Result, 1, "that resolution does not fit this copy"))
		}
	}
}

// Ask prints a question, and leaves the cursor after it.
func (t *Terminal) Ask(question string) { fmt.Fprint(t.out, Escape(question), " ") }

// ResolveValue returns what resolve --json prints: the items as they are now and,
// for each that has one, the lines of its proposal.
func ResolveValue(items []*resolve.Item, proposal func(*resolve.Item) (resolve.Resolution, bool)) any {
	now := nowOf(items)
	for i, it := range items {
		if r, ok := proposal(it); ok && it.State == resolve.Open {
			now.Items[i].Proposal, now.Items[i].Remembered = signedLines(it.Effect(r)), !r.Time.IsZero()
		}
	}
	return now
}
