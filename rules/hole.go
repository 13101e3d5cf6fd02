package rules

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/text"
)

// A hole is a named gap in a pattern or a template.
type hole struct {
	Span // bytes in the pattern or template
	name string
	form form
}

// A form is the way that a hole is written.
type form string

const (
	anyForm  form = ""     // :[x]
	wordForm form = "word" // :[[x]]
	argForm  form = "arg"  // :[x:arg]
	pathForm form = "path" // :[x:path], in templates only
)

// anonymous names a hole that binds nothing, so each use may differ.
const anonymous = "_"

// findHoles returns the holes of s in order. A ":[" that no name follows is
// plain text.
func findHoles(s string) ([]hole, error) {
	var holes []hole
	for at := 0; ; {
		next := strings.Index(s[at:], ":[")
		if next < 0 {
			return holes, nil
		}
		h, closer := hole{Span: Span{Start: at + next}}, "]"
		if at = h.Start + 2; strings.HasPrefix(s[at:], "[") {
			at, h.form, closer = at+1, wordForm, "]]"
		}
		size := wordSize(s[at:])
		if size == 0 {
			continue
		}
		h.name, at = s[at:at+size], at+size
		for _, form := range []form{argForm, pathForm} {
			if h.form == anyForm && strings.HasPrefix(s[at:], ":"+string(form)) {
				h.form, at = form, at+1+len(form)
			}
		}
		if !strings.HasPrefix(s[at:], closer) {
			return nil, fmt.Errorf("malformed hole %q: write :[%[2]s], :[[%[2]s]], :[%[2]s:arg] or :[%[2]s:path]", s[h.Start:min(at+1, len(s))], h.name)
		}
		at += len(closer)
		h.End = at
		holes = append(holes, h)
	}
}

func wordSize(s string) int {
	size := 0
	for size < len(s) && text.IsWordByte(s[size]) {
		size++
	}
	return size
}

// literals returns the text before, between and after the holes of s.
func literals(s string, holes []hole) []string {
	parts, at := make([]string, 0, len(holes)+1), 0
	for _, h := range holes {
		parts, at = append(parts, s[at:h.Start]), h.End
	}
	return append(parts, s[at:])
}

func binds(holes []hole, name string) bool {
	return name != anonymous && slices.ContainsFunc(holes, func(h hole) bool { return h.name == name })
}

// checkTemplates reports a template that uses a hole which bound lacks.
func checkTemplates(key string, bound []hole, templates ...string) *keyError {
	for _, template := range templates {
		holes, err := findHoles(template)
		if err != nil {
			return badKey(key, "%s: %v", key, err)
		}
		for _, h := range holes {
			if !binds(bound, h.name) {
				return badKey(key, "%s uses the hole %q, which the pattern does not bind", key, h.name)
			}
		}
	}
	return nil
}

// fill replaces the holes of a checked template by their values.
func fill(template string, values map[string]string) string {
	holes, _ := findHoles(template)
	var filled strings.Builder
	for i, part := range literals(template, holes) {
		filled.WriteString(part)
		if i == len(holes) {
			break
		}
		value := values[holes[i].name]
		if holes[i].form == pathForm {
			value = strings.ReplaceAll(text.Unspaced(value), ".", "/")
		}
		filled.WriteString(value)
	}
	return filled.String()
}

func fillAll(templates []string, values map[string]string) []string {
	var filled []string
	for _, template := range templates {
		filled = append(filled, fill(template, values))
	}
	return filled
}
