// Package stages reads and sets the entries of git's index, which has one for a
// merged file and up to three, its stages, for a file in conflict.
package stages

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"backport/internal/git"
	"backport/patch"
)

// A Stage says which version of a file an entry holds.
type Stage int

// The stages, by git's numbers.
const (
	Merged Stage = iota
	Base
	Ours
	Theirs
)

// An Entry is a version of a file in the index.
type Entry struct {
	Stage Stage      `json:"stage"`
	Mode  patch.Mode `json:"mode"`
	ID    string     `json:"id"`
}

// Entries are those of one path, by stage. There are none for an untracked file.
type Entries []Entry

// At returns the entry of a stage, or nil.
func (all Entries) At(stage Stage) *Entry {
	if i := slices.IndexFunc(all, func(e Entry) bool { return e.Stage == stage }); i >= 0 {
		return &all[i]
	}
	return nil
}

// InConflict reports whether git takes the file for unmerged.
func (all Entries) InConflict() bool { return len(all) > 0 && all[0].Stage != Merged }

// A Change takes a path's entries from one state to another.
type Change struct {
	Path          string
	Before, After Entries
}

// fewPaths is the most paths that git is asked for by name. It matches each
// against every entry, so for more it is quicker to list them all.
const fewPaths = 20

// Read returns the entries of the paths.
func Read(repo *git.Repo, paths []string) (map[string]Entries, error) {
	return listAmong(repo, paths, "ls-files", "-z", "--stage")
}

// InCommit returns the entries that the paths have when a commit is checked out.
func InCommit(repo *git.Repo, commit string, paths []string) (map[string]Entries, error) {
	return listAmong(repo, paths, "ls-tree", "-z", "-r", commit)
}

// listAmong is list for some paths. It may return others too.
func listAmong(repo *git.Repo, paths []string, args ...string) (map[string]Entries, error) {
	if len(paths) == 0 {
		return nil, nil
	} else if len(paths) <= fewPaths {
		args = slices.Concat(args, []string{"--"}, paths)
	}
	return list(repo, args...)
}

// Unmerged returns the entries of the files in conflict.
func Unmerged(repo *git.Repo) (map[string]Entries, error) {
	return list(repo, "ls-files", "-z", "--unmerged")
}

func list(repo *git.Repo, args ...string) (map[string]Entries, error) {
	out, err := repo.Run(context.Background(), append([]string{"--literal-pathspecs"}, args...)...)
	found := map[string]Entries{}
	for line := range strings.SplitSeq(out, "\x00") {
		head, path, ok := strings.Cut(line, "\t")
		if fields := strings.Fields(head); ok && len(fields) == 3 {
			mode, _ := strconv.ParseUint(fields[0], 8, 32)      // git writes nothing else
			entry := Entry{Merged, patch.Mode(mode), fields[2]} // ls-tree gives the mode, type and id
			if len(fields[2]) == 1 {
				entry.Stage, entry.ID = Stage(fields[2][0]-'0'), fields[1]
			}
			found[path] = append(found[path], entry)
		}
	}
	return found, err
}

// Apply makes the changes in one step. A path whose entries are not its Before
// is left alone: it has arrived, or somebody has staged something since.
func Apply(repo *git.Repo, changes []Change) error {
	byPath := map[string]Change{}
	for _, change := range changes {
		byPath[change.Path] = change
	}
	paths := slices.Sorted(maps.Keys(byPath))
	now, err := Read(repo, paths)
	var input, merged strings.Builder
	for _, path := range paths {
		change := byPath[path]
		if !slices.Equal(now[path], change.Before) || slices.Equal(change.Before, change.After) {
			continue
		}
		if len(change.Before) > 0 { // mode 0 removes every stage
			fmt.Fprintf(&input, "0 %s 0\t%s\x00", change.Before[0].ID, path)
		}
		for _, entry := range change.After {
			fmt.Fprintf(&input, "%o %s %d\t%s\x00", entry.Mode, entry.ID, entry.Stage, path)
		}
		if change.After.At(Merged) != nil {
			merged.WriteString(path + "\x00")
		}
	}
	if err == nil && input.Len() > 0 {
		_, err = run(repo, input.String(), "update-index", "-z", "--index-info")
	}
	if err == nil && merged.Len() > 0 {
		// Until git has seen that a file matches its new entry, commands such as
		// cherry-pick --abort take it for edited. git status would see to it too.
		_, _ = run(repo, merged.String(), "--literal-pathspecs", "add", "--refresh", "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	return err
}

// Store writes a version of a work tree's file to the repository, through its
// filters as git add does, and returns the entry for it.
func Store(repo *git.Repo, stage Stage, file patch.Version) (Entry, error) {
	from := "--path=" + file.Path
	if file.Mode == patch.Symlink {
		from = "--no-filters"
	}
	id, err := run(repo, file.Data, "hash-object", "-w", "--stdin", from)
	return Entry{stage, file.Mode, strings.TrimSpace(id)}, err
}

func run(repo *git.Repo, input string, args ...string) (string, error) {
	var said strings.Builder
	cmd := repo.Command(context.Background(), args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &said
	out, err := cmd.Output()
	if err != nil {
		first, _, _ := strings.Cut(said.String(), "\n")
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, first)
	}
	return string(out), nil
}
