package learn

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/patch"
	"backport/rules"
)

// A phrase is a pattern in a scope.
type phrase struct {
	match string
	in    rules.Scope
}

// A change is one reading of how the maintainers reworded an added line.
type change struct {
	phrase
	replace       string
	before, after string   // the texts that the two stand for
	imports       []string // lines that only the backport adds, for names of the replacement
}

// longestPhrase bounds the tokens that a change matches or writes.
const longestPhrase = 16

// compareAdded sets the lines that a fix adds to a file beside those that its
// backport adds. It returns how lines were reworded, and the names that the
// backport does without.
func compareAdded(fix, backport *patch.File) (changes []change, shunned []phrase) {
	if fix.Binary != nil || backport.Binary != nil {
		return nil, nil
	}
	ours, theirs := addedLines(fix), addedLines(backport)
	a, b := keys(ours), keys(theirs)
	kept := " " + strings.Join(b, " ") + " "
	for _, edit := range text.Diff(a, b) {
		others := theirs[edit.New.Start:edit.New.End]
		for _, l := range ours[edit.Old.Start:edit.Old.End] {
			if key := strings.Join(l.words, " "); slices.Contains(b, key) {
				continue
			}
			shunned = append(shunned, namesMissing(l, kept)...)
			if other, ok := likest(l, others); ok {
				changes = append(changes, rewordings(l, other)...)
				changes = append(changes, recalls(l, other)...)
			} else {
				changes = append(changes, removals(l)...)
			}
		}
	}
	language := lang.Of(backport.Path())
	for i, l := range theirs {
		imported := language.ImportOf(l.source)
		if imported == "" || slices.Contains(a, b[i]) {
			continue
		}
		name := " " + imported[strings.LastIndexByte(imported, '.')+1:] + " "
		for k, c := range changes {
			if c.in == rules.InCode && strings.Contains(spaced(c.replace), name+". ") && !strings.Contains(spaced(c.match), name) {
				changes[k].imports = append(changes[k].imports, text.Trim(l.source))
			}
		}
	}
	return changes, shunned
}

func keys(lines []line) []string {
	keys := make([]string, len(lines))
	for i, l := range lines {
		keys[i] = strings.Join(l.words, " ")
	}
	return keys
}

// likest returns the line that shares most of l's tokens, if that is enough for
// it to be the same line reworded.
func likest(l line, others []line) (best line, ok bool) {
	const farthest = 50 // lines; a longer stretch was written anew
	most := 0
	for _, other := range others[:min(len(others), farthest)] {
		shared, hasWord := 0, false
		for i, word := range l.words {
			if slices.Contains(other.words, word) {
				shared, hasWord = shared+1, hasWord || l.tokens[i].Kind == lang.Word
			}
		}
		if share := 200 * shared / (len(l.words) + max(len(other.words), len(l.words))); hasWord && share > most {
			best, most = other, share
		}
	}
	return best, most >= 40
}

// rewordings returns each difference between two lines: alone, with the rest
// of the name that it is in, and with the name before that.
func rewordings(a, b line) (changes []change) {
	edits := text.Diff(a.words, b.words)
	for _, edit := range edits {
		start, end := a.nameStart(edit.Old.Start), a.nameEnd(edit.Old.End)
		core := edit.Old // with the other edits to that name, since half of them make no name at all
		for _, other := range edits {
			if start <= other.Old.End && other.Old.Start <= end {
				core = text.Span{Start: min(core.Start, other.Old.Start), End: max(core.End, other.Old.End)}
			}
		}
		start, end = a.nameStart(core.Start), a.nameEnd(core.End)
		runs := []text.Span{core, {Start: start, End: core.End}, {Start: start, End: end}}
		if start > 0 && a.tokens[start-1].Kind == lang.Word {
			runs = append(runs, text.Span{Start: a.nameStart(start - 1), End: end})
		}
		for _, run := range runs {
			from, to, ok := across(edits, run)
			if !ok || !a.hasName(from) || max(from.Len(), to.Len()) > longestPhrase || a.scope(from) == "" || depth(a, from) != depth(b, to) {
				continue
			}
			changes = append(changes, change{phrase: phrase{a.text(from), a.scope(from)}, replace: b.text(to), before: a.text(from), after: b.text(to)})
		}
	}
	return changes
}

// across returns a run of the old tokens with the new ones that stand for it,
// unless it cuts an edit in two.
func across(edits []text.Edit, run text.Span) (from, to text.Span, ok bool) {
	to = run
	for _, edit := range edits {
		growth := edit.New.Len() - edit.Old.Len()
		switch {
		case run.Start <= edit.Old.Start && edit.Old.End <= run.End:
			to.End += growth
		case edit.Old.End <= run.Start:
			to.Start, to.End = to.Start+growth, to.End+growth
		case edit.Old.Start < run.End:
			return run, to, false
		}
	}
	return run, to, true
}

// depth returns how many more brackets a run opens than it closes.
func depth(l line, run text.Span) (open int) {
	for _, word := range l.words[run.Start:run.End] {
		switch word {
		case "(", "[", "{":
			open++
		case ")", "]", "}":
			open--
		}
	}
	return open
}

// removals returns the change that takes out a comment's tag, such as @modules,
// with whatever follows it. Code is never removed unasked.
func removals(l line) []change {
	at := slices.Index(l.words, "@")
	if at < 0 || l.hasName(text.Span{End: at}) || l.scopes[at] != rules.InComment || !l.continuesName(at+1) {
		return nil
	}
	tag, whole := l.text(text.Span{Start: at, End: at + 2}), l.text(text.Span{Start: at, End: len(l.words)})
	return []change{{phrase: phrase{whole, rules.InComment}, before: whole}, {phrase: phrase{tag + " :[rest]", rules.InComment}, before: whole}}
}

// namesMissing returns the names of a line, and their beginnings and last words,
// that kept lacks. Comments count only for their tags.
func namesMissing(l line, kept string) (missing []phrase) {
	isTag := slices.Contains(l.words, "@")
	for i, token := range l.tokens {
		if token.Kind != lang.Word || l.scopes[i] == rules.InString || l.scopes[i] == rules.InComment && !isTag {
			continue
		}
		for _, run := range []text.Span{{Start: l.nameStart(i), End: i + 1}, {Start: i, End: i + 1}} {
			if l.hasName(run) && !strings.Contains(kept, spaced(l.text(run))) {
				missing = append(missing, phrase{l.text(run), l.scopes[i]})
			}
		}
	}
	return missing
}
