package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A field ties a TOML key to the Go value that holds it. Reading and writing
// rule files share these tables.
type field struct {
	key      string
	value    any // a pointer
	presence presence
}

type presence int

const (
	optional presence = iota
	required          // present and not empty
	stated            // present, perhaps empty
)

// kinds makes an empty rule of each kind.
var kinds = []func() Rule{
	func() Rule { return new(Move) }, func() Rule { return new(Rewrite) }, func() Rule { return new(Drop) },
	func() Rule { return new(Warn) }, func() Rule { return new(Generated) }, func() Rule { return new(List) },
	func() Rule { return new(Tests) }, func() Rule { return new(Classpath) },
	func() Rule { return new(Exports) }, func() Rule { return new(Section) }, func() Rule { return new(Standard) },
}

func (c *Common) with(list []field, name, files presence, own ...field) []field {
	return append(append(list,
		field{"name", &c.Name, name}, field{"why", &c.Why, optional}, field{"disabled", &c.Disabled, optional},
		field{"files", &c.Files, files}, field{"except", &c.Except, optional}), own...)
}

func (m *Move) fields(list []field) []field {
	return m.with(list, optional, optional,
		field{"from", &m.From, required}, field{"to", &m.To, required},
		field{"where", &m.Where, optional}, field{"where_not", &m.WhereNot, optional},
		field{"examples", &m.Examples, optional})
}

func (p *Pattern) keys() []field {
	return []field{
		{"in", (*string)(&p.In), optional}, {"match", &p.Match, required},
		{"where", &p.Where, optional}, {"where_not", &p.WhereNot, optional},
		{"if_exists", &p.IfExists, optional}, {"unless_exists", &p.UnlessExists, optional},
		{"unless_word", &p.UnlessWord, optional}, {"unless_word_in", &p.UnlessWordIn, optional},
		{"since", &p.Since, optional},
	}
}

func (r *Rewrite) fields(list []field) []field {
	return append(r.with(list, required, optional, r.keys()...),
		field{"replace", &r.Replace, stated}, field{"imports", &r.Imports, optional},
		field{"look", &r.Look, optional}, field{"required", &r.Required, optional},
		field{"examples", &r.Examples, optional})
}

func (w *Warn) fields(list []field) []field {
	return append(w.with(list, required, optional, w.keys()...),
		field{"examples", &w.Examples, optional}, field{"counterexamples", &w.Counterexamples, optional})
}

func (d *Drop) fields(list []field) []field {
	return d.with(list, required, optional, field{"when", (*string)(&d.When), required}, field{"examples", &d.Examples, optional})
}

func (g *Generated) fields(list []field) []field {
	return g.with(list, required, optional,
		field{"from", &g.From, required}, field{"file", &g.File, required}, field{"command", &g.Command, optional})
}

func (l *List) fields(list []field) []field  { return l.with(list, required, required) }
func (t *Tests) fields(list []field) []field { return t.with(list, required, required) }

func (c *Classpath) fields(into []field) []field {
	return c.with(into, required, optional,
		field{"roots", &c.Roots, optional}, field{"packages", &c.Packages, optional}, field{"built", &c.Built, optional})
}

func (c *Classpath) check() *keyError {
	return firstError(checkPaths("roots", c.Roots...), checkGlobs("packages", c.Packages...), checkGlobs("built", c.Built...))
}

func (d *Drop) check() *keyError {
	if !slices.Contains([]When{AlreadyApplied, FileAbsent, ContextAbsent, Always}, d.When) {
		return badKey("when", "when is %q; use %s, %s, %s or %s", d.When, AlreadyApplied, FileAbsent, ContextAbsent, Always)
	}
	if d.When == Always && len(d.Files)+len(d.Except) == 0 {
		return badKey("when", `when = "always" needs files, or it would drop every change`)
	}
	return nil
}

func (g *Generated) check() *keyError {
	return firstError(checkGlobs("from", g.From...), checkPaths("file", g.File))
}

// A keyError is a fault in a table. Its key is "" if no one key is to blame.
type keyError struct{ key, cause string }

