package workflow

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// runCommit commits just these paths, and leaves the rest of the index alone.
func (t *target) runCommit(ctx context.Context, message string, paths, args []string) (string, error) {
	// Git is never killed, which would leave its lock; Ctrl-C reaches it anyway.
	ctx = context.WithoutCancel(ctx)
	run := func(paths []string, args ...string) (string, error) {
		var specs strings.Builder
		for _, name := range paths {
			specs.WriteString(":(literal)" + name + "\x00")
		}
		cmd := t.repo.Command(ctx, append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
		cmd.Stdin = strings.NewReader(specs.String())
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	tracked, err := t.gitPaths(ctx, "ls-files", "-z")
	if err != nil {
		return "", err
	}
	added := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { _, found := slices.BinarySearch(tracked, name); return found })
	added = slices.DeleteFunc(added, func(name string) bool { file, _ := t.tree.Read(name); return file == nil })
	// Git refuses the name of a file that became a directory. The new files in it replace it.
	dirs := dirsAbove(added)
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return dirs[name] })
	file := filepath.Join(t.workspace.StateDir, "message")
	if err := WriteFile(file, []byte(message)); err != nil {
		return "", err
	}
	out := ""
	if len(added) > 0 {
		out, err = run(added, "add", "--intent-to-add", "--force")
	}
	if err == nil && len(paths) > manyPaths {
		paths, err = t.widen(ctx, paths)
	}
	if err == nil {
		out, err = run(paths, append([]string{"-c", "i18n.commitEncoding=UTF-8", "commit", "--quiet", "--only", "--cleanup=whitespace", "--file=" + file}, args...)...)
	}
	if err == nil {
		return out, nil
	}
	if len(added) > 0 {
		_, _ = run(added, "rm", "--cached", "--quiet", "--ignore-unmatch") // at worst they stay marked as new
	}
	return "", fmt.Errorf("git commit failed (%w); the port is still in the tree\n%s", err, out)
}

// manyPaths is where naming each path starts to cost more than widen does: git
// matches every one against every tracked file.
const manyPaths = 100

// widen replaces tracked paths by the highest directories that hold nothing
// else that git would commit or unstage.
func (t *target) widen(ctx context.Context, paths []string) ([]string, error) {
	changed, err := t.gitPaths(ctx, "status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=dirty")
	if err != nil {
		return nil, err
	}
	index, err := t.gitPaths(ctx, "ls-files", "-z", "-v", "--stage")
	if err != nil {
		return nil, err
	}
	var ordinary, others []string
	for _, entry := range changed {
		others = append(others, entry[len("XY "):])
	}
	for _, entry := range index {
		// Status may be silent on a submodule, or a file that is assumed unchanged.
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "H ") && !strings.HasPrefix(entry, "H 160000") {
			ordinary = append(ordinary, name)
		} else {
			others = append(others, name)
		}
	}
	others = slices.DeleteFunc(others, among(paths))
	holdsOther, isOther, isOrdinary := dirsAbove(others), among(others), among(ordinary)
	wide := slices.Clone(paths)
	for i, name := range paths {
		for dir := path.Dir(name); isOrdinary(name) && wide[i] != "." && !holdsOther[dir] && !isOther(dir); dir = path.Dir(dir) {
			wide[i] = dir
		}
	}
	slices.Sort(wide)
	return slices.Compact(wide), nil
}
