package merge

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"backport/internal/text"
)

// A name is the target's spelling of one of upstream's names.
type name struct {
	spelling string
	seen     int  // how many aligned lines show it
	disputed bool // some show another
}

// learnNames finds the names that the target spells otherwise throughout: it
// never uses upstream's, and every aligned line has one other name in its place.
func (m *merger) learnNames() map[string]name {
	names := m.sightings()
	if len(names) == 0 {
		return nil
	}
	notImport := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return text.ImportOf(m.Language, line) != "" })
	}
	upstream, shown := map[string]bool{}, map[string]bool{}
	for _, h := range m.hunks {
		for i, line := range h.old.lines {
			if !h.removes(i) {
				addWords(shown, []string{line})
			}
		}
		addWords(upstream, notImport(h.new.lines))
	}
	if m.whole != nil {
		addWords(upstream, notImport(m.whole.base.lines))
	}
	inTarget := addWords(map[string]bool{}, m.target.lines)
	// If upstream uses both names, they are two things. A lone sighting counts
	// only in a hunk's context.
	maps.DeleteFunc(names, func(from string, n name) bool {
		return n.disputed || inTarget[from] || upstream[n.spelling] || n.seen == 1 && !shown[from]
	})
	return names
}

// sightings collects the words in which paired lines differ.
func (m *merger) sightings() map[string]name {
	var alignments []alignment
	if m.whole != nil {
		alignments = append(alignments, *m.whole)
	}
	for _, s := range m.sites {
		if m.whole == nil && s.usable() != nil && s.fit < 100 {
			alignments = append(alignments, s.alignment)
		}
	}
	names, replaced := map[string]name{}, sync.OnceValue(m.replacedWords)
	for _, a := range alignments {
		for i, j := range a.pairs {
			if j == unpaired || m.equal(a, i) {
				continue
			}
			for from, to := range substitutions(a.base.lines[i], m.target.lines[j]) {
				if n := names[from]; !replaced()[[2]string{a.base.lines[i], from}] {
					names[from] = name{to, n.seen + 1, n.disputed || n.seen > 0 && n.spelling != to}
				}
			}
		}
	}
	return names
}

// replacedWords returns each removed line with each word of it that its change
// does not keep. Another word in its place is a conflict, and not a spelling.
func (m *merger) replacedWords() map[[2]string]bool {
	replaced := map[[2]string]bool{}
	for _, h := range m.hunks {
		for _, change := range h.changes {
			kept := addWords(map[string]bool{}, h.new.slice(change.New))
			for _, line := range h.old.slice(change.Old) {
				for word := range addWords(map[string]bool{}, []string{line}) {
					replaced[[2]string{line, word}] = !kept[word] && text.ImportOf(m.Language, line) == ""
				}
			}
		}
	}
	return replaced
}

func addWords(set map[string]bool, lines []string) map[string]bool {
	for _, line := range lines {
		for _, token := range text.Lex(text.Plain, line) {
			if token.Kind == text.Word {
				set[token.Text] = true
			}
		}
	}
	return set
}

// substitutions returns the names that differ between two lines, if nothing
// else does.
func substitutions(upstream, target string) map[string]string {
	a, b := text.Lex(text.Plain, upstream), text.Lex(text.Plain, target)
	if len(a) != len(b) {
		return nil
	}
	found := map[string]string{}
	for i, token := range a {
		if token.Text == b[i].Text {
			continue
		}
		if !isName(token) || !isName(b[i]) {
			return nil
		}
		found[token.Text] = b[i].Text
	}
	if len(found) > 2 {
		return nil
	}
	return found
}

func isName(token text.Token) bool {
	return token.Kind == text.Word && token.Text[0] > '9' && !slices.Contains(notNames, strings.ToLower(token.Text))
}

// notNames are the words that differ in meaning wherever they differ.
var notNames = strings.Fields(`true false yes no on off null nil none nullptr and or not if while
	break continue return public protected private static final const min max`)

// rename spells upstream's lines with the target's names.
func (m *merger) rename(lines []string) ([]string, []Note) {
	if len(m.names) == 0 {
		return lines, nil
	}
	var notes []Note
	renamed := make([]string, len(lines))
	for i, line := range lines {
		var spelled strings.Builder
		done := 0
		for _, token := range text.Lex(text.Plain, line) {
			n, ok := m.names[token.Text]
			if !ok {
				continue
			}
			spelled.WriteString(line[done:token.Start] + n.spelling)
			done = token.End()
			note := Note{Kind: KindName, Text: "the target has another name for this", Wants: token.Text, Has: n.spelling}
			before := line[:token.Start]
			quoted := strings.Count(before, `"`)%2 == 1 || m.Language == text.Python && strings.Count(before, "'")%2 == 1
			if n.seen == 1 {
				note.Text, note.Look = "one line suggests that the target has another name for this", true
			} else if quoted || !m.Language.HasBraces() && m.Language != text.Python {
				note.Text, note.Look = "the target has another word for this, but here it may be data and not a name", true
			}
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
		renamed[i] = spelled.String() + line[done:]
	}
	return renamed, notes
}
