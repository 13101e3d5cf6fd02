// Package quilt reads a stack of patch files: a series file and the patches that
// it lists, or a directory of patches.
package quilt

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"backport/internal/text"
	"backport/patch"
)

// A Stack is patch files in the order in which they apply.
type Stack struct {
	Series  string // the file that lists them; "" for a directory that has none
	Data    []byte // its content
	Entries []*Entry

	lines []string // of the series file
}

// An Entry is one patch file.
type Entry struct {
	Name string // as the series has it
	Path string

	line    int // in the series file, from 0
	strip   int // as patch's -p; negative if no series says
	reverse bool
}

// maxSeriesSize is far more than the longest series, a kernel's, takes.
const maxSeriesSize = 16 << 20

// readFile returns a file's content, unless it has more than limit bytes.
func readFile(name string, limit int) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err == nil && len(data) > limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, limit>>20)
	}
	return data, err
}

// readLines returns a list's content, and its lines as a byte order mark has them.
func readLines(name string) (data []byte, lines []string, err error) {
	if data, err = readFile(name, maxSeriesSize); err != nil {
		return nil, nil, err
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, text.Lines(string(decoded)), err
}

// words returns the words of a series' line, without its comment.
func words(line string) []string {
	all := strings.Fields(line)
	if comment := slices.IndexFunc(all, func(word string) bool { return word[0] == '#' }); comment >= 0 {
		return all[:comment]
	}
	return all
}

// locate returns the file that a series means by a name, or "". Quilt allows the
// series to be beside the directory of patches.
func locate(series, name string) string {
	for _, dir := range []string{".", "patches"} {
		if path := filepath.Join(filepath.Dir(series), dir, filepath.FromSlash(name)); isFile(path) {
			return path
		}
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func readSeries(name string) (*Stack, error) {
	data, lines, err := readLines(name)
	if err != nil {
		return nil, err
	}
	if len(lines) == 1 && strings.Contains(text.Trim(lines[0]), "\r") {
		return nil, fmt.Errorf("%s: the lines end in CR alone; save the series with LF or CRLF", name)
	}
	s := &Stack{Series: name, Data: data, lines: lines}
	listed := map[string]int{}
	for i, line := range lines {
		fields := words(line)
		if len(fields) == 0 {
			continue
		}
		e := &Entry{Name: fields[0], Path: locate(name, fields[0]), line: i, strip: 1}
		switch first, twice := listed[e.Path]; {
		case e.Path == "":
			err = fmt.Errorf("there is no file %.200s in %s", e.Name, filepath.Dir(name))
		case twice:
			err = fmt.Errorf("%s is listed on line %d too", e.Name, first+1)
		default:
			err = e.takeOptions(fields[1:])
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		listed[e.Path], s.Entries = i, append(s.Entries, e)
	}
	if s.Entries == nil {
		return nil, fmt.Errorf("%s: %w: the series lists no patch", name, patch.ErrNoDiff)
	}
	return s, nil
}

func (e *Entry) takeOptions(options []string) error {
	for _, option := range options {
		level, isStrip := strings.CutPrefix(option, "-p")
		strip, err := strconv.Atoi(level)
		switch {
		case option == "-R":
			e.reverse = true
		case option == "-pab":
		case isStrip && err == nil && strip >= 0:
			e.strip = strip
		default:
			return errors.New("a patch's name can be followed by -pN, -R and a # comment, but not by " + strconv.Quote(option))
		}
	}
	return nil
}

// Paths returns the series file, if there is one, and the patch files.
func (s *Stack) Paths() (paths []string) {
	if s.Series != "" {
		paths = append(paths, s.Series)
	}
	for _, e := range s.Entries {
		paths = append(paths, e.Path)
	}
	return paths
}

// HasOptions reports whether the series has the patch applied otherwise than by
// patch -p1.
func (e *Entry) HasOptions() bool { return e.reverse || e.strip == 0 || e.strip > 1 }

// Edited returns the series file without the lines of some entries, and without
// the options of others. All other lines stay as they are.
func (s *Stack) Edited(dropped, plain []*Entry) string {
	lines := slices.Clone(s.lines)
	for _, e := range plain {
		line := lines[e.line]
		end := strings.Index(line, e.Name) + len(e.Name)
		rest := line[end:]
		for _, option := range words(rest) {
			_, rest, _ = strings.Cut(rest, option)
		}
		lines[e.line] = line[:end] + rest
	}
	for _, e := range dropped {
		lines[e.line] = ""
	}
	return text.Join(lines)
}
