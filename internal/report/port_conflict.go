package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"backport/internal/lang"
	"backport/internal/text"
)

// How much of a conflict is shown without --verbose.
const (
	foldFrom = 4  // equal lines in a row; fewer are shorter than their fold
	runShown = 12 // other lines of one kind in a row
	nearRows = 3  // on each side of a difference in a long conflict
	// minShared is the percentage of their tokens that two texts must share for
	// marks on the rest to help. Below it nearly everything would be marked.
	minShared = 40
)

const marked style = "1;7"

// A codeLine is a line of a conflict, escaped and without the common margin.
type codeLine struct {
	sign, code string      // sign is "-", "+", " " or, in the target, ""
	marks      []text.Span // of bytes
}

// A conflictRow has upstream's line, the target's, or both.
type conflictRow struct {
	wants, has *codeLine
	equal      bool
	folded     int // if set, the row stands for so many
}

// conflict sets upstream's change, whose lines start with their signs, beside
// the target's lines. It marks the tokens in which those differ from what
// upstream started with.
func (t *Terminal) conflict(wants, has []string, target string, shorten func([]conflictRow) []conflictRow) {
	left, right := []cell{{{faint, "patch wants"}}}, []cell{{{faint, target + " has"}}}
	for _, row := range shorten(conflictRows(codeLines(wants, true), codeLines(has, false))) {
		a, b := t.cellsOf(row, row.wants), t.cellsOf(row, row.has)
		height := max(len(a), len(b))
		left, right = slices.Concat(left, a, make([]cell, height-len(a))), slices.Concat(right, b, make([]cell, height-len(b)))
	}
	if len(has) == 0 {
		right = append(right[:1], cell{{faint, "(nothing)"}})
	}
	t.sideBySide(left, right)
}

func codeLines(lines []string, signed bool) []*codeLine {
	all, margin := make([]*codeLine, len(lines)), maxColumns
	for i, line := range lines {
		if all[i] = (&codeLine{}); signed && line != "" {
			all[i].sign, line = line[:1], line[1:]
		}
		if all[i].code = clip(Escape(text.Chomp(line))); !text.IsBlank(all[i].code) {
			margin = min(margin, len(text.Indent(all[i].code)))
		}
	}
	for _, line := range all {
		line.code = line.code[min(margin, len(line.code)):]
	}
	return all
}

// conflictRows puts each of upstream's old lines beside its counterpart.
func conflictRows(wants, has []*codeLine) (rows []conflictRow) {
	old := slices.DeleteFunc(slices.Clone(wants), func(line *codeLine) bool { return line.sign == "+" })
	briefs := func(lines []*codeLine) (all []string) {
		for _, line := range lines {
			all = append(all, text.Brief(line.code))
		}
		return all
	}
	edits := text.Diff(briefs(old), briefs(has))
	pairs := text.Pairs(edits, len(old))
	partners := slices.Clone(pairs)
	for _, edit := range edits {
		markDifferences(old[edit.Old.Start:edit.Old.End], has[edit.New.Start:edit.New.End])
		for k := range min(edit.Old.Len(), edit.New.Len()) {
			partners[edit.Old.Start+k] = edit.New.Start + k
		}
	}
	if len(old) == 0 { // an insertion has no counterpart
		for k := range max(len(wants), len(has)) {
			rows = append(rows, conflictRow{wants: lineAt(wants, k), has: lineAt(has, k)})
		}
		return rows
	}
	i, next := 0, 0 // in old and in has
	catchUp := func(to int) {
		for ; next < to; next++ {
			rows = append(rows, conflictRow{has: has[next]})
		}
	}
	for _, line := range wants {
		row := conflictRow{wants: line}
		if line.sign != "+" {
			if j := partners[i]; j >= 0 {
				catchUp(j)
				row.has, row.equal, next = has[j], pairs[i] >= 0, j+1
			}
			i++
		}
		if rows = append(rows, row); i == len(old) {
			catchUp(len(has))
		}
	}
	return rows
}

func lineAt(lines []*codeLine, i int) *codeLine {
	if i < len(lines) {
		return lines[i]
	}
	return nil
}

