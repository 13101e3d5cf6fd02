package precedent

import (
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A Unit is a dotted name such as a.b->c, or any other one token. Half of such
// a name is no name at all, so lines are compared unit by unit.
type Unit struct {
	Tokens   []lang.Token
	Names    []string // every other token, if it is a name
	Selected bool     // it follows a receiver that is no name, as in f().a
}

// Units returns those of a run of lines.
func Units(f *lang.File, lines text.Span) (units []Unit) {
	code := f.CodeIn(lines)
	selects := func(i int) bool {
		return i >= 0 && i < len(code) && (code[i].Text == "." || code[i].Text == "::" || code[i].Text == "->" && f.Preprocessed)
	}
	for i := 0; i < len(code); i++ {
		first, unit := i, Unit{Selected: selects(i - 1)}
		isVersion := selects(i+1) && i+2 < len(code) && code[i+2].Kind == lang.Word && code[i+2].Text[0] <= '9'
		if f.IsName(code[i]) && !isVersion {
			for unit.Names = []string{code[i].Text}; selects(i+1) && i+2 < len(code) && f.IsName(code[i+2]); i += 2 {
				unit.Names = append(unit.Names, code[i+2].Text)
			}
		}
		unit.Tokens = code[first : i+1]
		units = append(units, unit)
	}
	return units
}

// String returns the unit without any spacing.
func (u Unit) String() string { return strings.Join(lang.Texts(u.Tokens), "") }

// Prefix returns the unit's first n names, with what joins them.
func (u Unit) Prefix(n int) string { return strings.Join(lang.Texts(u.Tokens[:max(2*n-1, 0)]), "") }

func texts(units []Unit) []string {
	all := make([]string, len(units))
	for i, unit := range units {
		all[i] = unit.String()
	}
	return all
}

// Replaced returns each name of a with the name that b has in its place.
func Replaced(a, b []Unit) (pairs [][2]Unit) {
	for _, edit := range text.Diff(texts(a), texts(b)) {
		if edit.Old.Len() != 1 || edit.New.Len() != 1 {
			continue
		}
		from, to := a[edit.Old.Start], b[edit.New.Start]
		if from.Names != nil && to.Names != nil && !from.Selected && !to.Selected {
			pairs = append(pairs, [2]Unit{from, to})
		} else if len(from.Names) == 1 && len(to.Names) == 1 && from.Selected && to.Selected {
			from.Names, to.Names = []string{"." + from.Names[0]}, []string{"." + to.Names[0]}
			to.Tokens = []lang.Token{{Text: to.Names[0]}}
			pairs = append(pairs, [2]Unit{from, to})
		}
	}
	return pairs
}

// Arguments returns the units of each argument in the brackets that open at
// units[opener], and false if they do not close.
func Arguments(units []Unit, opener int) (arguments [][]Unit, ok bool) {
	if opener >= len(units) || units[opener].String() != "(" {
		return nil, false
	}
	depth, start := 0, opener+1
	for i := opener; i < len(units); i++ {
		switch word := units[i].Tokens[0].Text; word {
		case "(", "[", "{":
			depth++
		case ")", "]", "}", ",":
			if depth == 1 && i > start {
				arguments = append(arguments, units[start:i])
			}
			if word != "," {
				depth--
			} else if depth == 1 {
				start = i + 1
			}
			if depth == 0 {
				return arguments, true
			}
		}
	}
	return nil, false
}
