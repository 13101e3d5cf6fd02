package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// An element is a tag at the start of a line, with the more deeply indented
// lines after it and its end tag.
type element struct {
	*lang.File
	text.Span
}

func (e element) opening() string { return e.Key(e.Start) }

// identity is what makes an element the same on both sides: its attributes, or
// if it has none, its text.
func (e element) identity() string {
	if tag, _, _ := strings.Cut(e.opening(), ">"); strings.Contains(tag, `="`) {
		return tag
	}
	return e.text()
}

func (e element) text() string { return strings.Join(e.Keys(e.Span), " ") }

// copies counts the children that have the same text as other.
func (e element) copies(other element) int {
	wanted := other.text()
	return len(slices.DeleteFunc(e.children(), func(child element) bool { return child.Span.Len() != other.Span.Len() || child.text() != wanted }))
}

func (e element) isBlock() bool { return e.Span.Len() > 1 && strings.HasPrefix(e.Key(e.End-1), "</") }

func (e element) inside() element {
	return element{e.File, text.Span{Start: e.Start + 1, End: e.End - 1}}
}

// mentions reports whether some line of e is this one, however it is spaced.
func (e element) mentions(line string) bool {
	tight := func(s string) string { return strings.ReplaceAll(s, " ", "") }
	return slices.ContainsFunc(e.Keys(e.Span), func(key string) bool { return tight(key) == tight(line) })
}

// children returns the elements at the top level of a stretch.
func (e element) children() []element {
	var found []element
	for i := e.Start; i < e.End; i++ {
		if !strings.HasPrefix(e.Key(i), "<") || strings.HasPrefix(e.Key(i), "</") {
			continue
		}
		if start := i; strings.HasPrefix(e.Key(i), "<!--") {
			for i+1 < e.End && !strings.Contains(e.Key(i), "-->") {
				i++
			}
			found = append(found, element{e.File, text.Span{Start: start, End: i + 1}})
			continue
		}
		indent, end := len(text.Indent(e.Lines[i])), i+1
		for end < e.End && (e.Key(end) == "" || len(text.Indent(e.Lines[end])) > indent) {
			end++
		}
		if end < e.End && strings.HasPrefix(e.Key(end), "</") && len(text.Indent(e.Lines[end])) == indent {
			found, i = append(found, element{e.File, text.Span{Start: i, End: end + 1}}), end
		} else {
			found = append(found, element{e.File, text.One(i)})
		}
	}
	return found
}

// mergeElements inserts whole XML elements under the target's counterpart of
// their parent, and makes the parents that it lacks. Runs of end tags look the
// same everywhere, so in such files context alone often misleads.
func mergeElements(c *clash) *resolution {
	if !c.Language.Elements || c.whole == nil || len(c.changes) > 1 || len(c.removed()) > 0 {
		return nil
	}
	fresh := c.Language.Fragment(c.added())
	added := element{fresh, fresh.All()}
	if elements := added.children(); len(elements) == 0 || elements[0].Start > 0 || elements[len(elements)-1].End < added.End {
		return nil
	}
	line := c.hunk.OldIndex() + c.core().Old.Start
	theirs, ours := element{c.whole.base, c.whole.base.All()}, element{c.target, c.target.All()}
	var lines []string
	for {
		siblings := theirs.children()
		at := slices.IndexFunc(siblings, func(e element) bool { return e.Start < line && line < e.End })
		if at < 0 {
			break
		}
		if match, ok := counterpart(siblings, at, ours); ok {
			theirs, ours = siblings[at].inside(), match.inside()
			continue
		}
		if ours.Span == c.target.All() || !strings.Contains(siblings[at].opening(), `="`) || ours.mentions(siblings[at].opening()) {
			return nil // nothing says that the parent is missing
		}
		lines, line = wrap(siblings[at], line, added.Lines), siblings[at].Start
		break
	}
	if lines == nil {
		added, ours = unwrap(added, ours)
		lines = added.Slice(added.Span)
	}
	place, present := placeAmong(theirs, line, added, ours)
	if present {
		return &resolution{}
	}
	if len(lines) == fresh.Len() && c.site != nil && ours.Start <= c.at.Start && c.at.End <= ours.End && (c.untouched() || c.at == text.Point(place)) {
		return nil // the context agrees
	}
	n := note.Note{Kind: note.Element, Text: "the context differs, so the element is placed by its parents and siblings"}
	if len(lines) > fresh.Len() {
		n.Text, n.Look = "the target lacks the element's parents, so they are added with it", true
	} else if !isBetweenKnown(theirs, line, ours, place) {
		n.Text, n.Look = "the element goes under the same parents as upstream, but among other siblings", true
	}
	return c.write(text.Point(place), lines, n)
}

