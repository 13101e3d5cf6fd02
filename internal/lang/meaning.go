package lang

import (
	"slices"
	"sort"
	"strings"

	"backport/internal/text"
)

// Meaning returns line i without what carries none: idle spacing, and the years
// of a copyright notice. It is "" for a blank line that may come or go. It ends
// in a line feed if the line break matters, and otherwise in a space, so two runs
// of lines mean the same if their meanings, joined, are equal.
func (f *File) Meaning(i int) string {
	line := text.Chomp(f.Lines[i])
	if notice, ok := f.Notice(i); ok {
		return f.Profile.Key(notice.Yearless()) + "\n"
	}
	switch {
	case f.Spacing == Exact:
		return line + "\n"
	case text.IsBlank(line) && !f.InString(i):
		if f.blankMatters(i) {
			return "\n"
		}
		return ""
	case f.isDirective(i):
		return strings.TrimRight(line, " \t") + "\n"
	case f.Spacing == Trimmed && f.HasCode(i):
		return f.Profile.Key(line) + "\n"
	}
	return f.spellOut(i)
}

// SameText reports whether two versions of a file have the same [File.Meaning].
func SameText(a, b *File) bool {
	whole := func(f *File) string {
		var all strings.Builder
		for i := range f.Lines {
			all.WriteString(f.Meaning(i))
		}
		return all.String()
	}
	return a.Text == b.Text || whole(a) == whole(b)
}

// Yearless returns the line without its years.
func (c Copyright) Yearless() string { return c.Before + strings.TrimLeft(c.After, ", ") }

// Continues reports whether line i goes on with the statement or the block
// comment of the line above.
func (f *File) Continues(i int) bool {
	if i == 0 || i >= f.Len() || !f.IsCode() {
		return false
	}
	if f.InComment(i) || f.InString(i) || f.LinkInto(i) == Continues {
		return true
	}
	code := f.CodeIn(text.One(i - 1))
	if len(code) == 0 || f.layout()[i-1].inDirective {
		return false
	}
	last := code[len(code)-1].Text
	if f.LinesMatter {
		return last == "," || last == "(" || f.isBracketed(i)
	}
	return !text.IsOneOf(last, ";{}:")
}

func (f *File) isDirective(i int) bool { return !f.HasCode(i) && IsDirective(f.Lines[i]) }

// blankMatters reports whether a blank line ends a continued line or a paragraph,
// or parts a directive from the top of the file or from what it governs.
func (f *File) blankMatters(i int) bool {
	if i+1 < f.Len() && (f.isDirective(i+1) && strings.HasPrefix(f.Lines[i+1], "#") || text.Trim(f.Lines[i+1]) == `import "C"`) {
		return true
	}
	if i == 0 || text.IsBlank(f.Lines[i-1]) {
		return false
	}
	return f.Prose && !f.Elements || f.isDirective(i-1) && i > 1 || f.LinkInto(i) == Continues
}

// A lineStart is the state in which a line begins.
type lineStart struct {
	offset      int
	brackets    int  // how many are open
	inDirective bool // it belongs to one of the preprocessor's
}

func (f *File) layout() []lineStart {
	if f.starts != nil {
		return f.starts
	}
	f.starts = make([]lineStart, f.Len()+1)
	code := f.Code()
	for i, line := range f.Lines {
		own, next := &f.starts[i], &f.starts[i+1]
		next.offset, next.brackets = own.offset+len(line), own.brackets
		own.inDirective = own.inDirective || f.Preprocessed && len(code) > 0 && code[0].Line == i && code[0].Text == "#"
		next.inDirective = own.inDirective && strings.HasSuffix(text.Chomp(line), `\`)
		for ; len(code) > 0 && code[0].Line == i; code = code[1:] {
			if text.IsOneOf(code[0].Text, "([{") {
				next.brackets++
			} else if text.IsOneOf(code[0].Text, ")]}") {
				next.brackets = max(next.brackets-1, 0)
			}
		}
	}
	return f.starts
}

// isBracketed reports whether line i starts inside brackets that turn off the
// meaning of indentation and of line breaks. None do if one is never closed.
func (f *File) isBracketed(i int) bool {
	return f.IndentMatters && f.Spacing == Free && f.layout()[i].brackets > 0 && f.layout()[f.Len()].brackets == 0
}

// tokensBetween returns the code and the comments that have a byte in a range,
// or that go on past it.
func (f *File) tokensBetween(start, end int) (found []Token) {
	for _, tokens := range [][]Token{f.Code(), f.Comments()} {
		for i := sort.Search(len(tokens), func(i int) bool { return tokens[i].End() > start }); i < len(tokens) && tokens[i].Start <= end; i++ {
			found = append(found, tokens[i])
		}
	}
	slices.SortFunc(found, func(a, b Token) int { return a.Start - b.Start })
	return found
}

// spellOut returns the meaning of a line that has tokens.
func (f *File) spellOut(i int) string {
	start := f.layout()[i].offset
	end := start + len(text.Chomp(f.Lines[i]))
	tokens := f.tokensBetween(start, end)
	if len(tokens) == 0 { // a lone backslash, or a byte order mark
		return text.Trim(f.Lines[i]) + "\n"
	}
	var out strings.Builder
	out.WriteString(f.opening(i, f.Text[start:max(tokens[0].Start, start)]))
	quote := "" // one that the lexer does not know, as in a makefile
	for k, token := range tokens {
		if k > 0 {
			gap := f.Text[tokens[k-1].End():token.Start]
			if quote == "" {
				gap = f.gapMeaning(tokens[:k], gap, token)
			}
			out.WriteString(gap)
		}
		piece := f.Text[max(token.Start, start):min(token.End(), end)]
		switch {
		case token.Kind == Comment && !IsDirective(piece):
			piece = f.commentMeaning(piece)
		case token.Text == quote:
			quote = ""
		case quote == "" && f.Spacing != Free && text.IsOneOf(token.Text, `"'`):
			quote = token.Text
		}
		out.WriteString(piece)
	}
	last := tokens[len(tokens)-1]
	return out.String() + f.closing(i, last, f.Text[min(last.End(), end):end])
}

