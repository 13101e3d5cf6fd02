package lang

import (
	"regexp"
	"strings"

	"backport/internal/text"
)

// A Copyright is a notice line, cut around its years.
type Copyright struct {
	Before, After string
	Years         []string // and the separators between them, alternately
}

// ParseCopyright reads a line such as "Copyright (c) 2001, 2019, Holder".
func ParseCopyright(line string) (Copyright, bool) {
	word := max(strings.Index(line, "opyright"), strings.Index(line, "OPYRIGHT"))
	if word < 1 || wordSize(line[word:]) > len("opyright") && !strings.HasPrefix(line[word:], "opyrightText") {
		return Copyright{}, false
	}
	for at := word; at < len(line); at++ {
		if !isYear(line, at) {
			continue
		}
		notice := Copyright{Before: line[:at], Years: []string{line[at : at+4]}}
		for at += 4; ; {
			next := len(line) - len(strings.TrimLeft(line[at:], ", -"))
			if next == at || !isYear(line, next) {
				notice.After = line[at:]
				return notice, true
			}
			notice.Years, at = append(notice.Years, line[at:next], line[next:next+4]), next+4
		}
	}
	return Copyright{}, false
}

// Notice returns line i if it is a copyright notice: in a comment, or in prose.
// Code and data that mention a year are not.
func (f *File) Notice(i int) (Copyright, bool) {
	notice, ok := ParseCopyright(f.Lines[i])
	return notice, ok && (f.Prose || !f.HasCode(i))
}

// IsCopyright reports whether line is a notice with a year.
func IsCopyright(line string) bool {
	_, ok := ParseCopyright(line)
	return ok
}

func isYear(line string, at int) bool {
	year := line[at:min(at+4, len(line))]
	return len(year) == 4 && strings.Trim(year, "0123456789") == "" && year >= "1900" && year < "2100" &&
		!text.IsWordByte(line[at-1]) && (at+4 == len(line) || !text.IsWordByte(line[at+4]))
}

// String returns the line.
func (c Copyright) String() string { return c.Before + strings.Join(c.Years, "") + c.After }

// Latest returns the last year.
func (c Copyright) Latest() string { return c.Years[len(c.Years)-1] }

// Holder returns the words after the years, to tell whose notice it is.
func (c Copyright) Holder() string {
	return strings.ToLower(strings.Join(text.Words(c.After), " "))
}

var directive = regexp.MustCompile(`^\s*(#!|//\w+:|//\s*\+build|//export |#\s*(type|noqa|pragma|.*coding)[:=])`)

// IsDirective reports whether a comment line speaks to a tool.
func IsDirective(line string) bool { return directive.MatchString(line) }