func badKey(key, format string, args ...any) *keyError {
	return &keyError{key, fmt.Sprintf(format, args...)}
}

func firstError(errs ...*keyError) *keyError { return cmp.Or(errs...) }

// maxPathSize bounds a path, a path pattern or a glob.
const maxPathSize = 4096

func checkPaths(key string, paths ...string) *keyError {
	for _, path := range paths {
		if len(path) > maxPathSize {
			return badKey(key, "%s has a path of more than %d bytes", key, maxPathSize)
		}
		if !isInside(path) {
			return badKey(key, `%s has %q: a path starts at the tree's root, with no "." or ".." part and no slash at either end`, key, path)
		}
	}
	return nil
}

// maxChoices bounds the brace groups of a glob, whose combinations are all tried.
const maxChoices = 8

func checkGlobs(key string, globs ...string) *keyError {
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return badKey(key, "%s has the malformed glob %q", key, glob)
		}
		if strings.Count(glob, "{") > maxChoices {
			return badKey(key, "%s has a glob with more than %d choices in braces; split it", key, maxChoices)
		}
		if at := strings.IndexByte(glob, '\\'); at >= 0 && wordSize(glob[at+1:]) > 0 {
			return badKey(key, "%s has the glob %q; paths use forward slashes", key, glob)
		}
	}
	return checkPaths(key, globs...)
}

// decode stores a table's values in fields, and refuses any other key.
func decode(table map[string]any, fields []field) *keyError {
	known := 0
	var wrong *keyError
	for _, f := range fields {
		if value, present := table[f.key]; present {
			known++
			if want := store(f.value, value); want != "" && wrong == nil {
				wrong = badKey(f.key, "%s must be %s", f.key, want)
			}
		}
	}
	if known == len(table) {
		return wrong
	}
	var keys []string
	for _, f := range fields {
		keys = append(keys, f.key)
	}
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(table)), func(key string) bool { return slices.Contains(keys, key) })[0]
	return badKey(unknown, "unknown key %q; the keys here are %s", unknown, strings.Join(keys, ", "))
}

func checkPresence(table map[string]any, fields []field) *keyError {
	for _, f := range fields {
		if _, present := table[f.key]; !present && f.presence != optional {
			return badKey("", "the key %q is missing", f.key)
		}
		if f.presence == required && f.isEmpty() {
			return badKey(f.key, "%s is empty", f.key)
		}
	}
	return nil
}

// store converts a TOML value into *into. If the type is wrong, it describes
// the right one. One item may stand for a list of one.
func store(into, value any) (want string) {
	ok := false
	switch into := into.(type) {
	case *string:
		*into, ok = value.(string)
		want = "a string"
	case *bool:
		*into, ok = value.(bool)
		want = "true or false"
	case *int:
		number, _ := value.(int64)
		*into, ok = int(number), 0 < number && number <= maxRelease
		want = "a number from 1 to " + strconv.Itoa(maxRelease)
	case *[]string:
		*into, ok = listOf[string](value)
		want = "a string or a list of strings"
	case *[]map[string]any:
		*into, ok = listOf[map[string]any](value)
		want = "a table or a list of tables"
	case *[]Example:
		var pairs [][]any
		if _, isList := value.([]any); isList {
			pairs, ok = listOf[[]any](value)
		}
		for _, pair := range pairs {
			sides, _ := listOf[string](pair)
			if ok = ok && len(sides) == 2; ok {
				*into = append(*into, Example{sides[0], sides[1]})
			}
		}
		want = `a list of pairs, such as [["before", "after"]]`
	case *map[string]string:
		var table map[string]any
		table, ok = value.(map[string]any)
		*into = map[string]string{}
		for name, item := range table {
			expression, isString := item.(string)
			(*into)[name], ok = expression, ok && isString
		}
		want = `a table of strings, such as { name = "[a-z]+" }`
	}
	if ok {
		return ""
	}
	return want
}

func listOf[T any](value any) ([]T, bool) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	list := make([]T, len(items))
	for i, item := range items {
		var ok bool
		if list[i], ok = item.(T); !ok {
			return nil, false
		}
	}
	return list, true
}
