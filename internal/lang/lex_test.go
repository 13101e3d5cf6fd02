package lang_test

import (
	"slices"
	"strings"
	"testing"

	"backport/internal/lang"
)

func TestOf(t *testing.T) {
	for path, want := range map[string]*lang.Profile{
		"a/Cart.java": lang.Java, "Cart.java.template": lang.Java, "pool.HPP": lang.C, "config.h.in": lang.C,
		"cart.go": lang.Go, "go.mod": lang.Braced, "cart.pyi": lang.Python, "cart.tsx": lang.JavaScript,
		"Makefile.linux": lang.Make, "spec.gmk.in": lang.Make, "Gemfile": lang.Ruby, "README": lang.Text,
		"README.md": lang.Markdown, "CMakeLists.txt": lang.Config, "notes.txt": lang.Text,
		"prices.tsv": lang.Unknown, "cart.go/data": lang.Unknown, "": lang.Unknown,
	} {
		if got := lang.Of(path); got != want {
			t.Errorf("Of(%q) = %s, want %s", path, got.Name, want.Name)
		}
	}
}

// TestStringsAndComments lexes sources in which «» is around each string, and ‹›
// around each comment.
func TestStringsAndComments(t *testing.T) {
	unmark := strings.NewReplacer("«", "", "»", "", "‹", "", "›", "")
	for _, c := range []struct{ path, name, marked string }{
		{"a.c", "comments", "a ‹/* b\n\"c */› d ‹// e /* f›\ng"},
		{"a.c", "comments do not nest", "‹/* /* */› a */"},
		{"a.c", "opener is no closer", "‹/*/ a */› b"},
		{"a.c", "open comment", "a ‹/* b\nc›"},
		{"a.c", "comment marks in strings", `f(«"// a"», «"/* b"»);`},
		{"a.c", "escapes", `«"a\"b"» «"c\\"» «'\''» «'"'» d`},
		{"a.c", "continued string", "«\"a\\\nb\"» c"},
		{"a.c", "open quote", "#error don't\nf(«'a'»);"},
		{"a.cpp", "raw string", "s = «R\"x(a \")\" // b\n\\)x\"»; ‹// c›"},
		{"a.cpp", "name that ends in R", `ERR«"(a"» b`},
		{"A.java", "text block", "s = «\"\"\"\n  a \"b\" // c\n  \\\"\"\" d\n  \"\"\"»; ‹// e›"},
		{"A.java", "empty string", `f(«""», «"a"»);`},
		{"a.go", "raw string", "s := «`a\\`» + «`\n\" // b\n`» ‹// c›"},
		{"a.go", "backquote in a rune", "r := «'`'» ‹// `›"},
		{"a.py", "triple quotes", "«'''a\n\"\"\" # b\n'''» ‹# c›\n«\"\"\"it's\"\"\"»"},
		{"a.py", "floor division", "a // b + «'#'» ‹# c›"},
		{"a.js", "template", "s = «`a\n\\` // b`»; ‹// c›"},
		{"a.js", "regular expression", `r = «/["/]\/'/»; return «/a/»`},
		{"a.js", "division", "a / b / c; (d) / e / f"},
		{"a.rs", "raw string", "s = «r#\"a \" // b\n\"#»; ‹// c›"},
		{"a.rs", "lifetimes", "fn f<'a>(s: &'a str) { g(«'x'») }"},
		{"a.rs", "string of two lines", "«\"a\nb\"» c"},
		{"a.rb", "here-document", "s = <<~END\n«  a # b\n  END»\nc ‹# d›"},
		{"a.rb", "append", "list << item\nc ‹# d›"},
		{"a.sh", "here-document", "cat <<EOF\n«# a\nit's\nEOF»\n‹# b›"},
		{"a.sh", "hash in a word", "echo $# ${#a} b#c ‹# d›"},
		{"a.sh", "single quotes have no escapes", `echo «'a\'» ‹# b›`},
		{"Makefile", "comment", "A = it's ‹# b›\nB = 'c'"},
		{"a.yml", "quotes", "a: «\"b # c\"» ‹# d›\ne: it's f#g ‹# h's›"},
		{"a.xml", "comment", "<a b=«\"c\"»>‹<!-- d\n\"e\" -->›</a>"},
		{"a.xml", "CDATA", "<a>«<![CDATA[ <!-- b\n]]>»</a>"},
		{"a.properties", "comment leads", "‹# a›\nb = c # d\n  ‹# e›"},
		{"a.md", "fence", "a `b`\n«```\n# c\n```»\nd"},
		{"a.tsv", "unknown language", "\"a\" // b /* c */ # d"},
	} {
		for name, ending := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			t.Run(c.path+"/"+c.name+"/"+name, func(t *testing.T) {
				want := strings.ReplaceAll(c.marked, "\n", ending)
				source := unmark.Replace(want)
				tokens := lang.Of(c.path).Lex(source)
				checkTokens(t, source, tokens)
				if got := marked(source, tokens); got != want {
					t.Errorf("got  %q\nwant %q", got, want)
				}
			})
		}
	}
}

