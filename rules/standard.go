package rules

import (
	"strconv"
	"strings"
)

// A Standard says that the files which it covers must keep to an old version of
// their language.
type Standard struct {
	Common
	Language string // "C89", or "Java" and a release

	C89  bool
	Java int // 0 for another language
}

// Kind returns "standard".
func (*Standard) Kind() string { return "standard" }

func (s *Standard) fields(list []field) []field {
	return s.with(list, required, required, field{"language", &s.Language, required})
}

func (s *Standard) prepare() *keyError {
	language := strings.ToLower(strings.ReplaceAll(s.Language, " ", ""))
	if release, isJava := strings.CutPrefix(language, "java"); isJava {
		s.Java, _ = strconv.Atoi(release) // 0 is refused below
	}
	if s.C89 = language == "c89" || language == "c90"; !s.C89 && s.Java <= 0 {
		return badKey("language", "language is %q; write \"C89\", or a Java release such as \"Java 8\"", s.Language)
	}
	return nil
}
