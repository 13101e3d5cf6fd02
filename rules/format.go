package rules

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Format writes rules as a file that [Load] reads back, each under its Comment.
// With target "" the file applies to every target. It fails if a rule is not
// valid, or holds text that is not UTF-8, which TOML cannot express.
func Format(target string, rules ...Rule) ([]byte, error) {
	var out strings.Builder
	fmt.Fprintf(&out, "format = %d\n", formatVersion)
	if target != "" {
		fmt.Fprintf(&out, "target = %s\n", quote(target))
	}
	for _, rule := range rules {
		out.WriteString("\n")
		for line := range strings.Lines(rule.Info().Comment) {
			words := strings.FieldsFunc(strings.ToValidUTF8(line, "?"), unicode.IsControl)
			fmt.Fprintln(&out, strings.TrimSpace("# "+strings.Join(words, " ")))
		}
		fmt.Fprintf(&out, "[[%s]]\n", rule.Kind())
		for _, f := range rule.fields(nil) {
			if !f.isEmpty() || f.presence == stated && !rule.Info().Disabled {
				fmt.Fprintf(&out, "%s = %s\n", f.key, f.format())
			}
		}
	}
	data := []byte(out.String())
	if _, err := parseUser(Source{"formatted rules", data}); err != nil {
		return nil, err
	}
	return data, nil
}

func (f field) isEmpty() bool {
	value := reflect.ValueOf(f.value).Elem()
	return value.IsZero() || (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0
}

func (f field) format() string {
	var items []string
	switch value := f.value.(type) {
	case *string:
		return quote(*value)
	case *[]string:
		for _, item := range *value {
			items = append(items, quote(item))
		}
	case *[]Example:
		for _, example := range *value {
			items = append(items, "["+quote(example.Before)+", "+quote(example.After)+"]")
		}
	case *map[string]string:
		for _, name := range slices.Sorted(maps.Keys(*value)) {
			items = append(items, quote(name)+" = "+quote((*value)[name]))
		}
		return "{ " + strings.Join(items, ", ") + " }"
	default:
		return fmt.Sprint(reflect.ValueOf(value).Elem())
	}
	if line := strings.Join(items, ", "); len(items) == 1 || len(line) < 80 {
		return "[" + line + "]"
	}
	return "[\n  " + strings.Join(items, ",\n  ") + ",\n]"
}

// quote writes a TOML string, a literal one where that saves escapes. Bytes
// that are not UTF-8 pass through, for the parser to refuse.
func quote(s string) string {
	if strings.ContainsAny(s, `"\`) && !strings.Contains(s, "'") && !strings.ContainsFunc(s, unicode.IsControl) {
		return "'" + s + "'"
	}
	quoted := []byte{'"'}
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '"' || r == '\\':
			quoted = append(quoted, '\\', byte(r))
		case r == '\n':
			quoted = append(quoted, `\n`...)
		case unicode.IsControl(r):
			quoted = fmt.Appendf(quoted, `\u%04X`, r)
		default:
			quoted = append(quoted, s[:size]...)
		}
		s = s[size:]
	}
	return string(append(quoted, '"'))
}
