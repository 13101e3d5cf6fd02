package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// mergeEntries puts what upstream adds to the notes of its coming release into
// those of the target's, wherever the lines around it are. On a stable branch,
// those lines are often in a release that is out.
func mergeEntries(c *clash) *resolution {
	if c.Language != lang.Markdown || c.whole == nil || len(c.changes) > 1 || len(c.removed()) > 0 {
		return nil
	}
	upstream, line := c.whole.base, c.hunk.OldIndex()+c.core().Old.Start
	theirs, ours, added := upstream.NewestRelease(), c.target.NewestRelease(), c.added()
	isHeading := func(line string) bool { return strings.HasPrefix(line, "#") }
	if theirs == nil || ours == nil || !theirs.IsUnreleased() || !upstream.Outline().ScopeAt(line).IsIn(theirs) || slices.ContainsFunc(added, isHeading) {
		return nil
	}
	entries := filled(added)
	if len(entries) == 0 || slices.ContainsFunc(entries, func(entry string) bool { return len(c.target.Find(c.Language.Squeeze(entry))) > 0 }) {
		return nil
	}
	topic, blank := upstream.Outline().ScopeAt(line), []string{"\n"}
	var heading []string
	if topic != theirs {
		heading = []string{upstream.Lines[topic.Lines.Start], "\n"}
	}
	n := note.Note{Kind: note.Element, Text: "the entry goes under the target's coming release"}
	if !ours.IsUnreleased() {
		n.Text, n.Look = "the target's notes have no coming release, so upstream's heading is added", true
		return c.write(text.Point(ours.Lines.Start), slices.Concat([]string{upstream.Lines[theirs.Lines.Start]}, blank, heading, entries, blank), n)
	}
	home, end := ours, ours.Lines.End-1
	for _, s := range slices.Backward(c.target.Outline().Scopes) {
		if s.Parent == ours && topic == theirs {
			end = s.Lines.Start // entries with no topic come before the topics
		} else if s.IsIn(ours) && topic != theirs && s.Name == topic.Name {
			home, end, heading = s, s.Lines.End-1, nil
		}
	}
	if c.site != nil && heading == nil && c.untouched() && c.target.Outline().ScopeAt(c.at.Start) == home {
		return nil // the context agrees
	}
	for end > home.Body && isSpacer(c.target.Lines[end-1]) {
		end--
	}
	if heading != nil || end == home.Body {
		entries = slices.Concat(blank, heading, entries)
	}
	return c.write(text.Point(end), entries, n)
}

// isSpacer reports whether a line of Markdown is blank or a rule.
func isSpacer(line string) bool {
	return strings.Trim(text.Trim(line), "-") == "" || strings.HasPrefix(line, "<hr")
}
