package tree

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A VCS is what keeps a tree's history.
type VCS string

// The kinds of workspace.
const (
	Git       VCS = "git"
	Mercurial VCS = "mercurial"
	Plain     VCS = "plain"
)

// A Workspace is the tree that a directory belongs to.
type Workspace struct {
	Root     string // absolute, with no symbolic link in it
	Prefix   string // the directory relative to Root, with slashes; "" at the root
	VCS      VCS
	StateDir string // for records; it need not exist, and is "" if the user has no home
	Bare     bool   // Root is a git directory, with no files to change
}

// Discover finds the workspace of dir without starting a process. The nearest
// repository wins, except that a Mercurial forest counts as one tree. With no
// repository above it, dir is itself the root.
func Discover(dir string) (Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Workspace{}, err
	}
	if !isDir(dir) {
		return Workspace{}, fmt.Errorf("%s is not a directory", dir)
	}
	for root := dir; ; root = filepath.Dir(root) {
		gitDir, err := gitDirOf(root)
		switch {
		case err != nil:
			return Workspace{}, err
		case gitDir != "":
			return Workspace{root, prefix(root, dir), Git, filepath.Join(gitDir, "backport"), false}, nil
		case isDir(filepath.Join(root, ".hg")):
			root = forestRoot(root)
			return Workspace{root, prefix(root, dir), Mercurial, filepath.Join(root, ".hg", "backport"), false}, nil
		case exists(filepath.Join(root, "HEAD")) && isDir(filepath.Join(root, "objects")) && isDir(filepath.Join(root, "refs")):
			return Workspace{root, "", Git, filepath.Join(root, "backport"), true}, nil
		case root == filepath.Dir(root):
			return Workspace{Root: dir, VCS: Plain, StateDir: userStateDir(dir)}, nil
		}
	}
}

// gitDirOf returns the git directory of the work tree at root, or "" if root is
// not one. A linked work tree and a submodule name theirs in a file.
func gitDirOf(root string) (string, error) {
	dotGit := filepath.Join(root, ".git")
	if exists(filepath.Join(dotGit, "HEAD")) {
		return dotGit, nil
	}
	if !exists(dotGit) || isDir(dotGit) { // git too passes over a stray directory
		return "", nil
	}
	data, err := os.ReadFile(dotGit)
	if err != nil {
		return "", err
	}
	gitDir, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), "gitdir: ")
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(root, gitDir)
	}
	if !ok || !isDir(gitDir) {
		return "", fmt.Errorf("%s does not name a git directory; if the repository has moved, run git worktree repair", dotGit)
	}
	return gitDir, nil
}

// forestRoot returns the outermost repository of the forest that root is in.
// Each is a direct child of the next, so one that merely lies somewhere below
// another, such as a home directory, stays apart.
func forestRoot(root string) string {
	for parent := filepath.Dir(root); parent != root && isDir(filepath.Join(parent, ".hg")); parent = filepath.Dir(root) {
		root = parent
	}
	return root
}

func userStateDir(root string) string {
	sum := sha256.Sum256([]byte(root))
	if dir := UserStateDir(); dir != "" {
		return filepath.Join(dir, fmt.Sprintf("%x", sum[:12]))
	}
	return ""
}

// UserStateDir returns the directory for what belongs to no repository, or "" if
// the user has no home.
func UserStateDir() string {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) && runtime.GOOS == "windows" {
		base = os.Getenv("LocalAppData")
	}
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "backport")
}

func prefix(root, dir string) string {
	return strings.TrimPrefix(filepath.ToSlash(dir[len(root):]), "/")
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
