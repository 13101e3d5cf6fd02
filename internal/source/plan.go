package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"backport/internal/git"
	"backport/internal/history"
	"backport/patch"
)

// A saved plan is a list like git rebase's: "pick" or "drop", a commit, and a
// title that is only for the reader.
var planVerbs = map[string]bool{"pick": true, "p": true, "drop": false, "d": false}

// planLines returns the words of each line, or nil if data is no plan.
func planLines(data []byte) (lines [][]string) {
	content, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // what cannot be decoded is no plan
	for line := range strings.Lines(content) {
		lines = append(lines, strings.Fields(line))
	}
	isStep := func(words []string) bool {
		if len(words) < 2 {
			return false
		}
		_, isVerb := planVerbs[strings.ToLower(words[0])]
		return isVerb && history.IsHash(strings.ToLower(words[1]))
	}
	if !slices.ContainsFunc(lines, isStep) {
		return nil
	}
	return lines
}

// readPlan returns the commits that a plan picks, in its order.
func readPlan(name string, lines [][]string, repo *git.Repo) (patches []*patch.Patch, err error) {
	if repo == nil {
		return nil, fmt.Errorf("%s is a plan, whose commits are read from git: name their clone with --upstream CLONE", name)
	}
	blobs := reader{repo: repo}
	for i, words := range lines {
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		p, err := planStep(&blobs, words)
		if err == nil && p != nil && slices.ContainsFunc(patches, func(other *patch.Patch) bool { return other.Commit == p.Commit }) {
			err = fmt.Errorf("%s is picked twice", words[1])
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		} else if p != nil && len(p.Files) > 0 {
			patches = append(patches, p)
		}
	}
	if len(patches) == 0 {
		return nil, fmt.Errorf("%s: the plan picks no commit that changes a file", name)
	}
	return patches, nil
}

// planStep returns nil for a commit that is dropped.
func planStep(blobs *reader, words []string) (*patch.Patch, error) {
	isPicked, isVerb := planVerbs[strings.ToLower(words[0])]
	if !isVerb || len(words) < 2 {
		return nil, fmt.Errorf(`write "pick COMMIT" or "drop COMMIT", not %q`, strings.Join(words[:min(len(words), 2)], " "))
	} else if !isPicked {
		return nil, nil
	}
	p, err := blobs.commit(words[1])
	if errors.Is(err, git.ErrUnknown) {
		err = fmt.Errorf("%w; --upstream must name the clone that the plan was made from", err)
	}
	return p, err
}
