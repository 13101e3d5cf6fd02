// Package conform compares a backport with its original.
//
// The engine's plan gives the files that the original should lead to. The
// candidate is applied to the same base exactly (candidate.go), and the two
// results are compared as text (compare.go). What differs is explained by a
// rule (rewrites.go) or by a hunk that the engine left out (pending.go), or
// else is a finding (findings.go). The candidate is then audited (broken.go), and
// findings of one cause are joined (causes.go). Each item shows excerpts of the
// three parties' own diffs (parties.go).
package conform

import (
	"cmp"
	"maps"
	"slices"

	"backport/internal/lang"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// A Request is everything that a report depends on.
type Request struct {
	Port      port.Request // of the original; its tree is the base
	Plan      *port.Plan   // what the engine made of Port
	Candidate []*patch.Patch
	Rooted    bool // the candidate's paths are known to start at the tree's root
	Sketched  bool // the tree is only the candidate's Sketch
}

// Check makes the report. It fails only if the tree cannot be read.
func Check(request Request) (*Report, error) {
	c := &checker{Request: request, files: map[string]*file{}, listings: map[*patch.File]*listing{}}
	c.Port.Library = cmp.Or(c.Port.Library, &lang.Library{})
	c.report = &Report{Target: request.Plan.Target, PlacementChecked: !request.Sketched, Findings: []Item{}, Explained: []Item{}}
	c.expect()
	c.applyCandidate()
	c.adoptWholeFiles()
	c.pairNewFiles()
	c.pairRenames()
	c.excuseStaleCopies()
	files := c.sorted()
	for _, f := range files {
		c.compareFile(f)
	}
	c.settlePending(files)
	c.reportGaps(files)
	c.judge(files)
	for _, f := range files {
		c.explain(f)
		if len(f.results) > 0 || f.changed() || f.isFlawed {
			c.report.Files++
		}
		if !tree.Same(f.base, f.have) {
			c.report.Changes = append(c.report.Changes, tree.Change{Path: f.path, Before: f.base, After: f.have})
		}
	}
	for _, items := range [][]Item{c.report.Findings, c.report.Explained} {
		slices.SortStableFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	}
	c.report.Findings = joinByCause(c.report.Findings)
	return c.report, c.err
}

// A checker holds one comparison. It keeps the first read error for the end.
type checker struct {
	Request
	files    map[string]*file
	listings map[*patch.File]*listing
	pending  []*pending
	report   *Report
	err      error
}

// A file is one path in its three versions, each nil where there is none.
type file struct {
	path             string
	library          *lang.Library
	base, want, have *tree.File // before; by the plan; by the candidate
	origin           *tree.File // what a new file was renamed from
	isFlawed         bool       // it has a finding
	results          []port.Result
	opaque           string // why have is unknown
	opaqueID         string // have's hash, if it is a binary file that has one
	settled          bool   // a finding on the whole file says all there is to say

	// Set by compareFile, for a text file that needs a closer look.
	wants, haves       []line
	gaps               []gap
	edits              []text.Edit       // see rawEdits
	kept               map[port.Note]int // the rewrites that the candidate did not make, each with a line of want
	parties            *parties          // see partiesOf
	broken             []port.Note       // what the audit finds in have
	baseKeys, haveKeys []string          // see hasVerbatim
	disputed           []int             // lines of want that a finding is about, in order
}

// changed reports whether the candidate changes the file.
func (f *file) changed() bool { return f.opaque != "" || !tree.Same(f.base, f.have) }

// start returns the version that the file's changes start from.
func (f *file) start() *tree.File { return cmp.Or(f.base, f.origin) }

// parse returns a version of the file, lexed no more than once.
func (f *file) parse(version *tree.File) *lang.File { return f.library.Parse(f.path, content(version)) }

func content(f *tree.File) string {
	if f == nil {
		return ""
	}
	return f.Data
}

// expect enters the plan.
func (c *checker) expect() {
	for _, change := range c.Plan.Changes {
		c.files[change.Path] = &file{path: change.Path, library: c.Port.Library, base: change.Before, want: change.After, have: change.Before}
	}
	for _, result := range c.Plan.Results {
		f := c.file(result.Path)
		f.results = append(f.results, result)
		if result.Outcome == port.Rejected || result.Outcome == port.Dropped {
			c.pending = append(c.pending, &pending{Result: result, entry: c.entryOf(result), home: f})
		}
	}
}

// file returns the file at a path, which starts out unchanged.
func (c *checker) file(path string) *file {
	if c.files[path] == nil {
		var base *tree.File
		if c.isFile(path) {
			var err error
			base, err = c.Port.Tree.Read(path)
			c.err = cmp.Or(c.err, err)
		}
		c.files[path] = &file{path: path, library: c.Port.Library, base: base, want: base, have: base}
	}
	return c.files[path]
}

func (c *checker) isFile(path string) bool {
	kind, _ := c.Port.Tree.Stat(path) // what cannot be reached is not there to change
	return kind == tree.Regular || kind == tree.Link
}

func (c *checker) sorted() []*file {
	return slices.SortedFunc(maps.Values(c.files), func(a, b *file) int { return cmp.Compare(a.path, b.path) })
}

// entryOf returns the part of the original that a result is about.
func (c *checker) entryOf(result port.Result) *patch.File {
	return c.Port.Patches[result.Fix].Files[result.File]
}

// hunksOf returns a result's hunk, or all those of its file.
func (c *checker) hunksOf(result port.Result) []patch.Hunk {
	return result.HunksIn(c.Port.Patches)
}

// find adds a finding in f.
func (c *checker) find(f *file, item Item) {
	f.isFlawed, item.Function = true, f.scopeAt(item.Line)
	c.report.Findings = append(c.report.Findings, f.locate(item))
}

// excuse adds an explained difference in f.
func (c *checker) excuse(f *file, item Item) {
	c.report.Explained = append(c.report.Explained, f.locate(item))
}

// scopeAt returns the name of the function around a line of the candidate, or
// else of its type or section.
func (f *file) scopeAt(line int) string {
	if line == 0 || f.have == nil || !isText(f.have) {
		return ""
	}
	scope := f.parse(f.have).Outline().ScopeAt(line - 1)
	if named := cmp.Or(scope.Enclosing(lang.Function), scope.Enclosing(lang.Class), scope.Enclosing(lang.Section)); named != nil {
		return cmp.Or(named.Name, named.Head)
	}
	return ""
}

func (f *file) locate(item Item) Item {
	if item.Path = f.path; item.Source == "" && len(f.results) > 0 {
		item.Source = f.results[0].Source
	}
	return item
}
