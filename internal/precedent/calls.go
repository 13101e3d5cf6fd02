package precedent

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A Call is the target's shape of a call: upstream's arguments in Drop give way
// to those in Insert. One of the two is empty.
type Call struct {
	Drop   text.Span
	Insert []string
	Example
	disputed bool
}

type callKey struct {
	name      string
	arguments int
}

// observeCalls notes each call that two lines both make, with more or fewer arguments.
func (s *Set) observeCalls(theirs, ours []Unit, target *lang.File, example Example) {
	callee := func(u Unit) string { return u.Names[len(u.Names)-1] }
	for i, unit := range theirs {
		before, ok := Arguments(theirs, i+1)
		if !ok || unit.Names == nil || i > 0 && isType(theirs[i-1]) {
			continue
		}
		j := slices.IndexFunc(ours, func(u Unit) bool { return u.Names != nil && callee(u) == callee(unit) })
		after, ok := Arguments(ours, j+1)
		if j < 0 || !ok || len(before) == len(after) {
			continue
		}
		edits := text.Diff(spelled(before), spelled(after))
		if len(edits) != 1 || edits[0].Old.Len() > 0 && edits[0].New.Len() > 0 {
			continue
		}
		call := &Call{Drop: edits[0].Old, Example: example}
		for _, argument := range after[edits[0].New.Start:edits[0].New.End] {
			bytes := Bytes(argument)
			call.Insert = append(call.Insert, target.Text[bytes.Start:bytes.End])
		}
		s.noteCall(callKey{callee(unit), len(before)}, call)
	}
}

// isType reports whether what stands before a name and its brackets makes them a declaration.
func isType(u Unit) bool {
	return u.Tokens[0].Kind == lang.Word && !slices.Contains([]string{"return", "new", "else", "throw", "await", "go", "defer", "in", "not", "if"}, u.String())
}

func spelled(arguments [][]Unit) []string {
	all := make([]string, len(arguments))
	for i, argument := range arguments {
		all[i] = strings.Join(texts(argument), " ")
	}
	return all
}

// Bytes returns the part of their file that some units cover.
func Bytes(units []Unit) text.Span {
	last := units[len(units)-1].Tokens
	return text.Span{Start: units[0].Tokens[0].Start, End: last[len(last)-1].End()}
}

func (s *Set) noteCall(key callKey, call *Call) {
	if s.calls == nil {
		s.calls = map[callKey]*Call{}
	}
	if s.calls[key] == nil {
		s.calls[key] = call
	}
	known := s.calls[key]
	known.Seen++
	known.disputed = known.disputed || known.Drop != call.Drop || !slices.Equal(known.Insert, call.Insert)
}

// CallOf returns the shape that the target gives every call of a name with so
// many arguments, or nil.
func (sets Sets) CallOf(name string, arguments int) *Call {
	for _, s := range sets {
		if call := s.calls[callKey{name, arguments}]; call != nil && !call.disputed {
			return call
		}
	}
	return nil
}
