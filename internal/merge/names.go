package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// A name is the target's spelling of one of upstream's names.
type name struct {
	spelling string
	seen     int // how many aligned lines show it
}

// learnNames finds the names that the target spells otherwise throughout: it
// never uses upstream's, and every aligned line has one other name in its place.
func (m *merger) learnNames() map[string]name {
	var alignments []alignment
	if m.whole != nil {
		alignments = append(alignments, *m.whole)
	}
	for _, s := range m.sites {
		if s != nil && m.whole == nil && s.fit < 100 && s.rival == unpaired {
			alignments = append(alignments, s.alignment)
		}
	}
	names, upstream := map[string]name{}, map[string]bool{}
	disputed := map[string]bool{}
	for _, a := range alignments {
		for i, j := range a.pairs {
			if j == unpaired || m.equal(a, i) {
				continue
			}
			for from, to := range substitutions(a.base.lines[i], m.target.lines[j]) {
				disputed[from] = disputed[from] || names[from].seen > 0 && names[from].spelling != to
				names[from] = name{to, names[from].seen + 1}
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	notImport := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return text.ImportOf(m.Language, line) != "" })
	}
	shown := map[string]bool{} // a lone sighting counts only next to the changes
	for _, h := range m.hunks {
		addWords(shown, h.old.lines)
		addWords(upstream, notImport(h.new.lines))
	}
	if m.whole != nil {
		addWords(upstream, notImport(m.whole.base.lines))
	}
	inTarget := addWords(map[string]bool{}, m.target.lines)
	for from, n := range names {
		// If upstream uses both names, they are two things.
		if disputed[from] || inTarget[from] || upstream[n.spelling] || n.seen == 1 && !shown[from] {
			delete(names, from)
		}
	}
	return names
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

func isName(token text.Token) bool { return token.Kind == text.Word && token.Text[0] > '9' }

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
			if n.seen == 1 {
				note.Text, note.Look = "one line suggests that the target has another name for this", true
			}
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
		renamed[i] = spelled.String() + line[done:]
	}
	return renamed, notes
}