func marked(source string, tokens []lang.Token) string {
	for _, token := range slices.Backward(tokens) {
		switch token.Kind {
		case lang.String:
			source = source[:token.Start] + "«" + token.Text + "»" + source[token.End():]
		case lang.Comment:
			source = source[:token.Start] + "‹" + token.Text + "›" + source[token.End():]
		}
	}
	return source
}

// checkTokens checks that tokens are in order, say where they are, and leave out
// only white space.
func checkTokens(t *testing.T, source string, tokens []lang.Token) {
	t.Helper()
	done := len(source) - len(strings.TrimPrefix(source, "\ufeff"))
	for _, token := range tokens {
		if token.Text == "" || token.Start < done || !strings.HasPrefix(source[token.Start:], token.Text) ||
			strings.TrimSpace(source[done:token.Start]) != "" || token.Line != strings.Count(source[:token.Start], "\n") {
			t.Fatalf("token %+v is out of place in %q", token, source)
		}
		done = token.End()
	}
	if strings.TrimSpace(source[done:]) != "" {
		t.Fatalf("no token has the end of %q", source)
	}
}

func TestCode(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"p->n+=1; // c", "p -> n += 1 ;"},
		{"a == b = = c", "a == b = = c"},
		{"a+++b", "a ++ + b"},
		{"a -/**/- b", "a - - b"},
		{"#define A \\\n b", "# define A b"},
		{"#define A \\\r\n b", "# define A b"},
		{"\ufeffint größe_2;", "int größe_2 ;"},
	} {
		if got := strings.Join(lang.Texts(lang.C.Code(c.source)), " "); got != c.want {
			t.Errorf("Code(%q) = %q, want %q", c.source, got, c.want)
		}
	}
}

func TestWhatEachLineIs(t *testing.T) {
	lines := []struct {
		text                         string
		hasCode, inComment, inString bool
	}{
		{text: "/* a"},
		{text: "int b;", inComment: true},
		{text: `*/ String s = """`, hasCode: true, inComment: true},
		{text: "  // c", hasCode: true, inString: true},
		{text: `  """;`, hasCode: true, inString: true},
		{text: ""},
		{text: `// """`},
		{text: "int d;", hasCode: true},
	}
	for _, ending := range []string{"\n", "\r\n"} {
		var source string
		for _, line := range lines {
			source += line.text + ending
		}
		f := lang.Parse("A.java", source)
		for i, want := range lines {
			if f.HasCode(i) != want.hasCode || f.InComment(i) != want.inComment || f.InString(i) != want.inString {
				t.Errorf("line %q: HasCode %v, InComment %v, InString %v", f.Lines[i], f.HasCode(i), f.InComment(i), f.InString(i))
			}
		}
	}
}

func TestWhichSpacingMatters(t *testing.T) {
	for _, c := range []struct {
		path, a, b string
		same       bool
	}{
		{"a.c", "f(a,b);", "\tf( a, b );", true},
		{"a.c", "int a;", "inta;", false},
		{"a.c", `f("a b");`, `f("a  b");`, false},
		{"a.py", "  a=1", "  a = 1", true},
		{"a.py", "  a = 1", "    a = 1", false},
		{"a.sh", "echo  a", "  echo a", true},
		{"a.sh", "a=1", "a = 1", false},
		{"Makefile", "\tcc a.c", "    cc a.c", false},
		{"a.yml", "a: 1", "  a: 1", false},
		{"a.properties", "a=b c", "  a=b c", true},
		{"a.properties", "a=b c", "a=b  c", false},
		{"a.tsv", "a\tb", "a b", false},
		{"a.tsv", "a", " a", false},
	} {
		if p := lang.Of(c.path); (p.Key(c.a+"\n") == p.Key(c.b+"\n")) != c.same {
			t.Errorf("in %s, are %q and %q the same? want %v", c.path, c.a, c.b, c.same)
		}
	}
}
