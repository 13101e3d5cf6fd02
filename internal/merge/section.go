package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// section says whether line start lies in the function that the hunk's header
// names: 1 if so, -1 if the target has that function elsewhere, and 0 if the
// header does not help.
func (m *merger) section(h *hunk, start int) int {
	header := text.Trim(h.Section)
	if header == "" || strings.HasSuffix(header, ";") || m.leavesSection(h) {
		return 0
	}
	for i := min(start, m.target.len()-1); i >= 0 && start-i < farAway; i-- { // the usual case, with no index
		if line := m.target.lines[i]; strings.HasPrefix(line, header) {
			return 1
		} else if i < start && m.startsDefinition(line, "") {
			break
		}
	}
	found, ok := m.sections[header]
	if !ok {
		if m.sections == nil {
			m.sections = map[string][]text.Span{}
		}
		found = m.findSections(header)
		m.sections[header] = found
	}
	for _, span := range found {
		// Unpaired context may put the site's start a little off the hunk's.
		if span.Start <= start && start <= span.End {
			return 1
		}
	}
	if len(found) > 0 {
		return -1
	}
	return 0
}

// leavesSection reports whether another definition starts in the hunk's
// context before its first change, or in the change, so that the header names the wrong one.
func (m *merger) leavesSection(h *hunk) bool {
	core := h.core()
	for _, line := range slices.Concat(h.old.lines[:core.Old.Start], h.new.slice(core.New)) {
		if m.startsDefinition(line, "") || strings.HasPrefix(line, "}") {
			return true
		}
	}
	return false
}

// findSections returns each stretch of the target from a line that starts with
// header to the next definition at its level.
func (m *merger) findSections(header string) []text.Span {
	var spans []text.Span
	for _, i := range m.linesStarting(header) {
		indent, end := text.Indent(m.target.lines[i]), i+1
		for end < m.target.len() && !m.startsDefinition(m.target.lines[end], indent) {
			end++
		}
		spans = append(spans, text.Span{Start: i, End: end})
	}
	return spans
}

// linesStarting returns the lines that a header could have been cut from. Git
// keeps 80 bytes of the line and GNU diff 40.
func (m *merger) linesStarting(header string) []int {
	const shortestCut = 36
	head := func(s string) string { return s[:min(len(s), shortestCut)] }
	if m.heads == nil {
		m.heads = map[string][]int{}
		for i, line := range m.target.lines {
			if indent := text.Indent(line); len(indent) <= 4 && m.startsDefinition(line, indent) {
				key := head(text.Trim(line))
				m.heads[key] = append(m.heads[key], i)
			}
		}
	}
	var lines []int
	for _, i := range m.heads[head(header)] {
		if strings.HasPrefix(text.Trim(m.target.lines[i]), header) {
			lines = append(lines, i)
		}
	}
	return lines
}

// startsDefinition reports whether line opens with a name, indented no more
// than indent. Labels, such as "public:", stay within their definition.
func (m *merger) startsDefinition(line, indent string) bool {
	own := text.Indent(line)
	if len(own) > len(indent) || len(own) == len(line) {
		return false
	}
	first, body := line[len(own)], text.Trim(line)
	isLabel := m.Language.HasBraces() && strings.HasSuffix(body, ":") && !strings.ContainsAny(body, " (")
	return text.IsWordByte(first) && first > '9' && !isLabel
}
