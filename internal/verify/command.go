package verify

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

// Placeholder stands for the port's tests in a step's arguments.
const Placeholder = "{tests}"

// UsesTests reports whether the step is given the port's tests.
func (s Step) UsesTests() bool {
	return slices.ContainsFunc(s.Args, func(arg string) bool { return strings.Contains(arg, Placeholder) })
}

// expand puts the tests into the step's arguments. As an argument of its own,
// Placeholder becomes one argument for each test. Inside a longer one, which a
// shell is likely to read, the tests are escaped and set apart by spaces.
func (s Step) expand(tests []string) ([]string, error) {
	if !s.UsesTests() {
		return s.Args, nil
	}
	var names, escaped, args []string
	for _, test := range tests {
		name, err := filepath.Rel(filepath.Clean(s.Dir), test)
		if err != nil {
			return nil, err
		}
		if name = filepath.ToSlash(name); strings.ContainsAny(name[:1], "-+@") {
			name = "./" + name // so that it is no option
		}
		// No escaping holds for both cmd.exe and the programs that it starts.
		if strings.ContainsFunc(name, unicode.IsControl) || runtime.GOOS == "windows" && strings.ContainsAny(name, `"%&|<>^!`) {
			return nil, fmt.Errorf("the name of the test %q cannot be passed to a command safely", test)
		}
		names, escaped = append(names, name), append(escaped, escape(name))
	}
	for _, arg := range s.Args {
		if arg == Placeholder {
			args = append(args, names...)
		} else {
			args = append(args, strings.ReplaceAll(arg, Placeholder, strings.Join(escaped, " ")))
		}
	}
	return args, nil
}

// escape makes name one word for a shell. It uses backslashes because they,
// unlike quotes, still disarm the name if the user put quotes around it.
func escape(name string) string {
	var word strings.Builder
	for _, c := range []byte(name) {
		if isSpecial(rune(c)) {
			word.WriteByte('\\')
		}
		word.WriteByte(c)
	}
	return word.String()
}

func isSpecial(r rune) bool {
	return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+./:,@=", r)
}

// commandLine returns args as a person would type them.
func commandLine(args []string) string {
	if len(args) == 3 && args[0] == "sh" && args[1] == "-c" {
		return args[2]
	}
	words := slices.Clone(args)
	for i, word := range words {
		if word == "" || word != Placeholder && strings.ContainsFunc(word, isSpecial) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
