package patch

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"backport/internal/text"
)

const devNull = "/dev/null"

// An entry is a file as read, before its names lose their prefixes.
type entry struct {
	File
	old, new string // either is empty if the header gives only the other
	exact    bool   // the names have no prefixes
	index    string // the name in an "Index:" line above it
	inCVS    bool   // that line is CVS's, which has the file's whole path
}

// IsBackup reports whether a path is that of a copy which an editor, patch, quilt
// or a version control system left.
func IsBackup(name string) bool {
	return slices.Contains([]string{".orig", ".rej", ".bak", ".dpkg-orig", ".svn-base"}, path.Ext(name)) ||
		strings.HasSuffix(name, "~") || strings.HasPrefix(path.Base(name), ".#") ||
		strings.Contains(name, ".pc") && slices.Contains(strings.Split(name, "/"), ".pc")
}

// resolveNames sets the paths of the files. The prefixes are whatever comes
// before the end that both names of a file share, so "a/" and "b/", "i/" and
// "w/", "foo.orig/" and "foo/", and none at all need no telling apart. An added
// or deleted file follows the nearest changed one.
func resolveNames(entries []*entry, strip int) []*File {
	for _, e := range entries {
		e.stripNames(strip)
	}
	oldPrefix, newPrefix, known := "", "", false
	learn := func(e *entry) {
		if shared := sharedPath(e.old, e.new); e.Op == Modify && !e.exact && shared != "" {
			oldPrefix, newPrefix, known = strings.TrimSuffix(e.old, shared), strings.TrimSuffix(e.new, shared), true
		}
	}
	for i := 0; i < len(entries) && !known; i++ {
		learn(entries[i])
	}
	files := make([]*File, len(entries))
	for i, e := range entries {
		learn(e)
		switch shared := sharedPath(e.old, e.new); {
		case e.exact:
			e.OldPath, e.NewPath = e.old, e.new
			if oldDir, newDir := strings.TrimPrefix(oldPrefix, "a/"), strings.TrimPrefix(newPrefix, "b/"); oldDir != oldPrefix &&
				isBelow(e.old, oldDir) && isBelow(e.new, newDir) { // a rename of git diff --no-index
				e.OldPath, e.NewPath = e.old[len(oldDir):], e.new[len(newDir):]
			}
		case e.Op == Add:
			e.NewPath = withoutPrefix(e.new, shared, newPrefix, known, "b/", "new/")
		case e.Op == Delete:
			e.OldPath = withoutPrefix(e.old, shared, oldPrefix, known, "a/", "old/")
		default:
			e.OldPath = cmp.Or(shared, unlikeNames(e.old, e.new))
			e.NewPath = e.OldPath
		}
		e.OldPath, e.NewPath = withoutDot(e.OldPath), withoutDot(e.NewPath)
		files[i] = &e.File
	}
	return files
}

// stripNames takes directories off the front of the names, as patch's -p does,
// and makes them exact. It does nothing if a name has too few.
func (e *entry) stripNames(strip int) {
	if strip < 0 {
		return
	}
	if e.exact {
		strip = max(strip-1, 0)
	}
	stripped := func(name string) string {
		for range min(strip, len(name)) {
			_, rest, _ := strings.Cut(name, "/")
			name = strings.TrimLeft(rest, "/")
		}
		return withoutDot(name)
	}
	before, after := stripped(e.old), stripped(e.new)
	switch {
	case e.Op == Add:
		before = ""
	case e.Op == Delete:
		after = ""
	case e.Op == Modify && before != "" && after != "":
		before = cmp.Or(sharedPath(before, after), unlikeNames(before, after))
		after = before
	}
	if (before != "" || e.Op == Add) && (after != "" || e.Op == Delete) {
		e.old, e.new, e.exact = before, after, true
	}
}

// withoutPrefix returns the path of an added or deleted file.
func withoutPrefix(name, shared, prefix string, known bool, usual ...string) string {
	if known && isBelow(name, prefix) && (shared == "" || len(name)-len(prefix) < len(shared)) {
		return name[len(prefix):]
	}
	if shared != "" {
		return shared
	}
	for _, prefix := range usual {
		if isBelow(name, prefix) {
			return name[len(prefix):]
		}
	}
	return name
}