// markDifferences marks the tokens that only one of two versions has.
func markDifferences(a, b []*codeLine) {
	type located struct {
		line *codeLine
		at   text.Span
	}
	lex := func(lines []*codeLine) (places []located, texts []string) {
		for _, line := range lines {
			for _, token := range lang.Unknown.Lex(line.code) {
				places, texts = append(places, located{line, text.Span{Start: token.Start, End: token.End()}}), append(texts, token.Text)
			}
		}
		return places, texts
	}
	inA, textsA := lex(a)
	inB, textsB := lex(b)
	var differing []located
	shared := len(inA)
	for _, edit := range text.Diff(textsA, textsB) {
		differing = append(append(differing, inA[edit.Old.Start:edit.Old.End]...), inB[edit.New.Start:edit.New.End]...)
		shared -= edit.Old.Len()
	}
	if 100*shared < minShared*max(len(inA), len(inB)) {
		return
	}
	for _, token := range differing {
		token.line.marks = append(token.line.marks, token.at)
	}
}

// focused is fold, and also shortens a long conflict: first by the changes that
// are far from where the target differs, and then by its end.
func focused(rows []conflictRow) (kept []conflictRow) {
	if len(fold(rows)) <= maxRows {
		return fold(rows)
	}
	isNear := make([]bool, len(rows))
	for i, row := range rows {
		isAdded := row.wants != nil && row.wants.sign == "+"
		if isAdded && (i == 0 || isNear[i-1]) { // the lines that replace a difference
			isNear[i] = true
		}
		for k := max(i-nearRows, 0); !row.equal && !isAdded && k < min(i+1+nearRows, len(rows)); k++ {
			isNear[k] = true
		}
	}
	hasNear := slices.Contains(isNear, true)
	for start, end := 0, 0; start < len(rows); start = end {
		for end < len(rows) && isNear[end] == isNear[start] {
			end++
		}
		if len(kept) >= 2*maxRows {
			end = len(rows)
		} else if isNear[start] || !hasNear || end-start < foldFrom {
			run := fold(rows[start:end])
			if kept = append(kept, run[:min(len(run), 2*maxRows)]...); len(run) > 2*maxRows {
				return append(kept, conflictRow{wants: &codeLine{sign: " ", code: "(and more)"}})
			}
			continue
		}
		kept = append(kept, conflictRow{wants: &codeLine{sign: " "}, folded: end - start})
	}
	return kept
}

// fold shortens the long runs of rows of one kind. Of equal lines, those next
// to a difference stay.
func fold(rows []conflictRow) (kept []conflictRow) {
	kind := func(row conflictRow) [3]bool {
		return [3]bool{row.equal, row.wants != nil && row.wants.sign == "+", row.has == nil}
	}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && kind(rows[n]) == kind(rows[0]) {
			n++
		}
		head, tail := n, 0
		if rows[0].equal && n >= foldFrom {
			head, tail = 1, 1
		} else if n > runShown+1 {
			head = runShown
		}
		if kept = append(kept, rows[:head]...); head+tail < n {
			hidden := rows[head]
			hidden.folded = n - head - tail
			kept = append(append(kept, hidden), rows[n-tail:n]...)
		}
		rows = rows[n:]
	}
	return kept
}

// cellsOf returns one side of a row. Without colour, its marks take a second line.
func (t *Terminal) cellsOf(row conflictRow, line *codeLine) []cell {
	if line == nil {
		return nil
	}
	lead := ""
	if line.sign != "" {
		lead = line.sign + " "
	}
	if row.folded > 0 {
		kind := map[bool]string{true: "equal", false: "more"}[row.equal]
		return []cell{{{faint, fmt.Sprintf("%s(%s)", lead, count(row.folded, kind+" line"))}}}
	}
	colour := map[string]style{"-": red, "+": green}[line.sign]
	pieces, carets, done := cell{{colour, lead}}, strings.Repeat(" ", len(lead)), 0
	for _, mark := range line.marks {
		same, other := line.code[done:mark.Start], line.code[mark.Start:mark.End]
		pieces, done = append(pieces, styled{colour, same}, styled{marked, other}), mark.End
		carets += strings.Repeat(" ", utf8.RuneCountInString(same)) + strings.Repeat("^", utf8.RuneCountInString(other))
	}
	if pieces = append(pieces, styled{colour, line.code[done:]}); t.colour || len(line.marks) == 0 {
		return []cell{pieces}
	}
	return []cell{pieces, {{plain, carets}}}
}
