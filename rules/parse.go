package rules

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	formatVersion = 1       // the newest value of "format" that this package reads
	maxFileSize   = 4 << 20 // bytes in a rule file
)

// An Error is a fault in a rule file.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause) }

// A file is one parsed rule file.
type file struct {
	name    string
	target  string // "" if the file applies to every target
	include []string
	detect  []probe
	rules   []Rule
	lines   map[place]int
}

// fault places err in the given table.
func (f *file) fault(table string, index int, err *keyError) error {
	line := cmp.Or(f.lines[place{table, index, err.key}], f.lines[place{table, index, ""}], f.lines[place{key: table}], 1)
	return &Error{f.name, line, err.cause}
}

// parseUser reads a user's file, and makes the checks that tests make for the
// built-in ones.
func parseUser(source Source) (*file, error) {
	if len(source.Data) > maxFileSize {
		return nil, &Error{source.Name, 1, fmt.Sprintf("a rule file may hold at most %d MiB", maxFileSize>>20)}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source.Data)
	if err != nil {
		return nil, &Error{source.Name, 1, err.Error()}
	}
	return parse(source.Name, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), true)
}

// parse reads a rule file. Unless thorough is set, it leaves out the checks
// that would slow every start.
func parse(name string, data []byte, thorough bool) (*file, error) {
	var top map[string]any
	if err := toml.Unmarshal(data, &top); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		return nil, &Error{name, line, strings.TrimPrefix(err.Error(), "toml: ")}
	}
	f := &file{name: name}
	if thorough {
		f.lines = locate(data)
	} else {
		f.lines = locateHeaders(data)
	}
	if version, _ := top["format"].(int64); version > formatVersion {
		return nil, f.fault("", 0, badKey("format", "this file has format %d, and this version of backport reads format %d; upgrade backport", version, formatVersion))
	}
	var probes []map[string]any
	fields := []field{{"format", new(int), optional}, {"target", &f.target, optional}, {"include", &f.include, optional}, {"detect", &probes, optional}}
	tables := make([][]map[string]any, len(kinds))
	for i, kind := range kinds {
		fields = append(fields, field{kind().Kind(), &tables[i], optional})
	}
	if err := decode(top, fields); err != nil {
		return nil, f.fault("", 0, err)
	}
	f.target = canonical(f.target)
	if err := f.readProbes(probes); err != nil {
		return nil, err
	}
	named := make(map[string]int, len(f.lines))
	for i, kind := range kinds {
		for index, table := range tables[i] {
			rule := kind()
			fields = rule.fields(fields[:0])
			if err := readRule(rule, fields, table, thorough); err != nil {
				return nil, f.fault(rule.Kind(), index, err)
			}
			info := rule.Info()
			info.File, info.Line = name, f.lines[place{rule.Kind(), index, ""}]
			if other, taken := named[info.Name]; taken {
				return nil, f.fault(rule.Kind(), index, badKey("name", "the rule on line %d is also named %q", other, info.Name))
			}
			named[info.Name] = info.Line
			f.rules = append(f.rules, rule)
		}
	}
	return f, nil
}

func (f *file) readProbes(tables []map[string]any) error {
	if len(tables) > 0 && f.target == "" {
		return f.fault("", 0, badKey("detect", "detect needs a target to name what it finds"))
	}
	for index, table := range tables {
		var p probe
		fields := []field{{"file", &p.file, required}, {"contains", &p.contains, optional}}
		if err := firstError(decode(table, fields), checkPresence(table, fields), checkPaths("file", p.file)); err != nil {
			return f.fault("detect", index, err)
		}
		f.detect = append(f.detect, p)
	}
	return nil
}

func readRule(rule Rule, fields []field, table map[string]any, thorough bool) *keyError {
	info := rule.Info()
	if err := decode(table, fields); err != nil {
		return err
	}
	if info.Disabled {
		if info.Name == "" {
			return badKey("disabled", "disabled needs the name of the rule to switch off")
		}
		return nil
	}
	if err := checkPresence(table, fields); err != nil {
		return err
	}
	if preparer, ok := rule.(preparer); ok {
		if err := preparer.prepare(); err != nil {
			return err
		}
	}
	if !thorough {
		return nil
	}
	if checker, ok := rule.(checker); ok {
		if err := checker.check(); err != nil {
			return err
		}
	}
	return firstError(checkGlobs("files", info.Files...), checkGlobs("except", info.Except...))
}