// isBetweenKnown reports whether a place has upstream's own neighbour on one
// side: the same sibling, or the same end of the parent.
func isBetweenKnown(theirs element, line int, ours element, place int) bool {
	neighbours := func(parent element, at int) (before, after string) {
		for _, child := range slices.Backward(parent.children()) {
			if child.Start < at {
				return child.identity(), after
			}
			after = child.identity()
		}
		return "", after
	}
	theirBefore, theirAfter := neighbours(theirs, line)
	ourBefore, ourAfter := neighbours(ours, place)
	return theirBefore == ourBefore || theirAfter == ourAfter
}

// counterpart returns the block among ours that stands for siblings[at]. That
// is the one that opens the same way or, if the target opens none so, the one
// of the same rank among those that open alike and that the other side lacks.
func counterpart(siblings []element, at int, ours element) (element, bool) {
	wanted := siblings[at]
	exact := len(ours.Find(wanted.opening())) > 0
	peers := func(elements []element, other *lang.File) []element {
		return slices.DeleteFunc(slices.Clone(elements), func(e element) bool {
			if !e.isBlock() || exact {
				return !e.isBlock() || e.opening() != wanted.opening()
			}
			return len(other.Find(e.opening())) > 0 || wanted.Bag(wanted.Start).Likeness(e.Bag(e.Start)) < lang.Alike
		})
	}
	candidates, rank := peers(ours.children(), wanted.File), len(peers(siblings[:at], ours.File))
	if rank >= len(candidates) || exact && len(candidates) != len(peers(siblings, ours.File)) {
		return element{}, false
	}
	return candidates[rank], true
}

// wrap puts lines inside copies of the tags that enclose upstream's line.
func wrap(parent element, line int, lines []string) []string {
	for _, child := range parent.inside().children() {
		if child.Start < line && line < child.End {
			lines = wrap(child, line, lines)
		}
	}
	return slices.Concat(parent.Lines[parent.Start:parent.Start+1], lines, parent.Lines[parent.End-1:parent.End])
}

// unwrap leaves out the added parents that the target has already.
func unwrap(added, ours element) (element, element) {
	for {
		outer := added.children()
		if len(outer) != 1 || !outer[0].isBlock() || !slices.ContainsFunc(outer[0].inside().children(), element.isBlock) {
			return added, ours
		}
		children := ours.children()
		at := slices.IndexFunc(children, func(e element) bool {
			return e.isBlock() && (e.identity() == outer[0].identity() || len(children) == 1 && e.opening() == outer[0].opening())
		})
		if at < 0 {
			return added, ours
		}
		added, ours = outer[0].inside(), children[at].inside()
	}
}

// placeAmong returns where among ours to insert what upstream inserts at line:
// beside the nearest sibling that both have, or else at the same end.
func placeAmong(theirs element, line int, added, ours element) (place int, present bool) {
	has := map[string]element{}
	for _, child := range ours.children() {
		has[child.identity()] = child
	}
	if !slices.ContainsFunc(added.children(), func(e element) bool { return ours.copies(e) <= theirs.copies(e) }) {
		return 0, true
	}
	siblings := theirs.children()
	next, _ := slices.BinarySearchFunc(siblings, line, func(e element, line int) int { return e.Start - line })
	if next == 0 && len(siblings) > 0 {
		return ours.Start, false
	}
	for distance := range siblings {
		if before := next - 1 - distance; before >= 0 && has[siblings[before].identity()].File != nil && next < len(siblings) {
			return has[siblings[before].identity()].End, false
		}
		if after := next + distance; after < len(siblings) && has[siblings[after].identity()].File != nil {
			return has[siblings[after].identity()].Start, false
		}
	}
	return ours.End, false
}
