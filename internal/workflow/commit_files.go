package workflow

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"backport/internal/tree"
)

// pathsToCommit returns the files that differ from HEAD and are the port's or
// named by the user, and the other tracked files that differ.
func (l *lastPort) pathsToCommit(ctx context.Context, how CommitOptions) (paths, others []string, err error) {
	head, err := tree.Revision(l.repo, "HEAD")
	if err != nil {
		return nil, nil, err
	}
	var edited []string
	for _, change := range l.changes() {
		if _, err := head.Stat(change.Path); err != nil && (change.Before != nil || change.After != nil) {
			return nil, nil, fmt.Errorf("nothing is committed: %w", err) // such as a file of a submodule
		}
		if same, err := l.isAsCommitted(ctx, head, change.Path, change.After); err != nil {
			return nil, nil, err
		} else if same {
			continue
		}
		if clean, err := l.isAsCommitted(ctx, head, change.Path, change.Before); err != nil {
			return nil, nil, err
		} else if !clean {
			edited = append(edited, change.Path)
		}
		paths = append(paths, change.Path)
	}
	if edited != nil && !how.WithEdits {
		return nil, nil, fmt.Errorf("before the port, %s differed from what HEAD has now; nothing is committed\n"+
			"To commit that too, add --with-edits. To keep it apart: backport undo, commit or stash it, and apply again", strings.Join(edited, ", "))
	}
	for _, name := range how.Also {
		if name, err = l.treePath(name); err != nil {
			return nil, nil, err
		}
		paths = append(paths, name)
	}
	if len(paths) == 0 {
		return nil, nil, errNothingToCommit
	}
	slices.Sort(paths)
	others, err = l.changedSince(ctx, "HEAD")
	return slices.Compact(paths), slices.DeleteFunc(others, func(name string) bool { return slices.Contains(paths, name) }), err
}

// treePath turns the name of a file, as the user typed it, into its path in the tree.
func (t *target) treePath(name string) (string, error) {
	full := name
	if !filepath.IsAbs(name) {
		full = filepath.Join(absolute(t.Dir), name)
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(full)); err == nil {
		full = filepath.Join(dir, filepath.Base(full))
	}
	inside, err := filepath.Rel(t.workspace.Root, full)
	if info, statErr := os.Lstat(full); err != nil || tree.CheckPath(filepath.ToSlash(inside)) != nil || statErr == nil && info.IsDir() {
		return "", fmt.Errorf("%s is not a file of this tree", name)
	}
	return path.Clean(filepath.ToSlash(inside)), nil
}

// isAsCommitted reports whether file is what HEAD has at name, as git checks it out.
func (t *target) isAsCommitted(ctx context.Context, head tree.Tree, name string, file *tree.File) (bool, error) {
	stored, err := readFile(head, name)
	if err != nil || stored == nil || file == nil {
		return stored == file, err
	}
	if stored.Data == file.Data {
		if stored.Mode == file.Mode {
			return true, nil
		}
		// The file system may not keep modes, which git then does not compare.
		trusted, _ := t.repo.Run(ctx, "config", "--type=bool", "core.fileMode")
		return strings.TrimSpace(trusted) == "false", nil
	}
	filtered, err := t.repo.Run(ctx, "cat-file", "--filters", "HEAD:"+name)
	return filtered == file.Data, err
}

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
	dirs := map[string]bool{}
	for _, name := range added {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return dirs[name] })
	file := filepath.Join(t.workspace.StateDir, "message")
	if err := WriteFile(file, []byte(message)); err != nil {
		return "", err
	}
	out := ""
	if len(added) > 0 {
		out, err = run(added, "add", "--intent-to-add", "--force")
	}
	if err == nil {
		out, err = run(paths, append([]string{"commit", "--quiet", "--only", "--cleanup=whitespace", "--file=" + file}, args...)...)
	}
	if err == nil {
		return out, nil
	}
	if len(added) > 0 {
		_, _ = run(added, "rm", "--cached", "--quiet", "--ignore-unmatch") // at worst they stay marked as new
	}
	return "", fmt.Errorf("git commit failed (%w); the port is still in the tree\n%s", err, out)
}
