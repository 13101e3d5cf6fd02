package text

import (
	"path"
	"strings"
)

// A Language is a family of files that are lexed alike.
type Language int

// The languages. Plain has no comments and no strings.
const (
	Plain  Language = iota
	C               // also C++ and Objective-C
	Java            // with text blocks
	Braces          // other languages with C's comments and strings
	Go              // with raw strings; also JavaScript
	Python
	Shell // also other files with "#" comments
	Make
	YAML
	Markup // XML and HTML
	Properties
)

var extensions = func() map[string]Language {
	table := map[string]Language{}
	for language, list := range map[Language]string{
		C:          ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .ad .inl",
		Java:       ".java",
		Braces:     ".cs .kt .scala .groovy .gradle .rs .swift .php .idl .policy",
		Go:         ".go .js .mjs .jsx .ts .tsx",
		Python:     ".py .pyi .pyx",
		Shell:      ".sh .bash .ksh .m4 .ac .pl .pm .rb .cmake .toml",
		Make:       ".mk .gmk .make .am",
		YAML:       ".yml .yaml",
		Markup:     ".xml .html .htm .xsl .xsd .jsp .jspx .tld .jfc .svg",
		Properties: ".properties",
	} {
		for extension := range strings.FieldsSeq(list) {
			table[extension] = language
		}
	}
	return table
}()

// LanguageOf tells a file's language from its name. A template such as
// "spec.gmk.in" has the language of what it generates.
func LanguageOf(file string) Language {
	name := strings.ToLower(path.Base(file))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".in"), ".template")
	if language, ok := extensions[path.Ext(name)]; ok {
		return language
	}
	if strings.HasPrefix(name, "makefile") || name == "gnumakefile" {
		return Make
	}
	return Plain
}

// IndentMatters reports whether leading white space carries meaning.
func (l Language) IndentMatters() bool { return l == Python || l == YAML || l == Make }

// HasBraces reports whether the language has C's comments and blocks.
func (l Language) HasBraces() bool { return l == C || l == Java || l == Braces || l == Go }

func (l Language) hasHashComments() bool {
	return l == Python || l == Shell || l == Make || l == YAML || l == Properties
}

func (l Language) hasStrings() bool { return l.HasBraces() || l == Python || l == Shell }
