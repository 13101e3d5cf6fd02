// Release builds the archives of a release, and their checksums, in dist/. Run it
// at the root of a clone:
//
//	go run ./internal/tools/release VERSION [OS/ARCH...]
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

var allPlatforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// completions gives the name under which each shell looks for its script.
var completions = map[string]string{"bash": "backport.bash", "zsh": "_backport", "fish": "backport.fish", "powershell": "backport.ps1"}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 || !regexp.MustCompile(`^v?\d[\w.+-]*$`).MatchString(os.Args[1]) {
		log.Fatal("usage: go run ./internal/tools/release VERSION [OS/ARCH...], with a VERSION such as 1.2.0")
	}
	platforms := os.Args[2:]
	if len(platforms) == 0 {
		platforms = allPlatforms
	}
	if err := release(os.Args[1], platforms); err != nil {
		log.Fatal("release: ", err)
	}
}

// A builder makes the files of one release.
type builder struct {
	version string
	date    time.Time // the last commit's, so that a second build gives the same bytes
	scratch string
}

func release(version string, platforms []string) (err error) {
	b := builder{version: version}
	date, err := output(exec.Command("git", "log", "-1", "--no-show-signature", "--format=%cI"))
	if err != nil {
		return err
	}
	if b.date, err = time.Parse(time.RFC3339, strings.TrimSpace(date)); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "backport-release"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	documents, err := b.documents()
	if err != nil {
		return err
	}
	if err := os.MkdirAll("dist", 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		name, data, err := b.archive(platform, documents)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join("dist", name), data, 0o666); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join("dist", name))
	}
	return os.WriteFile(filepath.Join("dist", "SHA256SUMS"), sums, 0o666)
}

// compile builds the program without cgo, and returns its path.
func (b builder) compile(system, arch string) (string, error) {
	program := filepath.Join(b.scratch, system+"-"+arch, "backport")
	if system == "windows" {
		program += ".exe"
	}
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.release="+b.version, "-o", program, "./cmd/backport")
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	_, err := output(cmd)
	return program, err
}

// documents returns what every archive holds beside the program.
func (b builder) documents() (files, error) {
	program, err := b.compile(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return nil, err
	}
	backport := func(args ...string) (string, error) { return output(exec.Command(program, args...)) }
	all := files{}
	pages := manual{backport, b.version, b.date}
	if err := pages.add(all, nil, "adapt an upstream fix to an older tree"); err != nil {
		return nil, err
	}
	for shell, name := range completions {
		script, err := backport("completion", shell)
		if err != nil {
			return nil, err
		}
		all["completions/"+name] = file{[]byte(script), 0o644}
	}
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "LICENSE*", "docs/*.*"} {
		names, _ := filepath.Glob(pattern) // fails only for a bad pattern
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			all[filepath.ToSlash(name)] = file{data, 0o644}
		}
	}
	return all, nil
}

// archive returns the name and content of one platform's archive.
func (b builder) archive(platform string, documents files) (name string, data []byte, err error) {
	system, arch, ok := strings.Cut(platform, "/")
	if !ok {
		return "", nil, fmt.Errorf("%q is not a platform such as linux/amd64", platform)
	}
	program, err := b.compile(system, arch)
	if err != nil {
		return "", nil, err
	}
	if data, err = os.ReadFile(program); err != nil {
		return "", nil, err
	}
	all := maps.Clone(documents)
	all[filepath.Base(program)] = file{data, 0o755}
	dir := strings.Join([]string{"backport", b.version, system, arch}, "-")
	if system == "windows" {
		data, err = all.zip(dir, b.date)
		return dir + ".zip", data, err
	}
	data, err = all.tarGz(dir, b.date)
	return dir + ".tar.gz", data, err
}

func output(cmd *exec.Cmd) (string, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return string(out), nil
}
