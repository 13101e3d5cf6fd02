package port

import (
	"slices"
	"sort"
	"strings"

	"backport/internal/audit"
	"backport/internal/lang"
	"backport/internal/merge"
	"backport/internal/precedent"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// A draft is a text file on its way to its final form. It knows which hunk
// wrote each line, and keeps its results' line numbers true through edits.
type draft struct {
	path         string
	language     *lang.Profile
	lines        []string  // each with an ending
	unended      bool      // the file's last line has none
	finalNewline *bool     // set if a hunk changes that
	owners       []*Result // for each line; nil where the patch did not write it
	results      []*Result
	original     string
	joined       string // the lines, if they have been joined since they last changed

	file       *lang.File // see fileOf
	old, new   *lang.File // upstream's whole file, if the patch has it
	merged     []merged
	precedents *precedent.Set
	repaired   bool
	audited    *audit.File
	parts      []*rejectedPart // to be marked at the end; their places move with the edits
}

// A merged is a hunk that was tried on a draft, and its result.
type merged struct {
	audit.Hunk
	result *Result
}

// An edit is a splice, and the result that its lines belong to.
type edit struct {
	merge.Splice
	owner *Result
}

func newDraft(name, content string) *draft {
	d := &draft{path: name, language: lang.Of(name), original: content, precedents: &precedent.Set{}}
	d.setText(content)
	d.owners = make([]*Result, len(d.lines))
	return d
}

func (d *draft) setText(content string) {
	d.lines, d.joined = text.Lines(content), content
	if n := len(d.lines); n > 0 {
		if d.unended = !strings.HasSuffix(content, "\n"); d.unended {
			ending := text.MissingEnding(d.lines[:n-1])
			d.lines[n-1], d.joined = d.lines[n-1]+ending, content+ending
		}
	}
}

// draftOf returns the draft of a staged file.
func (p *porter) draftOf(name string) *draft {
	if p.drafts[name] == nil {
		p.drafts[name] = newDraft(name, p.files.read(name).Data)
	}
	return p.drafts[name]
}

// stageDraft edits a draft and stages its text.
func (p *porter) stageDraft(d *draft, edits []edit) {
	if d.apply(edits); d.finalNewline != nil {
		d.unended, d.finalNewline = !*d.finalNewline, nil
	}
	p.files.write(d.path, &tree.File{Data: d.text(), Mode: p.files.read(d.path).Mode})
}

// fileOf returns a draft's text as it is now.
func (p *porter) fileOf(d *draft) *lang.File {
	if d.file == nil || d.file.Text != d.text() {
		d.file = p.library.Parse(d.path, d.text())
	}
	return d.file
}

func (d *draft) text() string {
	if d.joined == "" {
		d.joined = strings.Join(d.lines, "")
	}
	if n := len(d.lines); d.unended && n > 0 {
		if bare, ok := strings.CutSuffix(d.joined, text.MissingEnding(d.lines[:n-1])); ok {
			return bare
		}
		return strings.TrimSuffix(d.joined, "\n")
	}
	return d.joined
}

// ending returns the file's line ending.
func (d *draft) ending() string {
	if len(d.lines) > 0 && strings.HasSuffix(d.lines[0], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// withEndings returns lines with the file's ending.
func (d *draft) withEndings(lines []string) []string {
	ended := make([]string, len(lines))
	for i, line := range lines {
		ended[i] = text.Chomp(line) + d.ending()
	}
	return ended
}

// A needed is an import statement, and the result whose code needs it.
type needed struct {
	statement string
	owner     *Result
}

// addImports puts statements among the imports, unless the file has them.
func (d *draft) addImports(imports []needed) {
	if len(imports) == 0 {
		return
	}
	var statements []string
	for _, n := range imports {
		statements = append(statements, n.statement)
	}
	var edits []edit
	for line, lines := range lang.Parse(d.path, d.text()).ImportInsertions(statements, d.ending()) {
		edits = append(edits, edit{merge.Splice{At: text.Point(line), Lines: lines}, imports[0].owner})
	}
	d.apply(edits)
}

// own makes every line the work of one result, as in a new file.
func (d *draft) own(result *Result, upstreamPath string, library *lang.Library) {
	d.old, d.new = library.Parse(upstreamPath, ""), library.Parse(upstreamPath, d.original)
	d.owners, d.results, d.original = slices.Repeat([]*Result{result}, len(d.lines)), append(d.results, result), ""
}

// added returns the runs of lines that the patch wrote.
func (d *draft) added() []text.Span {
	var spans []text.Span
	for i, owner := range d.owners {
		if n := len(spans); owner != nil && n > 0 && spans[n-1].End == i {
			spans[n-1].End++
		} else if owner != nil {
			spans = append(spans, text.Span{Start: i, End: i + 1})
		}
	}
	return spans
}

// apply makes the edits. One that overlaps an earlier one is skipped.
func (d *draft) apply(edits []edit) {
	if len(edits) == 0 {
		return
	}
	slices.SortStableFunc(edits, func(a, b edit) int {
		return slices.Compare([]int{a.At.Start, a.At.End}, []int{b.At.Start, b.At.End})
	})
	lines, owners := make([]string, 0, len(d.lines)+4*len(edits)), make([]*Result, 0, len(d.lines)+4*len(edits))
	var moves []text.Edit
	done := 0
	for _, e := range edits {
		if e.At.Start < done {
			continue
		}
		lines, owners = append(lines, d.lines[done:e.At.Start]...), append(owners, d.owners[done:e.At.Start]...)
		start, old := len(lines), d.lines[e.At.Start:e.At.End]
		lines, owners = append(lines, e.Lines...), append(owners, slices.Repeat([]*Result{e.owner}, len(e.Lines))...)
		for i, j := range text.Pairs(text.Diff(old, e.Lines), len(old)) {
			if j >= 0 {
				owners[start+j] = d.owners[e.At.Start+i] // the line stays as it was
			}
		}
		moves, done = append(moves, text.Edit{Old: e.At, New: text.Span{Start: start, End: len(lines)}}), e.At.End
	}
	d.lines, d.owners, d.joined = append(lines, d.lines[done:]...), append(owners, d.owners[done:]...), ""
	d.renumber(func(line int) int {
		next := sort.Search(len(moves), func(k int) bool { return moves[k].Old.Start >= line })
		if next == 0 {
			return line
		}
		move := moves[next-1]
		if line < move.Old.End {
			return move.New.Start + min(line-move.Old.Start, max(move.New.Len()-1, 0))
		}
		return line + move.New.End - move.Old.End
	})
}

// hideMark takes a byte order mark that a patch does not show off the first
// line. It returns the function that puts it back, on whatever is first then.
func (d *draft) hideMark(file *patch.File) (restore func()) {
	const mark = text.ByteOrderMark
	shows := func(line patch.Line) bool { return strings.HasPrefix(line.Text, mark) }
	if !strings.HasPrefix(d.text(), mark) || slices.ContainsFunc(file.Hunks[0].Lines, shows) || file.Hunks[0].OldIndex() > 0 {
		return func() {}
	}
	d.lines[0], d.joined = d.lines[0][len(mark):], ""
	return func() {
		if len(d.lines) > 0 {
			d.lines[0], d.joined = mark+d.lines[0], ""
		}
	}
}

// renumber passes each line number of the results, counted from 0, through f.
func (d *draft) renumber(f func(line int) int) {
	move := func(line *int) {
		if *line > 0 {
			*line = f(*line-1) + 1
		}
	}
	for _, part := range d.parts {
		part.At = text.Span{Start: f(part.At.Start), End: f(part.At.End)}
	}
	for _, result := range d.results {
		move(&result.Line)
		for _, notes := range [][]Note{result.Notes, result.Warnings} {
			for i := range notes {
				move(&notes[i].Line)
			}
		}
	}
}

// rewritten replaces the text. origins holds each new line's old index.
func (d *draft) rewritten(content string, origins []int) {
	d.setText(content)
	owners := make([]*Result, len(d.lines))
	for i := range owners {
		owners[i] = d.owners[origins[i]]
	}
	d.owners = owners
	d.renumber(func(line int) int { return sort.SearchInts(origins, line) })
}

// ownerNear returns the result that wrote a line or, failing that, the nearest
// one that changed the file.
func (d *draft) ownerNear(line int) *Result {
	if line < len(d.owners) && d.owners[line] != nil {
		return d.owners[line]
	}
	if len(d.results) == 0 {
		return nil // the file only got a declaration for another's sake
	}
	distance := func(r *Result) int {
		if !r.changes() {
			return len(d.lines) + line
		}
		return max(r.Line-line, line-r.Line)
	}
	return slices.MinFunc(d.results, func(a, b *Result) int { return distance(a) - distance(b) })
}
