package lang

import (
	"strings"

	"backport/internal/text"
)

// Properties is Java's property files. A value's spacing is part of it.
var Properties = register(&Profile{
	Name: "properties", files: ".properties",
	lineComment: "#", commentLeads: true,
	Spacing: Trimmed, LinesMatter: true,
	outline: func(f *File) *Outline {
		o := &Outline{}
		for i, line := range f.Lines {
			if line = text.Trim(line); f.HasCode(i) && f.LinkInto(i) != Continues && line[0] != '!' {
				key := line[:strings.IndexAny(line+" ", " \t=:")]
				o.declare(&Decl{Name: key, Kind: Entry, At: i, Line: i, Unique: key})
			}
		}
		return o
	},
})
