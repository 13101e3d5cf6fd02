package conform

import (
	"cmp"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A document is one version of a text file.
type document struct {
	language *lang.Profile
	data     string
	raw      []string
	words    [][]string // for each line; made on first use
}

// A line is a line of a document that is not blank.
type line struct {
	doc   *document
	index int    // in doc.raw
	key   string // equal for lines that may be the same
	fresh bool   // the base lacks it; set by markFresh
	taken bool   // a hunk that the engine left out accounts for it
}

func (l line) text() string { return text.Chomp(l.doc.raw[l.index]) }

func (l line) imported() string { return l.doc.language.ImportOf(l.doc.raw[l.index]) }

// linesOf returns the lines of a file that say anything, in the file's order.
func linesOf(path, data string) []line {
	d := &document{language: lang.Of(path), data: data, raw: text.Lines(data)}
	longStrings := strings.Contains(data, `"""`) || d.language.LinesMatter && d.language.IsCode()
	lines := make([]line, 0, len(d.raw))
	for i, raw := range d.raw {
		if key := keyOf(d.language, raw); key != "" || longStrings && len(d.wordsAt(i)) > 0 {
			lines = append(lines, line{doc: d, index: i, key: key})
		}
	}
	return lines
}

// keyOf returns a line without its copyright years and idle spacing.
func keyOf(language *lang.Profile, raw string) string {
	return language.Key(yearless(raw))
}

func yearless(raw string) string {
	if notice, ok := lang.ParseCopyright(raw); ok {
		return notice.Before + strings.TrimLeft(notice.After, ", ")
	}
	return raw
}

func keysOf(lines []line) []string {
	keys := make([]string, len(lines))
	for i, l := range lines {
		keys[i] = l.key
	}
	return keys
}

// sortImports puts each run of imports in one order, and returns lines.
func sortImports(lines []line) []line {
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && lines[end].imported() != "" {
			end++
		}
		slices.SortStableFunc(lines[start:end], func(a, b line) int { return cmp.Compare(a.key, b.key) })
		start = end
	}
	return lines
}

// sameWords reports whether two runs of lines differ only in white space that
// means nothing. It is stricter than their keys, and sees through line breaks.
func sameWords(a, b []line) bool {
	words := func(lines []line) (all []string) {
		for _, l := range lines {
			all = append(all, l.doc.wordsAt(l.index)...)
		}
		return all
	}
	flatA, _ := flatten(a)
	flatB, _ := flatten(b)
	return flatA == flatB && slices.Equal(words(a), words(b)) // the first spares most files their lexing
}

// wordsAt returns a line's tokens, and the white space that has a meaning. It
// lexes the whole file, since a line may lie in a comment or a string.
func (d *document) wordsAt(index int) []string {
	if d.words != nil {
		return d.words[index]
	}
	d.words = make([][]string, len(d.raw))
	at, last := 0, lang.Token{}
	for _, token := range d.language.Lex(d.data) {
		space := d.data[last.End():token.Start]
		if at += strings.Count(space, "\n"); space != "" && !strings.Contains(space, "\n") && d.separates(at, last, token) {
			d.words[at] = append(d.words[at], " ")
		}
		for i, piece := range strings.Split(token.Text, "\n") {
			if at += min(i, 1); at == len(d.raw) {
				break // an open comment ends with the file's last line ending
			} else if token.Kind != lang.Comment {
				d.words[at] = append(d.words[at], strings.TrimSuffix(piece, "\r"))
				continue
			}
			for _, word := range lang.Unknown.Lex(piece) {
				d.words[at] = append(d.words[at], "//"+word.Text)
			}
		}
		last = token
	}
	d.addLayout()
	return d.words[index]
}

// separates reports whether the space between two tokens of a line matters.
func (d *document) separates(at int, left, right lang.Token) bool {
	if !d.language.Braces && d.language.Spacing != lang.Free {
		return true
	}
	const operators = " ++ -- && || << >> == != <= >= += -= *= /= -> :: /* // "
	words := d.words[at]
	isMacroName := len(words) == 3 && words[0] == "#" && words[1] == "define"
	return isMacroName && right.Text == "(" ||
		left.Kind == lang.Punct && right.Kind == lang.Punct && strings.Contains(operators, " "+left.Text+right.Text+" ")
}

// addLayout adds the line breaks and the indentation that have a meaning.
func (d *document) addLayout() {
	continued := false
	for i, words := range d.words {
		if len(words) == 0 {
			continued = false
			continue
		}
		directive := d.language.Preprocessed && (words[0] == "#" || continued)
		continued = words[len(words)-1] == `\`
		switch {
		case d.language.Spacing <= lang.Trimmed:
			words = []string{text.Trim(d.raw[i])} // a value's spacing is part of it
		case d.language.IndentMatters:
			words = slices.Insert(words, 0, text.Indent(d.raw[i]))
		}
		if directive || !d.language.Braces || d.language.LinesMatter {
			words = slices.Concat([]string{"\n"}, words, []string{"\n"})
		}
		d.words[i] = words
	}
}
