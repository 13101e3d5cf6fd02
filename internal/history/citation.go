package history

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// A Relation is what a later commit says of a fix.
type Relation string

// The relations.
const (
	BacksOut Relation = "backs-out"
	Repairs  Relation = "repairs"
	Mentions Relation = "mentions"
)

var gravity = map[Relation]int{Mentions: 1, Repairs: 2, BacksOut: 3}

// A citation is a word of a message that may name another commit: a hash, a bug
// id or "#" and the number of a pull request.
type citation struct {
	word     string
	relation Relation
}

const (
	// fewestDigits is the shortest hash that git prints.
	fewestDigits = 7
	// cueWords is how many words on each side of a citation say what it is for.
	cueWords = 6
	// lead is what may come before the verb of a line: a bug id or a component, and punctuation.
	lead = `(?i)^(?:[\w/.-]+: +)?\W*`
)

var (
	citable  = text.Pattern(`#\d+\b|\b[A-Za-z]+-\d{4,}\b|\b[0-9a-f]{7,64}\b|\b\d{5,8}\b`)
	undoVerb = text.Pattern(lead + `(?:this (?:commit |change |patch |pr )?)?(?:revert(?:s|ed)?|back(?:s|ed)?[ -]?out|undo)\b`)
	redoVerb = text.Pattern(lead + `(?:redo|re-?apply|re-?land)\b`)
	// What may stand between an undoVerb and the commit that is taken back whole.
	undoFiller = text.Pattern(`(?i)^(?:\W|\b(?:of|the|fix|for|changes?|changesets?|commits?|patch|pr|from|in|made|introduced|by|backport|backout|and)\b)*$`)
	cueBefore  = text.Pattern(`(?i)\b(?:fix(?:es|ed|ing)?|after|since|introduced|caused|broken?|regress\w*|follow\w*|incomplete|miss(?:ed|ing)|amends?|redo|revert\w*|back ?out)\b`)
	cueAfter   = text.Pattern(`(?i)\b(?:broke|breaks?|cause[sd]|introduce[sd]|regress\w*|follow[ -]?up|incomplete|missed|forgot|fails?)\b`)
	comparison = text.Pattern(`(?i)\b(?:similar\w*|like|same|see)\b`)
)

// citations returns what a message says of other commits. Where it is a copy
// from, and its own pull request, are not among that.
func citations(c Commit) (all []citation) {
	subject := c.Title()
	isPartial := hasAny(strings.ToLower(withoutBug(subject[:strings.IndexByte(subject+`"`, '"')])), "partial", "part of", "parts of")
	previous := ""
	for line := range strings.Lines(subject + "\n\n" + c.Body) {
		if origins(line) != nil {
			continue
		}
		own := BugIDs(line)
		for _, at := range citable().FindAllStringIndex(line, -1) {
			cited := citation{line[at[0]:at[1]], relationAt(previous, line[:at[0]], line[at[1]:])}
			if id, _ := ParseBugID(cited.word); slices.Contains(own, id) && at[0] < strings.IndexByte(line, ':') {
				if !strings.HasPrefix(line, subject) {
					continue // another of the bugs that it fixes
				}
				cited.relation = Repairs // more work on the same bug
			}
			if isPartial && cited.relation == BacksOut {
				cited.relation = Repairs
			}
			all = append(all, cited)
		}
		previous = line
	}
	return all
}

// relationAt reads the words around a citation, which may be wrapped.
func relationAt(previousLine, before, after string) Relation {
	if verb := undoVerb().FindStringIndex(before); verb != nil && undoFiller().MatchString(citable().ReplaceAllString(before[verb[1]:], "")) {
		return BacksOut
	}
	leading, trailing := strings.Fields(previousLine+before), strings.Fields(after)
	before, after = strings.Join(leading[max(len(leading)-cueWords, 0):], " "), strings.Join(trailing[:min(len(trailing), cueWords)], " ")
	if cueBefore().MatchString(before) && !comparison().MatchString(before) || cueAfter().MatchString(after) {
		return Repairs
	}
	return Mentions
}

// citedTitle returns the title that a subject takes back or brings again, as in
// `Revert "title"` and "[REDO] title", without a bug id; or "".
func citedTitle(c Commit) (string, Relation) {
	subject := c.Title()
	verb, relation := undoVerb().FindStringIndex(subject), BacksOut
	if verb == nil {
		verb, relation = redoVerb().FindStringIndex(subject), Repairs
	}
	if verb == nil {
		return "", ""
	}
	rest := strings.TrimPrefix(strings.TrimLeft(subject[verb[1]:], "]:- "), "of ")
	if last := strings.LastIndexByte(rest, '"'); last > 0 && rest[0] == '"' {
		rest = rest[1:last]
	}
	return withoutBug(titleOf(rest).text), relation
}

// mayUndo is a quick test that is false for most messages that take nothing back.
func mayUndo(c Commit) bool {
	return hasAny(strings.ToLower(c.Message()), "revert", "undo", "backout", "back out", "back-out", "backed", "backs")
}
