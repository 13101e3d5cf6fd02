package rules

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"
)

// builtin holds one file per target, and under parts/ what they include.
//
//go:embed builtin
var builtin embed.FS

const (
	targetDir = "builtin"
	partDir   = "builtin/parts"
	noTarget  = "none"
)

// Targets returns the names of the built-in targets, oldest first.
func Targets() []string {
	names := builtinNames(targetDir)
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return names
}

func builtinNames(dir string) []string {
	entries, _ := builtin.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".toml"); ok {
			names = append(names, name)
		}
	}
	return names
}

// readBuiltin returns the built-in target or part of that name.
func readBuiltin(name string) (source Source, found bool) {
	for _, dir := range []string{targetDir, partDir} {
		source.Name = dir + "/" + name + ".toml"
		if data, err := builtin.ReadFile(source.Name); err == nil {
			return Source{source.Name, data}, true
		}
	}
	return Source{}, false
}

// Load returns the rules for a target: the general ones, the target's built-in
// ones, then the user's files in order. A later rule replaces or disables one
// of the same name.
//
// The target "" or "none" has the general rules alone; "8u", "8" and "JDK8u"
// are the same. A user's file that names another target is checked and
// skipped, one that names none always applies, and one may define a new target.
// A fault in a file is an [*Error].
func Load(target string, user ...Source) (*Set, error) {
	files, err := parseAll(user)
	if err != nil {
		return nil, err
	}
	name, known := cmp.Or(canonical(target), noTarget), Targets()
	includes := []string{"general"}
	if slices.Contains(known, name) {
		includes = append(includes, name)
	}
	for _, f := range files {
		if f.target != "" && f.target != noTarget && !slices.Contains(known, f.target) {
			known = append(known, f.target)
		}
	}
	if known = append(known, noTarget); !slices.Contains(known, name) {
		return nil, fmt.Errorf("unknown target %q; the known targets are %s", target, strings.Join(known, ", "))
	}
	l := loader{included: map[string]bool{}, named: map[string]int{}}
	if err := l.add(&file{include: includes}); err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.target != "" && f.target != name {
			continue
		}
		if err := l.add(f); err != nil {
			return nil, err
		}
	}
	if err := checkDisabled(files); err != nil {
		return nil, err
	}
	set := l.set()
	if name != noTarget {
		set.Target = name
	}
	return set, nil
}

func parseAll(sources []Source) ([]*file, error) {
	files := make([]*file, len(sources))
	for i, source := range sources {
		var err error
		if files[i], err = parseUser(source); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// A loader gathers rules from files in order.
type loader struct {
	included map[string]bool
	entries  []entry
	named    map[string]int // index in entries
	files    int
}

type entry struct {
	rule Rule
	file int // the number of the file that first used the rule's name
}

// add loads what f includes, each part at most once, and then f's own rules. A
// rule that replaces another takes its place in the order.
func (l *loader) add(f *file) error {
	for _, written := range f.include {
		name := canonical(written)
		if l.included[name] {
			continue
		}
		l.included[name] = true
		source, found := readBuiltin(name)
		if !found {
			return f.fault("", 0, badKey("include", "cannot include %q; the built-in files are %s",
				written, strings.Join(append(Targets(), builtinNames(partDir)...), ", ")))
		}
		part, err := parse(source.Name, source.Data, false)
		if err != nil {
			return err
		}
		if err := l.add(part); err != nil {
			return err
		}
	}
	l.files++
	for _, rule := range f.rules {
		if at, taken := l.named[rule.Info().Name]; taken {
			l.entries[at].rule = rule
			continue
		}
		l.named[rule.Info().Name] = len(l.entries)
		l.entries = append(l.entries, entry{rule, l.files})
	}
	return nil
}

// set orders the rules. All rewrites and warnings apply, so they run in the
// order loaded; of the other kinds the first wins, so later files come first.
func (l *loader) set() *Set {
	s := &Set{Rewrites: enabled[*Rewrite](l.entries), Warns: enabled[*Warn](l.entries)}
	slices.SortStableFunc(l.entries, func(a, b entry) int { return b.file - a.file })
	s.Moves, s.Drops, s.Generated = enabled[*Move](l.entries), enabled[*Drop](l.entries), enabled[*Generated](l.entries)
	s.Lists, s.Tests, s.Classpaths = enabled[*List](l.entries), enabled[*Tests](l.entries), enabled[*Classpath](l.entries)
	s.Exports, s.Sections = enabled[*Exports](l.entries), enabled[*Section](l.entries)
	for _, e := range l.entries {
		if e.rule.Info().Disabled {
			s.disabled = append(s.disabled, e.rule.Info().Name)
		}
	}
	s.Standards = enabled[*Standard](l.entries)
	return s
}

func enabled[R Rule](entries []entry) []R {
	var list []R
	for _, e := range entries {
		if rule, ok := e.rule.(R); ok && !rule.Info().Disabled {
			list = append(list, rule)
		}
	}
	return list
}

// The names by which a rule file can switch off two of the engine's own checks of
// a jtreg test's @requires tags.
const (
	RemoveRequires = "jtreg-requires"
	WarnOfRequires = "jtreg-requires-unknown"
)

// Disables reports whether a rule file has switched off the rule of this name.
func (s *Set) Disables(name string) bool { return slices.Contains(s.disabled, name) }

// checkDisabled reports a rule that disables a name which no file of any
// target has: a slip that would otherwise leave the rule on without a word.
func checkDisabled(files []*file) error {
	defined := map[string]bool{RemoveRequires: true, WarnOfRequires: true}
	var disabled []*Common
	for _, f := range files {
		for _, rule := range f.rules {
			if info := rule.Info(); info.Disabled {
				disabled = append(disabled, info)
			} else {
				defined[info.Name] = true
			}
		}
	}
	if len(disabled) == 0 {
		return nil
	}
	for _, name := range append(Targets(), builtinNames(partDir)...) {
		source, _ := readBuiltin(name)
		f, err := parse(source.Name, source.Data, false)
		if err != nil {
			return err
		}
		for _, rule := range f.rules {
			defined[rule.Info().Name] = true
		}
	}
	for _, info := range disabled {
		if !defined[info.Name] {
			return &Error{info.File, info.Line, fmt.Sprintf("there is no rule named %q to disable", info.Name)}
		}
	}
	return nil
}
