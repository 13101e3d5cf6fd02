package evolved

import (
	"slices"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/text"
)

// contextLines is how many lines on each side of a change help to place it.
const contextLines = 4

// A piece is one run of changed lines with its context, as it is with the change
// and as it would be without.
type piece struct {
	with, without []atom
	above, below  int // atoms of context, which both have
	line          int // of the change, on its hunk's old side
}

// piecesOf returns a hunk's changes to anything but spacing, and reports whether it
// also has one to nothing but spacing that carries meaning.
func piecesOf(h *change.Hunk) (pieces []piece, respaces bool) {
	before, after := atomsOf(h.Before), atomsOf(h.After)
	for _, edit := range h.Changes {
		if p := pieceOf(before, after, edit); p.changes(isAny) {
			pieces = append(pieces, p)
		} else if len(p.with) > p.above+p.below {
			old, now := text.Join(h.Before.Slice(edit.Old)), text.Join(h.After.Slice(edit.New))
			respaces = respaces || h.After.IndentMatters || !slices.Equal(lang.Texts(h.After.Profile.Code(old)), lang.Texts(h.After.Profile.Code(now)))
		}
	}
	return pieces, respaces
}

func pieceOf(before, after []atom, edit text.Edit) piece {
	above := on(after, text.Span{Start: edit.New.Start - contextLines, End: edit.New.Start})
	below := on(after, text.Span{Start: edit.New.End, End: edit.New.End + contextLines})
	removed, added := on(before, edit.Old), on(after, edit.New)
	p := piece{slices.Concat(above, added, below), slices.Concat(above, removed, below), len(above), len(below), edit.Old.Start}
	for _, e := range text.Diff(keysOf(removed), keysOf(added)) {
		for i := e.Old.Start; i < e.Old.End; i++ {
			p.without[p.above+i].own = true
		}
		for i := e.New.Start; i < e.New.End; i++ {
			p.with[p.above+i].own = true
		}
	}
	return p
}

func (p piece) changes(test func(atom) bool) bool {
	isChanged := func(a atom) bool { return a.own && test(a) }
	return slices.ContainsFunc(p.with, isChanged) || slices.ContainsFunc(p.without, isChanged)
}

func isAny(atom) bool { return true }

func isCode(a atom) bool { return a.kind != prose }

// A share is the weight of some atoms, and of those of them that the target has.
type share struct{ found, all int }

// reaches reports whether at least a percentage is found. Of no atoms, all are.
func (s share) reaches(percent int) bool { return 100*s.found >= percent*s.all }

func (s share) plus(other share) share { return share{s.found + other.found, s.all + other.all} }

// shareOf weighs the atoms that pass a test.
func (t *target) shareOf(atoms []atom, pairs []int, test func(atom) bool) (s share) {
	for i, a := range atoms {
		if !test(a) {
			continue
		}
		if s.all += t.weight(a); pairs[i] != unpaired {
			s.found += t.weight(a)
		}
	}
	return s
}

// The evidence is what a stretch of the target shows of one change.
type evidence struct {
	*target
	piece
	place alignment // of the piece with the change

	gained, lost share // of code, or of comments if it changes no code
	gainedProse  share
	newWords     share // those of gained that tell it from the code around it
	kept         share // all the code of the new lines
	above, below share
	oldContext   share // where the piece without the change fits best
	isApart      bool  // that is not at the place
	isOldClosed  bool  // and it is there unbroken, with more of its context
	lostWords    share // that only the old code has, and that are at the place in any order
	margin       int   // by which the change makes the piece fit its place better
}

// best aligns atoms with each of some stretches of the target, and keeps the best.
func (t *target) best(atoms []atom, bounds []text.Span) (found alignment, window text.Span) {
	for i, within := range bounds {
		w := t.window(atoms, within)
		if a := t.align(atoms, w); i == 0 || a.score > found.score {
			found, window = a, w
		}
	}
	return found, window
}