func isBelow(name, prefix string) bool {
	return len(name) > len(prefix) && strings.HasPrefix(name, prefix)
}

func withoutDot(path string) string { return cmp.Or(strings.TrimPrefix(path, "./"), path) }

// sharedPath returns the longest run of whole elements that ends both names.
func sharedPath(a, b string) string {
	shared := ""
	for n := 1; n <= min(len(a), len(b)) && a[len(a)-n] == b[len(b)-n]; n++ {
		if (n == len(a) || a[len(a)-n-1] == '/') && (n == len(b) || b[len(b)-n-1] == '/') {
			shared = a[len(a)-n:]
		}
	}
	return shared
}

// unlikeNames picks the file's name from such pairs as "x.orig" and "x", or "x"
// and "x.new".
func unlikeNames(before, after string) string {
	if len(before) > 2 && len(after) > 2 && strings.HasPrefix(before, "a/") && strings.HasPrefix(after, "b/") {
		before, after = before[2:], after[2:]
	}
	if strings.HasPrefix(after, before) {
		return before
	}
	return after
}

// splitNames cuts a line that holds two names. Names may hold the separator, so
// it takes the cut at which they differ in their first element at most, or else
// the only cut. It returns empty names if there is none.
func splitNames(line, separator string) (before, after string) {
	if len(line) > 10*MaxPathLength { // more than two names, even if all is escaped
		return "", ""
	}
	if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
		return unquote(quoted), unquote(strings.TrimPrefix(line[len(quoted):], separator))
	}
	for i := range len(line) {
		if !strings.HasPrefix(line[i:], separator) {
			continue
		}
		before, after = line[:i], line[i+len(separator):]
		_, oldRest, _ := strings.Cut(before, "/")
		_, newRest, _ := strings.Cut(after, "/")
		if before == after || oldRest != "" && oldRest == newRest || before == devNull || after == devNull {
			return before, unquote(after)
		}
	}
	if strings.Count(line, separator) != 1 {
		return "", ""
	}
	return before, unquote(after)
}

var spacedStamp = text.Pattern(` +(\d{4}-\d\d-\d\d \d\d:\d\d|(Mon|Tue|Wed|Thu|Fri|Sat|Sun) [A-Z][a-z]{2} +\d+ \d\d:\d\d).*$`)

// cutStamp splits what follows "---" or "+++" into the name and its date. The
// tab between them may have become spaces.
func cutStamp(value string) (name, stamp string) {
	name, stamp, found := strings.Cut(value, "\t")
	if !found && strings.Contains(value, " ") {
		if name = strings.TrimRight(value, " "); spacedStamp().MatchString(name) {
			at := spacedStamp().FindStringIndex(name)[0]
			name, stamp = name[:at], strings.TrimSpace(name[at:])
		}
	}
	return unquote(name), stamp
}

var absentStamp = text.Pattern(`^(1970-01-01|1969-12-31|Thu Jan +0?1 .* 1970|Wed Dec 31 .* 1969|\((nonexistent|revision 0)\))`)

// isAbsentStamp reports whether stamp is the start of Unix time in any zone,
// which diff -N gives a missing file, or Subversion's word for one.
func isAbsentStamp(stamp string) bool { return stamp != "" && absentStamp().MatchString(stamp) }

// unquote undoes git's quoting of a name, if it has any.
func unquote(name string) string {
	if len(name) < 2 || name[0] != '"' || name[len(name)-1] != '"' {
		return name
	}
	var plain []byte
	for rest := name[1 : len(name)-1]; rest != ""; {
		if rest[0] != '\\' { // a byte, which need not be UTF-8
			plain, rest = append(plain, rest[0]), rest[1:]
			continue
		}
		char, _, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil || char > 0xff {
			return name
		}
		plain, rest = append(plain, byte(char)), tail
	}
	return string(plain)
}

// quote returns the name as git writes it.
func quote(name string) string {
	var quoted []byte
	for _, char := range []byte(name) {
		switch escape := strings.IndexByte("\a\b\t\n\v\f\r\"\\", char); {
		case escape >= 0:
			quoted = append(quoted, '\\', `abtnvfr"\`[escape])
		case char < ' ' || char > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, char)
		default:
			quoted = append(quoted, char)
		}
	}
	if len(quoted) == len(name) {
		return name
	}
	return `"` + string(quoted) + `"`
}
