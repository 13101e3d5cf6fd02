package lang

import (
	"slices"
	"sort"
	"strings"

	"backport/internal/text"
)

// A File is a text in a language. What is asked of it is worked out on first
// use and kept, so it must not change and is not safe for concurrent use.
type File struct {
	*Profile
	Path, Text string
	Lines      []string // each has an ending, even a last one that had none
	Unended    bool     // the last line had none

	keys           []string
	places         map[string][]int
	bags           []Bag
	headed         map[string][]text.Span
	code, comments []Token
	traits         []trait // for each line; nil until the text is lexed
	starts         []lineStart
	outlined       *Outline
	shallow        *Outline // see declarations
	skipsBodies    bool     // while that is made
}

type trait uint8

const (
	hasCode trait = 1 << iota
	inString
	inComment
)

// Parse returns the file at a path.
func Parse(path, source string) *File {
	f := Of(path).Parse(source)
	f.Path = path
	return f
}

// Parse returns a whole text that has no path.
func (p *Profile) Parse(source string) *File {
	f := p.Fragment(text.Lines(source))
	f.Text = source
	return f
}

// Fragment returns a run of lines cut from a file, such as a hunk's side.
func (p *Profile) Fragment(lines []string) *File {
	f := &File{Profile: p, Lines: lines}
	if n := len(lines); n > 0 && text.Ending(lines[n-1]) == "" {
		f.Lines, f.Unended = append(slices.Clip(lines[:n-1]), lines[n-1]+text.MissingEnding(lines[:n-1])), true
	}
	return f
}

// Len returns the number of lines.
func (f *File) Len() int { return len(f.Lines) }

// All returns the span of all lines.
func (f *File) All() text.Span { return text.Span{End: len(f.Lines)} }

// Slice returns a run of lines.
func (f *File) Slice(span text.Span) []string { return f.Lines[span.Start:span.End] }

// Key returns line i squeezed.
func (f *File) Key(i int) string {
	if f.keys == nil {
		f.keys = make([]string, len(f.Lines))
	}
	if f.keys[i] == "" {
		f.keys[i] = f.Squeeze(f.Lines[i])
	}
	return f.keys[i]
}

// Keys returns a run of lines squeezed.
func (f *File) Keys(span text.Span) []string {
	keys := make([]string, span.Len())
	for i := range keys {
		keys[i] = f.Key(span.Start + i)
	}
	return keys
}

// Find returns the lines that have this key, in order.
func (f *File) Find(key string) []int {
	if f.places == nil {
		f.places = make(map[string][]int, len(f.Lines))
		for i := range f.Lines {
			f.places[f.Key(i)] = append(f.places[f.Key(i)], i)
		}
	}
	return f.places[key]
}

// Count returns how many lines in span have this key.
func (f *File) Count(key string, span text.Span) int {
	places := f.Find(key)
	return sort.SearchInts(places, span.End) - sort.SearchInts(places, span.Start)
}

// Code returns the file's tokens as [Profile.Code] does.
func (f *File) Code() []Token {
	f.lex()
	return f.code
}

// Comments returns the tokens that Code leaves out as comments.
func (f *File) Comments() []Token {
	f.lex()
	return f.comments
}

// CodeIn returns the tokens of Code that start on a run of lines.
func (f *File) CodeIn(lines text.Span) []Token {
	code := f.Code()
	from := func(line int) int { return sort.Search(len(code), func(i int) bool { return code[i].Line >= line }) }
	return code[from(lines.Start):from(max(lines.End, lines.Start))]
}

// HasCode reports whether line i holds anything but comments and white space.
func (f *File) HasCode(i int) bool { return f.has(i, hasCode) }

// InString reports whether line i starts inside a string, where its
// indentation is text.
func (f *File) InString(i int) bool { return f.has(i, inString) }

// InComment reports whether line i starts inside a comment.
func (f *File) InComment(i int) bool { return f.has(i, inComment) }

func (f *File) has(i int, wanted trait) bool {
	f.lex()
	return i < len(f.traits) && f.traits[i]&wanted != 0
}

func (f *File) lex() {
	if f.traits != nil {
		return
	}
	f.traits = make([]trait, len(f.Lines)+1)
	source := f.Text
	if source == "" {
		f.Text = strings.Join(f.Lines, "")
		source = f.openComment(f.Text)
	}
	if f.code, f.comments = f.split(source); !f.skipsBodies {
		f.code = keepTokens(f.code)
	}
	mark := func(t Token, later trait) {
		for i := range strings.Count(t.Text, "\n") {
			f.traits[t.Line+1+i] |= later
		}
	}
	for _, t := range f.code {
		if f.traits[t.Line] |= hasCode; t.Kind == String {
			if mark(t, inString|hasCode); f.isHeredoc(t) {
				f.traits[t.Line] |= inString
			}
		}
	}
	for _, t := range f.comments {
		mark(t, inComment)
	}
}

// isHeredoc reports whether a string takes its first line whole.
func (f *File) isHeredoc(t Token) bool {
	return t.Start > 0 && f.Text[t.Start-1] == '\n' && strings.Contains(f.literalStarts, "<") && strings.IndexByte(`"'`, t.Text[0]) < 0
}

// openComment returns a fragment that starts inside a block comment with the
// comment's opener written over its first bytes, so that offsets hold.
func (p *Profile) openComment(source string) string {
	opener, closer := p.blockComment[0], p.blockComment[1]
	if opener == "" {
		return source
	}
	opens, closes := strings.Index(source, opener), strings.Index(source, closer)
	first, _, _ := strings.Cut(source, "\n")
	isInside := closes >= 0 && (opens < 0 || closes < opens) && !strings.Contains(source[:closes], ";\n") ||
		strings.HasPrefix(text.Trim(first)+" ", "* ")
	switch {
	case !isInside || len(first) < len(opener):
		return source
	case closes >= 0 && closes < len(opener):
		return strings.Repeat(" ", closes+len(closer)) + source[closes+len(closer):]
	}
	return opener + source[len(opener):]
}

// StartsInComment reports whether a fragment was cut from inside a block comment.
func (f *File) StartsInComment() bool {
	f.lex()
	return len(f.comments) > 0 && f.comments[0].Start == 0 && !strings.HasPrefix(f.Text, f.comments[0].Text[:1])
}

// Headed returns each stretch from an unindented line that starts with header to
// the next unindented word, as a diff's "@@" line names them in any language.
func (f *File) Headed(header string) (spans []text.Span) {
	const shortestCut = 36 // git keeps 80 bytes of the line, and GNU diff 40
	key := func(line string) string { return text.Trim(line[:min(len(line), shortestCut)]) }
	if f.headed == nil {
		f.headed = map[string][]text.Span{}
		for i, end := f.Len()-1, f.Len(); i >= 0; i-- {
			if line := f.Lines[i]; text.IsWordByte(line[0]) && (!f.Braces || !strings.HasSuffix(text.Trim(line), ":")) {
				f.headed[key(line)], end = append(f.headed[key(line)], text.Span{Start: i, End: end}), i
			}
		}
	}
	for _, span := range f.headed[key(header)] {
		if strings.HasPrefix(f.Lines[span.Start], header) && !strings.HasSuffix(header, ";") {
			spans = append(spans, span)
		}
	}
	return spans
}