func (t *target) weigh(p piece, bounds []text.Span) *evidence {
	place, window := t.best(p.with, bounds)
	// Old code counts even where another change has found its own new code: a move that has not been made.
	anyOld := slices.Clone(p.without)
	for i := range anyOld {
		anyOld[i].own = false
	}
	rival, _ := t.best(anyOld, bounds)
	e := &evidence{target: t, piece: p, place: place, isApart: !rival.extent().Overlaps(place.extent())}
	old := rival
	if e.isApart {
		old = t.align(anyOld, window)
	}
	e.margin = place.score - old.score

	sides := func(atoms []atom, pairs []int) (above, below share) {
		end := len(atoms) - p.below
		return t.shareOf(atoms[:p.above], pairs, isAny), t.shareOf(atoms[end:], pairs[end:], isAny)
	}
	e.above, e.below = sides(p.with, place.pairs)
	oldAbove, oldBelow := sides(p.without, rival.pairs)
	e.oldContext, e.lostWords = oldAbove.plus(oldBelow), e.wordsLeft()
	e.isOldClosed = p.isClosed(rival.pairs) && oldAbove.reaches(enoughContext) && oldBelow.reaches(enoughContext) &&
		e.oldContext.found > e.above.plus(e.below).found
	end := len(p.with) - p.below
	e.kept = t.shareOf(p.with[p.above:end], place.pairs[p.above:], isCode)

	explained := map[int]bool{}
	for _, j := range place.pairs {
		explained[j] = true
	}
	left := slices.Clone(old.pairs)
	for i, j := range left {
		if j != unpaired && (explained[j] || t.atoms[j].own && !e.oldContext.reaches(enoughContext)) {
			left[i] = unpaired
		}
	}
	changesCode := p.changes(isCode)
	counts := func(a atom) bool { return a.own && isCode(a) == changesCode }
	e.gained, e.lost = t.shareOf(p.with, place.pairs, counts), t.shareOf(p.without, left, counts)
	oldCode := codeIn(p.without)
	e.newWords = t.shareOf(p.with, place.pairs, func(a atom) bool { return counts(a) && a.isWord() && !oldCode[a.text] })
	e.gainedProse = t.shareOf(p.with, place.pairs, func(a atom) bool { return a.own && !isCode(a) })
	return e
}

func codeIn(atoms []atom) map[string]bool {
	texts := map[string]bool{}
	for _, a := range atoms {
		texts[a.text] = texts[a.text] || isCode(a)
	}
	return texts
}

// wordsLeft weighs the words that only the old code has, by whether the target has
// them at the place. They show an older or a reordered form of that code.
func (e *evidence) wordsLeft() (s share) {
	above, below := alignment{pairs: e.place.pairs[:e.piece.above]}.extent(), alignment{pairs: e.place.pairs[len(e.with)-e.piece.below:]}.extent()
	at := e.place.extent()
	if above.Len() > 0 {
		at.Start = above.End
	}
	if below.Len() > 0 {
		at.End = below.Start
	}
	known, there := codeIn(e.with), codeIn(e.atoms[at.Start:at.End])
	for _, a := range e.without {
		if a.own && a.isWord() && isCode(a) && !known[a.text] {
			if known[a.text], s.all = true, s.all+e.weight(a); there[a.text] {
				s.found += e.weight(a)
			}
		}
	}
	return s
}

// A verdict is what the evidence says of a change.
type verdict int

const (
	found   verdict = iota
	gone            // neither its old code nor its new, nor their context, is there
	unclear         // there is other code in its place
	lacking         // the old code is there, or less than the new
)

// The thresholds of a verdict. Those of shares are percentages.
const (
	enoughGained    = 60 // of the code that a change adds
	enoughExplained = 35 // likewise, if the comment that it adds is there
	enoughNewWords  = 50 // of the words that it brings; a sibling line has the others
	enoughOfATest   = 80 // likewise, for a test that has lost a line or two
	mostlyThere     = 85 // of a comment, or of a block that has moved
	stillThere      = 35 // of the code that it removes
	enoughContext   = 30 // to say that a place is the change's
	// distinct is the weight, about that of two full lines, from which text is
	// unlikely to be in a file by chance.
	distinct = 80
)

// A setting is what is known of a change besides its text.
type setting struct {
	inOwnScope bool // the evidence is from the function that it is in
	isAside    bool // see Part
	isAllProse bool // the fix changes only comments, which may then speak to a tool
}

func (e *evidence) verdict(s setting) verdict {
	context := e.above.plus(e.below)
	isPlaced, isOldPlaced := context.reaches(enoughContext), e.oldContext.reaches(enoughContext)
	for _, side := range []share{e.above, e.below} { // within one function, one side will do
		isPlaced = isPlaced || s.inOwnScope && side.found >= leastProof && side.reaches(mostlyThere)
	}
	hasMoved := e.gained.found >= distinct && e.gained.reaches(mostlyThere)
	isExplained := e.gainedProse.found >= distinct && e.gainedProse.reaches(mostlyThere)
	oldFitsElsewhere := e.isApart && isOldPlaced && e.oldContext.found >= context.found
	switch {
	case e.lost.all > 0 && e.lost.reaches(stillThere) && (isOldPlaced || s.inOwnScope || e.lost.found > 2*rareWeight):
		return lacking
	case e.isOldClosed && (e.isApart && s.inOwnScope || !e.isApart && !hasMoved):
		return lacking
	case !isPlaced && !isOldPlaced && !hasMoved:
		return gone
	case e.gained.all == 0:
		return e.removalVerdict(oldFitsElsewhere)
	case e.margin <= 0, e.lostWords.all > 0 && e.lostWords.reaches(mostlyThere), !e.newWords.reaches(enoughNewWords):
		return unclear
	case !e.gained.reaches(enoughGained) && (!isExplained || !e.gained.reaches(enoughExplained)):
		return unclear
	case !hasMoved && (oldFitsElsewhere || !isPlaced && !s.inOwnScope):
		return unclear
	case e.isWeaker(isCode) && (!s.isAside || !e.gained.reaches(enoughOfATest)), s.isAllProse && e.isWeaker(isAny):
		return unclear
	}
	return found
}

