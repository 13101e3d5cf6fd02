package rules

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/lang"
)

// A Rewrite turns added code into the target's idiom.
type Rewrite struct {
	Common
	Pattern
	Replace  string
	Imports  []string // import or include lines that the result needs; may use holes
	Look     bool     // the result needs a look
	Required bool     // the original cannot build on the target
	Examples []Example
}

// Kind returns "rewrite".
func (*Rewrite) Kind() string { return "rewrite" }

func (r *Rewrite) check() *keyError {
	return firstError(r.Pattern.check(r.language()),
		checkTemplates("replace", r.holes, r.Replace), checkTemplates("imports", r.holes, r.Imports...))
}

// An Output is an [Input] after rewriting.
type Output struct {
	Text   string
	Origin []int // for each line of Text, the line of Input.Text that it came from
	Hits   []Hit // by line
}

// Rewrite applies the rewrites in order, each to the result of those before.
// Only matches that touch added lines count, and other lines never change: a
// match that would change one is left as it is and asks for a look. So does a
// match of a rule with Since when the fix's release is unknown.
func (s *Set) Rewrite(in Input) Output {
	d := newDocument(in, lang.Of(in.Path))
	var hits []Hit
	for _, rule := range s.Rewrites {
		if rule.Covers(in.Path) {
			hits = append(hits, d.rewrite(rule)...)
		}
	}
	return Output{d.Text, d.origin, byLine(hits)}
}

// A rewriter applies one rule to a document.
type rewriter struct {
	doc  *document
	rule *Rewrite
	*stream
	hits []Hit
}

func (d *document) rewrite(rule *Rewrite) []Hit {
	s, matches, gaveUp := d.find(&rule.Common, &rule.Pattern)
	if len(matches) == 0 {
		return gaveUp
	}
	r := rewriter{doc: d, rule: rule, stream: s}
	d.apply(r.edits(nil, matches))
	return r.hits
}

// edits appends what the matches change, in order.
func (r *rewriter) edits(edits []edit, matches []match) []edit {
	for _, m := range matches {
		before := len(r.hits)
		if r.doc.concerns(r.stream, &r.rule.Pattern, m) {
			e, hit := r.replace(m)
			if hit.After == hit.Before && len(r.hits) == before {
				continue
			}
			kept := len(edits)
			if kept > 0 && r.doc.adjoin(edits[kept-1], e) {
				kept--
				e = r.doc.widenRemoval(edit{Span: Span{Start: edits[kept].Start, End: e.End}}, r.rule.In)
			}
			obstacle := r.obstacle(m, edits[:kept], e)
			if obstacle == "" {
				edits, r.hits = append(edits[:kept], e), append(r.hits, hit)
				continue
			}
			hit.After, hit.Look, hit.Imports, hit.DroppedComment = hit.Before, true, nil, ""
			hit.Why = strings.TrimPrefix(hit.Why+"; not rewritten, as "+obstacle, "; ")
			r.hits = append(r.hits[:before], hit)
			continue
		}
		for _, hole := range m.holes {
			edits = r.edits(edits, hole.inner)
		}
	}
	return edits
}

// obstacle says why an edit must not be made, or returns "".
func (r *rewriter) obstacle(m match, earlier []edit, e edit) string {
	switch {
	case r.rule.Since > 0 && r.doc.From == 0:
		return fmt.Sprintf("that holds only for fixes from release %d on, and --from is not given", r.rule.Since)
	case len(e.text) > maxGrowth*(e.Len()+len(r.rule.Replace)):
		return "the result would be too large"
	case r.spansDirective(m):
		return "it spans a preprocessor directive"
	case !r.doc.keepsOtherLines(earlier, e):
		return "that would change lines which the patch does not touch"
	}
	return ""
}

// maxGrowth bounds a replacement's size against its match's. A hole that is
// used twice doubles the text at each level of nested matches.
const maxGrowth = 100

func (r *rewriter) spansDirective(m match) bool {
	for at := m.tokens.Start + 1; at < m.tokens.End && r.language.Preprocessed && !r.prose; at++ {
		if r.text(at) == "#" && strings.Contains(r.gap(at), "\n") && !strings.Contains(r.rule.Match, "#") {
			return true
		}
	}
	return false
}

// replace returns the edit for a match, with the matches in its holes rewritten.
func (r *rewriter) replace(m match) (edit, Hit) {
	bytes, values := r.bytes(m.tokens), map[string]string{}
	used, _ := findHoles(r.rule.Replace)
	var kept []Span
	for _, hole := range m.holes {
		if _, seen := values[hole.name]; !seen && binds(used, hole.name) {
			values[hole.name] = splice(r.source, hole.bytes, r.edits(nil, hole.inner))
			kept = append(kept, hole.bytes)
		}
	}
	template := r.rule.Replace
	if strings.Contains(template, "\n") {
		template = strings.ReplaceAll(template, "\n", r.lineBreak(bytes.Start))
	}
	e := edit{bytes, fill(template, values)}
	hit := r.doc.hit(&r.rule.Common, r.stream, m)
	if !r.prose {
		e.text = r.keepStatement(m, r.keepLineBreaks(m, e.text))
		hit.DroppedComment = r.droppedComments(bytes, kept)
	}
	hit.After, hit.Look, hit.Required, hit.Imports = e.text, r.rule.Look, r.rule.Required, fillAll(r.rule.Imports, m.values(r.stream))
	if r.rule.Since > 0 && r.rule.Since == r.doc.From {
		hit.Why, hit.Look = hit.Why+fmt.Sprintf("; this fix is from %d itself, and may be older than that change", r.doc.From), true
	}
	if e.text == "" {
		e = r.doc.widenRemoval(e, r.rule.In)
	}
	return e, hit
}

func (r *rewriter) droppedComments(bytes Span, kept []Span) string {
	var dropped []string
	first, _ := slices.BinarySearchFunc(r.comments, bytes.Start, func(c lang.Token, start int) int { return c.Start - start })
	for _, comment := range r.comments[first:] {
		if comment.Start >= bytes.End {
			break
		}
		if !slices.ContainsFunc(kept, func(hole Span) bool { return hole.Start <= comment.Start && comment.Start < hole.End }) {
			dropped = append(dropped, comment.Text)
		}
	}
	return strings.Join(dropped, " ")
}
