package lang

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"backport/internal/text"
)

// A Dependency is a line of a manifest that asks for a version of something.
type Dependency struct {
	Name, Version string
	At            text.Span // the version's bytes in the line
}

// dependencyLines match a name and then a version, by the manifest's name.
var dependencyLines = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		"go.mod":       regexp.MustCompile(`^\s*(?:require\s+)?(\S+\.\S+) (v\d\S*)\s*(?://.*\s*)?$`),
		"package.json": regexp.MustCompile(`^\s*"([^"]+)":\s*"[\^~]?(\d[^" ]*)"`),
		"Cargo.toml":   regexp.MustCompile(`^([\w-]+)\s*=\s*(?:\{.*\bversion\s*=\s*)?"[\^~=]?(\d[^" ]*)"`),
		"pom.xml":      regexp.MustCompile(`^\s*<((?:[\w.-]+\.)?version)>(\d[^<]*)<`),
	}
})

// IsManifest reports whether a file lists dependencies.
func IsManifest(file string) bool { return dependencyLines()[path.Base(file)] != nil }

// DependencyAt returns the dependency on line i of a run of a manifest's lines.
// The project's own version is none.
func DependencyAt(manifest string, lines []string, i int) (Dependency, bool) {
	pattern := dependencyLines()[path.Base(manifest)]
	if pattern == nil {
		return Dependency{}, false
	}
	at := pattern.FindStringSubmatchIndex(lines[i])
	if at == nil {
		return Dependency{}, false
	}
	d := Dependency{lines[i][at[2]:at[3]], lines[i][at[4]:at[5]], text.Span{Start: at[4], End: at[5]}}
	if i > 0 && d.Name == "version" && len(text.Indent(lines[i])) > len("    ") {
		if artifact, ok := strings.CutPrefix(text.Trim(lines[i-1]), "<artifactId>"); ok {
			d.Name = strings.TrimSuffix(artifact, "</artifactId>")
		}
	}
	return d, d.Name != "version" && d.Name != "edition" && d.Name != "rust-version"
}

var lockCommands = map[string]string{
	"go.sum": "go mod tidy", "Cargo.lock": "cargo update --workspace", "package-lock.json": "npm install --package-lock-only",
	"yarn.lock": "yarn install", "pnpm-lock.yaml": "pnpm install --lockfile-only", "poetry.lock": "poetry lock", "uv.lock": "uv lock",
	"Gemfile.lock": "bundle lock",
}

// LockCommand returns the command that remakes a lock file, or "" for any other file.
func LockCommand(file string) string { return lockCommands[path.Base(file)] }
