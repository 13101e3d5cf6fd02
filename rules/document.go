package rules

import (
	"slices"
	"sort"
	"strings"

	"backport/internal/lang"
)

// nearLines is how far from the added lines a pattern's words may lie.
const nearLines = 10

// An Input is a file of the target with a patch merged into it.
type Input struct {
	Path, Text string
	Added      []Span // the lines that the patch added, sorted
	Tree       Tree   // nil is a tree with no files
	From       int    // the release that the fix comes from; 0 if unknown
}

// A document is an input as rewrites change it. It is lexed only on demand.
type document struct {
	Input
	language   *lang.Profile
	file       *lang.File // of Text; nil until a stream needs it
	assumeTree bool       // take conditions on the tree as met, for examples
	starts     []int      // the offset of each line, and of the end
	origin     []int      // for each line, the input's line that it came from
	added      []bool     // by line of the input
	addedUpTo  []int      // for each line, how many added lines precede it
	near       []string
	streams    map[Scope]*stream
	lookedUp   map[lookup]bool
}

type lookup struct {
	pattern *Pattern
	word    string
}

func newDocument(in Input, language *lang.Profile) *document {
	lines := strings.Count(in.Text, "\n")
	if !strings.HasSuffix(in.Text, "\n") && in.Text != "" {
		lines++
	}
	d := &document{Input: in, language: language, added: make([]bool, lines), lookedUp: map[lookup]bool{}}
	origin := make([]int, lines)
	for i := range origin {
		origin[i] = i
	}
	for _, span := range in.Added {
		for i := max(span.Start, 0); i < min(span.End, lines); i++ {
			d.added[i] = true
		}
	}
	d.setText(in.Text, origin)
	return d
}

func (d *document) setText(source string, origin []int) {
	d.Text, d.origin, d.near, d.file, d.streams = source, origin, nil, nil, map[Scope]*stream{}
	d.starts, d.addedUpTo = make([]int, 1, len(origin)+1), make([]int, 1, len(origin)+1)
	var windows []Span
	for line := range strings.Lines(source) {
		i := len(d.starts) - 1
		d.starts, d.addedUpTo = append(d.starts, d.starts[i]+len(line)), append(d.addedUpTo, d.addedUpTo[i])
		if !d.added[origin[i]] {
			continue
		}
		d.addedUpTo[i+1]++
		if n := len(windows); n == 0 || windows[n-1].End < i-nearLines {
			windows = append(windows, Span{Start: max(i-nearLines, 0)})
		}
		windows[len(windows)-1].End = min(i+1+nearLines, len(origin))
	}
	for _, window := range windows {
		d.near = append(d.near, d.lines(window))
	}
}

func (d *document) lines(lines Span) string { return d.Text[d.starts[lines.Start]:d.starts[lines.End]] }

func (d *document) lineAt(offset int) int { return sort.SearchInts(d.starts, offset+1) - 1 }

// linesOf returns the lines that a run of bytes lies on.
func (d *document) linesOf(bytes Span) Span {
	return Span{Start: d.lineAt(bytes.Start), End: d.lineAt(max(bytes.Start, bytes.End-1)) + 1}
}

func (d *document) countAdded(lines Span) int {
	return d.addedUpTo[lines.End] - d.addedUpTo[lines.Start]
}

// firstAdded returns the input's line for the first added line from line on.
func (d *document) firstAdded(line int) int {
	return d.origin[sort.SearchInts(d.addedUpTo, d.addedUpTo[line]+1)-1]
}

// find returns the matches of a rule anywhere in the text, or none if no match
// can touch an added line. If the search met a limit, it returns a hit that
// says so.
func (d *document) find(rule *Common, p *Pattern) (s *stream, matches []match, gaveUp []Hit) {
	if d.From != 0 && d.From < p.Since || !slices.ContainsFunc(d.near, p.mayOccurIn) {
		return nil, nil, nil
	}
	if s = d.streams[p.In]; s == nil {
		if d.file == nil {
			d.file = d.language.Parse(d.Text)
		}
		s = newStream(d.file, p.In)
		d.streams[p.In] = s
	}
	matches, complete := p.find(s)
	if !complete {
		why := "not checked: the code nests too deeply or repeats too much for this rule's pattern"
		gaveUp = []Hit{{Rule: rule.Name, Why: why, Line: d.firstAdded(0), Look: true}}
	}
	return s, matches, gaveUp
}

// concerns reports whether a match touches an added line, in a tree for which
// its rule holds.
func (d *document) concerns(s *stream, p *Pattern, m match) bool {
	if d.countAdded(d.linesOf(s.bytes(m.tokens))) == 0 {
		return false
	}
	if d.assumeTree || len(p.IfExists)+len(p.UnlessExists)+len(p.UnlessWordIn) == 0 {
		return true
	}
	values := m.values(s)
	exists := func(path string) bool { return d.Tree != nil && isInside(path) && d.Tree.Exists(path) }
	return !slices.ContainsFunc(fillAll(p.IfExists, values), func(path string) bool { return !exists(path) }) &&
		!slices.ContainsFunc(fillAll(p.UnlessExists, values), exists) &&
		!d.treeHasWord(p, fill(p.UnlessWord, values))
}

func (d *document) treeHasWord(p *Pattern, word string) bool {
	found, asked := d.lookedUp[lookup{p, word}]
	if !asked && d.Tree != nil && word != "" {
		found = slices.ContainsFunc(p.UnlessWordIn, func(path string) bool { return literal{word, true, true}.occursIn(d.Tree.Content(path)) })
		d.lookedUp[lookup{p, word}] = found
	}
	return found
}

// values returns the text that each hole took where it first stands.
func (m match) values(s *stream) map[string]string {
	values := make(map[string]string, len(m.holes))
	for _, hole := range slices.Backward(m.holes) {
		values[hole.name] = s.slice(hole.bytes)
	}
	return values
}

// hit describes a match that touches an added line, as yet unchanged.
func (d *document) hit(rule *Common, s *stream, m match) Hit {
	bytes := s.bytes(m.tokens)
	return Hit{Rule: rule.Name, Why: rule.Why, Line: d.firstAdded(d.lineAt(bytes.Start)), Before: s.slice(bytes), After: s.slice(bytes)}
}
