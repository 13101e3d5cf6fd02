package rules

// Exports says that the target lists some functions of the files that it
// covers, one to a line, as a linker's version script does.
type Exports struct {
	Common
	Prefix string   // of the functions' names
	Lists  []string // globs of the files that list them
}

// Kind returns "exports".
func (*Exports) Kind() string { return "exports" }

func (e *Exports) fields(list []field) []field {
	return e.with(list, required, required, field{"prefix", &e.Prefix, required}, field{"lists", &e.Lists, required})
}

func (e *Exports) check() *keyError { return checkGlobs("lists", e.Lists...) }

// A Section says that each file that it covers is one part of a single file in
// the target. Like a [Move], it sees upstream's path.
type Section struct {
	Common
	In     string // the target's file
	Starts string // how the first line of each part starts
}

// Kind returns "section".
func (*Section) Kind() string { return "section" }

func (s *Section) fields(list []field) []field {
	return s.with(list, required, required, field{"in", &s.In, required}, field{"starts", &s.Starts, required})
}

func (s *Section) check() *keyError { return checkPaths("in", s.In) }