// opening returns the meaning of what stands before the first token of line i.
func (f *File) opening(i int, lead string) string {
	switch {
	case !text.IsBlank(lead):
		return lead
	case f.LinkInto(i) != Continues && f.layout()[i].inDirective:
		return "\n"
	case f.LinkInto(i) == Continues:
		above := strings.TrimSuffix(text.Chomp(f.Lines[i-1]), `\`)
		if f.Spacing != Free && !strings.HasSuffix(above, " ") && !strings.HasSuffix(above, "\t") {
			return lead // without it, the two lines' words would run together
		}
	case f.IndentMatters && f.HasCode(i) && !f.isBracketed(i):
		return lead
	}
	return ""
}

// closing returns the meaning of what follows the last token of line i, with its break.
func (f *File) closing(i int, last Token, rest string) string {
	isLineComment := last.Kind == Comment && f.lineComment != "" && strings.HasPrefix(last.Text, f.lineComment)
	isMidList := f.Braces && f.Spacing == Free && text.IsOneOf(last.Text, ",(")
	switch {
	case f.InString(i+1) || isLineComment:
		return "\n"
	case rest == `\` && f.Spacing != Free, last.Text == `\`, f.trailingMatters && text.IsBlank(rest):
		return rest + "\n"
	case strings.HasSuffix(rest, `\`), f.InComment(i + 1), f.isBracketed(i + 1):
		return " "
	case f.layout()[i].inDirective, f.LinesMatter && !isMidList:
		return "\n"
	}
	return " "
}

// gapMeaning returns the meaning of the white space, if any, between the tokens
// so far on a line and the next.
func (f *File) gapMeaning(before []Token, gap string, next Token) string {
	last := before[len(before)-1]
	isMacroName := f.Preprocessed && len(before) == 3 && before[0].Text == "#" && before[1].Text == "define"
	switch {
	case last.Text == `\`, f.bareValues && next.Kind != Comment && !text.IsOneOf(last.Text, ":-,"):
		return gap
	case gap == "" && (f.Spacing != Free || isMacroName && next.Text == "(" || mayFuse(last, next)):
		return ""
	}
	return " "
}

// mayFuse reports whether two tokens that touch may be one to a compiler.
func mayFuse(a, b Token) bool {
	isNumber := func(t Token) bool { return '0' <= t.Text[0] && t.Text[0] <= '9' }
	switch {
	case a.Kind == Comment || b.Kind == Comment:
		return false
	case a.Kind == Punct && b.Kind == Punct:
		return slices.Contains([]string{"<<", ">>", "**", "//", ":=", "<-", "=>", "==", "..", "?.", "??", "&^", "##"}, a.Text[len(a.Text)-1:]+b.Text[:1])
	case a.Kind == Punct:
		return a.Text == "$" || a.Text == "." && isNumber(b)
	case b.Kind == Punct:
		return b.Text == "$" || b.Text == "." && isNumber(a)
	}
	return true // a string and its prefix or suffix
}

// commentMeaning returns the words on one line of a comment.
func (f *File) commentMeaning(piece string) string {
	for _, opener := range []string{f.lineComment, f.blockComment[0]} {
		if rest, ok := strings.CutPrefix(piece, opener); ok && opener != "" {
			piece = opener + " " + rest
		}
	}
	if rest, ok := strings.CutSuffix(piece, f.blockComment[1]); ok {
		piece = rest + " " + f.blockComment[1]
	}
	return text.Brief(piece)
}