// removalVerdict is for a change that adds nothing, and whose old code is not at its place.
func (e *evidence) removalVerdict(oldFitsElsewhere bool) verdict {
	switch {
	case oldFitsElsewhere, e.margin < 0 && !e.isClosed(e.place.pairs), e.lostWords.found > 0:
		return lacking
	case e.above.reaches(enoughContext) && e.below.reaches(enoughContext) && e.kept.found == e.kept.all:
		return found
	}
	return gone
}

// isClosed reports whether an alignment of either side is unbroken, from the context
// above to that below.
func (p piece) isClosed(pairs []int) bool {
	if p.above == 0 || p.below == 0 {
		return false
	}
	run := pairs[p.above-1 : len(pairs)-p.below+1]
	return !slices.Contains(run, unpaired) && run[len(run)-1]-run[0] == len(run)-1
}

// decides holds the operators and words by which code decides something.
var decides = []string{"&&", "||", "!", "<", ">", "<=", ">=", "==", "!=", "and", "or", "not", "if", "return", "goto", "break", "continue", "throw", "raise"}

// isWeaker reports whether the target may have an earlier or a lesser form of the
// change. Code that was changed later has more, or something else. It does not
// just lack a statement or a condition, or compare otherwise.
func (e *evidence) isWeaker(counts func(atom) bool) bool {
	pairs := e.place.pairs
	for start := 0; start < len(pairs); start++ {
		end := start
		for end < len(pairs) && pairs[end] == unpaired {
			end++
		}
		missing := slices.DeleteFunc(slices.Clone(e.with[start:end]), func(a atom) bool { return !a.own || !counts(a) })
		if len(missing) > 0 && isWeakened(missing, e.instead(start, end, counts)) {
			return true
		}
		start = end
	}
	return false
}

// instead returns the code that the target has for a run of unpaired atoms. If
// the run is at an end of the piece, that is the rest of a line.
func (e *evidence) instead(start, end int, counts func(atom) bool) []atom {
	var from, to int
	switch pairs := e.place.pairs; {
	case start > 0 && end < len(pairs):
		from, to = pairs[start-1]+1, pairs[end]
	case start > 0:
		from, to = pairs[start-1]+1, indexOf(e.atoms, e.atoms[pairs[start-1]].line+1)
	case end < len(pairs):
		from, to = indexOf(e.atoms, e.atoms[pairs[end]].line), pairs[end]
	}
	return slices.DeleteFunc(slices.Clone(e.atoms[from:to]), func(a atom) bool { return !counts(a) })
}

func isWeakened(missing, instead []atom) bool {
	count := func(atoms []atom, test func(atom) bool) int {
		return len(atoms) - len(slices.DeleteFunc(slices.Clone(atoms), test))
	}
	isWord := atom.isWord
	isDecision := func(a atom) bool { return a.kind < quoted && slices.Contains(decides, a.text) }
	isCall := slices.ContainsFunc(missing, isWord) && slices.ContainsFunc(missing, func(a atom) bool { return a.text == "(" })
	words := count(missing, isWord)
	switch {
	case len(instead) == 0:
		return words > 1 || words == 0 && missing[0].kind == quoted || isCall || count(missing, isDecision) > 0
	case len(missing) == 1 && len(instead) == 1:
		return words == 0 || missing[0].kind == word && missing[0].text[0] <= '9'
	}
	// What stands in for much code must be of some size itself.
	return words > 2*count(instead, isWord)+2 || count(missing, isDecision) > 0 && len(instead) < len(missing)/2
}

// claim marks what the change adds in the target, and returns its first line there.
func (e *evidence) claim() (line int) {
	line = -1
	for i, j := range slices.Backward(e.place.pairs) {
		if j == unpaired {
			continue
		}
		if e.atoms[j].own = e.atoms[j].own || e.with[i].own; i >= e.piece.above || line < 0 {
			line = e.atoms[j].line
		}
	}
	return line
}
