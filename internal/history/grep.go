package history

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"backport/internal/git"
)

// These search for words in the languages that have no index of names. Each looks
// in the files of a revision that have one ending.

// Lacks returns the names that none of the branch's files has as a word.
func (b *Branch) Lacks(ctx context.Context, names []string, ending string) (lacking []string, err error) {
	if b.Head == "" {
		return nil, nil
	}
	for batch := range slices.Chunk(names, 200) { // a command line has its limit
		out, err := grepWords(ctx, b.Repo, b.Head, batch, ending, "-h", "-o")
		if err != nil {
			return nil, err
		}
		found := strings.Fields(out)
		lacking = append(lacking, slices.DeleteFunc(slices.Clone(batch), func(name string) bool { return slices.Contains(found, name) })...)
	}
	return lacking, nil
}

func filesWith(ctx context.Context, repo *git.Repo, rev, word, ending string) (paths []string, err error) {
	out, err := grepWords(ctx, repo, rev, []string{word}, ending, "-l", "-z")
	for match := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		paths = append(paths, strings.TrimPrefix(match, rev+":"))
	}
	return paths, err
}

func grepWords(ctx context.Context, repo *git.Repo, rev string, words []string, ending string, options ...string) (string, error) {
	args := append([]string{"grep", "--no-color", "--no-line-number", "--no-column", "--full-name", "-I", "-w", "-F"}, options...)
	for _, word := range words {
		args = append(args, "-e", word)
	}
	out, err := repo.Run(ctx, append(args, rev, "--", ":(top)*"+ending)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 { // nothing matches
		return "", nil
	}
	return out, err
}
