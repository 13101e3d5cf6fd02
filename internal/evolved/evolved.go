// Package evolved recognises a fix that a tree took long ago and has changed since,
// so that its hunks no longer merge.
//
// Each run of changed lines is aligned with the target word by word, once as it is
// with the change and once as it would be without, in its own function if the
// target has that. The fix is there only if every change to code is, and if what is
// found of it is too much to be chance. To miss a fix costs a person some minutes;
// to find one that is absent loses it. So whatever is in doubt counts as absent.
package evolved

import (
	"slices"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/text"
)

// A Part is one hunk of a fix, and what merging made of it.
type Part struct {
	*change.Hunk
	Upstream *lang.File // the whole file that it was made on, or nil
	File     *lang.File // the target's, before the port; empty if there is none
	// Others returns the files to which its code may have moved.
	Others func() []*lang.File

	Known   bool // the target has it as it is
	Merges  bool // it could go in
	IsAside bool // it is of a test or a document, and the fix works without it
}

// A State is what the target has of a part. A later one outweighs an earlier.
type State int

// The states.
const (
	There   State = iota // all of it, perhaps changed since
	Unfound              // not all of it, and it is of a test or a document, or changes only comments
	Gone                 // not the code that it changes, in its old form or its new
)

// A Finding is the state of a part, and its place.
type Finding struct {
	State State
	File  *lang.File
	Line  int // from 0; -1 if nothing of it is found
}

// leastProof is the weight, about that of a line, of the new code that must be
// found in all, or half that if it is in several hunks. Removed code proves
// nothing, as an older tree may lack it too.
const leastProof = 30

// A judge holds what is known of a fix so far.
type judge struct {
	looksElsewhere bool // in other files than a part's own
	targets        map[*lang.File]*target
	top            rank // of the fix's changes; those of this rank are vital
	proof          int  // the weight of the new text that is found
	// The hunks with a vital change that are there, and that are gone.
	there, gone int
}

// A rank says how much a change matters to a fix.
type rank int

const (
	commentRank rank = iota
	asideRank
	codeRank
)

func rankOf(part Part, p piece) rank {
	switch {
	case !p.changes(isCode):
		return commentRank
	case part.IsAside:
		return asideRank
	}
	return codeRank
}

// Judge returns a finding for each part, or nil unless the target has the fix.
func Judge(parts []Part) []Finding {
	j := &judge{}
	findings := j.all(parts)
	if findings != nil && j.there > 0 && j.gone > 0 { // only now are other files worth their cost
		j = &judge{looksElsewhere: true}
		findings = j.all(parts)
	}
	if j.there == 0 || j.proof*min(j.there, 2) < leastProof || j.gone > 0 && (j.gone > j.there || j.proof < distinct) {
		return nil
	}
	return findings
}

// all judges each part. It returns nil as soon as the target may lack one.
func (j *judge) all(parts []Part) []Finding {
	j.targets = map[*lang.File]*target{}
	pieces := make([][]piece, len(parts))
	for i, part := range parts {
		var respaces bool
		if pieces[i], respaces = piecesOf(part.Hunk); respaces && !part.Known && !part.IsAside {
			return nil // atoms do not show it
		}
		for _, p := range pieces[i] {
			j.top = max(j.top, rankOf(part, p))
		}
	}
	findings := make([]Finding, len(parts))
	// Those that are known claim their text first. Those that merge are the likeliest to be absent.
	for _, turn := range []func(Part) bool{
		func(p Part) bool { return p.Known },
		func(p Part) bool { return !p.Known && p.Merges },
		func(p Part) bool { return !p.Known && !p.Merges },
	} {
		for i, part := range parts {
			if !turn(part) {
				continue
			}
			var ok bool
			if findings[i], ok = j.part(part, pieces[i]); !ok {
				return nil
			}
		}
	}
	return findings
}

// part judges a hunk. It reports false if the target may lack it.
func (j *judge) part(part Part, pieces []piece) (Finding, bool) {
	finding := Finding{File: part.File, Line: -1}
	hasVital := false
	for _, p := range pieces {
		isVital := rankOf(part, p) == j.top
		hasVital = hasVital || isVital
		switch e, v := j.seek(part, p); {
		case v == found && part.Merges && isVital && e.gained.all == 0:
			return finding, false // merging has found the code that it removes
		case v == found:
			if line := e.claim(); finding.Line < 0 {
				finding.File, finding.Line = e.file, line
			}
			if j.proof += e.gained.found; p.changes(isCode) {
				j.proof += e.gainedProse.found
			}
		case part.Known:
		case v == lacking, part.Merges && (isVital || v == gone || !e.gained.reaches(enoughExplained)), isVital && v == unclear:
			return finding, false
		case isVital:
			finding.State = Gone
		case p.changes(isCode) || !slices.ContainsFunc(pieces, func(p piece) bool { return p.changes(isCode) }):
			finding.State = max(finding.State, Unfound)
		}
	}
	switch {
	case finding.State == Gone:
		j.gone++
	case hasVital:
		j.there++
	}
	return finding, true
}

// seek looks for a change in its function, then in its file, then in other files.
// It goes on only while the code that it changes is not found.
func (j *judge) seek(part Part, p piece) (*evidence, verdict) {
	t := j.targetOf(part.File)
	function := part.FunctionAt(part.Upstream, p.line)
	var own *evidence
	if homes := t.functions(function); homes != nil {
		own = t.weigh(p, homes)
		if v := own.verdict(setting{true, part.IsAside, j.top == commentRank}); v == found || v == lacking || v == gone && own.gained.all == 0 {
			return own, v
		}
	}
	e := t.weigh(p, t.whole())
	v := e.verdict(setting{false, part.IsAside, j.top == commentRank})
	// With its function still there, only a sizeable block shows that it has moved out.
	if own != nil && (v != found || e.gained.found < distinct || own.above.reaches(mostlyThere) && own.below.reaches(mostlyThere)) {
		return own, unclear
	}
	if v != gone || part.Known || part.IsAside || !j.looksElsewhere {
		return e, v
	}
	for _, other := range part.Others() {
		t := j.targetOf(other)
		there := t.weigh(p, t.whole())
		if w := there.verdict(setting{isAllProse: j.top == commentRank}); w > gone {
			return there, w
		} else if w == found && v == gone {
			e, v = there, found
		}
	}
	return e, v
}

func (j *judge) targetOf(f *lang.File) *target {
	if j.targets[f] == nil {
		j.targets[f] = newTarget(f)
	}
	return j.targets[f]
}

func (t *target) whole() []text.Span { return []text.Span{{End: len(t.atoms)}} }

// functions returns the atoms of the target's functions of a name, with some context.
func (t *target) functions(name string) (spans []text.Span) {
	if name == "" {
		return nil
	}
	for _, s := range t.file.Outline().Scopes {
		if s.Kind == lang.Function && s.Name == name {
			spans = append(spans, text.Span{Start: indexOf(t.atoms, s.Lines.Start-contextLines), End: indexOf(t.atoms, s.Lines.End+contextLines)})
		}
	}
	return spans
}
