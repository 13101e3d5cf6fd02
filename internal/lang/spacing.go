package lang

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// Squeeze returns a line without its ending, and without the indentation and
// the spacing that its language ignores. Spacing between quotes stays. It is
// for finding a line; whether two lines mean the same is told by [Profile.Key].
func (p *Profile) Squeeze(line string) string {
	switch p.Spacing {
	case Exact:
		return text.Chomp(line)
	case Trimmed:
		return text.Chomp(line[len(text.Indent(line)):])
	}
	line = text.Trim(line)
	if strings.IndexByte(line, ' ') < 0 && strings.IndexByte(line, '\t') < 0 {
		return line
	}
	squeezed := make([]byte, 0, 128) // on the stack
	var quote byte                   // the one that is open
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case quote != 0 && c == '\\' && i+1 < len(line):
			squeezed, c, i = append(squeezed, c), line[i+1], i+1
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || (c == '\'' || c == '`') && p.quotes != "":
			quote = c
		case text.IsSpace(c):
			betweenWords := text.IsWordByte(squeezed[len(squeezed)-1]) && text.IsWordByte(line[i+1])
			if text.IsSpace(line[i+1]) || p.Spacing == Free && !betweenWords {
				continue
			}
			c = ' '
		}
		squeezed = append(squeezed, c)
	}
	return string(squeezed)
}

// Key is Squeeze, but with the indentation where that matters.
func (p *Profile) Key(line string) string {
	key := p.Squeeze(line)
	if key != "" && p.IndentMatters {
		return text.Indent(line) + key
	}
	return key
}

// SameCode reports whether a and b are the same tokens, wrapped or spaced
// differently, in a language where that changes nothing.
func (p *Profile) SameCode(a, b string) bool {
	return (p.Braces || p.Elements) && slices.Equal(Texts(p.Lex(a)), Texts(p.Lex(b)))
}
