package conform

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
)

// judge audits the candidate's own files, so that it inherits none of the
// engine's mistakes, and applies the rules' warnings to them.
func (c *checker) judge(files []*file) {
	changed := only(files, func(f *file) bool { return f.opaque == "" && f.changed() && (f.have == nil || isText(f.have)) })
	for _, f := range changed {
		c.warn(f)
	}
	// Names cannot be judged in a part of a tree, or of a change.
	if c.Sketched || slices.ContainsFunc(files, func(f *file) bool { return f.opaque != "" && f.parse(nil).ResolvesNames() }) {
		return
	}
	works := make([]port.Work, len(changed))
	for i, f := range changed {
		works[i] = port.Work{Change: tree.Change{Path: f.path, Before: f.base, After: f.have}, Origin: f.origin, Entries: c.entriesOf(f)}
	}
	compared := len(c.report.Findings)
	for i, all := range port.Judge(c.Port, works) {
		f, notes := changed[i], only(all, func(n port.Note) bool { return n.Required })
		for _, n := range all {
			if !slices.ContainsFunc(notes, func(fault port.Note) bool { return fault.Line == n.Line }) { // a doubt, and no fault's sequel
				c.excuse(f, c.atLine(f, Item{Kind: Warning, Line: n.Line, Text: n.Text, About: n.Kind}, n.Name))
			}
		}
		if flaws := only(notes, func(n port.Note) bool { return n.Kind == note.Malformed }); len(flaws) > 0 {
			notes = flaws // the scopes, and so the names, mean nothing then
		}
		for _, n := range notes {
			if n.Kind == note.Malformed && tree.Same(f.want, f.have) && len(f.parse(f.start()).Outline().Flaws) > 0 && !c.portHas(n) {
				continue // the file was beyond the outline already, and has only upstream's own lines added
			}
			f.broken = append(f.broken, n)
			if cause := c.causeOfBreak(f, n, c.report.Findings[:compared]); cause != nil {
				if !slices.ContainsFunc(cause.Effects, func(effect string) bool { return strings.HasSuffix(effect, n.Text) }) {
					cause.Effects = append(cause.Effects, fmt.Sprintf("%s:%d: %s", f.path, n.Line, n.Text))
				}
			} else {
				c.find(f, c.atLine(f, Item{Kind: Broken, Line: n.Line, Text: n.Text}, n.Name))
			}
		}
	}
}

// causeOfBreak returns the finding that explains why the backport has a fault that
// the port has not: it lacks or alters a line with the name, or no other difference
// could. It returns nil for a fault that stands alone.
func (c *checker) causeOfBreak(f *file, n port.Note, findings []Item) *Item {
	if len(findings) == 0 || c.portHas(n) {
		return nil
	}
	mentions := func(l line) bool { return n.Name != "" && text.HasWord(l.text(), lastWord(n.Name)) }
	for i, item := range findings {
		isAtFault := slices.ContainsFunc(item.concerns, func(l line) bool { return l.file == f.parse(f.have) && l.index+1 == n.Line })
		if !isAtFault && item.Kind != Resolved && slices.ContainsFunc(item.concerns, mentions) {
			return &findings[i]
		}
	}
	if slices.ContainsFunc(f.results, func(r port.Result) bool { return r.Outcome == port.Rejected }) {
		return nil // the port says nothing of this file
	}
	own := only(findings, func(item Item) bool { return item.Path == f.path })
	switch {
	case len(own) == 1:
		return &findings[slices.IndexFunc(findings, func(item Item) bool { return item.Path == f.path })]
	case len(own) == 0 && !slices.ContainsFunc(findings, func(item Item) bool { return item.Path != findings[0].Path }):
		return &findings[0]
	}
	return nil
}

// lastWord returns the last part of a qualified name.
func lastWord(name string) string {
	if words := text.Words(name); len(words) > 0 {
		return words[len(words)-1]
	}
	return name
}

// portHas reports whether the engine finds the same fault in its own port.
func (c *checker) portHas(fault port.Note) bool {
	return slices.ContainsFunc(c.Plan.Results, func(result port.Result) bool {
		return slices.ContainsFunc(result.Warnings, func(n port.Note) bool {
			return n.Kind == fault.Kind && (n.Text == fault.Text || n.Name != "" && n.Name == fault.Name && n.User == fault.User)
		})
	})
}

// isJudgedAfresh reports whether a warning of the plan is of a kind that judge
// seeks in the candidate itself.
func (f *file) isJudgedAfresh(n port.Note) bool {
	if n.Kind == note.Duplicate { // only the engine can tell that a block lands beside its near copy
		return slices.ContainsFunc(f.broken, func(own port.Note) bool { return own.Kind == n.Kind })
	}
	return n.Kind == note.Build || n.Kind == note.LeftBehind || n.Kind == note.Malformed || n.Kind == note.Rule
}

// warn lists what the rules warn of in the lines that the candidate adds.
func (c *checker) warn(f *file) {
	for _, n := range port.RuleLooks(c.Port, tree.Change{Path: f.path, Before: f.start(), After: f.have}) {
		c.excuse(f, c.atLine(f, Item{Kind: Warning, Line: n.Line, Rule: n.Rule, Text: n.Text, About: n.Kind}, n.Wants))
	}
}

// atLine gives an item the backport's rows at its line, with a word marked.
func (c *checker) atLine(f *file, item Item, word string) Item {
	v := c.partiesOf(f).backport.view()
	if item.Line < 1 || item.Line > len(v.rowOf) {
		item.Line = 0
		return item
	}
	row := v.rowOf[item.Line-1]
	v.differs[row] = true
	if word != "" {
		if at := text.IndexWord(v.rows[row].Text, word, false); at >= 0 {
			v.marks[row] = []text.Span{{Start: at, End: at + len(word)}}
		}
	}
	item.Backport = v.show(text.One(row)).side()
	return item
}
